// Chooses the few sets of positions by which the match table hashes all of a job's alternatives.
#ifndef TRIPFLEET_COMMON_PATTERN_PROBE_PLAN_H_
#define TRIPFLEET_COMMON_PATTERN_PROBE_PLAN_H_

#include <cstdint>
#include <map>
#include <vector>

namespace tripfleet {

// Bit n stands for offset n of a run.
using OffsetSet = uint16_t;

// The alternatives that can be hashed by the same offsets.
struct ProbeGroup {
  // Given: the keys that they have between them if all those offsets are hashed.
  double keys = 0;
  // Chosen: the probe that serves them, and the offset in their runs at which it lies.
  uint32_t probe = 0;
  int shift = 0;
};

// Returns each probe's offsets, and fills in the choice for each group. A probe without offsets is
// a plain list.
std::vector<OffsetSet> PlanProbes(std::map<OffsetSet, ProbeGroup>& groups);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_PATTERN_PROBE_PLAN_H_
