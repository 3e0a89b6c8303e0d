#include "common/user_text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "absl/strings/str_format.h"

namespace tripfleet {
namespace {

constexpr size_t kMaxQuotedBytes = 60;

// Control codes, and the characters that hide, break or reorder a line.
bool IsUnsafe(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code <= 0x9F) || code == 0x061C ||
         (code >= 0x200B && code <= 0x200F) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2060 && code <= 0x206F) || code == 0xFEFF;
}

std::string EscapeUpTo(std::string_view text, size_t max_bytes) {
  std::string escaped;
  while (!text.empty() && escaped.size() < max_bytes) {
    const std::optional<Utf8Character> character = FirstCharacter(text);
    if (character && !IsUnsafe(character->code)) {
      escaped += text.substr(0, character->bytes);
      text.remove_prefix(character->bytes);
    } else {
      absl::StrAppendFormat(&escaped, "\\x%02x", static_cast<uint8_t>(text[0]));
      text.remove_prefix(1);
    }
  }
  return text.empty() ? escaped : escaped + "...";
}

}  // namespace

std::optional<Utf8Character> FirstCharacter(std::string_view text) {
  if (text.empty()) return std::nullopt;
  const auto lead = static_cast<uint8_t>(text[0]);
  const size_t bytes = std::countl_one(lead);
  if (bytes == 0) return Utf8Character{lead, 1};
  if (bytes == 1 || bytes > 4 || bytes > text.size()) return std::nullopt;
  char32_t code = lead & (0x7F >> bytes);
  for (const char c : text.substr(1, bytes - 1)) {
    if ((c & 0xC0) != 0x80) return std::nullopt;
    code = code << 6 | (c & 0x3F);
  }
  constexpr std::array<char32_t, 3> kLeast = {0x80, 0x800, 0x10000};
  if (code < kLeast[bytes - 2] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) {
    return std::nullopt;
  }
  return Utf8Character{code, bytes};
}

std::string Escape(std::string_view text) {
  // Every line of output comes through here, and nearly all are plain.
  const bool plain = std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
  return plain ? std::string(text) : EscapeUpTo(text, std::string::npos);
}

std::string Quote(std::string_view text) { return "'" + EscapeUpTo(text, kMaxQuotedBytes) + "'"; }

}  // namespace tripfleet
