#include "coordinator/thread_pool.h"

namespace tripfleet {

ThreadPool::ThreadPool(int threads) {
  for (int i = 0; i < threads; ++i) threads_.emplace_back([this] { Run(); });
}

ThreadPool::~ThreadPool() {
  const absl::MutexLock lock(&mutex_);
  stopping_ = true;
  posted_.SignalAll();
}

void ThreadPool::Post(std::function<void()> task) {
  const absl::MutexLock lock(&mutex_);
  queue_.push_back(std::move(task));
  posted_.Signal();
}

void ThreadPool::Run() {
  while (true) {
    std::function<void()> task;
    {
      const absl::MutexLock lock(&mutex_);
      while (queue_.empty() && !stopping_) posted_.Wait(&mutex_);
      if (queue_.empty()) return;
      task = std::move(queue_.front());
      queue_.pop_front();
    }
    task();
  }
}

}  // namespace tripfleet
