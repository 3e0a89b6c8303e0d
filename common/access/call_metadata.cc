#include "common/access/call_metadata.h"

#include <grpcpp/client_context.h>
#include <grpcpp/server_context.h>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "common/access/version.h"

namespace tripfleet {
namespace {

constexpr char kAuthorizationKey[] = "authorization";
constexpr char kProtocolKey[] = "tripfleet-protocol";
constexpr absl::string_view kBearer = "Bearer ";

absl::string_view Value(const grpc::ServerContextBase& context, const char* key) {
  const auto found = context.client_metadata().find(key);
  if (found == context.client_metadata().end()) return {};
  return {found->second.data(), found->second.size()};
}

}  // namespace

void Authorize(grpc::ClientContext& context, std::string_view secret) {
  context.AddMetadata(kAuthorizationKey, absl::StrCat(kBearer, std::string(secret)));
  context.AddMetadata(kProtocolKey, absl::StrCat(kProtocolVersion));
}

absl::StatusOr<std::string> CallerSecret(const grpc::ServerContextBase& context) {
  const absl::string_view named = Value(context, kProtocolKey);
  if (int protocol = 0;
      !named.empty() && (!absl::SimpleAtoi(named, &protocol) || protocol != kProtocolVersion)) {
    return absl::FailedPreconditionError(absl::StrCat(
        "The coordinator speaks protocol ", kProtocolVersion, " and this program protocol ",
        protocol, "; use tripfleet ", std::string(Version()), " on both machines."));
  }
  const absl::string_view authorization = Value(context, kAuthorizationKey);
  if (!absl::StartsWithIgnoreCase(authorization, kBearer)) {
    return absl::UnauthenticatedError(
        "The call has no token; send 'authorization: Bearer TOKEN' with the token that "
        "`tripfleet credentials` writes.");
  }
  return std::string(authorization.substr(kBearer.size()));
}

}  // namespace tripfleet
