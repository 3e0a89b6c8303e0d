#include "cli/output/json.h"

#include <array>
#include <charconv>
#include <cmath>

#include "absl/strings/str_join.h"
#include "cli/output/format.h"

namespace tripfleet {

Json& Json::String(std::string_view name, std::string_view value) {
  return Raw(name, JsonString(value));
}

Json& Json::StringOrNull(std::string_view name, std::string_view value) {
  return value.empty() ? Raw(name, "null") : String(name, value);
}

Json& Json::Strings(std::string_view name, const std::vector<std::string>& values) {
  const auto append = [](std::string* out, const std::string& value) { *out += JsonString(value); };
  return Raw(name, "[" + absl::StrJoin(values, ",", append) + "]");
}

Json& Json::Integer(std::string_view name, uint64_t value) {
  return Raw(name, std::to_string(value));
}

Json& Json::Number(std::string_view name, std::optional<double> value) {
  if (!value || !std::isfinite(*value)) return Raw(name, "null");
  std::array<char, 32> digits;
  return Raw(name, {digits.begin(), std::to_chars(digits.begin(), digits.end(), *value).ptr});
}

Json& Json::Bool(std::string_view name, bool value) { return Raw(name, value ? "true" : "false"); }

Json& Json::Objects(std::string_view name, const std::vector<Json>& values) {
  const auto append = [](std::string* out, const Json& value) { *out += value.Text(); };
  return Raw(name, "[" + absl::StrJoin(values, ",", append) + "]");
}

Json& Json::Raw(std::string_view name, std::string_view value) {
  fields_.append(fields_.empty() ? "\"" : ",\"").append(name).append("\":").append(value);
  return *this;
}

}  // namespace tripfleet
