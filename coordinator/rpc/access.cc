#include <grpcpp/security/auth_metadata_processor.h>

#include "common/access/call_metadata.h"
#include "common/status_macros.h"
#include "coordinator/rpc/services.h"
#include "proto/convert.h"

namespace tripfleet {
namespace {

class Doorkeeper : public grpc::AuthMetadataProcessor {
 public:
  explicit Doorkeeper(const Tokens& tokens) : tokens_(tokens) {}

  bool IsBlocking() const override { return false; }

  grpc::Status Process(const InputMetadata& metadata, grpc::AuthContext*, OutputMetadata*,
                       OutputMetadata*) override {
    const auto value = [&metadata](const char* key) {
      const auto found = metadata.find(key);
      return found == metadata.end() ? std::string_view()
                                     : std::string_view(found->second.data(), found->second.size());
    };
    const std::string_view path = value(":path");
    if (path == "/grpc.health.v1.Health/Check") return grpc::Status::OK;
    // The services check the rest of the header.
    const std::string_view authorization = value("authorization");
    const absl::StatusOr<Token> token =
        tokens_.Authenticate(authorization.substr(authorization.find(' ') + 1));
    if (!token.ok()) return ToGrpcStatus(token.status());
    // Any other call, reflection above all, would let a worker hold one of the admins' threads.
    const bool for_workers = path.starts_with("/tripfleet.v1.WorkerService/") ||
                             path == "/tripfleet.v1.ClientService/Ping";
    return ToGrpcStatus(token->admin || for_workers ? absl::OkStatus() : NotForWorkers());
  }

 private:
  const Tokens& tokens_;
};

}  // namespace

absl::Status NotForWorkers() {
  return absl::PermissionDeniedError("A worker's token cannot do this; use admin.join.");
}

absl::StatusOr<Token> CallerToken(const grpc::ServerContextBase& context, const Tokens& tokens) {
  ASSIGN_OR_RETURN(const std::string secret, CallerSecret(context));
  return tokens.Authenticate(secret);
}

std::shared_ptr<grpc::AuthMetadataProcessor> NewDoorkeeper(const Tokens& tokens) {
  return std::make_shared<Doorkeeper>(tokens);
}

}  // namespace tripfleet
