// The parts of a 10-character tripcode that all boards share.
#ifndef TRIPFLEET_COMMON_DES_CRYPT_H_
#define TRIPFLEET_COMMON_DES_CRYPT_H_

#include <optional>
#include <string>
#include <string_view>

namespace tripfleet {

// The two salt characters that boards take from a key's second and third bytes.
std::string DesSalt(std::string_view key);

// The last 10 characters of crypt(3). A zero byte ends the key. Thread-safe.
std::string DesTripcode(std::string_view key, std::string_view salt);

struct RawKey {
  std::string bytes;
  std::string salt;
};

// Reads '#', 16 hex digits and up to two salt characters. Anything else is no raw key.
std::optional<RawKey> ParseRawKey(std::string_view key);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_DES_CRYPT_H_
