// What clients may do to jobs. Each call returns once its effect is stored, and does whatever is
// slow on the caller's thread. Thread-safe.
#ifndef TRIPFLEET_COORDINATOR_JOB_CONTROL_H_
#define TRIPFLEET_COORDINATOR_JOB_CONTROL_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/catalog.h"
#include "coordinator/coordinator.h"
#include "coordinator/scheduler_thread.h"
#include "coordinator/views.h"

namespace tripfleet {

class JobControl {
 public:
  // The references must outlive it.
  JobControl(CoordinatorMode mode, const Catalog& catalog, Reader& reader, const Views& views,
             SchedulerThread& thread)
      : mode_(mode), catalog_(catalog), reader_(reader), views_(views), thread_(thread) {}

  // These are as in client_service.proto.
  absl::StatusOr<JobId> Submit(const std::string& request_id, const v1::JobOptions& options,
                               std::vector<PatternSpec> specs);
  absl::Status Pause(JobId id);
  absl::Status Resume(JobId id, const NewLimits& limits);
  absl::Status Cancel(JobId id);
  absl::Status Delete(JobId id);

 private:
  absl::Status CheckCanRun() const;
  absl::Status Change(JobId id, const std::function<absl::Status(Job&, double now)>& change);

  const CoordinatorMode mode_;
  const Catalog& catalog_;
  Reader& reader_;
  const Views& views_;
  SchedulerThread& thread_;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_JOB_CONTROL_H_
