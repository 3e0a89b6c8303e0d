#include "coordinator/dashboard/admission.h"

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/access/private_file.h"
#include "common/access/secret.h"
#include "common/status_macros.h"
#include "coordinator/dashboard/dashboard.h"

namespace tripfleet {
namespace {

constexpr size_t kMaxTokenFileBytes = 256;

absl::StatusOr<std::string> LoadOrCreateToken(const std::filesystem::path& file) {
  absl::StatusOr<std::string> token = ReadFileStart(file, kMaxTokenFileBytes);
  if (absl::IsNotFound(token.status())) {
    ASSIGN_OR_RETURN(token, NewSecret());
    RETURN_IF_ERROR(WritePrivateFile(file, *token + "\n"));
  }
  RETURN_IF_ERROR(token.status());
  absl::StripAsciiWhitespace(&*token);
  if (IsSecret(*token)) return token;
  return absl::FailedPreconditionError(
      absl::StrCat(file.string(), " does not hold a token; delete it to have a new one made."));
}

// Any port will do, since a tunnel may change it.
bool NamesLoopback(const std::string& host) {
  absl::StatusOr<Address> address = ParseAddress(host);
  if (!address.ok()) address = ParseAddress(host + ":80");
  return address.ok() && address->IsLoopback();
}

std::pair<std::string, std::string> SplitAtFirst(char separator, const std::string& text) {
  return absl::StrSplit(text, absl::MaxSplits(separator, 1));
}

std::string OfferedToken(const std::string& authorization) {
  const auto [scheme, credentials] = SplitAtFirst(' ', authorization);
  if (absl::EqualsIgnoreCase(scheme, "Bearer")) return credentials;
  std::string login;
  if (!absl::EqualsIgnoreCase(scheme, "Basic") || !absl::Base64Unescape(credentials, &login)) {
    return "";
  }
  return SplitAtFirst(':', login).second;
}

}  // namespace

absl::StatusOr<Admission> Admission::ByToken(const std::filesystem::path& file) {
  ASSIGN_OR_RETURN(const std::string token, LoadOrCreateToken(file));
  Admission admission;
  admission.token_digest_ = SecretDigest(token);
  return admission;
}

std::optional<HttpResponse> Admission::Refusal(const HttpRequest& request) const {
  if (!token_digest_) {
    if (NamesLoopback(request.host)) return std::nullopt;
    return HttpResponse{403,
                        "Without a token the dashboard answers only as localhost; open it by that "
                        "name, or start the coordinator with --dashboard-token.\n"};
  }
  if (SecretDigest(OfferedToken(request.authorization)) == *token_digest_) return std::nullopt;
  return HttpResponse{
      .code = 401,
      .body = absl::StrCat("The dashboard needs the line of ", kDashboardTokenFile,
                           " in the coordinator's state folder; give it as the password, with any "
                           "user name, or as a bearer token.\n"),
      .headers = {{"WWW-Authenticate", R"(Basic realm="tripfleet dashboard")"}}};
}

}  // namespace tripfleet
