#include <algorithm>
#include <atomic>
#include <optional>

#include "common/status_macros.h"
#include "coordinator/rpc/services.h"
#include "proto/convert.h"
#include "proto/limits.h"
#include "tripfleet/v1/worker_service.grpc.pb.h"

namespace tripfleet {
namespace {

// What a stream may send, in reports.
constexpr double kReportsPerSecond = 2 / kShortestReportGapSeconds;
constexpr double kReportsInBurst = 200;

using WorkReactor = grpc::ServerBidiReactor<v1::WorkRequest, v1::WorkResponse>;
using PatternsReactor = grpc::ServerWriteReactor<v1::GetPatternsResponse>;

template <typename Reactor>
class Refusal : public Reactor {
 public:
  explicit Refusal(const absl::Status& status) { this->Finish(ToGrpcStatus(status)); }
  void OnDone() override { delete this; }
};

// One worker's stream. It reads the next message only when the last has been stored and answered,
// so a worker that floods or does not listen holds up nobody but itself.
class WorkStream : public WorkReactor, public WorkerLink {
 public:
  static WorkStream* Open(const Backend& backend, grpc::CallbackServerContext& context, Token token,
                          std::atomic<size_t>& streams) {
    const auto stream = std::make_shared<WorkStream>(backend, context, std::move(token), streams);
    stream->self_ = stream;
    stream->ReadNext();
    return stream.get();
  }

  WorkStream(const Backend& backend, grpc::CallbackServerContext& context, Token token,
             std::atomic<size_t>& streams)
      : backend_(backend), context_(context), token_(std::move(token)), streams_(streams) {
    ++streams_;
  }

  absl::Status Authorized() const override {
    return backend_.tokens.Authenticate(token_.secret).status();
  }
  const std::string& token_name() const override { return token_.name; }

  void Send(v1::WorkResponse message) override {
    const absl::MutexLock lock(&mutex_);
    if (closing_) return;
    if (waiting_) {
      waiting_->MergeFrom(message);
    } else {
      waiting_ = std::move(message);
    }
    Proceed();
  }

  void ReadNext() override {
    const absl::MutexLock lock(&mutex_);
    read_wanted_ = true;
    Proceed();
  }

  void Close(const absl::Status& status) override {
    const absl::MutexLock lock(&mutex_);
    if (closing_) return;
    closing_ = status;
    if (!status.ok()) waiting_.reset();
    // A write to a worker that does not read would never end.
    if (!status.ok() && writing_) context_.TryCancel();
    Proceed();
  }

 private:
  void OnReadDone(bool ok) override {
    const absl::Status status = ok ? Dispatch(std::exchange(incoming_, {})) : absl::OkStatus();
    if (!ok || !status.ok()) Close(status);
  }

  void OnWriteDone(bool ok) override {
    const absl::MutexLock lock(&mutex_);
    writing_.reset();
    if (!ok) {
      waiting_.reset();
      closing_ = absl::CancelledError();
    }
    Proceed();
  }

  void OnCancel() override { Close(absl::CancelledError()); }

  void OnDone() override {
    const std::shared_ptr<WorkStream> self = std::move(self_);
    if (id_) backend_.thread.HangUp(self, *id_);
    --streams_;
  }

  absl::Status Dispatch(v1::WorkRequest request) {
    if (request.has_hello() && !id_) {
      ASSIGN_OR_RETURN(v1::Hello hello, CheckHello(std::move(*request.mutable_hello())));
      id_ = WorkerIdOf(hello.instance());
      backend_.thread.Greet(self_, *id_, std::move(hello));
      return absl::OkStatus();
    }
    if (!request.has_report() || !id_) {
      return absl::InvalidArgumentError("A worker must send one hello and then only reports.");
    }
    RETURN_IF_ERROR(SpendAllowance());
    backend_.rehash_pool.Post(
        [self = self_, report = std::move(*request.mutable_report())]() mutable {
          self->Rehash(self, std::move(report));
        });
    return absl::OkStatus();
  }

  void Rehash(const std::shared_ptr<WorkStream>& self, v1::Report report) {
    absl::StatusOr<CheckedReport> checked =
        CheckReport(std::move(report), [this](JobId job) { return backend_.catalog.Find(job); });
    if (!checked.ok()) return Close(checked.status());
    backend_.thread.Report(self, *id_, *std::move(checked));
  }

