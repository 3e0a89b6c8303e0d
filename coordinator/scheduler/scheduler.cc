#include "coordinator/scheduler/scheduler.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "common/status_macros.h"
#include "proto/evidence.h"

namespace tripfleet {
namespace {

// Reports are as frequent as the coordinator can afford, within these bounds.
constexpr double kReportsPerSecond = 500;
constexpr double kShortestIntervalSeconds = 1;
constexpr double kLongestIntervalSeconds = 5;

// A survey is made each second, and after any event if it is cheap enough.
constexpr double kSurveySecondsPerWorker = 5e-5;

// Whether the report takes up where the lease stands, and stays within it. One that starts further
// on was acknowledged by a store that has since been replaced by its backup.
bool Continues(const Range& lease, const v1::LeaseReport& report, const CheckedLease& checked) {
  return checked.rehashed && report.first_tile() <= lease.first_tile &&
         report.end_tile() <= lease.end_tile;
}

}  // namespace

// Lease numbers start from the time, so that none is used again even after a backup is restored.
Scheduler::Scheduler(const std::map<WorkerId, WorkerRecord>& workers, double now)
    : lessor_(jobs_, changes_, /*first_id=*/now * 1e6 + 1) {
  for (const auto& [id, record] : workers) {
    members_[id] = {.id = id, .record = record, .heard_time = now};
    // It has been searching on, and paid for, while we were away.
    members_[id].charged_until = std::min<double>(now, record.worker().last_seen_time().seconds());
    const v1::WorkerState state = record.worker().state();
    if (state == v1::WORKER_STATE_WORKING || state == v1::WORKER_STATE_IDLE) {
      changed_members_.insert(id);
    }
  }
}

void Scheduler::AddJob(const StoredJob& stored, const std::shared_ptr<const JobKeys>& keys,
                       double now) {
  Job& job = jobs_.try_emplace(stored.id, stored, keys, now, changes_).first->second;
  for (const Range& range : stored.ranges) {
    if (range.lease == 0) continue;
    const auto member = members_.find(range.worker);
    if (member != members_.end() &&
        range.device < static_cast<uint32_t>(member->second.worker().devices_size())) {
      lessor_.Restore(member->second, job.id(), range, now);
    } else {
      job.keyspace().Revoke(range.lease);
    }
  }
}

Job* Scheduler::FindJob(JobId id) {
  const auto job = jobs_.find(id);
  return job == jobs_.end() ? nullptr : &job->second;
}

void Scheduler::RemoveJob(JobId id, double now) {
  Job* job = FindJob(id);
  if (job == nullptr) return;
  for (auto& [worker, member] : members_) lessor_.Dismiss(member, *job);
  job->SetActivity({});
  job->Flush(now);
  jobs_.erase(id);
}

absl::Status Scheduler::Connect(WorkerId id, const v1::Hello& hello, const std::string& token_name,
                                double now) {
  if (!members_.contains(id)) RETURN_IF_ERROR(MakeRoomForWorker());
  Member& member = members_[id];
  Charge(member, now);
  if (hello.devices_size() != member.worker().devices_size()) lessor_.RevokeAll(member);
  member.id = id;
  member.connected = true;
  member.layouts.assign(hello.layouts().begin(), hello.layouts().end());
  v1::Worker& worker = *member.record.mutable_worker();
  worker.set_id(WorkerName(id));
  worker.set_name(hello.name());
  worker.set_version(hello.version());
  worker.set_token_name(token_name);
  worker.clear_price_per_hour();
  if (hello.has_price_per_hour()) worker.set_price_per_hour(hello.price_per_hour());
  *worker.mutable_devices() = hello.devices();
  changes_.news.push_back(absl::StrCat(member.Label(), " has connected."));
  lessor_.Repeat(member);
  Answer(member, now);
  return absl::OkStatus();
}

void Scheduler::Disconnect(WorkerId id) {
  const auto member = members_.find(id);
  if (member == members_.end() || !member->second.connected) return;
  member->second.connected = false;
  changed_members_.insert(id);
  changes_.news.push_back(absl::StrCat(member->second.Label(), " has disconnected."));
}

void Scheduler::Report(WorkerId id, const CheckedReport& checked, double now) {
  const auto found = members_.find(id);
  if (found == members_.end()) return;
  Member& member = found->second;
  const v1::Report& report = checked.report;
  Charge(member, now);
  NoteDevices(member, report);
  Audit(member, checked, now);
  for (int i = 0; i < report.leases_size(); ++i) {
    ApplyLease(member, report.leases(i), checked.leases[i], now);
    Job* job = FindJob(report.leases(i).job());
    if (job == nullptr) continue;
    if (report.throttled() && !report.leases(i).hits().empty()) job->NoteThrottled(now);
    job->StopIfDue(now);
  }
  if (member.record.suspicion() == 0) member.record.clear_unproven_tiles();
  if (report.leaving()) {
    Disconnect(id);
    lessor_.RevokeAll(member);
  }
  changes_.messages[id].set_acknowledged(report.sequence());
  Answer(member, now);
}

Changes Scheduler::TakeChanges(double now) {
  const bool new_second = std::floor(now) > survey_time_;
  if (new_second) Expire(now);
  bool state_changed = false;
  for (auto& [id, job] : jobs_) {
    job.StopIfDue(now);
    if (!job.TakeStateChange()) continue;
    state_changed = true;
    if (job.ended()) DiscreditSuspects(job);
  }
  if (state_changed) ReconcileAll(now);

  for (const WorkerId id : changed_members_) {
    members_.at(id).UpdateRecord(now);
    changes_.workers[id] = members_.at(id).record;
  }
  survey_is_stale_ |= state_changed || !changed_members_.empty();
  changed_members_.clear();
  if (new_second ||
      (survey_is_stale_ && now >= survey_time_ + members_.size() * kSurveySecondsPerWorker)) {
    Survey(now);
  }

  std::vector<JobId> settled;
  for (auto& [id, job] : jobs_) {
    if (job.Settled(now)) {
      settled.push_back(id);
    } else {
      job.Flush(now);
    }
  }
  for (const JobId id : settled) RemoveJob(id, now);
  return std::exchange(changes_, {});
}

const Range* Scheduler::OpenLease(const Member& member, const v1::LeaseReport& report) {
  Job* job = FindJob(report.job());
  if (job == nullptr) return nullptr;
  const auto lease = job->keyspace().leases().find(report.lease());
  if (lease == job->keyspace().leases().end() || lease->second.worker != member.id) return nullptr;
  return &lease->second;
}

void Scheduler::Audit(Member& member, const CheckedReport& checked, double now) {
  double expected = 0;
  uint64_t found = 0;
  double proven_keys = 0;
  std::set<LeaseId> seen;
  for (int i = 0; i < checked.report.leases_size(); ++i) {
    const v1::LeaseReport& report = checked.report.leases(i);
    if (checked.leases[i].wrong_key) return SetAside(member, "it reported a key that is no hit");
    if (!seen.insert(report.lease()).second) return SetAside(member, "it reported a lease twice");
    const Range* lease = OpenLease(member, report);
    if (lease == nullptr || !Continues(*lease, report, checked.leases[i])) continue;
    if (report.end_tile() <= lease->first_tile) continue;
    const double chance = lease->evidence_threshold * 0x1p-64;
    const Layout& layout = jobs_.at(report.job()).layout();
    expected += chance * static_cast<double>(layout.Keys(report.end_tile() - lease->first_tile));
    for (const CheckedEvidence& evidence : checked.leases[i].evidence) {
      if (evidence.leading_bits >= lease->evidence_threshold) {
        return SetAside(member, "it reported a key that is no evidence of work");
      }
      if (evidence.tile < lease->first_tile) continue;
      ++found;
      proven_keys += 1 / chance;
    }
  }
  if (member.JobsHeld() == 0) member.verified_keys = {};
  member.verified_keys.Add(proven_keys, now);
  member.record.set_suspicion(NextSuspicion(member.record.suspicion(), expected, found));
  if (member.record.suspicion() > kSuspicionLimit) {
    SetAside(member, "it sent too little evidence for the work that it claimed");
  }
}

void Scheduler::SetAside(Member& member, const std::string& reason) {
  if (member.set_aside()) return;
  member.record.mutable_worker()->set_set_aside_reason(reason);
  lessor_.RevokeAll(member);
  for (const auto& [id, tiles] : member.record.unproven_tiles()) {
    if (Job* job = FindJob(id)) job->Discredit(tiles);
  }
  member.record.clear_unproven_tiles();
  changes_.warnings.push_back(absl::StrCat(member.Label(), " is set aside: ", reason, "."));
}

void Scheduler::ApplyLease(Member& member, const v1::LeaseReport& report,
                           const CheckedLease& checked, double now) {
  Job* job = FindJob(report.job());
  const Range* open = OpenLease(member, report);
  if (open != nullptr && !Continues(*open, report, checked)) {
    lessor_.Revoke(member, *job, report.lease());
    open = nullptr;
  }
  if (open == nullptr) {
    if (!report.closed()) changes_.messages[member.id].add_recalled_leases(report.lease());
    if (job == nullptr) return;
    for (const CheckedHit& hit : checked.hits) job->AddHit(hit, now);
    return;
  }

  // Tiles are credited up to each hit in turn, so that expected hits stop when a pattern retires.
  const Range lease = *open;
  uint64_t credited = lease.first_tile;
  const auto credit_up_to = [&](uint64_t tile) {
    if (tile > credited) job->Credit(tile - std::exchange(credited, tile));
  };
  for (const CheckedHit& hit : checked.hits) {
    credit_up_to(hit.place.tile + 1);
    job->AddHit(hit, now);
  }
  credit_up_to(report.end_tile());
  if (const uint64_t tiles = credited - lease.first_tile; tiles > 0) {
    (*member.record.mutable_unproven_tiles())[job->id()] += tiles;
    Lane& lane = member.shares.at(job->id()).lanes[lease.device];
    lane.meter.Add(static_cast<double>(job->layout().Keys(tiles)), report.clock_seconds(), now);
    lane.progress_time = now;
    lessor_.Advance(member, *job, lease.lease, credited);
  }
  if (report.closed() && credited < lease.end_tile) lessor_.Revoke(member, *job, lease.lease);
}

void Scheduler::NoteDevices(Member& member, const v1::Report& report) {
  if (report.devices_size() != member.worker().devices_size()) return;
  for (int i = 0; i < report.devices_size(); ++i) {
    const v1::Device& device = report.devices(i);
    if (device.state() == v1::DEVICE_STATE_DROPPED &&
        member.worker().devices(i).state() != v1::DEVICE_STATE_DROPPED) {
      changes_.news.push_back(
          absl::StrCat(member.Label(), " has dropped ", device.id(), ": ", device.problem()));
    }
  }
  *member.record.mutable_worker()->mutable_devices() = report.devices();
}

// The worker's time is divided among its jobs as its devices divide theirs: evenly.
void Scheduler::Charge(Member& member, double now) {
  const double seconds = std::min(now - std::exchange(member.charged_until, now), kExpirySeconds);
  const double cost = member.worker().price_per_hour() * seconds / 3600;
  if (cost <= 0) return;
  const size_t jobs = member.JobsHeld();
  for (const auto& [id, share] : member.shares) {
    if (share.HasLeases()) jobs_.at(id).Charge(cost / jobs);
  }
}

void Scheduler::Answer(Member& member, double now) {
  member.heard_time = now;
  *member.record.mutable_worker()->mutable_last_seen_time() = ToTimestamp(now);
  changed_members_.insert(member.id);
  if (member.connected) lessor_.Reconcile(member, now);
  v1::WorkResponse& message = changes_.messages[member.id];
  message.set_report_interval_seconds(std::clamp(fleet_.worker_count() / kReportsPerSecond,
                                                 kShortestIntervalSeconds,
                                                 kLongestIntervalSeconds));
  message.set_set_aside_reason(member.worker().set_aside_reason());
}

absl::Status Scheduler::MakeRoomForWorker() {
  if (members_.size() < kMaxWorkers) return absl::OkStatus();
  const auto gone = std::ranges::find_if(members_, [](const auto& entry) {
    return !entry.second.connected && entry.second.shares.empty();
  });
  if (gone == members_.end()) {
    return absl::ResourceExhaustedError(absl::StrCat("The coordinator already has ", kMaxWorkers,
                                                     " workers; stop some, or try again later."));
  }
  Forget(gone->first);
  return absl::OkStatus();
}

void Scheduler::Forget(WorkerId id) {
  members_.erase(id);
  changed_members_.erase(id);
  changes_.workers[id] = std::nullopt;
}

}  // namespace tripfleet
