#include "common/access/transport.h"

#include <grpc/support/log.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server_builder.h>

#include <cstdlib>
#include <deque>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace tripfleet {
namespace {

// NATs and load balancers cut a connection that is idle for as little as 60 s.
constexpr int kClientPingMs = 20'000;
constexpr int kServerPingMs = 60'000;
constexpr int kPingTimeoutMs = 20'000;
constexpr int kShortestPingAllowedMs = kClientPingMs / 4;
constexpr int kFirstBackoffMs = 200;
constexpr int kLongestBackoffMs = 3'000;
// What a peer without a token can hold on to.
constexpr int kHandshakeTimeoutMs = 20'000;
constexpr int kLongestWithoutCallMs = 60'000;
constexpr int kCallsPerConnection = 64;

// One health check of one address. Unlike the state of a channel, a call says why it failed.
struct Probe {
  Connection connection;
  grpc::ClientContext context;
  std::unique_ptr<grpc::GenericClientAsyncResponseReader> call;
  grpc::ByteBuffer response;
  grpc::Status status;

  void Start(absl::Time deadline, grpc::CompletionQueue& queue) {
    context.set_deadline(absl::ToChronoTime(deadline));
    const grpc::Slice empty;
    call = grpc::GenericStub(connection.channel)
               .PrepareUnaryCall(&context, "/grpc.health.v1.Health/Check",
                                 grpc::ByteBuffer(&empty, 1), &queue);
    call->StartCall();
    call->Finish(&response, &status, this);
  }

  // Any answer will do: it came over a connection that passed the certificate check.
  bool Answered() const {
    return status.error_code() != grpc::UNAVAILABLE && status.error_code() != grpc::CANCELLED &&
           status.error_code() != grpc::DEADLINE_EXCEEDED;
  }

  bool Mentions(const char* text) const { return absl::StrContains(status.error_message(), text); }
  bool Untrusted() const { return Mentions("Ssl handshake failed"); }

  const char* Reason() const {
    if (status.error_code() == grpc::DEADLINE_EXCEEDED) return "no answer";
    if (Untrusted()) return "it does not have the join token's certificate";
    if (Mentions("Connection refused")) return "connection refused";
    if (Mentions("DNS resolution failed")) return "unknown host name";
    if (Mentions("HTTP proxy returned")) return "the HTTP proxy refused";
    if (Mentions("unreachable") || Mentions("No route")) return "no route";
    return "the connection failed";
  }
};

absl::Status Unreachable(const std::deque<Probe>& probes) {
  bool untrusted = false;
  const std::string places =
      absl::StrJoin(probes, " or ", [&](std::string* out, const Probe& probe) {
        absl::StrAppend(out, probe.connection.address.Text(), " (", probe.Reason(), ")");
        untrusted |= probe.Untrusted();
      });
  return absl::UnavailableError(absl::StrCat(
      "Cannot reach the coordinator at ", places, "; ",
      untrusted ? "check the address, and copy the join file from that coordinator again."
                : "check that it is running and its port is open, or give another --address."));
}

}  // namespace

std::shared_ptr<grpc::Channel> OpenChannel(const JoinToken& token, const Address& address) {
  grpc::ChannelArguments arguments;
  arguments.SetSslTargetNameOverride(kServerName);
  arguments.SetMaxReceiveMessageSize(4 * kMaxRequestBytes);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, address.IsLoopback() ? 0 : 1);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kClientPingMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingTimeoutMs);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, kFirstBackoffMs);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, kLongestBackoffMs);
  // The scheme keeps a host named "unix" from being read as one.
  return grpc::CreateCustomChannel(
      "dns:///" + address.Text(),
      grpc::SslCredentials({.pem_root_certs = CertificatePem(token.certificate)}), arguments);
}

absl::StatusOr<Connection> Connect(const JoinToken& token, absl::Duration timeout,
                                   const std::stop_token& stop) {
  grpc::CompletionQueue queue;
  std::deque<Probe> probes;
  for (const Address& address : token.addresses) {
    probes.emplace_back().connection = {OpenChannel(token, address), address};
    probes.back().Start(absl::Now() + timeout, queue);
  }
  const auto cancel_all = [&probes] {
    for (Probe& probe : probes) probe.context.TryCancel();
  };
  const std::stop_callback on_stop(stop, cancel_all);

  const Probe* first = nullptr;
  for (size_t finished = 0; finished < probes.size(); ++finished) {
    void* tag = nullptr;
    bool ok = false;
    queue.Next(&tag, &ok);
    if (const auto* probe = static_cast<Probe*>(tag); first == nullptr && probe->Answered()) {
      first = probe;
      cancel_all();
    }
  }
  if (first != nullptr) return first->connection;
  if (stop.stop_requested()) return absl::CancelledError("Stopped while connecting.");
  return Unreachable(probes);
}

void ListenWithTls(grpc::ServerBuilder& builder, const Address& address, const Identity& identity,
                   int* bound_port,
                   const std::shared_ptr<grpc::AuthMetadataProcessor>& doorkeeper) {
  // With SO_REUSEPORT a second coordinator would silently share the port.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kServerPingMs);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingTimeoutMs);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             kShortestPingAllowedMs);
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, kHandshakeTimeoutMs);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_IDLE_MS, kLongestWithoutCallMs);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, kCallsPerConnection);
  builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
  // A message is inflated before its size is checked, so a small one could fill the memory.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);

  grpc::SslServerCredentialsOptions tls;
  tls.pem_key_cert_pairs.push_back({identity.key_pem, CertificatePem(identity.certificate)});
  const std::shared_ptr<grpc::ServerCredentials> credentials = grpc::SslServerCredentials(tls);
  if (doorkeeper != nullptr) credentials->SetAuthMetadataProcessor(doorkeeper);
  builder.AddListeningPort(address.Text(), credentials, bound_port);
}

void SilenceGrpcLog() {
  if (std::getenv("GRPC_VERBOSITY") == nullptr) gpr_set_log_function([](gpr_log_func_args*) {});
}

}  // namespace tripfleet
