// Both ends of a TLS connection to a coordinator. Their settings must agree, so they stand
// together.
#ifndef TRIPFLEET_COMMON_ACCESS_TRANSPORT_H_
#define TRIPFLEET_COMMON_ACCESS_TRANSPORT_H_

#include <memory>
#include <stop_token>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "common/access/address.h"
#include "common/access/identity.h"
#include "common/access/join_token.h"

namespace grpc {
class AuthMetadataProcessor;
class Channel;
class ServerBuilder;
}  // namespace grpc

namespace tripfleet {

// The most that a coordinator accepts in one message.
inline constexpr int kMaxRequestBytes = 4 << 20;

// A channel with a connection of its own, which it makes when first used and again when lost. It
// trusts only the token's certificate, and goes through `https_proxy` or `http_proxy` unless the
// address is loopback. Calls still need Authorize.
std::shared_ptr<grpc::Channel> OpenChannel(const JoinToken& token, const Address& address);

struct Connection {
  std::shared_ptr<grpc::Channel> channel;
  Address address;
};

// Dials all of the token's addresses at once, and returns the first at which its coordinator
// answers. Does not try the secret. Unavailable, with the reason, as soon as all have failed or the
// time is up; Cancelled as soon as a stop is requested. Call it again after losing the connection,
// because another address may be the one that works then.
absl::StatusOr<Connection> Connect(const JoinToken& token, absl::Duration timeout,
                                   const std::stop_token& stop = {});

// Adds a TLS port, with the limits and the keepalive policy that channels expect. Once the server
// is built, `*bound_port` is the port, or 0 if it could not be had. `doorkeeper`, if any, sees
// each call's headers first.
void ListenWithTls(grpc::ServerBuilder& builder, const Address& address, const Identity& identity,
                   int* bound_port,
                   const std::shared_ptr<grpc::AuthMetadataProcessor>& doorkeeper = nullptr);

// Stops gRPC from writing its own errors to standard error, unless GRPC_VERBOSITY is set.
void SilenceGrpcLog();

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_ACCESS_TRANSPORT_H_
