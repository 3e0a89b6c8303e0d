#include "common/access/transport.h"

#include <gmock/gmock.h>
#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/server_builder.h>
#include <gtest/gtest.h>
#include <netinet/in.h>
#include <unistd.h>

#include <future>
#include <thread>

#include "common/access/call_metadata.h"

namespace tripfleet {
namespace {

using ::testing::HasSubstr;

constexpr absl::Duration kPatience = absl::Seconds(60);

// Ends every call with what CallerSecret makes of it.
class TestServer : public grpc::CallbackGenericService {
 public:
  explicit TestServer(uint16_t port = 0) {
    SilenceGrpcLog();
    grpc::ServerBuilder builder;
    ListenWithTls(builder, {"127.0.0.1", port}, identity_, &port_);
    builder.RegisterCallbackGenericService(this);
    server_ = builder.BuildAndStart();
  }

  uint16_t port() const { return port_; }
  JoinToken Token() const { return {{{"127.0.0.1", port()}}, "", identity_.certificate}; }

  grpc::ServerGenericBidiReactor* CreateReactor(
      grpc::GenericCallbackServerContext* context) override {
    struct Reactor : grpc::ServerGenericBidiReactor {
      void OnDone() override { delete this; }
    };
    const absl::StatusOr<std::string> secret = CallerSecret(*context);
    auto* reactor = new Reactor;
    reactor->Finish(secret.ok() ? grpc::Status(grpc::ABORTED, *secret)
                                : grpc::Status(grpc::StatusCode(secret.status().raw_code()), ""));
    return reactor;
  }

 private:
  const Identity identity_ = *NewIdentity();
  int port_ = 0;
  std::unique_ptr<grpc::Server> server_;
};

// A port that refuses connections, or takes them and never speaks.
class DeadPort {
 public:
  explicit DeadPort(bool listens) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    EXPECT_EQ(bind(socket_, reinterpret_cast<sockaddr*>(&address), size), 0);
    EXPECT_EQ(getsockname(socket_, reinterpret_cast<sockaddr*>(&address), &size), 0);
    if (listens) listen(socket_, 4);
    port_ = ntohs(address.sin_port);
  }
  ~DeadPort() { close(socket_); }

  Address address() const { return {"127.0.0.1", port_}; }

 private:
  const int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  uint16_t port_ = 0;
};

grpc::Status Call(const TestServer& server, grpc::ClientContext& context) {
  grpc::GenericStub stub(OpenChannel(server.Token(), server.Token().addresses[0]));
  const grpc::Slice empty;
  const grpc::ByteBuffer request(&empty, 1);
  grpc::ByteBuffer response;
  std::promise<grpc::Status> done;
  stub.UnaryCall(&context, "/test/Call", {}, &request, &response,
                 [&](const grpc::Status& status) { done.set_value(status); });
  return done.get_future().get();
}

TEST(TransportTest, FindsTheOneAddressThatWorks) {
  const TestServer server;
  const TestServer stranger;
  const DeadPort refusing(false);
  const DeadPort silent(true);
  JoinToken token = server.Token();
  token.addresses = {refusing.address(), silent.address(), stranger.Token().addresses[0],
                     token.addresses[0]};
  const absl::StatusOr<Connection> connection = Connect(token, kPatience);
  ASSERT_TRUE(connection.ok()) << connection.status();
  EXPECT_EQ(connection->address.port, server.port());
}

TEST(TransportTest, SaysWhyEachAddressFailed) {
  const TestServer stranger;
  const DeadPort refusing(false);
  const JoinToken token{.addresses = {refusing.address(), stranger.Token().addresses[0]},
                        .certificate = NewIdentity()->certificate};
  const absl::Status status = Connect(token, kPatience).status();
  EXPECT_TRUE(absl::IsUnavailable(status));
  EXPECT_THAT(status.ToString(), HasSubstr(refusing.address().Text() + " (connection refused)"));
  EXPECT_THAT(status.ToString(), HasSubstr("does not have the join token's certificate"));
}

TEST(TransportTest, GivesUpAtTheDeadlineOrOnRequest) {
  const DeadPort silent(true);
  const JoinToken token{{silent.address()}, "", NewIdentity()->certificate};
  EXPECT_THAT(Connect(token, absl::Milliseconds(50)).status().ToString(), HasSubstr("no answer"));
  std::stop_source stop;
  const std::jthread stopper([&] { stop.request_stop(); });
  EXPECT_TRUE(absl::IsCancelled(Connect(token, kPatience, stop.get_token()).status()));
}

TEST(TransportTest, DoesNotShareItsPort) {
  const TestServer first;
  ASSERT_NE(first.port(), 0);
  EXPECT_EQ(TestServer(first.port()).port(), 0);
}

TEST(CallMetadataTest, CarriesTheSecretAndTheVersion) {
  const TestServer server;
  grpc::ClientContext authorized;
  Authorize(authorized, "swordfish");
  EXPECT_EQ(Call(server, authorized).error_message(), "swordfish");

  grpc::ClientContext anonymous;
  EXPECT_EQ(Call(server, anonymous).error_code(), grpc::UNAUTHENTICATED);

  grpc::ClientContext newer;
  newer.AddMetadata("authorization", "Bearer swordfish");
  newer.AddMetadata("tripfleet-protocol", "9999");
  EXPECT_EQ(Call(server, newer).error_code(), grpc::FAILED_PRECONDITION);
}

}  // namespace
}  // namespace tripfleet
