// The numbers that name jobs and workers, and how users see them.
#ifndef TRIPFLEET_COORDINATOR_SCHEDULER_IDS_H_
#define TRIPFLEET_COORDINATOR_SCHEDULER_IDS_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace tripfleet {

// Random, so that a worker cannot list jobs by counting. Never 0.
using JobId = uint64_t;
// 63 bits of a hash of the worker's secret instance bytes.
using WorkerId = uint64_t;
using LeaseId = uint64_t;

absl::StatusOr<JobId> NewJobId();
// Eight lower-case letters and digits, the first a letter.
std::string JobName(JobId id);
// NotFound if no job could have that name.
absl::StatusOr<JobId> ParseJobName(std::string_view name);
absl::Status NoSuchJob(std::string_view name);

WorkerId WorkerIdOf(std::string_view instance);
// Sixteen hex digits.
std::string WorkerName(WorkerId id);

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_SCHEDULER_IDS_H_
