#include "coordinator/job_control.h"

#include <cmath>

#include "absl/strings/str_cat.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

constexpr size_t kMaxRequestIdBytes = 128;

absl::Status CheckLimits(double max_cost, double time_limit_seconds) {
  const auto fits = [](double limit) { return std::isfinite(limit) && limit >= 0; };
  if (fits(max_cost) && fits(time_limit_seconds)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "A cost cap or a time limit must be a positive number, or 0 for none.");
}

}  // namespace

absl::StatusOr<JobId> JobControl::Submit(const std::string& request_id,
                                         const v1::JobOptions& options,
                                         std::vector<PatternSpec> specs) {
  RETURN_IF_ERROR(CheckCanRun());
  RETURN_IF_ERROR(CheckLimits(options.max_cost(), options.time_limit_seconds()));
  if (request_id.size() > kMaxRequestIdBytes) {
    return absl::InvalidArgumentError("A request id is at most 128 bytes; send a shorter one.");
  }
  NewJob job{.request_id = request_id, .options = options};
  job.options.DiscardUnknownFields();
  if (options.scheme().empty()) job.options.set_scheme(std::string(kSha1Scheme.name));
  if (!options.has_count()) job.options.set_count(1);
  ASSIGN_OR_RETURN(job.patterns, catalog_.Compile(std::move(specs), job.options));
  absl::StatusOr<JobId> id;
  RETURN_IF_ERROR(thread_.Call([&](Ledger& ledger, double now) {
    id = ledger.Submit(job, now);
    return id.status();
  }));
  return id;
}

absl::Status JobControl::Pause(JobId id) {
  ASSIGN_OR_RETURN(const v1::Job view, views_.ViewJob(id));
  if (HasEnded(view)) {
    return absl::FailedPreconditionError(
        absl::StrCat("Job ", view.id(), " has already ended, so there is nothing to pause."));
  }
  if (view.state() == v1::JOB_STATE_PAUSED) return absl::OkStatus();
  return Change(id, [](Job& job, double now) {
    job.Pause(now);
    return absl::OkStatus();
  });
}

absl::Status JobControl::Resume(JobId id, const NewLimits& limits) {
  RETURN_IF_ERROR(CheckLimits(limits.max_cost.value_or(0), limits.time_limit_seconds.value_or(0)));
  ASSIGN_OR_RETURN(const v1::Job view, views_.ViewJob(id));
  RETURN_IF_ERROR(CheckResumable(view, limits));
  RETURN_IF_ERROR(CheckCanRun());
  return Change(id, [&](Job& job, double now) {
    return job.Resume(limits, /*local=*/mode_ == CoordinatorMode::kSearch, now);
  });
}

absl::Status JobControl::Cancel(JobId id) {
  ASSIGN_OR_RETURN(const v1::Job view, views_.ViewJob(id));
  if (HasEnded(view)) return absl::OkStatus();
  return Change(id, [](Job& job, double now) {
    job.Cancel(now);
    return absl::OkStatus();
  });
}

absl::Status JobControl::Delete(JobId id) {
  ASSIGN_OR_RETURN(const v1::Job view, views_.ViewJob(id));
  if (view.state() == v1::JOB_STATE_RUNNING) return StillRunning(id);
  RETURN_IF_ERROR(
      thread_.Call([id](Ledger& ledger, double now) { return ledger.Delete(id, now); }));
  // In slices, between which the workers are served.
  for (absl::StatusOr<bool> more = true; *more;) {
    RETURN_IF_ERROR(thread_.Call([&more](Ledger& ledger, double) {
      more = ledger.store().EmptySomeTrash();
      return more.status();
    }));
  }
  return absl::OkStatus();
}

absl::Status JobControl::CheckCanRun() const {
  if (mode_ != CoordinatorMode::kRecords) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "No coordinator is running; start one with `tripfleet coordinator`, or use `tripfleet "
      "search` on this machine.");
}

absl::Status JobControl::Change(JobId id,
                                const std::function<absl::Status(Job&, double now)>& change) {
  ASSIGN_OR_RETURN(const auto patterns, catalog_.PatternsOf(id, reader_));
  return thread_.Call([&](Ledger& ledger, double now) -> absl::Status {
    ASSIGN_OR_RETURN(Job* const job, ledger.Adopt(id, patterns, now));
    return change(*job, now);
  });
}

}  // namespace tripfleet
