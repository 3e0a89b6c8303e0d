#include "coordinator/scheduler/lessor.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "proto/convert.h"
#include "proto/evidence.h"
#include "proto/limits.h"

namespace tripfleet {
namespace {

// Until its rate is known a device is taken for the fastest there is, and gets a few seconds of
// that. A slow one gives the lease back after its first reports.
constexpr double kAssumedKeysPerSecond = 0x1p36;
constexpr double kFirstLeaseSeconds = 4;
// Bounds what a liar can be given.
constexpr double kMaxKeysPerSecond = 0x1p39;

constexpr int kMisfitFactor = 4;
constexpr double kStalledSeconds = 300;
constexpr double kRestSeconds = 15;
constexpr double kTurnSeconds = 30;
constexpr size_t kLeasesPerLane = 16;
constexpr uint64_t kSegmentsPerLease = 1024;
// Near the end of a keyspace, leaves some for the other devices.
constexpr uint64_t kPartsOfTheRest = 8;
constexpr size_t kRetirementsPerMessage = 100'000;

static_assert(kMaxDevices * kJobsPerWorker * kLeasesPerLane * 2 <= kMaxLeasesPerReport);

bool KnowsLayout(const Member& member, const Job& job) {
  return std::ranges::find(member.layouts, job.layout().name) != member.layouts.end();
}

bool MayServe(const Member& member, const Job& job) {
  return job.running() && !member.set_aside() &&
         (!job.has_cost_cap() || member.worker().has_price_per_hour()) && KnowsLayout(member, job);
}

bool CanSearch(const v1::Device& device) {
  return device.state() == v1::DEVICE_STATE_STARTING || device.state() == v1::DEVICE_STATE_READY;
}

double Rate(const Lane& lane) { return std::min(lane.meter.keys_per_second(), kMaxKeysPerSecond); }

// The same for all of a worker's devices, so that evidence weighs them by their speed.
uint64_t EvidenceThreshold(const Member& member, const Job& job, const Lane& lane) {
  double keys_per_second = Rate(lane) > 0 ? 0 : kAssumedKeysPerSecond;
  for (const Lane& other : member.shares.at(job.id()).lanes) keys_per_second += Rate(other);
  const auto jobs = std::ranges::count_if(
      member.shares, [](const auto& entry) { return entry.second.turn_start.has_value(); });
  // What a liar gets done before it is caught grows with the rate believed, so that needs proof.
  const double believed =
      std::max(kAssumedKeysPerSecond, kMisfitFactor * member.verified_keys.per_second());
  const double chance = kEvidencePerSecond / std::min(jobs * keys_per_second, believed);
  return std::min(chance, 0.5 / job.layout().keys_per_tile) * 0x1p64;
}

// In leases that have not been recalled.
uint64_t HeldTiles(const Lane& lane, Job& job) {
  uint64_t tiles = 0;
  for (const auto& [id, recall_time] : lane.leases) {
    if (!recall_time) tiles += job.keyspace().leases().at(id).Tiles();
  }
  return tiles;
}

// Whether the lane's leases would last too long, or give too little evidence, at its measured rate.
bool IsCutForFasterDevice(const Member& member, Job& job, const Lane& lane) {
  const uint64_t held = HeldTiles(lane, job);
  if (Rate(lane) == 0 || held <= 1) return false;
  const double seconds = static_cast<double>(job.layout().Keys(held)) / Rate(lane);
  const uint64_t least_threshold = EvidenceThreshold(member, job, lane) / kMisfitFactor;
  return seconds > kMisfitFactor * kExpirySeconds ||
         std::ranges::any_of(lane.leases, [&](const auto& entry) {
           return !entry.second &&
                  job.keyspace().leases().at(entry.first).evidence_threshold < least_threshold;
         });
}

Lane& LaneOf(Member& member, Job& job, LeaseId id) {
  return member.shares.at(job.id()).lanes[job.keyspace().leases().at(id).device];
}

}  // namespace

void Lessor::Restore(Member& member, JobId job, const Range& lease, double now) {
  Lane& lane = member.ShareOf(job).lanes[lease.device];
  lane.leases[lease.lease];
  lane.progress_time = now;
  member.ShareOf(job).turn_start = now;
  next_id_ = std::max(next_id_, lease.lease + 1);
}

void Lessor::Repeat(Member& member) {
  for (auto& [job_id, share] : member.shares) {
    Job& job = jobs_.at(job_id);
    share.retirements_sent = 0;
    for (const Lane& lane : share.lanes) {
      for (const auto& [id, recall_time] : lane.leases) {
        Send(member, job, job.keyspace().leases().at(id));
        if (recall_time) changes_.messages[member.id].add_recalled_leases(id);
      }
    }
  }
}

void Lessor::Reconcile(Member& member, double now) {
  ChooseJobs(member, now);
  for (auto& [job_id, share] : member.shares) {
    Job& job = jobs_.at(job_id);
    for (uint32_t device = 0; device < share.lanes.size(); ++device) Tend(member, job, device, now);
    if (share.turn_start && share.HasLeases()) {
      SendRetirements(member, job, share);
    } else {
      share.retirements_sent = 0;  // A worker forgets a job in which it has no lease.
    }
  }
  std::erase_if(member.shares, [](const auto& entry) {
    return !entry.second.turn_start && !entry.second.HasLeases();
  });
}

void Lessor::Advance(Member& member, Job& job, LeaseId id, uint64_t tile) {
  Lane& lane = LaneOf(member, job, id);
  job.keyspace().Advance(id, tile);
  if (!job.keyspace().leases().contains(id)) lane.leases.erase(id);
}

void Lessor::Revoke(Member& member, Job& job, LeaseId id) {
  LaneOf(member, job, id).leases.erase(id);
  job.keyspace().Revoke(id);
}

void Lessor::RevokeAll(Member& member) {
  while (!member.shares.empty()) Dismiss(member, jobs_.at(member.shares.begin()->first));
}

void Lessor::Dismiss(Member& member, Job& job) {
  const auto share = member.shares.find(job.id());
  if (share == member.shares.end()) return;
  for (const Lane& lane : share->second.lanes) {
    for (const auto& [id, recall_time] : lane.leases) {
      job.keyspace().Revoke(id);
      if (member.connected) changes_.messages[member.id].add_recalled_leases(id);
    }
  }
  member.shares.erase(share);
}

void Lessor::ChooseJobs(Member& member, double now) {
  std::vector<Share*> served;
  std::vector<Job*> waiting;
  for (auto& [id, job] : jobs_) {
    const auto share = member.shares.find(id);
    const bool has_turn = share != member.shares.end() && share->second.turn_start;
    if (!MayServe(member, job)) {
      if (has_turn) share->second.turn_start.reset();
      if (job.running() && !KnowsLayout(member, job) &&
          member.missing_layouts.insert(job.layout().name).second) {
        changes_.warnings.push_back(
            absl::StrCat(member.Label(), " lacks the key layout ", std::string(job.layout().name),
                         ", so it cannot search job ", JobName(id),
                         "; give it the coordinator's version of tripfleet."));
      }
    } else if (has_turn) {
      served.push_back(&share->second);
    } else if (job.keyspace().unissued_tiles() > 0) {
      waiting.push_back(&job);
    }
  }
  if (waiting.empty()) return;
  std::ranges::sort(waiting, {},
                    [](const Job* job) { return std::pair(job->last_turn, job->id()); });
  std::ranges::sort(served, {}, &Share::turn_start);
  size_t places = kJobsPerWorker - std::min<size_t>(served.size(), kJobsPerWorker);
  for (Share* share : served) {
    if (places >= waiting.size() || now < *share->turn_start + kTurnSeconds) break;
    share->turn_start.reset();
    ++places;
  }
  waiting.resize(std::min(places, waiting.size()));
  for (Job* job : waiting) {
    job->last_turn = ++turns_;
    member.ShareOf(job->id()).turn_start = now;
  }
}

void Lessor::Tend(Member& member, Job& job, uint32_t device, double now) {
  Share& share = member.shares.at(job.id());
  Lane& lane = share.lanes[device];
  std::vector<LeaseId> overdue;
  for (const auto& [id, recall_time] : lane.leases) {
    if (recall_time && now > *recall_time + kExpirySeconds) overdue.push_back(id);
  }
  for (const LeaseId id : overdue) Revoke(member, job, id);
  if (!overdue.empty()) job.NoteStraggler(now);

  // A device that gets nowhere must not take the same tiles again before another has had a chance.
  if (!lane.leases.empty() && now > lane.progress_time + kStalledSeconds) {
    lane.rest_until = now + kRestSeconds;
  }
  if (!share.turn_start || !CanSearch(member.worker().devices(device)) || now < lane.rest_until) {
    Recall(member, lane, now);
    lane.meter = {};
    return;
  }
  if (IsCutForFasterDevice(member, job, lane)) Recall(member, lane, now);
  TopUp(member, job, device, now);
}

void Lessor::TopUp(Member& member, Job& job, uint32_t device, double now) {
  Lane& lane = member.shares.at(job.id()).lanes[device];
  const Layout& layout = job.layout();
  const bool measured = Rate(lane) > 0;
  const double tiles_per_second =
      (measured ? Rate(lane) : kAssumedKeysPerSecond) / layout.keys_per_tile;
  const double wanted_tiles = measured ? tiles_per_second * kHeldSeconds : 1;
  const uint64_t lease_tiles =
      std::clamp<uint64_t>(tiles_per_second * (measured ? kLeaseSeconds : kFirstLeaseSeconds), 1,
                           kSegmentsPerLease * layout.tiles_per_segment);

  Keyspace& keyspace = job.keyspace();
  for (uint64_t held = HeldTiles(lane, job); held < wanted_tiles;) {
    if (lane.leases.size() >= kLeasesPerLane || keyspace.unissued_tiles() == 0) break;
    const Range terms{.lease = next_id_++,
                      .worker = member.id,
                      .device = device,
                      .evidence_threshold = EvidenceThreshold(member, job, lane)};
    // What other devices gave back may be tiny, so it must not take up all of a lane's places.
    const Range& lease = keyspace.Grant(
        terms, std::min(lease_tiles, keyspace.unissued_tiles() / kPartsOfTheRest + 1),
        /*scraps_will_do=*/measured && lane.leases.size() < kLeasesPerLane / 2);
    if (held == 0) lane.progress_time = now;
    held += lease.Tiles();
    lane.leases[lease.lease];
    Send(member, job, lease);
  }
}

void Lessor::Recall(const Member& member, Lane& lane, double now) {
  for (auto& [id, recall_time] : lane.leases) {
    if (recall_time) continue;
    recall_time = now;
    changes_.messages[member.id].add_recalled_leases(id);
  }
}

void Lessor::Send(const Member& member, const Job& job, const Range& lease) {
  const Layout& layout = job.layout();
  v1::Lease& message = *changes_.messages[member.id].add_leases();
  message.set_id(lease.lease);
  message.set_job(job.id());
  message.set_layout(std::string(layout.name));
  message.set_device(lease.device);
  message.set_first_tile(lease.first_tile);
  message.set_end_tile(lease.end_tile);
  message.set_evidence_threshold(lease.evidence_threshold);
  for (uint64_t segment = lease.first_tile / layout.tiles_per_segment;
       segment <= (lease.end_tile - 1) / layout.tiles_per_segment; ++segment) {
    message.add_seeds(SeedToBytes(layout.segment_seed(job.secret(), segment)));
  }
}

void Lessor::SendRetirements(const Member& member, const Job& job, Share& share) {
  const size_t count =
      std::min(job.retired().size() - share.retirements_sent, kRetirementsPerMessage);
  if (count == 0) return;
  v1::Retirements& message = *changes_.messages[member.id].add_retirements();
  message.set_job(job.id());
  const auto first = job.retired().begin() + share.retirements_sent;
  message.mutable_patterns()->Add(first, first + count);
  share.retirements_sent += count;
}

}  // namespace tripfleet
