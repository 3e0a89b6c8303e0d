// A job on a worker: its patterns, which of them have retired, and a filter for the rest.
#ifndef TRIPFLEET_WORKER_JOB_FILTER_H_
#define TRIPFLEET_WORKER_JOB_FILTER_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "absl/types/span.h"
#include "common/pattern/pattern_set.h"
#include "kernels/engine.h"

namespace tripfleet {

// Thread-safe.
class JobFilter {
 public:
  // Builds a filter, and another whenever enough patterns have retired, until a stop is requested.
  // Calls `on_ready` after each. Call it once, on a thread of its own.
  void Maintain(const std::shared_ptr<const PatternSet>& patterns, const std::stop_token& stop,
                const std::function<void()>& on_ready);

  // May be called at any time, and with patterns that have retired before.
  void Retire(absl::Span<const uint32_t> patterns);

  // Makes every other pattern live again. The filter lacks them until the next is built, which
  // begins at once.
  void ReviveAllBut(absl::Span<const uint32_t> patterns);

  // Null until it is ready. It may still pass patterns that have retired.
  std::shared_ptr<const Filter> filter() const;

  // Of one tile's candidates from `filter`, the one to report: that of the rarest live pattern,
  // with wanted patterns before near misses. Null if none matches a live pattern.
  const Candidate* ChooseHit(absl::Span<const Candidate> candidates, const Filter& filter) const;

 private:
  void MarkRetired(uint32_t pattern) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Lower for a pattern that goes first.
  double Rank(uint32_t pattern) const ABSL_SHARED_LOCKS_REQUIRED(mutex_);
  // Starts a new account of what the filter passes in vain.
  std::vector<uint32_t> TakeLivePatterns();
  // Returns false if a stop is requested first.
  bool AwaitStaleness(absl::Duration build_time, const std::stop_token& stop);

  mutable absl::Mutex mutex_;
  absl::CondVar changed_;
  std::shared_ptr<const PatternSet> patterns_ ABSL_GUARDED_BY(mutex_);
  std::vector<uint32_t> retired_early_ ABSL_GUARDED_BY(mutex_);  // Before the patterns came.
  std::vector<bool> retired_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<const Filter> filter_ ABSL_GUARDED_BY(mutex_);

  struct Weight {
    size_t patterns = 0;
    double probability = 0;
  };
  Weight built_ ABSL_GUARDED_BY(mutex_);  // What the last filter was built for,
  Weight stale_ ABSL_GUARDED_BY(mutex_);  // and how much of that has retired.
  bool revived_ ABSL_GUARDED_BY(mutex_) = false;
  double best_rank_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_WORKER_JOB_FILTER_H_
