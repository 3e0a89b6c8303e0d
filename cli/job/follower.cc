#include "cli/job/follower.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "cli/job/forecast.h"
#include "cli/job/job_json.h"
#include "cli/job/job_view.h"
#include "cli/output/console.h"
#include "cli/output/format.h"
#include "cli/system/process.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

constexpr absl::Duration kLongestBetweenLines = absl::Minutes(5);

// Ends a stream that the coordinator would keep open.
absl::Status SeenEnough() { return absl::OutOfRangeError("The job is over."); }

void SayWorkersPaid(const v1::Cost& cost) {
  if (cost.paid_worker_count() > 0) {
    Say(absl::StrCat("Still paying for ", FormatCount(cost.paid_worker_count(), "worker"), ", at ",
                     FormatMoney(cost.paid_per_hour()), " an hour in all."));
  }
  if (cost.unpriced_worker_count() > 0) {
    Say(absl::StrCat("Still connected, and paid for if rented: ",
                     FormatCount(cost.unpriced_worker_count(), "worker"), " without a price."));
  }
}

}  // namespace

Option OnHitOption(std::string& command) {
  return Text("--on-hit", "COMMAND", command,
              "Run this for each hit, with TRIPFLEET_TRIPCODE and TRIPFLEET_KEY set");
}

Option AfterOption(uint64_t& seq) {
  return Value("--after", "SEQ", seq, WholeNumber(0, std::numeric_limits<int64_t>::max()),
               "Only the hits with a higher seq");
}

Follower::Follower(Client& client, std::string job_id, FollowOptions options)
    : client_(client),
      job_id_(std::move(job_id)),
      options_(std::move(options)),
      printer_(options_.json ? HitFormat::kJson : HitFormat::kText) {}

absl::StatusOr<v1::Job> Follower::Follow(const std::stop_token& stop) {
  const absl::Cleanup remove_display = [] { ShowLive({}); };
  absl::Status status = WatchOnce(stop);
  while (absl::IsUnavailable(status) && client_.remote()) {
    if (std::exchange(connected_, false)) {
      ShowLive({});
      Say("Lost the coordinator; trying until it is back.");
    }
    status = client_.Reconnect(stop);
    if (status.ok()) status = WatchOnce(stop);
  }
  if (!status.ok() && status != SeenEnough()) return status;
  return job_;
}

absl::Status Follower::WatchOnce(const std::stop_token& stop) {
  v1::WatchJobRequest request;
  request.set_job_id(job_id_);
  request.set_after_seq(options_.after_seq);
  const auto show = [&](const v1::WatchJobResponse& response) {
    if (!std::exchange(connected_, true)) Say("The coordinator is back.");
    RETURN_IF_ERROR(ShowHits(response.hits(), stop));
    if (!response.has_job()) return absl::OkStatus();
    // Hits that the status counts may still be on their way.
    const bool over = IsOver(response.job());
    if (over && options_.after_seq < response.job().hit_count()) RETURN_IF_ERROR(CatchUp(stop));
    RETURN_IF_ERROR(ShowStatus(response.job()));
    return over ? SeenEnough() : CheckOutputOpen();
  };
  return client_.WatchJob(request, show, stop);
}

absl::Status Follower::CatchUp(const std::stop_token& stop) {
  v1::ListHitsRequest request;
  request.set_job_id(job_id_);
  request.set_after_seq(options_.after_seq);
  return client_.ListHits(
      request, [&](const v1::ListHitsResponse& page) { return ShowHits(page.hits(), stop); });
}

absl::Status Follower::ShowHits(const Hits& hits, const std::stop_token& stop) {
  if (hits.empty()) return absl::OkStatus();
  if (options_.on_hit.empty()) {
    RETURN_IF_ERROR(printer_.Print(hits));
  } else {
    for (const v1::Hit& hit : hits) {
      RETURN_IF_ERROR(printer_.Print({&hit}));
      RunOnHit(hit, stop);
    }
  }
  options_.after_seq = hits.rbegin()->seq();
  return absl::OkStatus();
}

