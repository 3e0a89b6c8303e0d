// Keeps the scheduler, the store and the jobs' locks in step. Used by one thread.
//
// A job is in the scheduler, and in the catalog, only while this process holds its lock.
#ifndef TRIPFLEET_COORDINATOR_LEDGER_H_
#define TRIPFLEET_COORDINATOR_LEDGER_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/catalog.h"
#include "coordinator/coordinator.h"
#include "coordinator/scheduler/scheduler.h"
#include "coordinator/store/locks.h"
#include "coordinator/store/store.h"

namespace tripfleet {

struct NewJob {
  std::string request_id;
  v1::JobOptions options;  // With the defaults filled in.
  std::shared_ptr<const JobPatterns> patterns;
};

// Why a job cannot be deleted.
absl::Status StillRunning(JobId id);

class Ledger {
 public:
  // The references must outlive it.
  Ledger(CoordinatorMode mode, Store& store, Locks& locks, Catalog& catalog)
      : mode_(mode), store_(store), locks_(locks), catalog_(catalog) {}

  // Builds the scheduler from the store, at first and after a failed commit; otherwise does
  // nothing. Nothing else may be called until it has succeeded.
  absl::Status Load(double now);
  // Takes up the unfinished fleet jobs, at the start.
  absl::Status AdoptFleetJobs(Reader& reader, double now);

  Scheduler& scheduler() { return *scheduler_; }
  Store& store() { return store_; }

  // Stores and starts the job, unless one has that request id. Returns whichever it is.
  absl::StatusOr<JobId> Submit(const NewJob& job, double now);
  // The job in the scheduler, taken up from the store if it was not there. FailedPrecondition if
  // another process runs it.
  absl::StatusOr<Job*> Adopt(JobId id, std::shared_ptr<const JobPatterns> patterns, double now);
  // Takes effect with the next commit. FailedPrecondition if the job is running.
  absl::Status Delete(JobId id, double now);
  // Passes the report on without the hits that are already stored.
  absl::Status Report(WorkerId id, CheckedReport report, double now);
  // Pauses the jobs and takes back their leases, at the end of a search.
  void PauseAll(double now);

  // Stores the scheduler's changes and returns them.
  absl::StatusOr<Changes> Commit(double now);

 private:
  absl::Status Lock(JobId id);
  void Release(JobId id);
  absl::Status Schedule(JobId id, std::shared_ptr<const JobPatterns> patterns, double now);
  absl::Status DrawKeyspace(StoredJob& job);
  void KeepHouse(double now);

  const CoordinatorMode mode_;
  Store& store_;
  Locks& locks_;
  Catalog& catalog_;
  std::optional<Scheduler> scheduler_;
  std::vector<JobId> deleted_;  // Since the last commit.
  int64_t sample_time_ = 0;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_LEDGER_H_
