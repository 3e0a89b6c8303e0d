#include "common/pattern/probe_plan.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <utility>

#include "common/pattern/match_table.h"

namespace tripfleet {
namespace {

// The full checks that a group may add to a lookup by sharing a narrower probe. The table mostly
// sees tripcodes that resemble a pattern, so at first this is far below what a probe costs. It
// rises as probes are added, which keeps them few whatever the job.
double TolerableChecks(size_t probes) { return std::exp2(probes / 2.0 - 10); }

// Points the group at the widest probe that lies within its offsets, and returns that probe's
// width; -1 if there is none.
int ChooseWidest(const std::vector<OffsetSet>& probes, OffsetSet offsets, ProbeGroup& group) {
  int widest = -1;
  for (size_t probe = 0; probe < probes.size(); ++probe) {
    const int width = std::popcount(probes[probe]);
    for (int shift = 0; width > widest && shift < kMaxTripLength; ++shift) {
      if ((probes[probe] << shift & ~offsets) != 0) continue;
      widest = width;
      group.probe = probe;
      group.shift = shift;
    }
  }
  return widest;
}

}  // namespace

std::vector<OffsetSet> PlanProbes(std::map<OffsetSet, ProbeGroup>& groups) {
  // Narrow groups go first, since wider ones can share their probes.
  std::vector<std::pair<int, OffsetSet>> order;
  order.reserve(groups.size());
  for (const auto& [offsets, group] : groups) order.emplace_back(std::popcount(offsets), offsets);
  std::ranges::sort(order);

  std::vector<OffsetSet> probes;
  for (const auto& [width, offsets] : order) {
    ProbeGroup& group = groups[offsets];
    const int shared = ChooseWidest(probes, offsets, group);
    const double checks = std::ldexp(group.keys, -match_table::kClassBits * shared);
    if (shared == width || (shared >= 0 && checks <= TolerableChecks(probes.size()))) continue;
    probes.push_back(offsets == 0 ? 0 : offsets >> std::countr_zero(offsets));
  }
  for (auto& [offsets, group] : groups) ChooseWidest(probes, offsets, group);
  return probes;
}

}  // namespace tripfleet