void Follower::RunOnHit(const v1::Hit& hit, const std::stop_token& stop) {
  if (stop.stop_requested()) {
    if (!std::exchange(hook_dropped_, true)) {
      Say(absl::StrCat("Stopping, so --on-hit is not run for hit ", hit.seq(), " or later."));
    }
    return;
  }
  ShowLive({});  // The command may write to the terminal.
  const absl::Status status =
      RunShell(options_.on_hit, {{"TRIPFLEET_TRIPCODE", hit.tripcode()},
                                 {"TRIPFLEET_KEY", hit.key()},
                                 {"TRIPFLEET_PATTERN", hit.pattern()},
                                 {"TRIPFLEET_JOB", hit.job_id()},
                                 {"TRIPFLEET_SEQ", absl::StrCat(hit.seq())}});
  if (!status.ok()) {
    Say(absl::StrCat("The --on-hit command for hit ", hit.seq(), " ", status.message(), "."));
  }
}

absl::Status Follower::ShowStatus(const v1::Job& job) {
  const bool was_paused = std::exchange(job_, job).state() == v1::JOB_STATE_PAUSED;
  if (options_.json_status) return PrintLine(JobJson(job));
  if (job.state() == v1::JOB_STATE_RUNNING) {
    WarnOfYears(job);
    ShowProgress(job);
  } else if (!IsOver(job) && !was_paused) {
    ShowLive({});
    Say("The job is paused; waiting for `tripfleet resume`.");
  }
  return absl::OkStatus();
}

void Follower::ShowProgress(const v1::Job& job) {
  for (const std::string& obstacle : Obstacles(job)) {
    constexpr size_t kMaxRemembered = 100;
    if (obstacles_said_.size() < kMaxRemembered && obstacles_said_.insert(obstacle).second) {
      Say(obstacle);
    }
  }
  if (HasLiveDisplay()) {
    ShowLive(AlignColumns(ProgressRows(job)));
  } else if (const absl::Duration elapsed = absl::Now() - start_; elapsed >= next_line_) {
    Say(ProgressLine(job));
    next_line_ = elapsed + std::min(elapsed, kLongestBetweenLines);
  }
}

void Follower::WarnOfYears(const v1::Job& job) {
  const v1::Odds& odds = job.odds();
  if (options_.warned_of_years || job.keys_per_second() == 0) return;
  const double seconds = std::max(odds.seconds_to_next_hit(), odds.seconds_to_finish());
  if (const auto warning = YearsWarning("this job", seconds, job.keys_per_second())) {
    Say(*warning);
    options_.warned_of_years = true;
  }
}

bool Follower::IsOver(const v1::Job& job) const {
  return job.end_reason() != v1::END_REASON_UNSPECIFIED ||
         (job.state() == v1::JOB_STATE_PAUSED && !client_.remote());
}

Exit Conclude(const v1::Job& job, const std::string& resume_command, const std::string& where) {
  for (const std::string& line : Summary(job)) Say(line);
  const v1::EndReason reason = job.end_reason();
  if (reason == v1::END_REASON_FOUND) return Exit::kDone;
  if (job.has_closest_miss()) Say("Its key: tripfleet hits " + job.id() + " --near" + where);
  if (reason != v1::END_REASON_CANCELLED && reason != v1::END_REASON_EXHAUSTED) {
    Say(absl::StrCat("To go on: ", resume_command, where,
                     reason == v1::END_REASON_MAX_COST ? " --max-cost AMOUNT" : ""));
  }
  // A job that wants every hit can end no better than this.
  const bool ran_its_course =
      reason == v1::END_REASON_TIME_LIMIT || reason == v1::END_REASON_EXHAUSTED;
  return job.options().count() == 0 && ran_its_course ? Exit::kDone : Exit::kIncomplete;
}

Outcome Watch(Client& client, const JoinOptions& join, const std::string& job_id,
              FollowOptions options) {
  options.json_status = options.json;
  const std::stop_token stop = CatchStopSignals();
  const absl::StatusOr<v1::Job> job = Follower(client, job_id, std::move(options)).Follow(stop);
  if (absl::IsCancelled(job.status()) && stop.stop_requested()) {
    Say("Stopped watching, but not the job. To stop it: tripfleet pause " + job_id +
        join.Arguments());
    return Exit::kInterrupted;
  }
  if (IsOutputClosed(job.status())) return Exit::kIncomplete;
  RETURN_IF_ERROR(job.status());
  const char* resume = client.remote() ? "tripfleet resume " : "tripfleet search --resume ";
  const Exit exit = Conclude(*job, resume + job_id, join.Arguments());
  SayWorkersPaid(job->cost());
  return exit;
}

}  // namespace tripfleet
