// Bearer secrets. All functions are thread-safe.
#ifndef TRIPFLEET_COMMON_ACCESS_SECRET_H_
#define TRIPFLEET_COMMON_ACCESS_SECRET_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace tripfleet {

// 192 bits from the operating system, as 32 characters of URL-safe base64.
absl::StatusOr<std::string> NewSecret();

// Whether `text` has the form of a secret.
bool IsSecret(std::string_view text);

// The 32 bytes of its SHA-256. Look secrets up by this, so that the time taken by a comparison says
// nothing about them.
std::string SecretDigest(std::string_view secret);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_ACCESS_SECRET_H_
