#include "common/keys/layout.h"

#include <openssl/hmac.h>
#include <sys/random.h>

#include <array>
#include <bit>
#include <cerrno>

#include "absl/strings/str_cat.h"
#include "common/keys/des_layouts.h"
#include "common/keys/sha1_layouts.h"
#include "common/user_text.h"

namespace tripfleet {
namespace {

constexpr std::array kLayouts = {&kSha1Layout, &kSha1LongLayout, &kSc15Layout, &kDesLayout,
                                 &kDesRawLayout};

}  // namespace

absl::Span<const Layout* const> AllLayouts() { return kLayouts; }

absl::StatusOr<const Layout*> FindLayout(std::string_view name) {
  for (const Layout* layout : kLayouts) {
    if (layout->name == name) return layout;
  }
  return absl::NotFoundError(
      absl::StrCat("This version of tripfleet has no key layout ", Quote(name), "; upgrade it."));
}

absl::StatusOr<const Layout*> ChooseLayout(const Scheme& scheme, bool long_keys) {
  for (const Layout* layout : kLayouts) {
    if (layout->scheme == &scheme && layout->long_keys == long_keys) return layout;
  }
  return absl::InvalidArgumentError(absl::StrCat("The scheme ", std::string(scheme.name),
                                                 " has one length of key; drop --long-keys."));
}

absl::StatusOr<JobSecret> NewJobSecret() {
  JobSecret secret;
  if (getentropy(secret.data(), secret.size()) != 0) {
    return absl::ErrnoToStatus(errno, "The operating system gave no random bytes");
  }
  return secret;
}

Seed DeriveSeed(const JobSecret& secret, uint64_t number) {
  static_assert(std::endian::native == std::endian::little);
  const auto message = std::bit_cast<std::array<uint8_t, sizeof number>>(number);
  std::array<uint8_t, sizeof(Seed)> mac{};
  HMAC(EVP_sha256(), secret.data(), secret.size(), message.data(), message.size(), mac.data(),
       nullptr);
  return std::bit_cast<Seed>(mac);
}

}  // namespace tripfleet
