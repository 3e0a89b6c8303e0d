// A command's options, and the readers of their values.
#ifndef TRIPFLEET_CLI_PARSER_OPTION_H_
#define TRIPFLEET_CLI_PARSER_OPTION_H_

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

namespace tripfleet {

struct Option {
  std::string names;       // "-f,--file", or "PATTERN" for an argument without an option.
  std::string value_name;  // Empty for a flag. The shell completes "FILE" and "DIR" with paths.
  std::string help;
  // Called for each value given. A failure's message says what is wanted: "a whole number".
  std::function<absl::Status(const std::string&)> set;
  bool repeatable = false;
  bool required = false;
  std::vector<std::string> suggestions;  // For the shell to complete.
  std::string heading;

  bool positional() const { return !names.starts_with('-'); }
};

// Each keeps a reference to `target`, and leaves it alone if the option is not given.
Option Flag(std::string names, bool& target, std::string help);
Option Text(std::string names, std::string value_name, std::string& target, std::string help);
// Text that is sent to a coordinator, whose messages can hold only UTF-8.
Option Name(std::string names, std::string value_name, std::string& target, std::string help);
Option Texts(std::string names, std::string value_name, std::vector<std::string>& target,
             std::string help);

// An option whose value is read by `parse`, such as one of the functions below.
template <class Target, class Parse>
Option Value(std::string names, std::string value_name, Target& target, Parse parse,
             std::string help) {
  return {std::move(names), std::move(value_name), std::move(help),
          [&target, parse = std::move(parse)](const std::string& text) {
            const auto value = parse(text);
            if (value.ok()) target = *value;
            return value.status();
          }};
}

Option Required(Option option);
Option Suggest(std::vector<std::string> values, Option option);
// Refuses any other value.
Option OneOf(std::vector<std::string> values, Option option);

std::function<absl::StatusOr<uint64_t>(const std::string&)> WholeNumber(
    uint64_t min = 0, uint64_t max = std::numeric_limits<uint64_t>::max());
// "90m", "1h30m", "2d", or bare seconds, as seconds. Above zero.
absl::StatusOr<double> ParseSeconds(const std::string& text);
// "56G", "300M" or "5e9". Above zero.
absl::StatusOr<double> ParseRate(const std::string& text);
// In whatever currency the user thinks in. A price may be zero, and a budget may not.
absl::StatusOr<double> ParsePrice(const std::string& text);
absl::StatusOr<double> ParseBudget(const std::string& text);

}  // namespace tripfleet

#endif  // TRIPFLEET_CLI_PARSER_OPTION_H_
