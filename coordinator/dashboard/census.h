// The lists of jobs and workers behind the page and the metrics. They are kept for a moment, so
// that any number of viewers cost the coordinator little. For one thread.
#ifndef TRIPFLEET_COORDINATOR_DASHBOARD_CENSUS_H_
#define TRIPFLEET_COORDINATOR_DASHBOARD_CENSUS_H_

#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "coordinator/backend.h"

namespace tripfleet {

class Census {
 public:
  // `backend` must outlive it.
  explicit Census(const Backend& backend) : backend_(backend) {}

  // Reads both lists again unless they are recent.
  absl::Status Refresh();

  // The newest 500, and older ones that are scheduled: the running, then the paused, then the rest,
  // each newest first.
  const std::vector<v1::Job>& jobs() const { return jobs_; }
  // By id. Those that are gone have no temperature or power.
  const std::vector<v1::Worker>& workers() const { return workers_; }

 private:
  const Backend& backend_;
  double fresh_until_ = 0;
  std::vector<v1::Job> jobs_;
  std::vector<v1::Worker> workers_;
};

// Of its hottest device that has a sensor.
std::optional<double> TemperatureCelsius(const v1::Worker& worker);

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_DASHBOARD_CENSUS_H_
