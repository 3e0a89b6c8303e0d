// The one thread that owns the scheduler and the write connection. It runs whatever has queued up,
// commits all of it at once, and only then lets answers out.
#ifndef TRIPFLEET_COORDINATOR_SCHEDULER_THREAD_H_
#define TRIPFLEET_COORDINATOR_SCHEDULER_THREAD_H_

#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "coordinator/ledger.h"

namespace tripfleet {

// Seconds since 1970. It never goes back, whatever is done to the machine's clock.
double CoordinatorTime();

// A worker's stream. Thread-safe, and no call waits.
class WorkerLink {
 public:
  virtual ~WorkerLink() = default;

  // An error once the token has been revoked.
  virtual absl::Status Authorized() const = 0;
  virtual const std::string& token_name() const = 0;
  virtual void Send(v1::WorkResponse message) = 0;
  // The worker's last message has been dealt with.
  virtual void ReadNext() = 0;
  virtual void Close(const absl::Status& status) = 0;
};

// Thread-safe. The queue is bounded by its callers: a link has one message in it at a time, and
// Call waits.
class SchedulerThread {
 public:
  using Task = std::function<absl::Status(Ledger&, double now)>;

  // `ledger` must outlive it, and is from now on used only through tasks.
  explicit SchedulerThread(Ledger& ledger);
  // Runs what is queued.
  ~SchedulerThread();

  // Runs the task and waits until its effects are stored.
  absl::Status Call(Task task);

  // Each ends in the link's ReadNext or Close.
  void Greet(const std::shared_ptr<WorkerLink>& link, WorkerId id, v1::Hello hello);
  void Report(const std::shared_ptr<WorkerLink>& link, WorkerId id, CheckedReport report);
  // The stream is over.
  void HangUp(const std::shared_ptr<WorkerLink>& link, WorkerId id);
  // Closes the links whose token has been revoked.
  void CloseUnauthorized();

  // As of the last commit.
  v1::Fleet fleet() const;

 private:
  struct Item {
    Task task;
    std::function<void(const absl::Status&)> done;
    absl::Status status;
  };

  void Post(Item item);
  void Run();
  absl::Status RunBatch(std::vector<Item>& batch);
  void Deliver(Changes& changes);
  void Publish(const absl::Status& stored);

  Ledger& ledger_;
  absl::flat_hash_map<WorkerId, std::shared_ptr<WorkerLink>> links_;  // The thread's own.

  mutable absl::Mutex mutex_;
  std::vector<Item> queue_ ABSL_GUARDED_BY(mutex_);
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  v1::Fleet fleet_ ABSL_GUARDED_BY(mutex_);
  std::thread thread_;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_SCHEDULER_THREAD_H_
