// A coordinator on a loopback port with a folder of its own, and ways to talk to it.
#ifndef TRIPFLEET_TESTS_RIG_RIG_H_
#define TRIPFLEET_TESTS_RIG_RIG_H_

#include <gmock/gmock.h>
#include <grpcpp/channel.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/access/call_metadata.h"
#include "common/access/join_token.h"
#include "coordinator/coordinator.h"
#include "tripfleet/v1/client_service.grpc.pb.h"

namespace tripfleet {

// A keyspace of 2^40 toy keys, and one of 2^20 that a job gets by asking for long keys.
absl::Span<const Layout* const> ToyLayouts();

// Polls for up to a minute.
[[nodiscard]] bool Eventually(const std::function<bool()>& condition);

v1::SubmitJobRequest ToyJob(const std::vector<std::string>& patterns, uint64_t count);

template <typename Request>
Request About(const std::string& job_id) {
  Request request;
  request.set_job_id(job_id);
  return request;
}

// The client service as one token sees it. Calls that return no status fail the test on an error.
class Client {
 public:
  using Stub = v1::ClientService::Stub;

  Client(std::shared_ptr<grpc::Channel> channel, std::string secret);
  explicit Client(const JoinToken& token);

  const std::shared_ptr<grpc::Channel>& channel() const { return channel_; }
  const std::string& secret() const { return secret_; }
  Stub& stub() { return *stub_; }
  // With the token and a generous deadline.
  std::unique_ptr<grpc::ClientContext> NewContext() const;

  template <typename Request, typename Response>
  grpc::Status Try(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                   const Request& request, Response* response = nullptr) {
    Response ignored;
    return (stub().*method)(NewContext().get(), request, response ? response : &ignored);
  }

  template <typename Request, typename Response>
  Response Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                const Request& request) {
    Response response;
    const grpc::Status status = Try(method, request, &response);
    EXPECT_TRUE(status.ok()) << status.error_message();
    return response;
  }

  grpc::Status TrySubmit(const std::vector<v1::SubmitJobRequest>& messages,
                         std::string* id = nullptr);
  std::string Submit(const v1::SubmitJobRequest& request);
  v1::Job Job(const std::string& id);
  grpc::Status TryHits(const v1::ListHitsRequest& request, std::vector<v1::Hit>& hits);
  std::vector<v1::Hit> Hits(const std::string& id, bool near = false);
  // Watches to the end, and returns the last status.
  v1::Job Watch(const std::string& id, std::vector<v1::Hit>* hits = nullptr,
                uint64_t after_seq = 0);
  std::vector<v1::Worker> Workers();

 private:
  std::shared_ptr<grpc::Channel> channel_;
  std::string secret_;
  std::unique_ptr<Stub> stub_;
};

class Rig : public testing::Test {
 protected:
  Rig();
  ~Rig() override;

  // On `folder_`, with the toy layouts, and on the port that was used before, if any.
  CoordinatorOptions Options(CoordinatorMode mode = CoordinatorMode::kServe) const;
  // Replaces `coordinator_`.
  void Start(const CoordinatorOptions& options);
  void Restart() { Start(Options()); }

  JoinToken Join(const char* file) const;
  // Over TLS, with a new connection for each coordinator.
  Client& admin() { return *admin_; }

  std::filesystem::path root_;
  std::filesystem::path folder_;
  std::unique_ptr<Coordinator> coordinator_;

 private:
  uint16_t port_ = 0;
  std::unique_ptr<Client> admin_;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_TESTS_RIG_RIG_H_
