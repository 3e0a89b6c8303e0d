// The scheduler's picture of one worker: the leases that it holds, and how far it can be trusted.
#ifndef TRIPFLEET_COORDINATOR_SCHEDULER_MEMBER_H_
#define TRIPFLEET_COORDINATOR_SCHEDULER_MEMBER_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "coordinator/scheduler/changes.h"
#include "coordinator/scheduler/rate_meter.h"

namespace tripfleet {

// One device's part in one job.
struct Lane {
  RateMeter meter;
  std::map<LeaseId, std::optional<double>> leases;  // With the time of their recall, if any.
  double progress_time = 0;                         // Or when it was given work after having none.
  double rest_until = 0;
};

// A worker's part in one job.
struct Share {
  std::vector<Lane> lanes;           // One for each device.
  std::optional<double> turn_start;  // Set while its leases are topped up.
  size_t retirements_sent = 0;

  bool HasLeases() const;
};

struct Member {
  WorkerId id = 0;
  WorkerRecord record;
  std::vector<std::string> layouts;
  std::set<std::string_view> missing_layouts;  // Those that the log has been told of.
  std::map<JobId, Share> shares;
  bool connected = false;
  double heard_time = 0;  // The last report, or the scheduler's start.
  double charged_until = 0;
  SmoothedRate verified_keys;

  const v1::Worker& worker() const { return record.worker(); }
  bool set_aside() const { return !worker().set_aside_reason().empty(); }
  // Its name and id, for the log.
  std::string Label() const;
  // Adds a share in the job if there is none.
  Share& ShareOf(JobId job);
  size_t JobsHeld() const;
  // Fills in the state and the rates.
  void UpdateRecord(double now);
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_SCHEDULER_MEMBER_H_
