// The two gRPC services, and the check on their callers.
#ifndef TRIPFLEET_COORDINATOR_RPC_SERVICES_H_
#define TRIPFLEET_COORDINATOR_RPC_SERVICES_H_

#include <memory>

#include "absl/status/statusor.h"
#include "coordinator/backend.h"

namespace grpc {
class AuthMetadataProcessor;
class ServerContextBase;
class Service;
}  // namespace grpc

namespace tripfleet {

// Each of its calls has a thread, on which it may wait.
std::unique_ptr<grpc::Service> NewClientService(const Backend& backend);
// Its callbacks never wait.
std::unique_ptr<grpc::Service> NewWorkerService(const Backend& backend);

// The caller's token. Fails as CallerSecret and Tokens::Authenticate do.
absl::StatusOr<Token> CallerToken(const grpc::ServerContextBase& context, const Tokens& tokens);

// The answer to a worker's token on an admin's call.
absl::Status NotForWorkers();

// Turns away a call without the right token on seeing its headers, before it has a thread or its
// message is read. Health.Check needs no token.
std::shared_ptr<grpc::AuthMetadataProcessor> NewDoorkeeper(const Tokens& tokens);

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_RPC_SERVICES_H_
