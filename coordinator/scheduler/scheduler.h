// The coordinator's decisions, as a state machine: events and the time go in, and Changes come out.
// It has no socket, thread, clock or SQL, and is used by one thread.
#ifndef TRIPFLEET_COORDINATOR_SCHEDULER_SCHEDULER_H_
#define TRIPFLEET_COORDINATOR_SCHEDULER_SCHEDULER_H_

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "coordinator/scheduler/changes.h"
#include "coordinator/scheduler/check.h"
#include "coordinator/scheduler/job.h"
#include "coordinator/scheduler/lessor.h"
#include "coordinator/scheduler/member.h"

namespace tripfleet {

inline constexpr size_t kMaxWorkers = 50'000;

class Scheduler {
 public:
  // The workers start disconnected, with all of kExpirySeconds in which to return.
  Scheduler(const std::map<WorkerId, WorkerRecord>& workers, double now);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  // Takes up a job from the store. It stays until it is removed or Changes shows it as settled.
  void AddJob(const StoredJob& stored, const std::shared_ptr<const JobKeys>& keys, double now);
  // For pausing, resuming and cancelling. Null if the job is not here.
  Job* FindJob(JobId id);
  // Takes back the job's leases, notes its last row and forgets it.
  void RemoveJob(JobId id, double now);

  // A worker has opened a stream, which replaces any other of its own. `hello` has been checked.
  // ResourceExhausted if there are too many workers.
  absl::Status Connect(WorkerId id, const v1::Hello& hello, const std::string& token_name,
                       double now);
  void Disconnect(WorkerId id);
  // The caller has removed the hits whose tiles the store already has. Reports may be repeated,
  // late or out of order.
  void Report(WorkerId id, const CheckedReport& checked, double now);

  // Acts on the events so far and on the time. Call it after each batch of events, and often enough
  // for time limits. If the changes cannot be stored, start again from the store.
  Changes TakeChanges(double now);

  // At most a second old.
  const v1::Fleet& fleet() const { return fleet_; }

 private:
  // The lease that the report names, or null if the worker does not hold it.
  const Range* OpenLease(const Member& member, const v1::LeaseReport& report);
  // Sets the worker aside if the report shows it to be wrong or lazy.
  void Audit(Member& member, const CheckedReport& checked, double now);
  void SetAside(Member& member, const std::string& reason);
  void ApplyLease(Member& member, const v1::LeaseReport& report, const CheckedLease& checked,
                  double now);
  void NoteDevices(Member& member, const v1::Report& report);
  void Charge(Member& member, double now);
  void Answer(Member& member, double now);
  absl::Status MakeRoomForWorker();
  void Forget(WorkerId id);

  // In survey.cc: the passes over all workers.
  void ReconcileAll(double now);
  void Expire(double now);
  void DiscreditSuspects(Job& job);
  void Survey(double now);

  Changes changes_;
  Jobs jobs_;
  std::map<WorkerId, Member> members_;
  Lessor lessor_;
  std::set<WorkerId> changed_members_;
  v1::Fleet fleet_;
  double survey_time_ = 0;
  bool survey_is_stale_ = true;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_SCHEDULER_SCHEDULER_H_
