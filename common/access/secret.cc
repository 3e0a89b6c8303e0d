#include "common/access/secret.h"

#include <openssl/sha.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"

namespace tripfleet {
namespace {

constexpr size_t kSecretBytes = 24;

}  // namespace

absl::StatusOr<std::string> NewSecret() {
  std::string bytes(kSecretBytes, '\0');
  if (getentropy(bytes.data(), bytes.size()) != 0) {
    return absl::InternalError("The operating system gave no random bytes (" +
                               std::generic_category().message(errno) +
                               "); allow the getrandom system call.");
  }
  return absl::WebSafeBase64Escape(bytes);
}

bool IsSecret(std::string_view text) {
  return text.size() == kSecretBytes / 3 * 4 && std::ranges::all_of(text, [](char c) {
           return absl::ascii_isalnum(c) || c == '-' || c == '_';
         });
}

std::string SecretDigest(std::string_view secret) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(secret.data()), secret.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return digest;
}

}  // namespace tripfleet
