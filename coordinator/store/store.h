// The writing side of the store, for the scheduler's thread. Each call that writes is one
// transaction, which is on the disk when it returns.
#ifndef TRIPFLEET_COORDINATOR_STORE_STORE_H_
#define TRIPFLEET_COORDINATOR_STORE_STORE_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/pattern/pattern_spec.h"
#include "coordinator/scheduler/changes.h"
#include "coordinator/store/database.h"

namespace tripfleet {

inline constexpr int kHistoryStepSeconds = 10;

struct Token {
  bool admin = false;
  std::string name;
  std::string secret;
  double time = 0;
};

class Store {
 public:
  // Fails as OpenStoreDatabase does.
  static absl::StatusOr<Store> Open(const std::filesystem::path& folder);

  // `request_id` may be empty.
  absl::Status CreateJob(const StoredJob& job, const std::vector<PatternSpec>& patterns,
                         const std::string& request_id);
  // Replaces the job's record and all its ranges.
  absl::Status ReplaceKeyspace(const StoredJob& job);
  // Of a deleted job's rows the bulk is left for EmptySomeTrash.
  absl::Status Write(const Changes& changes);
  // Takes some milliseconds. Returns whether more may be left.
  absl::StatusOr<bool> EmptySomeTrash();

  // 0 if no job was submitted with that request id.
  absl::StatusOr<JobId> FindRequest(const std::string& request_id);
  // Those that a coordinator takes up when it starts.
  absl::StatusOr<std::vector<JobId>> FleetJobs();
  absl::StatusOr<StoredJob> LoadJob(JobId id);
  absl::StatusOr<std::map<WorkerId, WorkerRecord>> LoadWorkers();
  absl::StatusOr<bool> HasHit(const HitTile& place);

  absl::StatusOr<std::vector<Token>> LoadTokens();
  absl::Status AddToken(const Token& token);
  absl::Status DeleteWorkerToken(const std::string& name);

  // Also thins the older samples.
  absl::Status AddRateSample(int64_t time, const v1::Fleet& fleet);

 private:
  explicit Store(std::unique_ptr<Database> database) : database_(std::move(database)) {}

  absl::Status PutJob(JobId id, const JobRecord& record, bool settled);
  absl::Status PutRange(JobId job, const Range& range);
  absl::Status WriteSchedule(const Changes& changes);
  absl::Status WriteHits(const Changes& changes);

  std::unique_ptr<Database> database_;
};

// NotFound if there is no such job.
absl::StatusOr<JobRecord> ReadJobRecord(Database& database, JobId id);

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_STORE_STORE_H_
