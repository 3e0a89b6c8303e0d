// The calls that commands make on a coordinator.
#ifndef TRIPFLEET_CLI_CLIENT_CLIENT_H_
#define TRIPFLEET_CLI_CLIENT_CLIENT_H_

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/client/join_options.h"
#include "common/pattern/pattern_spec.h"
#include "tripfleet/v1/client_service.pb.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace tripfleet {

class Coordinator;

// Used by one thread. Every failure's message is a sentence fit to show. A lost connection is
// Unavailable, and a name that the coordinator does not know is InvalidArgument.
class Client {
 public:
  enum class Need {
    kCoordinator,  // One that is running.
    kRecords,      // Without a token, the state folder will do if no coordinator is running on it.
  };
  static absl::StatusOr<Client> Open(const JoinOptions& options, Need need);

  // For a coordinator in this process.
  explicit Client(std::shared_ptr<Coordinator> coordinator);

  // Whether the coordinator is another process.
  bool remote() const { return local_ == nullptr; }
  // The address that answered, if remote.
  const Address& address() const { return address_; }

  // Dials again after Unavailable. Cancelled if a stop is requested.
  absl::Status Reconnect(const std::stop_token& stop);

  // Tries again if the connection breaks, which `request_id` makes safe.
  absl::StatusOr<v1::Job> SubmitJob(const std::string& request_id, const v1::JobOptions& options,
                                    const std::vector<PatternSpec>& patterns);

  absl::StatusOr<v1::PingResponse> Ping();
  absl::StatusOr<v1::Job> GetJob(const std::string& job_id);
  absl::StatusOr<v1::Job> PauseJob(const std::string& job_id);
  absl::StatusOr<v1::Job> ResumeJob(const v1::ResumeJobRequest& request);
  absl::StatusOr<v1::Job> CancelJob(const std::string& job_id);
  absl::Status DeleteJob(const std::string& job_id);
  absl::StatusOr<v1::Fleet> GetFleet();
  absl::StatusOr<v1::AddWorkerTokenResponse> AddWorkerToken(const std::string& name);
  absl::StatusOr<v1::ListWorkerTokensResponse> ListWorkerTokens();
  absl::Status RevokeWorkerToken(const std::string& name);

  // These pass on each page or message as it comes. A reader's failure ends the call, and is
  // returned as it is.
  template <class Message>
  using Reader = std::function<absl::Status(const Message&)>;
  absl::Status ListJobs(const Reader<v1::ListJobsResponse>& reader);
  absl::Status ListWorkers(const Reader<v1::ListWorkersResponse>& reader);
  absl::Status ListHits(const v1::ListHitsRequest& request,
                        const Reader<v1::ListHitsResponse>& reader);
  absl::Status Backup(const Reader<v1::BackupResponse>& reader, const std::stop_token& stop);
  absl::Status WatchJob(const v1::WatchJobRequest& request,
                        const Reader<v1::WatchJobResponse>& reader, const std::stop_token& stop);

 private:
  explicit Client(JoinToken token) : token_(std::move(token)) {}

  absl::Status Dial(const std::stop_token& stop);

  JoinToken token_;  // For a local coordinator, only the secret.
  std::shared_ptr<Coordinator> local_;
  std::shared_ptr<grpc::Channel> channel_;
  Address address_;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_CLI_CLIENT_CLIENT_H_
