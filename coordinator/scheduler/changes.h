// What the scheduler decides: rows for the store, and messages for workers. Times here and
// throughout the scheduler are seconds since 1970, on a clock that never goes back.
#ifndef TRIPFLEET_COORDINATOR_SCHEDULER_CHANGES_H_
#define TRIPFLEET_COORDINATOR_SCHEDULER_CHANGES_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "coordinator/scheduler/ids.h"
#include "tripfleet/records/v1/records.pb.h"
#include "tripfleet/v1/worker_service.pb.h"

namespace tripfleet {

using JobRecord = records::v1::JobRecord;
using WorkerRecord = records::v1::WorkerRecord;

// Tiles that are not done: unissued, or what is left of a lease. Whatever lies in no range is done,
// so done tiles take no room.
struct Range {
  uint64_t first_tile = 0;
  uint64_t end_tile = 0;
  LeaseId lease = 0;  // 0 if unissued, and then so is the rest.
  WorkerId worker = 0;
  uint32_t device = 0;
  uint64_t evidence_threshold = 0;

  uint64_t Tiles() const { return end_tile - first_tile; }
};

// A pattern that has a hit or has retired.
struct PatternProgress {
  uint32_t pattern = 0;
  uint64_t hits = 0;
  bool retired = false;
  // The wanted pattern that hits are shown under, and for a near miss its length.
  uint32_t shown_pattern = 0;
  std::string shown_text;
  uint32_t near_length = 0;
};

struct HitRow {
  JobId job = 0;
  bool near = false;
  uint64_t seq = 0;
  uint32_t pattern = 0;
  std::string tripcode;
  std::string key;
  double time = 0;
};

// A tile gives at most one key, so this identifies a hit.
struct HitTile {
  JobId job = 0;
  uint32_t epoch = 0;
  uint64_t tile = 0;

  auto operator<=>(const HitTile&) const = default;
  template <typename H>
  friend H AbslHashValue(H hash, const HitTile& key) {
    return H::combine(std::move(hash), key.job, key.epoch, key.tile);
  }
};

// A job as the store gives it back.
struct StoredJob {
  JobId id = 0;
  JobRecord record;
  std::vector<Range> ranges;
  std::vector<PatternProgress> progress;
};

// The rows must be stored in one transaction, and the messages sent only after it. A row without a
// value is to be deleted.
struct Changes {
  struct JobRow {
    JobRecord record;
    bool settled;  // Nothing more can come of it, so the scheduler has let go of it.
  };
  std::map<JobId, JobRow> jobs;
  std::map<WorkerId, std::optional<WorkerRecord>> workers;
  std::map<std::pair<JobId, uint64_t>, std::optional<Range>> ranges;  // By job and end tile.
  std::map<std::pair<JobId, uint32_t>, PatternProgress> progress;
  std::vector<HitRow> hits;
  absl::flat_hash_set<HitTile> hit_tiles;
  std::vector<JobId> deleted_jobs;  // With all their rows, those above included.

  std::map<WorkerId, v1::WorkResponse> messages;
  std::vector<WorkerId> silent_workers;  // Their streams are to be ended.
  std::vector<std::string> news;         // For the log.
  std::vector<std::string> warnings;

  bool HasRows() const {
    return !jobs.empty() || !workers.empty() || !ranges.empty() || !deleted_jobs.empty();
  }
};

google::protobuf::Timestamp ToTimestamp(double time);

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_SCHEDULER_CHANGES_H_
