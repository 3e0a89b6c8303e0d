// What every engine does around a batch.
#ifndef TRIPFLEET_KERNELS_BATCH_SUPPORT_H_
#define TRIPFLEET_KERNELS_BATCH_SUPPORT_H_

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <vector>

#include "kernels/engine.h"
#include "kernels/filter.h"

namespace tripfleet {

// The most tiles, up to `limit`, whose candidates are expected to fit.
inline uint32_t TilesForCandidates(const Batch& batch, uint32_t limit) {
  const double rate = batch.filter->match_rate() + std::ldexp(batch.evidence_threshold, -64);
  return TilesThatFit(kMaxCandidates, rate * batch.layout->keys_per_tile, limit);
}

inline void SortCandidates(std::vector<Candidate>& candidates) {
  std::ranges::sort(candidates, {}, [](const Candidate& c) { return std::tie(c.tile, c.index); });
}

}  // namespace tripfleet

#endif  // TRIPFLEET_KERNELS_BATCH_SUPPORT_H_
