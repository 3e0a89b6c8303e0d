// One job in the scheduler: its state, counts, odds and cost.
#ifndef TRIPFLEET_COORDINATOR_SCHEDULER_JOB_H_
#define TRIPFLEET_COORDINATOR_SCHEDULER_JOB_H_

#include <cstdint>
#include <memory>
#include <optional>

#include "absl/numeric/int128.h"
#include "absl/status/status.h"
#include "coordinator/scheduler/changes.h"
#include "coordinator/scheduler/check.h"
#include "coordinator/scheduler/keyspace.h"
#include "coordinator/scheduler/tally.h"

namespace tripfleet {

// How long a worker that has vanished is remembered and waited for.
inline constexpr double kRememberedSeconds = 24 * 3600;

// What the connected workers are doing for a job.
struct JobActivity {
  double keys_per_second = 0;
  double cost_per_hour = 0;
  uint32_t workers = 0;

  bool operator==(const JobActivity&) const = default;
};

// As in ResumeJobRequest.
struct NewLimits {
  std::optional<double> max_cost;
  std::optional<double> time_limit_seconds;
};

// Whether a job is done or cancelled.
bool HasEnded(const v1::Job& job);

// FailedPrecondition, with the remedy, if the job cannot go on under those limits.
absl::Status CheckResumable(const v1::Job& job, const NewLimits& limits);

class Job {
 public:
  // `changes` must outlive it.
  Job(const StoredJob& stored, std::shared_ptr<const JobKeys> keys, double now, Changes& changes);

  JobId id() const { return id_; }
  const Layout& layout() const { return *keys_->layout; }
  const JobSecret& secret() const { return keys_->secret; }
  bool running() const { return record_.job().state() == v1::JOB_STATE_RUNNING; }
  bool ended() const { return HasEnded(record_.job()); }
  bool has_cost_cap() const { return record_.job().options().max_cost() > 0; }
  // It has ended, and nothing more can come of it.
  bool Settled(double now) const;
  Keyspace& keyspace() { return keyspace_; }
  const std::vector<uint32_t>& retired() const { return tally_.retired(); }

  void Pause(double now);
  absl::Status Resume(const NewLimits& limits, bool local, double now);
  void Cancel(double now);
  // Stops the job if it has its hits or has reached a limit.
  void StopIfDue(double now);
  // Whether it has started or stopped since the last call.
  bool TakeStateChange() { return std::exchange(state_changed_, false); }

  // Keeps the hit if a pattern still wants it and its tile has given none since the last commit.
  void AddHit(const CheckedHit& hit, double now);
  void Credit(uint64_t tiles);
  // Takes back credit that evidence has not borne out.
  void Discredit(uint64_t tiles);
  void Charge(double cost);
  void NoteThrottled(double now);
  // A lease has expired, and its worker may yet return with hits.
  void NoteStraggler(double now);
  void SetActivity(const JobActivity& activity);

  // Notes the job's row in the changes, if it is out of date.
  void Flush(double now);

  // When it was last given to a worker, as a count of such turns.
  uint64_t last_turn = 0;

 private:
  v1::Job& job() { return *record_.mutable_job(); }
  void SetState(v1::JobState state, v1::EndReason reason, double now);
  void CountTime(double now);
  double HitsPerKeyNow() const;
  void NoteNearMiss(uint32_t pattern, const std::string& tripcode);
  void UpdateOdds();
  void UpdateOutlook(double now);

  const JobId id_;
  const std::shared_ptr<const JobKeys> keys_;
  Changes& changes_;
  JobRecord record_;
  Keyspace keyspace_;
  Tally tally_;
  absl::uint128 keys_tried_ = 0;
  absl::uint128 keys_unverified_ = 0;
  JobActivity activity_;
  double counted_until_;
  double throttled_until_ = 0;
  double flush_time_ = 0;
  bool dirty_ = true;
  bool state_changed_ = true;
  // Tally::KeysToFinish, as of that many hits.
  struct Outlook {
    double keys;
    uint64_t hit_count;
    double time;
  };
  std::optional<Outlook> outlook_;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_SCHEDULER_JOB_H_
