// The reading side of the store. It sees only what is committed, by any process, and reads short
// pages on connections of its own, so it holds nobody up. Thread-safe.
#ifndef TRIPFLEET_COORDINATOR_STORE_READER_H_
#define TRIPFLEET_COORDINATOR_STORE_READER_H_

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "common/pattern/pattern_spec.h"
#include "coordinator/scheduler/changes.h"
#include "coordinator/store/database.h"

namespace tripfleet {

using Hits = google::protobuf::RepeatedPtrField<v1::Hit>;

class Reader {
 public:
  // The folder's store must exist.
  explicit Reader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  const std::filesystem::path& folder() const { return folder_; }

  // NotFound if there is no such job.
  absl::StatusOr<JobRecord> ReadJob(JobId id);
  absl::StatusOr<std::vector<PatternSpec>> ReadPatterns(JobId id);
  // Newest first, each with its number in the order of creation.
  absl::StatusOr<std::vector<std::pair<uint64_t, JobRecord>>> ReadJobs(uint64_t below_number,
                                                                       int limit);
  // Adds up to a thousand to `hits`.
  absl::Status ReadHits(JobId id, bool near, uint64_t after_seq, Hits& hits);
  absl::StatusOr<std::vector<std::pair<WorkerId, WorkerRecord>>> ReadWorkers(WorkerId first,
                                                                             int limit);
  absl::StatusOr<std::vector<v1::RateSample>> ReadHistory();

  // A consistent copy of the database, in a file of the folder that has no name any more.
  absl::StatusOr<std::ifstream> Snapshot();

 private:
  absl::Status WithDatabase(absl::FunctionRef<absl::Status(Database&)> use);
  absl::Status Query(const char* sql, Database::Arguments arguments,
                     absl::FunctionRef<void(SqlRow&)> on_row);

  const std::filesystem::path folder_;
  absl::Mutex mutex_;
  std::vector<std::unique_ptr<Database>> idle_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_STORE_READER_H_
