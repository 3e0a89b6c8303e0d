// All that is done to a worker's message before the scheduler sees it: checking its form, and
// rehashing the keys that it names. Thread-safe.
#ifndef TRIPFLEET_COORDINATOR_SCHEDULER_CHECK_H_
#define TRIPFLEET_COORDINATOR_SCHEDULER_CHECK_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "common/keys/layout.h"
#include "common/pattern/match_index.h"
#include "coordinator/scheduler/changes.h"

namespace tripfleet {

struct JobPatterns {
  explicit JobPatterns(std::shared_ptr<const PatternSet> patterns);

  std::shared_ptr<const PatternSet> set;
  MatchIndex index;  // Of them all, retired or not.
};

// The part of a job that never changes while it is scheduled.
struct JobKeys {
  const Layout* layout;
  JobSecret secret;
  uint32_t epoch;
  std::shared_ptr<const JobPatterns> patterns;
};

struct CheckedHit {
  HitTile place;
  std::string key;
  std::string tripcode;
  std::vector<uint32_t> matches;  // At least one.
};

struct CheckedEvidence {
  uint64_t tile;
  uint64_t leading_bits;
};

struct CheckedLease {
  bool rehashed = false;  // False if the job is not scheduled, or has moved to another layout.
  bool wrong_key = false;
  std::vector<CheckedHit> hits;
  std::vector<CheckedEvidence> evidence;
};

struct CheckedReport {
  v1::Report report;
  std::vector<CheckedLease> leases;  // One for each of the report's.
};

// These return InvalidArgument for what no honest worker sends, and make text printable.
absl::StatusOr<v1::Hello> CheckHello(v1::Hello hello);
// `find_job` returns null for a job that is not scheduled.
absl::StatusOr<CheckedReport> CheckReport(
    v1::Report report, absl::FunctionRef<std::shared_ptr<const JobKeys>(JobId)> find_job);

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_SCHEDULER_CHECK_H_
