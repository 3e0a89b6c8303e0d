// A thread that need not be waited for, because a driver can keep it for ever.
#ifndef TRIPFLEET_WORKER_LOOSE_THREAD_H_
#define TRIPFLEET_WORKER_LOOSE_THREAD_H_

#include <functional>
#include <memory>
#include <thread>
#include <utility>

#include "absl/synchronization/notification.h"
#include "absl/time/time.h"

namespace tripfleet {

// Its body must own all that it uses.
class LooseThread {
 public:
  explicit LooseThread(std::function<void()> body)
      : thread_([body = std::move(body), done = done_]() mutable {
          std::exchange(body, nullptr)();
          done->Notify();
        }) {}
  LooseThread(LooseThread&&) = default;

  // Leaves the thread behind if it has not ended.
  ~LooseThread() {
    if (!thread_.joinable()) return;
    done_->HasBeenNotified() ? thread_.join() : thread_.detach();
  }

  // Returns whether the thread has ended.
  bool WaitUntil(absl::Time deadline) { return done_->WaitForNotificationWithDeadline(deadline); }

 private:
  std::shared_ptr<absl::Notification> done_ = std::make_shared<absl::Notification>();
  std::thread thread_;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_WORKER_LOOSE_THREAD_H_
