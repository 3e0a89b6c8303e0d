// Which of a job's tiles are unissued, leased and done. Each is always exactly one of the three.
#ifndef TRIPFLEET_COORDINATOR_SCHEDULER_KEYSPACE_H_
#define TRIPFLEET_COORDINATOR_SCHEDULER_KEYSPACE_H_

#include <cstdint>
#include <map>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "coordinator/scheduler/changes.h"

namespace tripfleet {

// Notes every change in `changes`, which must outlive it.
class Keyspace {
 public:
  Keyspace(JobId job, const std::vector<Range>& ranges, Changes& changes);

  uint64_t unissued_tiles() const { return unissued_tiles_; }
  const absl::flat_hash_map<LeaseId, Range>& leases() const { return leases_; }
  bool AllDone() const { return unissued_.empty() && leases_.empty(); }

  // Leases from 1 to `tiles` tiles on the terms of `lease`, whose own tiles are ignored. They come
  // from the lowest unissued range if `scraps_will_do`, and otherwise from the highest, which is
  // the one that has never been issued. Some tiles must be unissued.
  const Range& Grant(Range lease, uint64_t tiles, bool scraps_will_do);
  // Marks the lease done up to `tile`, which lies within it or at its end. At its end, the lease is
  // gone.
  void Advance(LeaseId id, uint64_t tile);
  // Ends the lease, and makes the rest of it unissued.
  void Revoke(LeaseId id);

 private:
  void PutUnissued(uint64_t first_tile, uint64_t end_tile);

  const JobId job_;
  Changes& changes_;
  std::map<uint64_t, uint64_t> unissued_;  // From end tile to first tile. No two touch.
  uint64_t unissued_tiles_ = 0;
  absl::flat_hash_map<LeaseId, Range> leases_;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_SCHEDULER_KEYSPACE_H_
