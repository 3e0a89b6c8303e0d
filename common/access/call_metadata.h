// What a caller says about itself with each call.
#ifndef TRIPFLEET_COMMON_ACCESS_CALL_METADATA_H_
#define TRIPFLEET_COMMON_ACCESS_CALL_METADATA_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace grpc {
class ClientContext;
class ServerContextBase;
}  // namespace grpc

namespace tripfleet {

// Adds "authorization: Bearer SECRET" and "tripfleet-protocol: N" to a call that has not started.
void Authorize(grpc::ClientContext& context, std::string_view secret);

// The secret that the caller sent, for the server to look up. Unauthenticated if there is none.
// FailedPrecondition if the caller names another protocol version; grpcurl and the like need not
// name one.
absl::StatusOr<std::string> CallerSecret(const grpc::ServerContextBase& context);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_ACCESS_CALL_METADATA_H_
