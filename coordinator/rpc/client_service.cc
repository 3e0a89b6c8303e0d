#include <atomic>

#include "absl/cleanup/cleanup.h"
#include "common/access/version.h"
#include "common/status_macros.h"
#include "coordinator/rpc/services.h"
#include "coordinator/rpc/streams.h"
#include "proto/convert.h"
#include "tripfleet/v1/client_service.grpc.pb.h"

namespace tripfleet {
namespace {

// Each holds a thread for as long as its client likes.
constexpr int kMaxStreamingCalls = 256;

using Context = grpc::ServerContext;
using Body = absl::FunctionRef<absl::Status()>;

v1::WorkerToken TokenView(const Token& token) {
  v1::WorkerToken view;
  view.set_name(token.name);
  *view.mutable_create_time() = ToTimestamp(token.time);
  return view;
}

template <typename Response>
auto WriterOf(grpc::ServerWriter<Response>* writer) {
  return [writer](const Response& response) { return writer->Write(response); };
}

class ClientService : public v1::ClientService::Service {
 public:
  explicit ClientService(const Backend& backend) : backend_(backend) {}

  grpc::Status Ping(Context* context, const v1::PingRequest*, v1::PingResponse* response) override {
    const absl::StatusOr<Token> token = CallerToken(*context, backend_.tokens);
    if (!token.ok()) return ToGrpcStatus(token.status());
    response->set_version(std::string(Version()));
    response->set_protocol_version(kProtocolVersion);
    response->set_role(token->admin ? v1::ROLE_ADMIN : v1::ROLE_WORKER);
    response->set_token_name(token->name);
    return grpc::Status::OK;
  }

  grpc::Status SubmitJob(Context* context, grpc::ServerReader<v1::SubmitJobRequest>* reader,
                         v1::SubmitJobResponse* response) override {
    return Streaming(context, [&]() -> absl::Status {
      v1::SubmitJobRequest first;
      reader->Read(&first);
      PatternCollector collector;
      RETURN_IF_ERROR(collector.Add(first.patterns()));
      for (v1::SubmitJobRequest next; reader->Read(&next);) {
        RETURN_IF_ERROR(collector.Add(next.patterns()));
      }
      std::vector<PatternSpec> specs = std::move(collector).Take();
      if (context->IsCancelled() ||
          (first.pattern_count() != 0 && first.pattern_count() != specs.size())) {
        return absl::AbortedError("The list of patterns did not arrive whole; submit it again.");
      }
      ASSIGN_OR_RETURN(const JobId id,
                       backend_.jobs.Submit(first.request_id(), first.options(), std::move(specs)));
      ASSIGN_OR_RETURN(*response->mutable_job(), backend_.views.ViewJob(id));
      return absl::OkStatus();
    });
  }

  grpc::Status GetJob(Context* context, const v1::GetJobRequest* request,
                      v1::GetJobResponse* response) override {
    return OnJob(context, request, response, [](JobId) { return absl::OkStatus(); });
  }

  grpc::Status ListJobs(Context* context, const v1::ListJobsRequest* request,
                        v1::ListJobsResponse* response) override {
    return AsAdmin(context, [&]() -> absl::Status {
      ASSIGN_OR_RETURN(const auto page,
                       backend_.views.ViewJobs(request->page_size(), request->page_token()));
      response->mutable_jobs()->Add(page.items.begin(), page.items.end());
      response->set_next_page_token(page.next_token);
      return absl::OkStatus();
    });
  }

  grpc::Status PauseJob(Context* context, const v1::PauseJobRequest* request,
                        v1::PauseJobResponse* response) override {
    return OnJob(context, request, response, [&](JobId id) { return backend_.jobs.Pause(id); });
  }

  grpc::Status ResumeJob(Context* context, const v1::ResumeJobRequest* request,
                         v1::ResumeJobResponse* response) override {
    NewLimits limits;
    if (request->has_max_cost()) limits.max_cost = request->max_cost();
    if (request->has_time_limit_seconds())
      limits.time_limit_seconds = request->time_limit_seconds();
    return OnJob(context, request, response,
                 [&](JobId id) { return backend_.jobs.Resume(id, limits); });
  }

  grpc::Status CancelJob(Context* context, const v1::CancelJobRequest* request,
                         v1::CancelJobResponse* response) override {
    return OnJob(context, request, response, [&](JobId id) { return backend_.jobs.Cancel(id); });
  }

  grpc::Status DeleteJob(Context* context, const v1::DeleteJobRequest* request,
                         v1::DeleteJobResponse*) override {
    return AsAdmin(context, [&]() -> absl::Status {
      ASSIGN_OR_RETURN(const JobId id, ParseJobName(request->job_id()));
      return backend_.jobs.Delete(id);
    });
  }

  grpc::Status ListHits(Context* context, const v1::ListHitsRequest* request,
                        grpc::ServerWriter<v1::ListHitsResponse>* writer) override {
    return Streaming(context, [&] { return StreamHits(backend_, *request, WriterOf(writer)); });
  }

