#include "common/pattern/probe_plan.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <utility>

#include "common/pattern/match_table.h"

namespace tripfleet {
namespace {

// Lists of plain words need fewer. A job that needs more has gaps in many places, and further
// probes are cut down to the narrowest that tells its keys apart, so that many groups can share
// each.
constexpr size_t kMaxWideProbes = 6;

// The full checks that a group may add to a lookup by sharing a narrower probe. The table mostly
// sees tripcodes that resemble a pattern, so at first this is far below what a probe costs. It
// rises as probes are added, which keeps them few whatever the job.
double TolerableChecks(size_t probes) { return std::exp2(probes / 4.0 - 10); }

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

// The `width` of `offsets` that lie closest together, or all if there are no more, moved to offset
// 0.
OffsetSet Tightest(OffsetSet offsets, int width) {
  OffsetSet best = offsets == 0 ? 0 : offsets >> std::countr_zero(offsets);
  for (OffsetSet rest = offsets; std::popcount(rest) >= width; rest &= rest - 1) {
    OffsetSet first = rest >> std::countr_zero(rest);
    while (std::popcount(first) > width) first -= std::bit_floor(first);
    best = std::min(best, first);
  }
  return best;
}

}  // namespace

std::vector<OffsetSet> PlanProbes(std::map<OffsetSet, ProbeGroup>& groups) {
  // Narrow groups go first, since wider ones can share their probes.
  std::vector<std::pair<int, OffsetSet>> order;
  order.reserve(groups.size());
  double keys = 2;
  for (const auto& [offsets, group] : groups) {
    order.emplace_back(std::popcount(offsets), offsets);
    keys += group.keys;
  }
  const int enough = std::ceil(std::log2(keys) / match_table::kClassBits);
  std::ranges::sort(order);

  std::vector<OffsetSet> probes;
  for (const auto& [width, offsets] : order) {
    ProbeGroup& group = groups[offsets];
    const int shared = ChooseWidest(probes, offsets, group);
    const double checks = std::ldexp(group.keys, -match_table::kClassBits * shared);
    const int wanted = probes.size() < kMaxWideProbes ? width : std::min(width, enough);
    if (shared >= wanted || (shared >= 0 && checks <= TolerableChecks(probes.size()))) continue;
    probes.push_back(Tightest(offsets, std::max(wanted, 1)));
  }
  for (auto& [offsets, group] : groups) ChooseWidest(probes, offsets, group);
  return probes;
}

}  // namespace tripfleet
