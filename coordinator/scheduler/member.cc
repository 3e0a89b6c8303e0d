#include "coordinator/scheduler/member.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace tripfleet {

bool Share::HasLeases() const {
  return std::ranges::any_of(lanes, [](const Lane& lane) { return !lane.leases.empty(); });
}

std::string Member::Label() const {
  return absl::StrCat("Worker ", worker().name(), " (", worker().id(), ")");
}

Share& Member::ShareOf(JobId job) {
  Share& share = shares[job];
  share.lanes.resize(worker().devices_size());
  return share;
}

size_t Member::JobsHeld() const {
  return std::ranges::count_if(shares, [](const auto& entry) { return entry.second.HasLeases(); });
}

void Member::UpdateRecord(double now) {
  v1::Worker& view = *record.mutable_worker();
  if (set_aside()) {
    view.set_state(v1::WORKER_STATE_SET_ASIDE);
  } else if (!connected) {
    view.set_state(v1::WORKER_STATE_DISCONNECTED);
  } else {
    view.set_state(JobsHeld() > 0 ? v1::WORKER_STATE_WORKING : v1::WORKER_STATE_IDLE);
  }
  const bool working = view.state() == v1::WORKER_STATE_WORKING;
  double claimed = 0;
  for (int device = 0; device < view.devices_size(); ++device) {
    double rate = 0;
    for (const auto& [job, share] : shares) {
      if (working) rate += share.lanes[device].meter.RecentKeysPerSecond(now);
    }
    view.mutable_devices(device)->set_keys_per_second(rate);
    claimed += rate;
  }
  view.set_claimed_keys_per_second(claimed);
  view.set_verified_keys_per_second(working ? verified_keys.per_second() : 0);
}

}  // namespace tripfleet
