// A job's compiled patterns.
#ifndef TRIPFLEET_COMMON_PATTERN_PATTERN_SET_H_
#define TRIPFLEET_COMMON_PATTERN_PATTERN_SET_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "common/pattern/alternative.h"
#include "common/pattern/pattern_spec.h"
#include "common/pattern/symbols.h"
#include "common/scheme.h"

namespace tripfleet {

// A hidden pattern: the first `length` symbols of the wanted word `of`, where that word could
// stand.
struct NearMiss {
  uint32_t of;
  int length;
};

// Immutable, and so thread-safe. Patterns are numbered: first the wanted ones in the order given,
// then the near misses, which only a job of a few words has. The same specs give the same numbers
// on every machine.
class PatternSet {
 public:
  class Builder;

  // InvalidArgument, with the pattern and the reason, if one is malformed or can never match, or
  // if the list is past a limit.
  static absl::StatusOr<std::shared_ptr<const PatternSet>> Compile(std::vector<PatternSpec> specs,
                                                                   const Scheme& scheme);

  const Scheme& scheme() const { return *scheme_; }
  // The number of wanted patterns, and the number with the near misses.
  uint32_t wanted() const { return specs_.size(); }
  uint32_t size() const { return probabilities_.size(); }

  const std::vector<PatternSpec>& specs() const { return specs_; }
  // For a pattern from wanted() on.
  const NearMiss& near_miss(uint32_t pattern) const { return near_misses_[pattern - wanted()]; }

  absl::Span<const Alternative> alternatives(uint32_t pattern) const {
    return {alternatives_.data() + first_alternative_[pattern],
            first_alternative_[pattern + 1] - first_alternative_[pattern]};
  }
  // The chance that one key matches.
  double probability(uint32_t pattern) const { return probabilities_[pattern]; }

 private:
  explicit PatternSet(const Scheme& scheme) : scheme_(&scheme) {}

  const Scheme* scheme_;
  std::vector<PatternSpec> specs_;
  std::vector<NearMiss> near_misses_;
  std::vector<Alternative> alternatives_;
  std::vector<uint32_t> first_alternative_ = {0};  // One for each pattern, and one for the end.
  std::vector<double> probabilities_;
};

// Compiles patterns one by one, for a caller that goes on after a bad one. Not thread-safe.
class PatternSet::Builder {
 public:
  explicit Builder(const Scheme& scheme);

  // Makes room for about this many more patterns.
  void Reserve(size_t patterns);

  // InvalidArgument, with the pattern and the reason, if it is refused; it is then left out.
  absl::Status Add(PatternSpec spec);

  // Whether Add has refused a pattern because the job as a whole is past a limit.
  bool past_limit() const { return past_limit_; }

  // InvalidArgument if there is no pattern. Nothing may be called afterwards.
  absl::StatusOr<std::shared_ptr<const PatternSet>> Finish();

 private:
  absl::Status CheckJobLimits();
  void AppendCompiled(double probability);
  void AddNearMisses(uint32_t pattern);

  Symbols symbols_;
  std::unique_ptr<PatternSet> set_;
  std::vector<Alternative> compiled_;  // Of the pattern in hand.
  size_t bytes_ = 0;
  int64_t steps_left_;
  bool past_limit_ = false;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_PATTERN_PATTERN_SET_H_
