// A coordinator's TLS key and self-signed certificate.
#ifndef TRIPFLEET_COMMON_ACCESS_IDENTITY_H_
#define TRIPFLEET_COMMON_ACCESS_IDENTITY_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace tripfleet {

// The name in every coordinator's certificate. A peer trusts one certificate and checks this name,
// whatever address it dialled, so trust survives tunnels and changes of address.
inline constexpr char kServerName[] = "tripfleet";

struct Identity {
  std::string key_pem;
  std::string certificate;  // DER. It never expires.
};

absl::StatusOr<Identity> NewIdentity();

// Reads identity.pem in a state folder, first creating it if there is none. The caller holds the
// folder's lock. A damaged file is DataLoss and is left alone, as a new one voids every join file.
absl::StatusOr<Identity> LoadOrCreateIdentity(const std::filesystem::path& folder);

// Whether `der` is one whole certificate.
bool IsCertificate(std::string_view der);

std::string CertificatePem(std::string_view der);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_ACCESS_IDENTITY_H_
