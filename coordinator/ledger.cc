#include "coordinator/ledger.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/str_cat.h"
#include "common/log.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

constexpr size_t kMaxScheduledJobs = 1000;
constexpr uint32_t kShownPatterns = 5;

v1::Job NewJobView(JobId id, const NewJob& job, double now) {
  const PatternSet& patterns = *job.patterns->set;
  v1::Job view;
  view.set_id(JobName(id));
  *view.mutable_options() = job.options;
  view.set_state(v1::JOB_STATE_RUNNING);
  *view.mutable_create_time() = ToTimestamp(now);
  view.set_keys_tried("0");
  view.set_keys_unverified("0");
  view.set_pattern_count(patterns.wanted());
  for (uint32_t i = 0; i < std::min(patterns.wanted(), kShownPatterns); ++i) {
    view.add_first_patterns(patterns.specs()[i].text);
  }
  return view;
}

}  // namespace

absl::Status StillRunning(JobId id) {
  return absl::FailedPreconditionError(
      absl::StrCat("Job ", JobName(id), " is running; cancel it before deleting it."));
}

absl::Status Ledger::Load(double now) {
  if (scheduler_) return absl::OkStatus();
  std::map<WorkerId, WorkerRecord> workers;
  if (mode_ == CoordinatorMode::kServe) {
    ASSIGN_OR_RETURN(workers, store_.LoadWorkers());
  }
  scheduler_.emplace(workers, now);
  for (const auto& [id, keys] : catalog_.All()) {
    const absl::Status status = Schedule(id, keys->patterns, now);
    if (absl::IsNotFound(status)) {
      Release(id);  // The commit that deleted it reached the disk after all.
    } else if (!status.ok()) {
      scheduler_.reset();
      return status;
    }
  }
  return absl::OkStatus();
}

absl::Status Ledger::AdoptFleetJobs(Reader& reader, double now) {
  ASSIGN_OR_RETURN(const std::vector<JobId> ids, store_.FleetJobs());
  for (const JobId id : ids) {
    const auto patterns = catalog_.PatternsOf(id, reader);
    const absl::Status status =
        patterns.ok() ? Adopt(id, *patterns, now).status() : patterns.status();
    if (!status.ok())
      LogWarning(absl::StrCat("Job ", JobName(id), " is left out: ", status.message()));
  }
  return absl::OkStatus();
}

absl::StatusOr<JobId> Ledger::Submit(const NewJob& job, double now) {
  ASSIGN_OR_RETURN(const JobId earlier, store_.FindRequest(job.request_id));
  if (earlier != 0) return earlier;
  if (catalog_.All().size() >= kMaxScheduledJobs) {
    return absl::FailedPreconditionError(absl::StrCat("There are already ", kMaxScheduledJobs,
                                                      " unfinished jobs; cancel some first."));
  }
  StoredJob stored;
  ASSIGN_OR_RETURN(stored.id, NewJobId());
  *stored.record.mutable_job() = NewJobView(stored.id, job, now);
  stored.record.set_local(mode_ == CoordinatorMode::kSearch);
  RETURN_IF_ERROR(DrawKeyspace(stored));
  RETURN_IF_ERROR(Lock(stored.id));
  absl::Status status = store_.CreateJob(stored, job.patterns->set->specs(), job.request_id);
  if (status.ok()) status = Schedule(stored.id, job.patterns, now);
  if (!status.ok()) {
    Release(stored.id);
    return status;
  }
  LogInfo(absl::StrCat("Job ", JobName(stored.id), " has started."));
  return stored.id;
}

absl::StatusOr<Job*> Ledger::Adopt(JobId id, std::shared_ptr<const JobPatterns> patterns,
                                   double now) {
  if (Job* job = scheduler_->FindJob(id)) return job;
  if (std::ranges::find(deleted_, id) != deleted_.end()) return NoSuchJob(JobName(id));
  RETURN_IF_ERROR(Lock(id));
  if (absl::Status status = Schedule(id, std::move(patterns), now); !status.ok()) {
    Release(id);
    return status;
  }
  return scheduler_->FindJob(id);
}

absl::Status Ledger::Delete(JobId id, double now) {
  if (const Job* job = scheduler_->FindJob(id); job != nullptr && job->running()) {
    return StillRunning(id);
  }
  RETURN_IF_ERROR(Lock(id));
  scheduler_->RemoveJob(id, now);
  deleted_.push_back(id);
  return absl::OkStatus();
}