  grpc::Status WatchJob(Context* context, const v1::WatchJobRequest* request,
                        grpc::ServerWriter<v1::WatchJobResponse>* writer) override {
    return Streaming(context, [&] {
      return StreamWatch(backend_, *request, WriterOf(writer),
                         [context] { return context->IsCancelled(); });
    });
  }

  grpc::Status ListWorkers(Context* context, const v1::ListWorkersRequest* request,
                           v1::ListWorkersResponse* response) override {
    return AsAdmin(context, [&]() -> absl::Status {
      ASSIGN_OR_RETURN(const auto page,
                       backend_.views.ViewWorkers(request->page_size(), request->page_token()));
      response->mutable_workers()->Add(page.items.begin(), page.items.end());
      response->set_next_page_token(page.next_token);
      return absl::OkStatus();
    });
  }

  grpc::Status GetFleet(Context* context, const v1::GetFleetRequest* request,
                        v1::GetFleetResponse* response) override {
    return AsAdmin(context, [&]() -> absl::Status {
      *response->mutable_fleet() = backend_.thread.fleet();
      if (!request->with_history()) return absl::OkStatus();
      ASSIGN_OR_RETURN(const auto history, backend_.reader.ReadHistory());
      response->mutable_history()->Add(history.begin(), history.end());
      return absl::OkStatus();
    });
  }

  grpc::Status AddWorkerToken(Context* context, const v1::AddWorkerTokenRequest* request,
                              v1::AddWorkerTokenResponse* response) override {
    return ChangeTokens(context, [&](Ledger& ledger, double now) -> absl::Status {
      ASSIGN_OR_RETURN(const Token token, backend_.tokens.Create(ledger.store(), /*admin=*/false,
                                                                 request->name(), now));
      *response->mutable_token() = TokenView(token);
      response->set_join_token(backend_.join_token(token.secret));
      return absl::OkStatus();
    });
  }

  grpc::Status ListWorkerTokens(Context* context, const v1::ListWorkerTokensRequest*,
                                v1::ListWorkerTokensResponse* response) override {
    return AsAdmin(context, [&] {
      for (const Token& token : backend_.tokens.WorkerTokens()) {
        *response->add_tokens() = TokenView(token);
      }
      return absl::OkStatus();
    });
  }

  grpc::Status RevokeWorkerToken(Context* context, const v1::RevokeWorkerTokenRequest* request,
                                 v1::RevokeWorkerTokenResponse*) override {
    return ChangeTokens(context, [&](Ledger& ledger, double) {
      RETURN_IF_ERROR(backend_.tokens.RevokeWorkerToken(ledger.store(), request->name()));
      backend_.thread.CloseUnauthorized();
      return absl::OkStatus();
    });
  }

  grpc::Status Backup(Context* context, const v1::BackupRequest*,
                      grpc::ServerWriter<v1::BackupResponse>* writer) override {
    return Streaming(context, [&] { return StreamBackup(backend_, WriterOf(writer)); });
  }

 private:
  grpc::Status AsAdmin(const Context* context, Body body) const {
    const absl::StatusOr<Token> token = CallerToken(*context, backend_.tokens);
    if (!token.ok()) return ToGrpcStatus(token.status());
    return ToGrpcStatus(token->admin ? body() : NotForWorkers());
  }

  grpc::Status Streaming(const Context* context, Body body) {
    return AsAdmin(context, [&] {
      const absl::Cleanup leave = [this] { --streaming_calls_; };
      if (++streaming_calls_ <= kMaxStreamingCalls) return body();
      return absl::ResourceExhaustedError(
          "The coordinator has too many watches and downloads open; end some, or try again later.");
    });
  }

  // Does something to the job that the request names, and answers with its status.
  template <typename Request, typename Response>
  grpc::Status OnJob(const Context* context, const Request* request, Response* response,
                     absl::FunctionRef<absl::Status(JobId)> action) const {
    return AsAdmin(context, [&]() -> absl::Status {
      ASSIGN_OR_RETURN(const JobId id, ParseJobName(request->job_id()));
      RETURN_IF_ERROR(action(id));
      ASSIGN_OR_RETURN(*response->mutable_job(), backend_.views.ViewJob(id));
      return absl::OkStatus();
    });
  }

  grpc::Status ChangeTokens(const Context* context, const SchedulerThread::Task& change) const {
    return AsAdmin(context, [&] {
      if (backend_.join_token) return backend_.thread.Call(change);
      return absl::FailedPreconditionError(
          "Only a running coordinator changes tokens; start one with `tripfleet coordinator`.");
    });
  }

  const Backend& backend_;
  std::atomic<int> streaming_calls_ = 0;
};

}  // namespace

std::unique_ptr<grpc::Service> NewClientService(const Backend& backend) {
  return std::make_unique<ClientService>(backend);
}

}  // namespace tripfleet
