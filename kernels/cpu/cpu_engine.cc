#include "kernels/cpu/cpu_engine.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <deque>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "common/pattern/match_table.h"
#include "kernels/batch_support.h"
#include "kernels/cpu/cpu_device.h"

namespace tripfleet::cpu {
namespace {

using Clock = std::chrono::steady_clock;

constexpr uint32_t kMaxTiles = 1 << 18;

// Threads take one tile at a time from the oldest batch that has any left, and go straight on to
// the next batch, so none waits for the slowest.
class CpuEngine final : public Engine {
 public:
  CpuEngine(Target target, int threads) : target_(target) {
    for (int i = 0; i < threads; ++i) threads_.emplace_back([this] { Work(); });
  }

  ~CpuEngine() override {
    {
      const absl::MutexLock lock(&mutex_);
      stopping_ = true;
      for (const auto& run : runs_) run->cut_short = true;
    }
    for (std::thread& thread : threads_) thread.join();
  }

  absl::StatusOr<BatchLimits> Limits(const Batch& batch) override {
    return BatchLimits{TilesForCandidates(batch, kMaxTiles),
                       static_cast<uint32_t>(threads_.size())};
  }

  absl::Status Submit(const Batch& batch) override {
    auto run = std::make_unique<Run>();
    run->batch = batch;
    run->search = target_.find_search(*batch.layout);
    const absl::MutexLock lock(&mutex_);
    runs_.push_back(std::move(run));
    return absl::OkStatus();
  }

  absl::StatusOr<BatchResult> Collect() override {
    std::unique_ptr<Run> run;
    {
      const absl::MutexLock lock(&mutex_, absl::Condition(this, &CpuEngine::OldestIsOver));
      run = std::move(runs_.front());
      runs_.pop_front();
    }
    SortCandidates(run->candidates);
    return BatchResult{
        // Tiles are taken in order, and one that is taken is finished.
        .tiles_done = std::min(run->tiles_taken.load(), run->batch.tiles),
        .candidates = std::move(run->candidates),
        .busy_seconds = std::chrono::duration<double>(run->end - run->start).count(),
    };
  }

 private:
  struct Run {
    Batch batch;
    TileSearch search = nullptr;
    std::atomic<uint32_t> tiles_taken = 0;
    std::atomic<size_t> candidate_count = 0;
    std::atomic<bool> cut_short = false;
    // The rest is guarded by mutex_.
    int threads = 0;
    bool drained = false;  // A thread found no tile left to take.
    Clock::time_point start, end;
    std::vector<Candidate> candidates;
  };

  bool OldestIsOver() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return runs_.front()->drained && runs_.front()->threads == 0;
  }
  bool HasWork() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return stopping_ || (!runs_.empty() && !runs_.back()->drained);
  }

  void Work() {
    while (true) {
      Run* run = nullptr;
      {
        const absl::MutexLock lock(&mutex_, absl::Condition(this, &CpuEngine::HasWork));
        if (stopping_) return;
        run = std::ranges::find(runs_, false, &Run::drained)->get();
        if (run->threads++ == 0) run->start = Clock::now();
      }
      const std::vector<Candidate> found = SearchTiles(*run);
      const absl::MutexLock lock(&mutex_);
      run->candidates.insert(run->candidates.end(), found.begin(), found.end());
      run->drained = true;
      run->end = Clock::now();
      --run->threads;
    }
  }

  static std::vector<Candidate> SearchTiles(Run& run) {
    const Batch& batch = run.batch;
    std::vector<Candidate> found;
    TileTask task{
        .seed = batch.seed,
        .evidence_threshold = batch.evidence_threshold,
        .gate = batch.filter->gate().view(),
        .match_table = batch.filter->index().table().data(),
        .candidates = &found,
    };
    while (!run.cut_short) {
      const uint32_t taken = run.tiles_taken++;
      if (taken >= batch.tiles) break;
      const size_t before = found.size();
      task.tile = batch.first_tile + taken;
      run.search(task);
      run.candidate_count += found.size() - before;
      if (run.candidate_count > kMaxCandidates) run.cut_short = true;
    }
    return found;
  }

  const Target target_;
  absl::Mutex mutex_;
  std::deque<std::unique_ptr<Run>> runs_ ABSL_GUARDED_BY(mutex_);
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::vector<std::thread> threads_;
};

}  // namespace

void Offer(const TileTask& task, uint32_t index, const Trip& trip) {
  if (IsEvidence(trip, task.evidence_threshold) || MatchesAny(task.match_table, trip)) {
    task.candidates->push_back({task.tile, index, trip});
  }
}

absl::StatusOr<std::unique_ptr<Engine>> OpenCpuEngine(const Device& device) {
  for (const Target& target : SupportedTargets()) {
    if (target.name == device.capability) {
      return std::make_unique<CpuEngine>(target, device.multiprocessors);
    }
  }
  return absl::FailedPreconditionError(
      absl::StrCat("This processor does not have ", device.capability, "."));
}

}  // namespace tripfleet::cpu
