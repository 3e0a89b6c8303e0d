// Threads that run tasks in the order given. Thread-safe.
#ifndef TRIPFLEET_COORDINATOR_THREAD_POOL_H_
#define TRIPFLEET_COORDINATOR_THREAD_POOL_H_

#include <deque>
#include <functional>
#include <thread>
#include <vector>

#include "absl/synchronization/mutex.h"

namespace tripfleet {

class ThreadPool {
 public:
  explicit ThreadPool(int threads);
  // Runs what is queued.
  ~ThreadPool();

  // Does not wait, so callers must bound what they queue.
  void Post(std::function<void()> task);

 private:
  void Run();

  absl::Mutex mutex_;
  absl::CondVar posted_;
  std::deque<std::function<void()>> queue_ ABSL_GUARDED_BY(mutex_);
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::vector<std::jthread> threads_;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_THREAD_POOL_H_