  absl::Status SpendAllowance() {
    const double now = CoordinatorTime();
    const double earned = (now - std::exchange(allowance_time_, now)) * kReportsPerSecond;
    allowance_ = std::min(allowance_ + earned, kReportsInBurst) - 1;
    if (allowance_ >= 0) return absl::OkStatus();
    return absl::ResourceExhaustedError("The worker reports too often.");
  }

  // Starts whichever of writing, finishing and reading is due. gRPC runs no reaction from within
  // these calls.
  void Proceed() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (writing_ || finished_) return;
    if (waiting_) {
      writing_.swap(waiting_);
      StartWrite(&*writing_);
    } else if (closing_) {
      finished_ = true;
      Finish(ToGrpcStatus(*closing_));
    } else if (std::exchange(read_wanted_, false)) {
      StartRead(&incoming_);
    }
  }

  const Backend& backend_;
  grpc::CallbackServerContext& context_;  // Valid until finished_.
  const Token token_;
  std::atomic<size_t>& streams_;
  std::shared_ptr<WorkStream> self_;  // gRPC's share, until OnDone.

  // These belong to whoever is dealing with the one message that is in progress.
  v1::WorkRequest incoming_;
  std::optional<WorkerId> id_;
  double allowance_ = kReportsInBurst;
  double allowance_time_ = 0;

  absl::Mutex mutex_;
  std::optional<v1::WorkResponse> writing_ ABSL_GUARDED_BY(mutex_);
  std::optional<v1::WorkResponse> waiting_ ABSL_GUARDED_BY(mutex_);
  std::optional<absl::Status> closing_ ABSL_GUARDED_BY(mutex_);
  bool read_wanted_ ABSL_GUARDED_BY(mutex_) = false;
  bool finished_ ABSL_GUARDED_BY(mutex_) = false;
};

class PatternStream : public PatternsReactor {
 public:
  explicit PatternStream(std::shared_ptr<const PatternSet> patterns)
      : patterns_(std::move(patterns)) {
    WriteNext();
  }

 private:
  void OnWriteDone(bool ok) override { ok ? WriteNext() : Finish(grpc::Status::CANCELLED); }
  void OnDone() override { delete this; }

  void WriteNext() {
    if (next_ == patterns_->specs().size()) return Finish(grpc::Status::OK);
    chunk_.Clear();
    next_ = FillPatternChunk(patterns_->specs(), next_, *chunk_.mutable_patterns());
    StartWrite(&chunk_);
  }

  const std::shared_ptr<const PatternSet> patterns_;
  size_t next_ = 0;
  v1::GetPatternsResponse chunk_;
};

class WorkerService : public v1::WorkerService::CallbackService {
 public:
  explicit WorkerService(const Backend& backend) : backend_(backend) {}

  WorkReactor* Work(grpc::CallbackServerContext* context) override {
    absl::StatusOr<Token> token = CallerToken(*context, backend_.tokens);
    if (!token.ok()) return new Refusal<WorkReactor>(token.status());
    if (streams_ >= 2 * kMaxWorkers) {
      return new Refusal<WorkReactor>(
          absl::ResourceExhaustedError("The coordinator has too many streams; try again later."));
    }
    return WorkStream::Open(backend_, *context, *std::move(token), streams_);
  }

  PatternsReactor* GetPatterns(grpc::CallbackServerContext* context,
                               const v1::GetPatternsRequest* request) override {
    const absl::Status status = CallerToken(*context, backend_.tokens).status();
    if (!status.ok()) return new Refusal<PatternsReactor>(status);
    const std::shared_ptr<const JobKeys> job = backend_.catalog.Find(request->job());
    if (job == nullptr) return new Refusal<PatternsReactor>(NoSuchJob(JobName(request->job())));
    return new PatternStream(job->patterns->set);
  }

 private:
  const Backend& backend_;
  std::atomic<size_t> streams_ = 0;
};

}  // namespace

std::unique_ptr<grpc::Service> NewWorkerService(const Backend& backend) {
  return std::make_unique<WorkerService>(backend);
}

}  // namespace tripfleet
