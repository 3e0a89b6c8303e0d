// What a job should take, worked out before it starts.
#ifndef TRIPFLEET_CLI_JOB_FORECAST_H_
#define TRIPFLEET_CLI_JOB_FORECAST_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/job/job_options.h"

namespace tripfleet {

// Something to wait for: `count` hits for each of some patterns.
class Goal {
 public:
  // A count of 0, which has no end, is read as 1.
  Goal(const Layout& layout, uint64_t count);
  Goal& Add(double probability);

  // The chance of reaching it within that many keys, or before the layout runs out.
  double Chance(double keys) const;
  // The inverse, for a chance above 0 and below 1. Infinity if the layout runs out first.
  double Keys(double chance) const;

 private:
  const Layout& layout_;
  uint64_t count_;
  double keyspace_;
  std::map<double, uint32_t> patterns_by_probability_;
};

// The end of the job, and its first hit.
Goal AllPatterns(const JobPlan& plan);
Goal AnyPattern(const JobPlan& plan);

// An easier pattern that the user might settle for.
struct Saving {
  std::string text;
  double factor;  // How many times fewer keys it needs.
};
// None where the change does not apply, or saves nothing.
std::optional<Saving> SavingByIgnoringCase(const PatternSet& patterns, uint32_t pattern);
std::optional<Saving> SavingByOneCharacter(const PatternSet& patterns, uint32_t pattern);

// "sha1 keys work on ...", and what 4chan needs if the user named no board.
std::string BoardsNote(const Scheme& scheme, bool board_chosen);

// A warning if some pattern probably has no key in the scheme.
std::optional<std::string> KeyspaceWarning(const JobPlan& plan);

// A warning if the job would take years at that rate.
std::optional<std::string> YearsWarning(const JobPlan& plan, double keys_per_second);
std::optional<std::string> YearsWarning(const std::string& subject, double seconds,
                                        double keys_per_second);

}  // namespace tripfleet

#endif  // TRIPFLEET_CLI_JOB_FORECAST_H_
