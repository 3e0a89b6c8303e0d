// The scheduler's passes over all workers.
#include "absl/strings/str_cat.h"
#include "coordinator/scheduler/scheduler.h"

namespace tripfleet {
namespace {

constexpr int kUnpricedNames = 10;
// An honest worker is above this one moment in 20,000.
constexpr double kDoubtfulSuspicion = 10;

void AddToFleet(const v1::Worker& worker, v1::Fleet& fleet) {
  fleet.set_worker_count(fleet.worker_count() + 1);
  fleet.set_device_count(fleet.device_count() + worker.devices_size());
  fleet.set_claimed_keys_per_second(fleet.claimed_keys_per_second() +
                                    worker.claimed_keys_per_second());
  fleet.set_verified_keys_per_second(fleet.verified_keys_per_second() +
                                     worker.verified_keys_per_second());
  if (!worker.set_aside_reason().empty()) {
    fleet.set_set_aside_worker_count(fleet.set_aside_worker_count() + 1);
  }
  if (!worker.has_price_per_hour()) {
    fleet.set_unpriced_worker_count(fleet.unpriced_worker_count() + 1);
    if (fleet.unpriced_workers_size() < kUnpricedNames) fleet.add_unpriced_workers(worker.name());
  } else if (worker.price_per_hour() > 0) {
    fleet.set_paid_worker_count(fleet.paid_worker_count() + 1);
    fleet.set_paid_per_hour(fleet.paid_per_hour() + worker.price_per_hour());
  }
}

}  // namespace

void Scheduler::ReconcileAll(double now) {
  for (auto& [id, member] : members_) {
    if (!member.connected) continue;
    Charge(member, now);
    lessor_.Reconcile(member, now);
  }
}

void Scheduler::Expire(double now) {
  std::vector<WorkerId> forgotten;
  for (auto& [id, member] : members_) {
    if (now <= member.heard_time + kExpirySeconds) continue;
    if (member.connected) changes_.silent_workers.push_back(id);
    Disconnect(id);
    if (member.JobsHeld() > 0) {
      Charge(member, now);
      changes_.news.push_back(absl::StrCat(member.Label(), " is silent; its leases have expired."));
    }
    for (const auto& [job, share] : member.shares) {
      if (share.HasLeases()) jobs_.at(job).NoteStraggler(now);
    }
    lessor_.RevokeAll(member);
    if (now > member.worker().last_seen_time().seconds() + kRememberedSeconds) {
      forgotten.push_back(id);
    }
  }
  for (const WorkerId id : forgotten) Forget(id);
}

// No more evidence will come for a job that has ended, so doubt must count now or never.
void Scheduler::DiscreditSuspects(Job& job) {
  for (auto& [id, member] : members_) {
    if (member.record.suspicion() <= kDoubtfulSuspicion) continue;
    auto& unproven = *member.record.mutable_unproven_tiles();
    job.Discredit(unproven[job.id()]);
    unproven.erase(job.id());
    changed_members_.insert(id);
  }
}

void Scheduler::Survey(double now) {
  survey_time_ = now;
  survey_is_stale_ = false;
  fleet_.Clear();
  std::map<JobId, JobActivity> activities;
  for (const auto& [id, member] : members_) {
    if (!member.connected) continue;
    AddToFleet(member.worker(), fleet_);
    const size_t jobs = member.JobsHeld();
    for (const auto& [job, share] : member.shares) {
      if (!share.HasLeases()) continue;
      JobActivity& activity = activities[job];
      ++activity.workers;
      activity.cost_per_hour += member.worker().price_per_hour() / jobs;
      for (const Lane& lane : share.lanes) {
        activity.keys_per_second += lane.meter.RecentKeysPerSecond(now);
      }
    }
  }
  for (auto& [id, job] : jobs_) job.SetActivity(activities[id]);
}

}  // namespace tripfleet
