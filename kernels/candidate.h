// A key that an engine found.
#ifndef TRIPFLEET_KERNELS_CANDIDATE_H_
#define TRIPFLEET_KERNELS_CANDIDATE_H_

#include <cstdint>

#include "common/trip.h"

namespace tripfleet {

// The most that one batch returns: every key of several tiles.
inline constexpr uint32_t kMaxCandidates = 1 << 18;

// The arguments of Layout::key, and that key's tripcode.
struct Candidate {
  uint32_t tile = 0;  // Within the segment.
  uint32_t index = 0;
  Trip trip;

  bool operator==(const Candidate&) const = default;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_KERNELS_CANDIDATE_H_
