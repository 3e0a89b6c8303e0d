#include "cli/client/client.h"

#include <grpcpp/channel.h>

#include "absl/strings/str_cat.h"
#include "cli/system/files.h"
#include "cli/system/process.h"
#include "common/access/call_metadata.h"
#include "common/access/transport.h"
#include "common/log.h"
#include "common/status_macros.h"
#include "coordinator/coordinator.h"
#include "coordinator/store/locks.h"
#include "proto/convert.h"
#include "tripfleet/v1/client_service.grpc.pb.h"

namespace tripfleet {
namespace {

using Stub = v1::ClientService::Stub;

constexpr absl::Duration kDialTimeout = absl::Seconds(10);
// Long enough to resume a job of a million patterns, or to delete one of millions of hits.
constexpr absl::Duration kCallTimeout = absl::Minutes(5);
constexpr int kSubmitAttempts = 5;
constexpr int kPageSize = 500;

// The coordinator's messages are sentences, and those of gRPC itself are not.
absl::Status Explain(const grpc::Status& status) {
  const std::string cause = status.error_message();
  if (status.error_code() == grpc::NOT_FOUND) return absl::InvalidArgumentError(cause);
  if (status.ok() || cause.ends_with('.')) return FromGrpcStatus(status);
  if (status.error_code() == grpc::UNIMPLEMENTED) {
    return absl::UnimplementedError(
        "The coordinator does not know this call; run the same version of tripfleet on both.");
  }
  return absl::UnavailableError(absl::StrCat("Lost the connection to the coordinator (", cause,
                                             "); check that it is running, and try again."));
}

// One call on a channel.
class Call {
 public:
  Call(const std::shared_ptr<grpc::Channel>& channel, const JoinToken& token) : stub_(channel) {
    Authorize(context_, token.secret);
  }

  template <class Request, class Response>
  absl::StatusOr<Response> Unary(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                              Response*),
                                 const Request& request = {}) {
    context_.set_deadline(absl::ToChronoTime(absl::Now() + kCallTimeout));
    Response response;
    RETURN_IF_ERROR(Explain((stub_.*method)(&context_, request, &response)));
    return response;
  }

  template <class Request, class Response>
  absl::StatusOr<v1::Job> OnJob(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                             Response*),
                                const std::string& job_id, Request request = {}) {
    request.set_job_id(job_id);
    ASSIGN_OR_RETURN(const Response response, Unary(method, request));
    return response.job();
  }

  template <class Method, class Request, class Response>
  absl::Status Stream(Method method, const Request& request, const Client::Reader<Response>& reader,
                      const std::stop_token& stop = {}) {
    const auto stream = (stub_.*method)(&context_, request);
    const std::stop_callback on_stop(stop, [this] { context_.TryCancel(); });
    absl::Status status;
    Response response;
    while (stream->Read(&response)) {
      if (status.ok()) status = reader(response);
      if (!status.ok()) context_.TryCancel();
    }
    const grpc::Status end = stream->Finish();
    if (!end.ok() && stop.stop_requested()) status.Update(absl::CancelledError("Interrupted."));
    return status.ok() ? Explain(end) : status;
  }

  absl::StatusOr<v1::Job> Submit(v1::SubmitJobRequest request,
                                 const std::vector<PatternSpec>& patterns) {
    v1::SubmitJobResponse response;
    const auto stream = stub_.SubmitJob(&context_, &response);
    for (size_t next = 0; next < patterns.size(); request.Clear()) {
      next = FillPatternChunk(patterns, next, *request.mutable_patterns());
      if (!stream->Write(request)) break;
    }
    stream->WritesDone();
    RETURN_IF_ERROR(Explain(stream->Finish()));
    return response.job();
  }

 private:
  Stub stub_;
  grpc::ClientContext context_;
};

template <class Request, class Response>
absl::Status ReadPages(const std::shared_ptr<grpc::Channel>& channel, const JoinToken& token,
                       grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                    Response*),
                       const Client::Reader<Response>& reader) {
  Request request;
  request.set_page_size(kPageSize);
  do {
    ASSIGN_OR_RETURN(const Response page, Call(channel, token).Unary(method, request));
    RETURN_IF_ERROR(reader(page));
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return absl::OkStatus();
}

bool IsServed(const std::filesystem::path& folder) {
  if (std::error_code ignored; !std::filesystem::exists(folder / kAdminJoinFile, ignored)) {
    return false;
  }
  const absl::StatusOr<std::unique_ptr<Locks>> locks = Locks::Open(folder);
  return locks.ok() && (*locks)->IsHeld(Locks::kFolder);
}

absl::StatusOr<Client> OpenRecords(const std::filesystem::path& folder) {
  SetLogLevel(LogLevel::kWarning);
  ASSIGN_OR_RETURN(std::unique_ptr<Coordinator> records,
                   Coordinator::Start({.mode = CoordinatorMode::kRecords, .state_folder = folder}));
  return Client(std::move(records));
}

}  // namespace

