#include "worker/job_filter.h"

#include <algorithm>
#include <limits>

#include "absl/time/clock.h"
#include "kernels/filter.h"

namespace tripfleet {
namespace {

// Retired patterns with this share of the matches are worth a new filter at once.
constexpr double kUrgentShare = 0.25;
// Otherwise a new one pays only if it may be of a cheaper kind, and must not take much of a core.
constexpr size_t kFewPatterns = 2000;
constexpr double kWorthwhileShare = 0.125;
constexpr int kRestPerBuild = 40;

constexpr double kNoRank = std::numeric_limits<double>::infinity();

}  // namespace

void JobFilter::Maintain(const std::shared_ptr<const PatternSet>& patterns,
                         const std::stop_token& stop, const std::function<void()>& on_ready) {
  {
    const absl::MutexLock lock(&mutex_);
    patterns_ = patterns;
    retired_.resize(patterns->size());
    for (const uint32_t pattern : std::exchange(retired_early_, {})) MarkRetired(pattern);
  }
  const std::stop_callback wake(stop, [this] {
    const absl::MutexLock lock(&mutex_);
    changed_.SignalAll();
  });
  absl::Time start;
  do {
    start = absl::Now();
    const std::vector<uint32_t> live = TakeLivePatterns();
    if (live.empty()) continue;  // The job is over.
    std::shared_ptr<const Filter> filter = Filter::Build(*patterns, live);
    {
      const absl::MutexLock lock(&mutex_);
      filter_.swap(filter);
    }
    filter.reset();
    on_ready();
  } while (AwaitStaleness(absl::Now() - start, stop));
}

void JobFilter::Retire(absl::Span<const uint32_t> patterns) {
  const absl::MutexLock lock(&mutex_);
  if (patterns_ == nullptr) {
    retired_early_.insert(retired_early_.end(), patterns.begin(), patterns.end());
    return;
  }
  for (const uint32_t pattern : patterns) MarkRetired(pattern);
  changed_.SignalAll();
}

void JobFilter::ReviveAllBut(absl::Span<const uint32_t> patterns) {
  const absl::MutexLock lock(&mutex_);
  retired_early_.clear();
  std::vector<bool> still_retired(retired_.size());
  for (const uint32_t pattern : patterns) {
    if (pattern < retired_.size()) still_retired[pattern] = retired_[pattern];
  }
  revived_ |= still_retired != retired_;
  retired_ = std::move(still_retired);
  changed_.SignalAll();
}

std::shared_ptr<const Filter> JobFilter::filter() const {
  const absl::ReaderMutexLock lock(&mutex_);
  return filter_;
}

const Candidate* JobFilter::ChooseHit(absl::Span<const Candidate> candidates,
                                      const Filter& filter) const {
  const absl::ReaderMutexLock lock(&mutex_);
  const Candidate* chosen = nullptr;
  double chosen_rank = kNoRank;
  for (const Candidate& candidate : candidates) {
    for (const uint32_t pattern : filter.index().Matches(candidate.trip)) {
      if (retired_[pattern] || Rank(pattern) >= chosen_rank) continue;
      chosen = &candidate;
      chosen_rank = Rank(pattern);
    }
    if (chosen_rank <= best_rank_) break;  // An easy pattern has thousands of candidates a tile.
  }
  return chosen;
}

void JobFilter::MarkRetired(uint32_t pattern) {
  if (pattern >= retired_.size() || retired_[pattern]) return;
  retired_[pattern] = true;
  ++stale_.patterns;
  stale_.probability += patterns_->probability(pattern);
}

double JobFilter::Rank(uint32_t pattern) const {
  // Negative for wanted patterns and positive for near misses; in both, it rises with the odds.
  const double probability = patterns_->probability(pattern);
  return pattern < patterns_->wanted() ? -1 / probability : probability;
}

std::vector<uint32_t> JobFilter::TakeLivePatterns() {
  const absl::MutexLock lock(&mutex_);
  std::vector<uint32_t> live;
  built_ = stale_ = {};
  revived_ = false;
  best_rank_ = kNoRank;
  for (uint32_t pattern = 0; pattern < retired_.size(); ++pattern) {
    if (retired_[pattern]) continue;
    live.push_back(pattern);
    built_.probability += patterns_->probability(pattern);
    best_rank_ = std::min(best_rank_, Rank(pattern));
  }
  built_.patterns = live.size();
  return live;
}

bool JobFilter::AwaitStaleness(absl::Duration build_time, const std::stop_token& stop) {
  const absl::Time rested = absl::Now() + kRestPerBuild * build_time;
  const absl::MutexLock lock(&mutex_);
  while (!stop.stop_requested()) {
    if (revived_) return true;
    if (stale_.patterns > 0 && stale_.probability >= kUrgentShare * built_.probability) return true;
    const bool worthwhile =
        stale_.patterns > 0 &&
        (built_.patterns <= kFewPatterns || stale_.patterns >= kWorthwhileShare * built_.patterns);
    if (worthwhile && absl::Now() >= rested) return true;
    changed_.WaitWithDeadline(&mutex_, worthwhile ? rested : absl::InfiniteFuture());
  }
  return false;
}

}  // namespace tripfleet
