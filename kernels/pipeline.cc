#include "kernels/pipeline.h"

#include <algorithm>
#include <utility>

#include "absl/time/clock.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

// Long enough that starting and ending a batch costs about 0.2%, and short enough that a stop is
// prompt and a display's watchdog stays quiet.
constexpr double kBatchSeconds = 0.06;
constexpr double kGentleBatchSeconds = 0.006;
constexpr absl::Duration kGentlePause = absl::Milliseconds(3);
// Batches begin with one wave, so that an easy search ends at once. The time of a small batch says
// little, so each is at most this many times the last.
constexpr double kMaxGrowth = 4;

}  // namespace

bool Pipeline::HasRoom() const { return pending_.size() < (gentle_ ? 1 : kBatchesInFlight); }

Pipeline::Pace& Pipeline::PaceOf(const Batch& batch) {
  std::erase_if(paces_, [](const Pace& pace) { return pace.filter.expired(); });
  for (Pace& pace : paces_) {
    if (pace.layout == batch.layout && pace.filter.lock() == batch.filter) return pace;
  }
  return paces_.emplace_back(Pace{.layout = batch.layout, .filter = batch.filter});
}

absl::StatusOr<uint32_t> Pipeline::Submit(Batch work) {
  ASSIGN_OR_RETURN(const BatchLimits limits, engine_.Limits(work));
  const auto paced = static_cast<uint32_t>(std::min<double>(PaceOf(work).tiles, limits.max_tiles));
  const uint32_t whole_waves = std::max(paced / limits.wave_tiles, 1U) * limits.wave_tiles;
  work.tiles = std::min({work.tiles, whole_waves, limits.max_tiles});
  RETURN_IF_ERROR(engine_.Submit(work));
  return pending_.emplace_back(Pending{.batch = std::move(work)}).batch.tiles;
}

absl::StatusOr<Pipeline::Finished> Pipeline::Collect() {
  Pending oldest = std::move(pending_.front());
  pending_.pop_front();
  if (!oldest.result) {
    ASSIGN_OR_RETURN(oldest.result, engine_.Collect());
  }
  BatchResult& result = *oldest.result;
  double& pace = PaceOf(oldest.batch).tiles;
  const double tiles = oldest.batch.tiles;
  if (result.tiles_done == oldest.batch.tiles) {
    const double fit = tiles * (gentle_ ? kGentleBatchSeconds : kBatchSeconds) /
                       std::max(result.busy_seconds, 1e-6);
    // The short batch at the end of a lease or a segment is no reason to slow down.
    pace = fit < tiles ? fit : std::max(pace, std::min(fit, kMaxGrowth * tiles));
  } else {
    pace = tiles / 4;
    for (Pending& later : pending_) {
      if (later.result) continue;
      ASSIGN_OR_RETURN(later.result, engine_.Collect());
    }
    RETURN_IF_ERROR(Complete(oldest.batch, result));
  }
  if (gentle_) absl::SleepFor(kGentlePause);
  return Finished{std::move(oldest.batch), std::move(result.candidates)};
}

absl::Status Pipeline::Complete(const Batch& batch, BatchResult& result) {
  uint32_t size = std::max(batch.tiles / 2, 1U);
  while (result.tiles_done < batch.tiles) {
    Batch part = batch;
    part.first_tile += result.tiles_done;
    part.tiles = std::min(size, batch.tiles - result.tiles_done);
    RETURN_IF_ERROR(engine_.Submit(part));
    ASSIGN_OR_RETURN(const BatchResult more, engine_.Collect());
    if (more.tiles_done < part.tiles) {
      if (part.tiles == 1) return absl::DataLossError("The device could not finish one tile.");
      size = part.tiles / 2;
    }
    result.tiles_done += more.tiles_done;
    result.candidates.insert(result.candidates.end(), more.candidates.begin(),
                             more.candidates.end());
  }
  return absl::OkStatus();
}

}  // namespace tripfleet
