// The options that define a job, and the job that they define.
#ifndef TRIPFLEET_CLI_JOB_JOB_OPTIONS_H_
#define TRIPFLEET_CLI_JOB_JOB_OPTIONS_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/parser/option.h"
#include "common/keys/layout.h"
#include "common/pattern/pattern_set.h"

namespace tripfleet {

inline constexpr char kJobHeading[] = "Job options";

struct JobPlan {
  const Layout* layout;
  bool board_chosen;  // By --board or --scheme.
  std::shared_ptr<const PatternSet> patterns;
  uint64_t count;
  double time_limit_seconds;  // 0 for none.
  double max_cost;            // 0 for none.
};

struct JobOptions {
  std::vector<std::string> patterns;
  std::vector<std::string> files;
  std::vector<std::string> shapes;
  std::string file_format;
  bool ignore_case = false;
  bool leet = false;
  bool prefix = false;
  bool regex = false;
  std::string board;
  std::string scheme;
  bool long_keys = false;
  std::optional<uint64_t> count;
  std::optional<double> time_limit_seconds;
  std::optional<double> max_cost;

  std::vector<Option> Options();

  // Reads and compiles the patterns. Lines of files that are left out go to standard error.
  absl::StatusOr<JobPlan> Plan() const;

  bool operator==(const JobOptions&) const = default;
};

Option BoardOption(std::string& board, std::string help);
Option LongKeysOption(bool& long_keys);
Option MaxCostOption(std::optional<double>& max_cost);
Option TimeLimitOption(std::optional<double>& seconds);
std::vector<std::string> SchemeNames();

}  // namespace tripfleet

#endif  // TRIPFLEET_CLI_JOB_JOB_OPTIONS_H_
