// One JSON object on one line.
#ifndef TRIPFLEET_CLI_OUTPUT_JSON_H_
#define TRIPFLEET_CLI_OUTPUT_JSON_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tripfleet {

// Fields stand in the order added. Names are written as they are.
class Json {
 public:
  Json& String(std::string_view name, std::string_view value);
  // Null if empty.
  Json& StringOrNull(std::string_view name, std::string_view value);
  Json& Strings(std::string_view name, const std::vector<std::string>& values);
  Json& Integer(std::string_view name, uint64_t value);
  // Null if absent or not finite.
  Json& Number(std::string_view name, std::optional<double> value);
  Json& Bool(std::string_view name, bool value);
  Json& Objects(std::string_view name, const std::vector<Json>& values);

  std::string Text() const { return "{" + fields_ + "}"; }

 private:
  Json& Raw(std::string_view name, std::string_view value);

  std::string fields_;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_CLI_OUTPUT_JSON_H_
