// A store in memory that checks every commit against what really happened.
#ifndef TRIPFLEET_TESTS_SIMULATION_CHECKED_STORE_H_
#define TRIPFLEET_TESTS_SIMULATION_CHECKED_STORE_H_

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "coordinator/scheduler/changes.h"
#include "coordinator/scheduler/check.h"
#include "tests/simulation/world.h"

namespace tripfleet {

class CheckedStore {
 public:
  struct JobRows {
    std::shared_ptr<const JobKeys> keys;
    JobRecord record;
    bool settled = false;
    std::map<uint64_t, Range> ranges;
    std::map<uint32_t, PatternProgress> progress;
    std::set<std::string> hit_keys;
    std::vector<bool> done;  // By tile.
  };

  explicit CheckedStore(World& world) : world_(world) {}

  void CreateJob(JobId id, uint64_t count);
  void Commit(const Changes& changes);

  StoredJob Load(JobId id) const;
  const std::map<JobId, JobRows>& jobs() const { return jobs_; }
  const std::map<WorkerId, WorkerRecord>& workers() const { return workers_; }
  bool HasHit(JobId job, uint64_t tile) const { return hit_tiles_.contains({job, 0, tile}); }
  // Whether the job may pass over a hit.
  bool HasEnoughHits(JobId job) const;

 private:
  void StoreHits(const Changes& changes);
  void CheckJob(JobId id, JobRows& rows);
  void CheckNewlyDone(JobId id, const JobRows& rows, uint64_t tile);

  World& world_;
  std::map<JobId, JobRows> jobs_;
  std::map<WorkerId, WorkerRecord> workers_;
  std::set<HitTile> hit_tiles_;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_TESTS_SIMULATION_CHECKED_STORE_H_
