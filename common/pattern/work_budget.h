// A bound on the time that one pattern may take to compile.
#ifndef TRIPFLEET_COMMON_PATTERN_WORK_BUDGET_H_
#define TRIPFLEET_COMMON_PATTERN_WORK_BUDGET_H_

#include <cstdint>

#include "absl/status/status.h"

namespace tripfleet {

// It counts steps of about 10 ns and reads no clock, so every machine refuses the same patterns.
class WorkBudget {
 public:
  // False once the budget is used up.
  bool Spend(int64_t steps) {
    spent_ += steps;
    return !exhausted();
  }
  // Uses it up at once, for work that needs too much memory.
  void Abandon() { abandoned_ = true; }

  bool exhausted() const { return abandoned_ || spent_ > kMaxSteps; }
  int64_t spent() const { return spent_; }

  static absl::Status Refusal() {
    return absl::InvalidArgumentError(
        "can match in too many ways; use classes in place of '|', or fewer open-ended repeats");
  }

 private:
  static constexpr int64_t kMaxSteps = 20'000'000;

  int64_t spent_ = 0;
  bool abandoned_ = false;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_PATTERN_WORK_BUDGET_H_
