#include "cli/parser/option.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/user_text.h"

namespace tripfleet {
namespace {

constexpr double kMaxSeconds = 100 * 365.25 * 86400;

using Units = std::map<std::string, double>;

// Takes a number that is not negative, and the letters after it, from the start of `text`.
std::optional<double> TakeQuantity(std::string_view& text, const Units& units) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || std::signbit(number)) return std::nullopt;
  const char* unit_end = std::find_if_not(end, text.end(), absl::ascii_isalpha);
  const auto unit = units.find(absl::AsciiStrToLower(std::string(end, unit_end)));
  text = {unit_end, text.end()};
  if (unit == units.end() || !std::isfinite(number * unit->second)) return std::nullopt;
  return number * unit->second;
}

std::optional<double> Quantity(std::string_view text, const Units& units = {{"", 1}}) {
  const std::optional<double> quantity = TakeQuantity(text, units);
  return text.empty() ? quantity : std::nullopt;
}

absl::StatusOr<double> AboveZero(std::optional<double> number, const char* wanted) {
  if (number > 0) return *number;
  return absl::InvalidArgumentError(wanted);
}

// An empty value is most often an unset shell variable, and must not pass for the default.
absl::Status CheckNotEmpty(const std::string& text) {
  return text.empty() ? absl::InvalidArgumentError("a value") : absl::OkStatus();
}

}  // namespace

Option Flag(std::string names, bool& target, std::string help) {
  return {std::move(names), "", std::move(help), [&target](const std::string&) {
            target = true;
            return absl::OkStatus();
          }};
}

Option Text(std::string names, std::string value_name, std::string& target, std::string help) {
  return {std::move(names), std::move(value_name), std::move(help),
          [&target](const std::string& text) { return CheckNotEmpty(target = text); }};
}

Option Name(std::string names, std::string value_name, std::string& target, std::string help) {
  return {std::move(names), std::move(value_name), std::move(help),
          [&target](const std::string& text) {
            if (Escape(text) != text) return absl::InvalidArgumentError("printable text");
            return CheckNotEmpty(target = text);
          }};
}

Option Texts(std::string names, std::string value_name, std::vector<std::string>& target,
             std::string help) {
  return {std::move(names), std::move(value_name), std::move(help),
          [&target](const std::string& text) { return CheckNotEmpty(target.emplace_back(text)); },
          /*repeatable=*/true};
}

Option Required(Option option) {
  option.required = true;
  return option;
}

Option Suggest(std::vector<std::string> values, Option option) {
  option.suggestions = std::move(values);
  return option;
}

Option OneOf(std::vector<std::string> values, Option option) {
  absl::StrAppend(&option.help, " {", absl::StrJoin(values, ", "), "}");
  option.set = [values, set = std::move(option.set)](const std::string& text) {
    if (std::ranges::count(values, text) > 0) return set(text);
    return absl::InvalidArgumentError("one of " + absl::StrJoin(values, ", "));
  };
  return Suggest(std::move(values), std::move(option));
}

std::function<absl::StatusOr<uint64_t>(const std::string&)> WholeNumber(uint64_t min,
                                                                        uint64_t max) {
  return [min, max](std::string_view text) -> absl::StatusOr<uint64_t> {
    uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error == std::errc() && end == text.end() && number >= min && number <= max) return number;
    return absl::InvalidArgumentError(absl::StrCat("a whole number from ", min, " to ", max));
  };
}

absl::StatusOr<double> ParseSeconds(const std::string& text) {
  const Units units = {{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}};
  std::optional<double> seconds = Quantity(text);
  for (std::string_view rest = seconds ? std::string_view() : text; !rest.empty();) {
    const std::optional<double> part = TakeQuantity(rest, units);
    seconds = part ? std::optional(seconds.value_or(0) + *part) : std::nullopt;
    if (!seconds) break;
  }
  if (seconds > kMaxSeconds) return absl::InvalidArgumentError("a time of at most 100 years");
  return AboveZero(seconds, "a time above zero, such as 30s, 90m, 1h30m or 2d");
}

absl::StatusOr<double> ParseRate(const std::string& text) {
  return AboveZero(Quantity(text, {{"", 1}, {"k", 1e3}, {"m", 1e6}, {"g", 1e9}, {"t", 1e12}}),
                   "keys a second, such as 300M, 56G or 5e9");
}

absl::StatusOr<double> ParsePrice(const std::string& text) {
  if (const std::optional<double> price = Quantity(text)) return *price;
  return absl::InvalidArgumentError("an amount without a currency sign, such as 2.50");
}

absl::StatusOr<double> ParseBudget(const std::string& text) {
  return AboveZero(Quantity(text), "an amount above zero without a currency sign, such as 20");
}

}  // namespace tripfleet