absl::Status Ledger::Report(WorkerId id, CheckedReport report, double now) {
  for (CheckedLease& lease : report.leases) {
    std::vector<CheckedHit> fresh;
    for (CheckedHit& hit : lease.hits) {
      ASSIGN_OR_RETURN(const bool stored, store_.HasHit(hit.place));
      if (!stored) fresh.push_back(std::move(hit));
    }
    lease.hits = std::move(fresh);
  }
  scheduler_->Report(id, report, now);
  return absl::OkStatus();
}

void Ledger::PauseAll(double now) {
  for (const auto& [id, keys] : catalog_.All()) {
    if (Job* job = scheduler_->FindJob(id)) job->Pause(now);
    scheduler_->RemoveJob(id, now);
  }
}

absl::StatusOr<Changes> Ledger::Commit(double now) {
  Changes changes = scheduler_->TakeChanges(now);
  changes.deleted_jobs = std::exchange(deleted_, {});
  // The worker of a search ends with it, and is no part of the folder's fleet.
  if (mode_ != CoordinatorMode::kServe) changes.workers.clear();
  absl::Status status = store_.Write(changes);
  for (const JobId id : changes.deleted_jobs) {
    if (status.ok() || catalog_.Find(id) == nullptr) Release(id);
  }
  if (!status.ok()) {
    scheduler_.reset();
    return status;
  }
  for (const auto& [id, row] : changes.jobs) {
    if (row.settled) Release(id);
  }
  if (mode_ == CoordinatorMode::kServe) KeepHouse(now);
  return changes;
}

absl::Status Ledger::Lock(JobId id) {
  ASSIGN_OR_RETURN(const bool locked, locks_.TryLock(id));
  if (locked) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("Job ", JobName(id),
                   " is held by another search or coordinator; stop that, or send the command to "
                   "that coordinator."));
}

void Ledger::Release(JobId id) {
  catalog_.Erase(id);
  locks_.Unlock(id);
}

absl::Status Ledger::Schedule(JobId id, std::shared_ptr<const JobPatterns> patterns, double now) {
  ASSIGN_OR_RETURN(StoredJob stored, store_.LoadJob(id));
  JobRecord& record = stored.record;
  if (catalog_.LayoutNamed(record.layout()) == nullptr) {
    RETURN_IF_ERROR(DrawKeyspace(stored));
    RETURN_IF_ERROR(store_.ReplaceKeyspace(stored));
  }
  JobKeys keys{catalog_.LayoutNamed(record.layout()), {}, record.epoch(), std::move(patterns)};
  if (keys.layout == nullptr || record.secret().size() != keys.secret.size()) {
    return absl::DataLossError(
        absl::StrCat("The record of job ", JobName(id), " is damaged; restore a backup."));
  }
  std::memcpy(keys.secret.data(), record.secret().data(), keys.secret.size());
  const auto shared_keys = std::make_shared<const JobKeys>(std::move(keys));
  catalog_.Put(id, shared_keys);
  scheduler_->AddJob(stored, shared_keys, now);
  return absl::OkStatus();
}

absl::Status Ledger::DrawKeyspace(StoredJob& job) {
  ASSIGN_OR_RETURN(const Layout* layout, catalog_.LayoutFor(job.record.job().options()));
  ASSIGN_OR_RETURN(const JobSecret secret, NewJobSecret());
  job.record.set_layout(std::string(layout->name));
  job.record.set_secret(secret.data(), secret.size());
  job.record.set_epoch(job.record.epoch() + 1);
  job.ranges = {Range{.end_tile = layout->Tiles()}};
  return absl::OkStatus();
}

// Nothing depends on these writes, and a bad disk will show in the next commit.
void Ledger::KeepHouse(double now) {
  const int64_t time = static_cast<int64_t>(now) / kHistoryStepSeconds * kHistoryStepSeconds;
  // The step in which we start has no sample, as no worker is back yet.
  const int64_t last_time = std::exchange(sample_time_, time);
  if (last_time == 0 || last_time == time) return;
  store_.AddRateSample(time, scheduler_->fleet()).IgnoreError();
  store_.EmptySomeTrash().IgnoreError();
}

}  // namespace tripfleet
