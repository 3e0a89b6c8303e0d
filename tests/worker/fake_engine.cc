#include "tests/worker/fake_engine.h"

#include <algorithm>
#include <deque>

#include "absl/time/clock.h"
#include "kernels/filter.h"
#include "tests/rig/toy.h"

namespace tripfleet {
namespace {

bool IsSelfTest(const Batch& batch) { return batch.seed == batch.layout->segment_seed({}, 0); }

std::vector<Candidate> Search(const Batch& batch) {
  std::vector<Candidate> candidates;
  for (uint32_t tile = batch.first_tile; tile < batch.first_tile + batch.tiles; ++tile) {
    for (uint32_t index = 0; index < batch.layout->keys_per_tile; ++index) {
      const Trip trip = ToyTrip(ToyNumber(batch.seed, tile, index));
      if (IsEvidence(trip, batch.evidence_threshold) ||
          !batch.filter->index().Matches(trip).empty()) {
        candidates.push_back({tile, index, trip});
      }
    }
  }
  return candidates;
}

class FakeEngine : public Engine {
 public:
  explicit FakeEngine(std::shared_ptr<FakeDevice> device) : device_(std::move(device)) {
    ++device_->openings;
  }

  absl::StatusOr<BatchLimits> Limits(const Batch&) override { return BatchLimits{1 << 12, 1}; }

  absl::Status Submit(const Batch& batch) override {
    if (!IsSelfTest(batch) && in_flight_.empty()) ++device_->idle_spells;
    free_time_ = std::max(free_time_, absl::Now()) + absl::Seconds(Seconds(batch));
    in_flight_.emplace_back(batch, free_time_);
    return absl::OkStatus();
  }

  absl::StatusOr<BatchResult> Collect() override {
    const auto [batch, end_time] = in_flight_.front();
    in_flight_.pop_front();
    while (device_->fault == Fault::kHang) absl::SleepFor(absl::Milliseconds(10));
    Fault once = Fault::kErrorOnce;
    if (device_->fault.compare_exchange_strong(once, Fault::kNone) ||
        device_->fault == Fault::kErrorAlways) {
      return absl::InternalError("The fake device has failed.");
    }
    BatchResult result{.tiles_done = batch.tiles, .busy_seconds = Seconds(batch)};
    if (device_->fault == Fault::kLazy) return result;
    result.candidates = Search(batch);
    if (device_->fault == Fault::kWrongTrips) {
      for (Candidate& candidate : result.candidates) candidate.index ^= 1;
    }
    absl::SleepFor(end_time - absl::Now());
    if (!IsSelfTest(batch)) device_->keys += batch.tiles * batch.layout->keys_per_tile;
    return result;
  }

 private:
  double Seconds(const Batch& batch) const {
    if (IsSelfTest(batch)) return 0;
    return batch.tiles * batch.layout->keys_per_tile / device_->keys_per_second;
  }

  const std::shared_ptr<FakeDevice> device_;
  std::deque<std::pair<Batch, absl::Time>> in_flight_;
  absl::Time free_time_;
};

}  // namespace

std::unique_ptr<Engine> OpenFakeEngine(std::shared_ptr<FakeDevice> device) {
  return std::make_unique<FakeEngine>(std::move(device));
}

}  // namespace tripfleet
