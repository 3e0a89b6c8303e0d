// Grants, recalls and revokes leases: the policy of who searches what.
//
// A worker serves up to kJobsPerWorker jobs at once, and its devices divide their time evenly among
// them. For each job, each device holds enough for kHeldSeconds at the rate measured there. With
// more jobs than that, they take turns.
#ifndef TRIPFLEET_COORDINATOR_SCHEDULER_LESSOR_H_
#define TRIPFLEET_COORDINATOR_SCHEDULER_LESSOR_H_

#include <cstdint>
#include <map>

#include "coordinator/scheduler/changes.h"
#include "coordinator/scheduler/job.h"
#include "coordinator/scheduler/member.h"

namespace tripfleet {

inline constexpr double kLeaseSeconds = 30;
inline constexpr double kHeldSeconds = 90;
// From a worker's last report, or from a recall.
inline constexpr double kExpirySeconds = kHeldSeconds + kLeaseSeconds;
inline constexpr int kJobsPerWorker = 8;

using Jobs = std::map<JobId, Job>;

// Keeps the members' lanes and the jobs' keyspaces in step. `jobs` and `changes` must outlive it.
class Lessor {
 public:
  // Leases are numbered from `first_id` on.
  Lessor(Jobs& jobs, Changes& changes, LeaseId first_id)
      : jobs_(jobs), changes_(changes), next_id_(first_id) {}

  // Gives a lease from the store back to its worker.
  void Restore(Member& member, JobId job, const Range& lease, double now);
  // Tells a worker that has just connected all that it may have missed.
  void Repeat(Member& member);
  // Recalls what a connected worker should not hold, and grants what it lacks.
  void Reconcile(Member& member, double now);

  // As in Keyspace.
  void Advance(Member& member, Job& job, LeaseId id, uint64_t tile);
  void Revoke(Member& member, Job& job, LeaseId id);
  void RevokeAll(Member& member);
  // Ends the worker's part in the job, with any leases.
  void Dismiss(Member& member, Job& job);

 private:
  void ChooseJobs(Member& member, double now);
  void Tend(Member& member, Job& job, uint32_t device, double now);
  void TopUp(Member& member, Job& job, uint32_t device, double now);
  void Recall(const Member& member, Lane& lane, double now);
  void Send(const Member& member, const Job& job, const Range& lease);
  void SendRetirements(const Member& member, const Job& job, Share& share);

  Jobs& jobs_;
  Changes& changes_;
  LeaseId next_id_;
  uint64_t turns_ = 0;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_SCHEDULER_LESSOR_H_
