#include "coordinator/store/reader.h"

#include <algorithm>
#include <cerrno>
#include <limits>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "common/status_macros.h"
#include "coordinator/store/schema.h"
#include "coordinator/store/store.h"
#include "proto/convert.h"

namespace tripfleet {
namespace {

constexpr size_t kIdleConnections = 8;

// SQLite compares numbers with a sign.
uint64_t Comparable(uint64_t number) {
  return std::min<uint64_t>(number, std::numeric_limits<int64_t>::max());
}

}  // namespace

absl::StatusOr<JobRecord> Reader::ReadJob(JobId id) {
  absl::StatusOr<JobRecord> record;
  RETURN_IF_ERROR(WithDatabase([&](Database& database) {
    record = ReadJobRecord(database, id);
    return record.status();
  }));
  return record;
}

absl::StatusOr<std::vector<PatternSpec>> Reader::ReadPatterns(JobId id) {
  PatternCollector collector;
  absl::Status collected;
  RETURN_IF_ERROR(Query("SELECT chunk FROM patterns WHERE job = ? ORDER BY first_pattern", {id},
                        [&](SqlRow& row) {
                          v1::GetPatternsResponse chunk;
                          row.Parse(0, chunk);
                          collected.Update(collector.Add(chunk.patterns()));
                        }));
  RETURN_IF_ERROR(collected);
  return std::move(collector).Take();
}

absl::StatusOr<std::vector<std::pair<uint64_t, JobRecord>>> Reader::ReadJobs(uint64_t below_number,
                                                                             int limit) {
  std::vector<std::pair<uint64_t, JobRecord>> jobs;
  RETURN_IF_ERROR(
      Query("SELECT number, record FROM jobs WHERE number < ? ORDER BY number DESC LIMIT ?",
            {Comparable(below_number), limit},
            [&](SqlRow& row) { row.Parse(1, jobs.emplace_back(row.Int(0), JobRecord()).second); }));
  return jobs;
}

absl::Status Reader::ReadHits(JobId id, bool near, uint64_t after_seq, Hits& hits) {
  const std::string name = JobName(id);
  return Query(
      "SELECT seq, tripcode, key, shown_text, shown_pattern, near_length, time"
      " FROM hits CROSS JOIN progress USING (job, pattern)"
      " WHERE job = ? AND near = ? AND seq > ? ORDER BY seq LIMIT 1000",
      {id, near, Comparable(after_seq)}, [&](SqlRow& row) {
        v1::Hit& hit = *hits.Add();
        hit.set_job_id(name);
        hit.set_seq(row.Int(0));
        hit.set_tripcode(row.Bytes(1));
        hit.set_key(row.Bytes(2));
        hit.set_pattern(row.Bytes(3));
        hit.set_pattern_index(row.Int(4));
        hit.set_near_length(row.Int(5));
        *hit.mutable_find_time() = ToTimestamp(row.Real(6));
      });
}

absl::StatusOr<std::vector<std::pair<WorkerId, WorkerRecord>>> Reader::ReadWorkers(WorkerId first,
                                                                                   int limit) {
  std::vector<std::pair<WorkerId, WorkerRecord>> workers;
  RETURN_IF_ERROR(Query("SELECT id, record FROM workers WHERE id >= ? ORDER BY id LIMIT ?",
                        {Comparable(first), limit}, [&](SqlRow& row) {
                          row.Parse(1, workers.emplace_back(row.Int(0), WorkerRecord()).second);
                        }));
  return workers;
}

absl::StatusOr<std::vector<v1::RateSample>> Reader::ReadHistory() {
  std::vector<v1::RateSample> history;
  RETURN_IF_ERROR(Query("SELECT time, keys_per_second, workers FROM history ORDER BY time", {},
                        [&](SqlRow& row) {
                          v1::RateSample& sample = history.emplace_back();
                          sample.mutable_time()->set_seconds(row.Int(0));
                          sample.set_keys_per_second(row.Real(1));
                          sample.set_worker_count(row.Int(2));
                        }));
  return history;
}

absl::StatusOr<std::ifstream> Reader::Snapshot() {
  ASSIGN_OR_RETURN(const JobId random, NewJobId());
  const std::filesystem::path path = folder_ / absl::StrCat("backup-", JobName(random), ".tmp");
  const absl::Cleanup remove = [&path] {
    std::error_code ignored;
    std::filesystem::remove(path, ignored);
  };
  RETURN_IF_ERROR(WithDatabase([&](Database& database) -> absl::Status {
    ASSIGN_OR_RETURN(const std::unique_ptr<Database> copy, Database::Open(path));
    RETURN_IF_ERROR(copy->RunScript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF"));
    return database.CopyTo(*copy);
  }));
  std::ifstream file(path, std::ios::binary);
  if (!file) return absl::ErrnoToStatus(errno, absl::StrCat("Cannot read ", path.string()));
  return file;
}

absl::Status Reader::WithDatabase(absl::FunctionRef<absl::Status(Database&)> use) {
  std::unique_ptr<Database> database;
  if (const absl::MutexLock lock(&mutex_); !idle_.empty()) {
    database = std::move(idle_.back());
    idle_.pop_back();
  }
  if (database == nullptr) {
    ASSIGN_OR_RETURN(database, Database::Open(folder_ / kStoreFile));
  }
  absl::Status status = use(*database);
  const absl::MutexLock lock(&mutex_);
  if (idle_.size() < kIdleConnections) idle_.push_back(std::move(database));
  return status;
}

absl::Status Reader::Query(const char* sql, Database::Arguments arguments,
                           absl::FunctionRef<void(SqlRow&)> on_row) {
  return WithDatabase([&](Database& database) { return database.Query(sql, arguments, on_row); });
}

}  // namespace tripfleet