absl::StatusOr<Client> Client::Open(const JoinOptions& options, Need need) {
  if (need == Need::kRecords && !options.HasToken() && !options.address) {
    ASSIGN_OR_RETURN(const std::filesystem::path folder, StateFolder(options.state));
    std::error_code ignored;
    if (!options.state.empty() && !std::filesystem::is_directory(folder, ignored)) {
      return absl::InvalidArgumentError("There is no state folder " + options.state +
                                        "; check the path.");
    }
    if (!IsServed(folder)) return OpenRecords(folder);
  }
  ASSIGN_OR_RETURN(JoinToken token, options.Token(kAdminJoinFile));
  Client client(std::move(token));
  RETURN_IF_ERROR(client.Dial({}));
  return client;
}

Client::Client(std::shared_ptr<Coordinator> coordinator)
    : token_{.secret = coordinator->secret()},
      local_(std::move(coordinator)),
      channel_(local_->channel()) {}

absl::Status Client::Dial(const std::stop_token& stop) {
  ASSIGN_OR_RETURN(const Connection connection, Connect(token_, kDialTimeout, stop));
  channel_ = connection.channel;
  address_ = connection.address;
  return absl::OkStatus();
}

absl::Status Client::Reconnect(const std::stop_token& stop) {
  if (!SleepFor(absl::Seconds(0.5), stop)) return absl::CancelledError("Interrupted.");
  return remote() ? Dial(stop) : absl::OkStatus();
}

absl::StatusOr<v1::Job> Client::SubmitJob(const std::string& request_id,
                                          const v1::JobOptions& options,
                                          const std::vector<PatternSpec>& patterns) {
  v1::SubmitJobRequest request;
  request.set_request_id(request_id);
  request.set_pattern_count(patterns.size());
  *request.mutable_options() = options;
  for (int attempt = 1;; ++attempt) {
    absl::StatusOr<v1::Job> job = Call(channel_, token_).Submit(request, patterns);
    if (!absl::IsUnavailable(job.status()) || !remote() || attempt == kSubmitAttempts) return job;
    Reconnect({}).IgnoreError();
  }
}

absl::StatusOr<v1::PingResponse> Client::Ping() {
  return Call(channel_, token_).Unary(&Stub::Ping);
}

absl::StatusOr<v1::Job> Client::GetJob(const std::string& job_id) {
  return Call(channel_, token_).OnJob(&Stub::GetJob, job_id);
}

absl::StatusOr<v1::Job> Client::PauseJob(const std::string& job_id) {
  return Call(channel_, token_).OnJob(&Stub::PauseJob, job_id);
}

absl::StatusOr<v1::Job> Client::ResumeJob(const v1::ResumeJobRequest& request) {
  return Call(channel_, token_).OnJob(&Stub::ResumeJob, request.job_id(), request);
}

absl::StatusOr<v1::Job> Client::CancelJob(const std::string& job_id) {
  return Call(channel_, token_).OnJob(&Stub::CancelJob, job_id);
}

absl::Status Client::DeleteJob(const std::string& job_id) {
  v1::DeleteJobRequest request;
  request.set_job_id(job_id);
  return Call(channel_, token_).Unary(&Stub::DeleteJob, request).status();
}

absl::StatusOr<v1::Fleet> Client::GetFleet() {
  ASSIGN_OR_RETURN(const auto response, Call(channel_, token_).Unary(&Stub::GetFleet));
  return response.fleet();
}

absl::StatusOr<v1::AddWorkerTokenResponse> Client::AddWorkerToken(const std::string& name) {
  v1::AddWorkerTokenRequest request;
  request.set_name(name);
  return Call(channel_, token_).Unary(&Stub::AddWorkerToken, request);
}

absl::StatusOr<v1::ListWorkerTokensResponse> Client::ListWorkerTokens() {
  return Call(channel_, token_).Unary(&Stub::ListWorkerTokens);
}

absl::Status Client::RevokeWorkerToken(const std::string& name) {
  v1::RevokeWorkerTokenRequest request;
  request.set_name(name);
  return Call(channel_, token_).Unary(&Stub::RevokeWorkerToken, request).status();
}

absl::Status Client::ListJobs(const Reader<v1::ListJobsResponse>& reader) {
  return ReadPages(channel_, token_, &Stub::ListJobs, reader);
}

absl::Status Client::ListWorkers(const Reader<v1::ListWorkersResponse>& reader) {
  return ReadPages(channel_, token_, &Stub::ListWorkers, reader);
}

absl::Status Client::ListHits(const v1::ListHitsRequest& request,
                              const Reader<v1::ListHitsResponse>& reader) {
  return Call(channel_, token_).Stream(&Stub::ListHits, request, reader);
}

absl::Status Client::Backup(const Reader<v1::BackupResponse>& reader, const std::stop_token& stop) {
  return Call(channel_, token_).Stream(&Stub::Backup, v1::BackupRequest(), reader, stop);
}

absl::Status Client::WatchJob(const v1::WatchJobRequest& request,
                              const Reader<v1::WatchJobResponse>& reader,
                              const std::stop_token& stop) {
  return Call(channel_, token_).Stream(&Stub::WatchJob, request, reader, stop);
}

}  // namespace tripfleet
