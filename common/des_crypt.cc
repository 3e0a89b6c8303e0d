#include "common/des_crypt.h"

#include <crypt.h>

#include <algorithm>
#include <memory>

#include "absl/strings/ascii.h"

namespace tripfleet {
namespace {

constexpr size_t kKeyBytes = 8;
constexpr size_t kSaltLength = 2;

bool IsSaltCharacter(char c) { return absl::ascii_isalnum(c) || c == '.' || c == '/'; }

char ToSaltCharacter(char c) {
  if (c >= ':' && c <= '@') return 'A' + (c - ':');
  if (c >= '[' && c <= '`') return 'a' + (c - '[');
  return IsSaltCharacter(c) ? c : '.';
}

}  // namespace

std::string DesSalt(std::string_view key) {
  std::string salt = (std::string(key.substr(0, 3)) + "H..").substr(1, kSaltLength);
  std::ranges::transform(salt, salt.begin(), ToSaltCharacter);
  return salt;
}

std::string DesTripcode(std::string_view key, std::string_view salt) {
  thread_local const auto scratch = std::make_unique<crypt_data>();
  const std::string hash = crypt_r(std::string(key.substr(0, kKeyBytes)).c_str(),
                                   std::string(salt).c_str(), scratch.get());
  return hash.substr(kSaltLength + 1);
}

std::optional<RawKey> ParseRawKey(std::string_view key) {
  constexpr size_t kSaltAt = 1 + 2 * kKeyBytes;
  if (!key.starts_with('#') || key.size() < kSaltAt || key.size() > kSaltAt + kSaltLength) {
    return std::nullopt;
  }
  const std::string hex(key.substr(1, 2 * kKeyBytes));
  std::string salt(key.substr(kSaltAt));
  if (!std::ranges::all_of(hex, absl::ascii_isxdigit) ||
      !std::ranges::all_of(salt, IsSaltCharacter)) {
    return std::nullopt;
  }
  salt.resize(kSaltLength, '.');
  std::string bytes(kKeyBytes, '\0');
  for (size_t i = 0; i < kKeyBytes; ++i) bytes[i] = std::stoi(hex.substr(2 * i, 2), nullptr, 16);
  return RawKey{bytes, salt};
}

}  // namespace tripfleet
