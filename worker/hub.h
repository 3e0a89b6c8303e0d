// What a worker's threads share. Each of them owns it through a shared_ptr, so that one which is
// left behind can still call it. Thread-safe.
#ifndef TRIPFLEET_WORKER_HUB_H_
#define TRIPFLEET_WORKER_HUB_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "kernels/sensors.h"
#include "worker/job_filter.h"
#include "worker/lease_queue.h"
#include "worker/loose_thread.h"
#include "worker/worker.h"

namespace tripfleet {

// Seconds on a monotonic clock.
double WorkerTime();

// Returns false, and early, if a stop is requested.
bool Pause(absl::Duration duration, const std::stop_token& stop);

struct Assignment {
  Stretch stretch;
  std::shared_ptr<const JobFilter> job;
};

class Hub : public std::enable_shared_from_this<Hub> {
 public:
  // Fetches and compiles a job's patterns, and maintains its filter. Runs on a thread for each job.
  using JobKeeper =
      std::function<void(Hub&, uint64_t job, const Scheme&, JobFilter&, const std::stop_token&)>;

  Hub(WorkerOptions options, std::string instance, JobKeeper keeper);

  const WorkerOptions& options() const { return options_; }

  // For the link.
  v1::Hello Hello() const;
  void StreamStarting(std::shared_ptr<grpc::Channel> channel);
  // That of the stream, or null.
  std::shared_ptr<grpc::Channel> channel() const;
  void Receive(const v1::WorkResponse& message);
  void StreamEnded();
  // Waits until a report is due. None once the stream has ended, or an answer is long overdue.
  std::optional<v1::Report> AwaitReport();
  // Whether it is worth dialling: not once the worker is leaving and has no hits to hand in.
  bool NeedsStream() const;

  // For the devices, as in LeaseQueue. With `wait`, returns none only when the worker is leaving or
  // the device is dropped.
  std::optional<Assignment> Next(size_t device, bool wait);
  void Started(uint64_t lease, uint32_t tiles);
  void Finished(uint64_t lease, uint32_t tiles, const std::vector<Finding>& findings);
  // A device that is dropped stays so.
  void SetDeviceState(size_t device, v1::DeviceState state, const absl::Status& problem);
  void SetSensors(size_t device, const Sensors& sensors);
  void FilterReady();

  // Hands back all work for good, and keeps the first cause for failure().
  void Fail(const absl::Status& cause);
  absl::Status failure() const;
  // Whether it has had work to do, while connected, since the last call.
  bool TakeBusy();
  bool HoldsJob(uint64_t job) const;
  // Frees the jobs in which it has long had no lease.
  void ForgetOldJobs();

  // The steps of stopping: finish what is started and hand back the rest; give up on devices that
  // have not finished; end the jobs' threads.
  void Leave();
  void SwitchOffDevices();
  void StopJobs(absl::Time deadline);

 private:
  struct KeptJob {
    std::shared_ptr<JobFilter> filter;
    std::stop_source stop;
    LooseThread thread;
    double used_time = 0;
  };

  void KeepJob(const v1::Lease& lease) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void NoteRetirements(const v1::WorkResponse& message, bool new_stream)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void FailLocked(const absl::Status& cause) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const WorkerOptions options_;
  const std::string instance_;
  const JobKeeper keeper_;

  mutable absl::Mutex mutex_;
  absl::CondVar for_link_;
  absl::CondVar for_devices_;
  LeaseQueue queue_ ABSL_GUARDED_BY(mutex_);
  std::vector<v1::Device> devices_ ABSL_GUARDED_BY(mutex_);
  std::map<uint64_t, KeptJob> jobs_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<grpc::Channel> channel_ ABSL_GUARDED_BY(mutex_);
  double heard_time_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::Status failure_ ABSL_GUARDED_BY(mutex_);
  bool set_aside_ ABSL_GUARDED_BY(mutex_) = false;
  bool was_busy_ ABSL_GUARDED_BY(mutex_) = false;
  bool leaving_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_WORKER_HUB_H_
