#include "coordinator/scheduler_thread.h"

#include <ctime>

#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "common/log.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

constexpr absl::Duration kTick = absl::Milliseconds(50);
constexpr absl::Duration kPauseAfterFailure = absl::Seconds(1);
// With many workers, waiting for more to queue up saves most of the commits.
constexpr absl::Duration kGatherPerWorker = absl::Microseconds(2);

// Workers try again after this code, whatever the cause.
absl::Status TryAgain(const absl::Status& cause) { return absl::UnavailableError(cause.message()); }

}  // namespace

double CoordinatorTime() {
  const auto since_boot = [] {
    timespec time{};
    clock_gettime(CLOCK_BOOTTIME, &time);
    return absl::ToDoubleSeconds(absl::DurationFromTimespec(time));
  };
  static const double boot_time =
      absl::ToDoubleSeconds(absl::Now() - absl::UnixEpoch()) - since_boot();
  return boot_time + since_boot();
}

SchedulerThread::SchedulerThread(Ledger& ledger) : ledger_(ledger), thread_([this] { Run(); }) {}

SchedulerThread::~SchedulerThread() {
  {
    const absl::MutexLock lock(&mutex_);
    stopping_ = true;
  }
  thread_.join();
}

absl::Status SchedulerThread::Call(Task task) {
  absl::Status result;
  absl::Notification done;
  Post({std::move(task), [&](const absl::Status& status) {
          result = status;
          done.Notify();
        }});
  done.WaitForNotification();
  return result;
}

void SchedulerThread::Greet(const std::shared_ptr<WorkerLink>& link, WorkerId id, v1::Hello hello) {
  Post({[this, link, id, hello = std::move(hello)](Ledger& ledger, double now) {
          RETURN_IF_ERROR(link->Authorized());
          RETURN_IF_ERROR(ledger.scheduler().Connect(id, hello, link->token_name(), now));
          if (const auto earlier = std::exchange(links_[id], link)) {
            earlier->Close(absl::UnavailableError("The worker has opened another stream."));
          }
          return absl::OkStatus();
        },
        [link](const absl::Status& status) {
          if (status.ok()) return link->ReadNext();
          link->Close(absl::IsUnauthenticated(status) ? status : TryAgain(status));
        }});
}

void SchedulerThread::Report(const std::shared_ptr<WorkerLink>& link, WorkerId id,
                             CheckedReport report) {
  const bool leaving = report.report.leaving();
  Post({[id, report = std::move(report)](Ledger& ledger, double now) mutable {
          return ledger.Report(id, std::move(report), now);
        },
        [link, leaving](const absl::Status& status) {
          if (!status.ok()) return link->Close(TryAgain(status));
          leaving ? link->Close(status) : link->ReadNext();
        }});
}

void SchedulerThread::HangUp(const std::shared_ptr<WorkerLink>& link, WorkerId id) {
  Post({[this, link, id](Ledger& ledger, double) {
    if (const auto found = links_.find(id); found != links_.end() && found->second == link) {
      links_.erase(found);
      ledger.scheduler().Disconnect(id);
    }
    return absl::OkStatus();
  }});
}

void SchedulerThread::CloseUnauthorized() {
  Post({[this](Ledger&, double) {
    for (const auto& [id, link] : links_) {
      if (const absl::Status status = link->Authorized(); !status.ok()) link->Close(status);
    }
    return absl::OkStatus();
  }});
}

v1::Fleet SchedulerThread::fleet() const {
  const absl::MutexLock lock(&mutex_);
  return fleet_;
}

void SchedulerThread::Post(Item item) {
  const absl::MutexLock lock(&mutex_);
  queue_.push_back(std::move(item));
}

void SchedulerThread::Run() {
  const auto has_work = [this]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    return stopping_ || !queue_.empty();
  };
  for (bool last = false; !last;) {
    std::vector<Item> batch;
    {
      const absl::MutexLock lock(&mutex_);
      mutex_.AwaitWithTimeout(absl::Condition(&has_work), kTick);
      batch.swap(queue_);
      last = stopping_;
    }
    const absl::Time start = absl::Now();
    const absl::Status stored = RunBatch(batch);
    Publish(stored);
    if (!stored.ok()) {
      // The scheduler has forgotten these streams, and the workers keep all that is unanswered.
      for (const auto& [id, link] : std::exchange(links_, {})) link->Close(TryAgain(stored));
    }
    for (const Item& item : batch) {
      if (item.done) item.done(stored.ok() ? item.status : stored);
    }
    const absl::Duration pause =
        stored.ok() ? links_.size() * kGatherPerWorker - (absl::Now() - start) : kPauseAfterFailure;
    const absl::MutexLock lock(&mutex_);
    if (pause > absl::ZeroDuration()) mutex_.AwaitWithTimeout(absl::Condition(&stopping_), pause);
  }
}

absl::Status SchedulerThread::RunBatch(std::vector<Item>& batch) {
  RETURN_IF_ERROR(ledger_.Load(CoordinatorTime()));
  for (Item& item : batch) item.status = item.task(ledger_, CoordinatorTime());
  ASSIGN_OR_RETURN(Changes changes, ledger_.Commit(CoordinatorTime()));
  Deliver(changes);
  return absl::OkStatus();
}

void SchedulerThread::Deliver(Changes& changes) {
  for (auto& [id, message] : changes.messages) {
    if (const auto link = links_.find(id); link != links_.end()) {
      link->second->Send(std::move(message));
    }
  }
  for (const WorkerId id : changes.silent_workers) {
    if (const auto link = links_.extract(id)) {
      link.mapped()->Close(absl::UnavailableError("The worker was silent for too long."));
    }
  }
  for (const std::string& line : changes.news) LogInfo(line);
  for (const std::string& line : changes.warnings) LogWarning(line);
}

void SchedulerThread::Publish(const absl::Status& stored) {
  const absl::MutexLock lock(&mutex_);
  if (stored.ok()) {
    if (!fleet_.storage_error().empty()) LogInfo("The store can be written again.");
    fleet_ = ledger_.scheduler().fleet();
  } else {
    if (fleet_.storage_error().empty()) LogWarning(std::string(stored.message()));
    fleet_.set_storage_error(std::string(stored.message()));
  }
}

}  // namespace tripfleet
