#include "worker/link.h"

#include <grpcpp/channel.h>

#include <algorithm>
#include <thread>

#include "absl/random/random.h"
#include "absl/strings/str_cat.h"
#include "common/access/call_metadata.h"
#include "common/log.h"
#include "common/status_macros.h"
#include "proto/convert.h"
#include "proto/limits.h"
#include "tripfleet/v1/worker_service.grpc.pb.h"

namespace tripfleet {
namespace {

constexpr absl::Duration kFirstPause = absl::Milliseconds(100);
constexpr absl::Duration kLongestPause = absl::Seconds(3);
constexpr absl::Duration kFetchPause = absl::Milliseconds(500);

// Trying again would meet the same answer.
bool IsFinal(const absl::Status& status) {
  return absl::IsUnauthenticated(status) || absl::IsPermissionDenied(status) ||
         absl::IsFailedPrecondition(status) || absl::IsInvalidArgument(status) ||
         absl::IsUnimplemented(status);
}

// Returns why the stream ended, and sets `answered` if it ever worked.
absl::Status RunStream(Hub& hub, const std::stop_token& stop, bool& answered) {
  const absl::StatusOr<std::shared_ptr<grpc::Channel>> channel = hub.options().connect(stop);
  if (!channel.ok()) return absl::UnavailableError(channel.status().message());
  grpc::ClientContext context;
  Authorize(context, hub.options().secret);
  const std::stop_callback cancel(stop, [&context] { context.TryCancel(); });
  const auto stream = v1::WorkerService::NewStub(*channel)->Work(&context);
  hub.StreamStarting(*channel);
  absl::Notification ended;
  std::thread reader([&] {
    for (v1::WorkResponse message; stream->Read(&message); answered = true) {
      if (!answered) LogInfo("Connected to the coordinator.");
      hub.Receive(message);
    }
    hub.StreamEnded();
    ended.Notify();
  });
  v1::WorkRequest request;
  *request.mutable_hello() = hub.Hello();
  while (stream->Write(request)) {
    std::optional<v1::Report> report = hub.AwaitReport();
    if (!report) break;
    *request.mutable_report() = *std::move(report);
  }
  // Cancelling a stream that is ending anyway could hide the coordinator's reason.
  if (!ended.WaitForNotificationWithTimeout(absl::Seconds(1))) context.TryCancel();
  reader.join();
  const absl::Status status = FromGrpcStatus(stream->Finish());
  const std::string reason = Printable(std::string(status.message()), kMaxProblemBytes);
  return {IsFinal(status) ? status.code() : absl::StatusCode::kUnavailable,
          IsFinal(status) ? reason : absl::StrCat("Lost the coordinator (", reason, ").")};
}

absl::StatusOr<std::vector<PatternSpec>> FetchPatterns(Hub& hub, uint64_t job,
                                                       const std::stop_token& stop) {
  const std::shared_ptr<grpc::Channel> channel = hub.channel();
  if (channel == nullptr) return absl::UnavailableError("There is no stream.");
  grpc::ClientContext context;
  Authorize(context, hub.options().secret);
  const std::stop_callback cancel(stop, [&context] { context.TryCancel(); });
  v1::GetPatternsRequest request;
  request.set_job(job);
  const auto reader = v1::WorkerService::NewStub(channel)->GetPatterns(&context, request);
  PatternCollector collector;
  absl::Status status;
  for (v1::GetPatternsResponse chunk; reader->Read(&chunk);) {
    status.Update(collector.Add(chunk.patterns()));
    if (!status.ok()) context.TryCancel();
  }
  status.Update(FromGrpcStatus(reader->Finish()));
  RETURN_IF_ERROR(status);
  return std::move(collector).Take();
}

}  // namespace

void RunLink(Hub& hub, const std::stop_token& stop) {
  absl::BitGen random;
  absl::Duration pause = kFirstPause;
  std::string last_complaint;
  while (true) {
    bool answered = false;
    const absl::Status status = RunStream(hub, stop, answered);
    if (IsFinal(status)) return hub.Fail(status);
    if (stop.stop_requested() || !hub.NeedsStream()) return;
    if (answered || status.message() != last_complaint) {
      last_complaint = std::string(status.message());
      LogWarning(absl::StrCat(last_complaint, " Trying again."));
    }
    pause = answered ? kFirstPause : std::min(2 * pause, kLongestPause);
    // At random, so that a fleet does not come back all at once.
    if (!Pause(pause * absl::Uniform(random, 0.5, 1.0), stop)) return;
  }
}

void FetchAndKeepJob(Hub& hub, uint64_t job, const Scheme& scheme, JobFilter& filter,
                     const std::stop_token& stop) {
  absl::StatusOr<std::vector<PatternSpec>> specs = FetchPatterns(hub, job, stop);
  while (!specs.ok() && !absl::IsInvalidArgument(specs.status())) {
    do {
      if (!Pause(kFetchPause, stop)) return;
    } while (!hub.HoldsJob(job));
    specs = FetchPatterns(hub, job, stop);
  }
  const auto patterns =
      specs.ok() ? PatternSet::Compile(*std::move(specs), scheme) : specs.status();
  if (!patterns.ok()) {
    return hub.Fail(absl::FailedPreconditionError(
        "This worker cannot read a job's patterns; use the coordinator's version of tripfleet."));
  }
  filter.Maintain(*patterns, stop, [&hub] { hub.FilterReady(); });
}

}  // namespace tripfleet
