// Text from users, made safe to show.
#ifndef TRIPFLEET_COMMON_USER_TEXT_H_
#define TRIPFLEET_COMMON_USER_TEXT_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace tripfleet {

struct Utf8Character {
  char32_t code;
  size_t bytes;
};

// The character that `text` begins with, unless it is empty or does not begin with valid UTF-8.
std::optional<Utf8Character> FirstCharacter(std::string_view text);

// `text` with \xNN for each byte of a control code, an invisible character or broken UTF-8.
std::string Escape(std::string_view text);

// The same in single quotes, cut short if it is too long for a sentence.
std::string Quote(std::string_view text);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_USER_TEXT_H_
