#include "common/access/join_token.h"

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/access/identity.h"
#include "common/access/private_file.h"
#include "common/access/secret.h"

namespace tripfleet {
namespace {

constexpr char kFormat[] = "tripfleet1";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// The message of a failure is a clause: "is empty".
absl::StatusOr<JoinToken> Parse(std::string_view text) {
  if (text.size() > kMaxJoinTokenBytes) return absl::InvalidArgumentError("is too long");
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    return absl::InvalidArgumentError("was saved as UTF-16, not as plain text");
  }
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::string line(text);
  std::erase_if(line, absl::ascii_isspace);
  if (line.empty()) return absl::InvalidArgumentError("is empty");

  const std::vector<std::string> parts = absl::StrSplit(line, '/');
  if (parts[0] != kFormat) {
    const bool other_format = parts.size() > 1 && absl::StartsWith(parts[0], "tripfleet");
    return absl::InvalidArgumentError(other_format ? "is from another version of tripfleet"
                                                   : "does not start with 'tripfleet1/'");
  }
  JoinToken token;
  // Comparing with a fresh encoding refuses the stray characters that the decoder would skip.
  if (parts.size() != 4 || !IsSecret(parts[2]) ||
      !absl::WebSafeBase64Unescape(parts[3], &token.certificate) ||
      absl::WebSafeBase64Escape(token.certificate) != parts[3] ||
      !IsCertificate(token.certificate)) {
    return absl::InvalidArgumentError("is cut short or damaged");
  }
  token.secret = parts[2];
  for (const std::string& part : std::vector<std::string>(absl::StrSplit(parts[1], ','))) {
    const absl::StatusOr<Address> address = ParseAddress(part);
    if (!address.ok() || token.addresses.size() == kMaxJoinAddresses) {
      return absl::InvalidArgumentError("has a damaged list of addresses");
    }
    token.addresses.push_back(*address);
  }
  return token;
}

absl::StatusOr<JoinToken> ParseFrom(const std::string& source, std::string_view text) {
  absl::StatusOr<JoinToken> token = Parse(text);
  if (token.ok()) return token;
  return absl::InvalidArgumentError(absl::StrCat(
      source, " ", token.status().message(),
      "; copy the whole line again from the coordinator's worker.join or admin.join."));
}

}  // namespace

std::string FormatJoinToken(const JoinToken& token) {
  const std::string addresses =
      absl::StrJoin(token.addresses, ",",
                    [](std::string* out, const Address& address) { *out += address.Text(); });
  return absl::StrCat(kFormat, "/", addresses, "/", token.secret, "/",
                      absl::WebSafeBase64Escape(token.certificate));
}

absl::StatusOr<JoinToken> ParseJoinToken(std::string_view text) {
  return ParseFrom("The join token", text);
}

absl::StatusOr<JoinToken> ReadJoinFile(const std::filesystem::path& path) {
  const absl::StatusOr<std::string> text = ReadFileStart(path, kMaxJoinTokenBytes + 1);
  if (!text.ok()) return absl::InvalidArgumentError(text.status().message());
  return ParseFrom("The join file " + path.string(), *text);
}

absl::Status WriteJoinFile(const std::filesystem::path& path, const JoinToken& token) {
  return WritePrivateFile(path, FormatJoinToken(token) + "\n");
}

}  // namespace tripfleet
