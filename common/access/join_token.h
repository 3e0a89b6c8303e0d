// The one line that lets a worker or client find, trust and use a coordinator:
//
//   tripfleet1/ADDRESS[,ADDRESS...]/SECRET/CERTIFICATE
//
// The certificate is DER in URL-safe base64. It comes last so that a line cut short is noticed.
#ifndef TRIPFLEET_COMMON_ACCESS_JOIN_TOKEN_H_
#define TRIPFLEET_COMMON_ACCESS_JOIN_TOKEN_H_

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/access/address.h"

namespace tripfleet {

inline constexpr size_t kMaxJoinTokenBytes = 8192;
inline constexpr size_t kMaxJoinAddresses = 16;

// Their names in a coordinator's state folder.
inline constexpr char kAdminJoinFile[] = "admin.join";
inline constexpr char kWorkerJoinFile[] = "worker.join";

struct JoinToken {
  std::vector<Address> addresses;  // From 1 to kMaxJoinAddresses, all of one coordinator.
  std::string secret;              // From NewSecret.
  std::string certificate;         // DER, as in Identity.

  bool operator==(const JoinToken&) const = default;
};

// Without a line end.
std::string FormatJoinToken(const JoinToken& token);

// Ignores a byte-order mark, and blanks and line ends anywhere, so a wrapped line is fine. Anything
// else out of place is InvalidArgument, with a message that quotes nothing of `text`.
absl::StatusOr<JoinToken> ParseJoinToken(std::string_view text);

// InvalidArgument, naming the file, if it is unreadable or holds no token.
absl::StatusOr<JoinToken> ReadJoinFile(const std::filesystem::path& path);

// As WritePrivateFile.
absl::Status WriteJoinFile(const std::filesystem::path& path, const JoinToken& token);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_ACCESS_JOIN_TOKEN_H_
