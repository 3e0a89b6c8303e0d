// The fleet in Prometheus's text format.
#ifndef TRIPFLEET_COORDINATOR_DASHBOARD_METRICS_H_
#define TRIPFLEET_COORDINATOR_DASHBOARD_METRICS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "tripfleet/v1/fleet.pb.h"
#include "tripfleet/v1/job.pb.h"

namespace tripfleet {

inline constexpr char kMetricsContentType[] = "text/plain; version=0.0.4; charset=utf-8";
inline constexpr size_t kMaxJobsInMetrics = 100;
inline constexpr size_t kMaxWorkerNamesInMetrics = 100;

// The totals cover all workers. Only the first jobs, and the first names of working or idle workers
// in byte order, get series of their own.
std::string Metrics(const v1::Fleet& fleet, const std::vector<v1::Job>& jobs,
                    const std::vector<v1::Worker>& workers);

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_DASHBOARD_METRICS_H_
