// What an engine tests each tripcode with.
#ifndef TRIPFLEET_KERNELS_FILTER_H_
#define TRIPFLEET_KERNELS_FILTER_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "common/pattern/match_index.h"
#include "common/pattern/pattern_set.h"
#include "kernels/gate/gate.h"

namespace tripfleet {

// Two stages: a gate, which is cheap and passes too much, then the exact match on what passed.
// Immutable, so engines and threads can share one.
class Filter {
 public:
  // A filter for the patterns numbered in `live`, with the gate that costs least for them. Takes
  // about a millisecond for a word and seconds for a million.
  static std::shared_ptr<const Filter> Build(const PatternSet& patterns,
                                             const std::vector<uint32_t>& live);

  // The same for every wanted pattern.
  static std::shared_ptr<const Filter> ForWanted(const PatternSet& patterns);

  const Gate& gate() const { return gate_; }
  const MatchIndex& index() const { return index_; }
  // About the share of keys that match; more where patterns overlap.
  double match_rate() const { return match_rate_; }

 private:
  Filter(const PatternSet& patterns, const std::vector<uint32_t>& live);

  Gate gate_;
  MatchIndex index_;
  double match_rate_ = 0;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_KERNELS_FILTER_H_
