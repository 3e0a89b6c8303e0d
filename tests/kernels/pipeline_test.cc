#include "kernels/pipeline.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>

#include "common/keys/sha1_layouts.h"
#include "kernels/devices.h"
#include "kernels/filter.h"
#include "kernels/self_test.h"

namespace tripfleet {
namespace {

// Has one candidate in each tile, and room for `capacity` of them.
class FakeEngine : public Engine {
 public:
  FakeEngine(double tiles_per_second, uint32_t capacity, bool keeps_part)
      : tiles_per_second_(tiles_per_second), capacity_(capacity), keeps_part_(keeps_part) {}

  absl::StatusOr<BatchLimits> Limits(const Batch& /*batch*/) override {
    return BatchLimits{.max_tiles = 100'000, .wave_tiles = 8};
  }
  absl::Status Submit(const Batch& batch) override {
    EXPECT_LT(batches_.size(), kBatchesInFlight);
    batches_.push_back(batch);
    return absl::OkStatus();
  }
  absl::StatusOr<BatchResult> Collect() override {
    const Batch batch = batches_.front();
    batches_.pop_front();
    BatchResult result{.tiles_done = batch.tiles, .busy_seconds = batch.tiles / tiles_per_second_};
    if (batch.tiles > capacity_) result.tiles_done = keeps_part_ ? capacity_ : 0;
    for (uint32_t i = 0; i < result.tiles_done; ++i) {
      result.candidates.push_back({.tile = batch.first_tile + i});
    }
    return result;
  }

 private:
  const double tiles_per_second_;
  const uint32_t capacity_;
  const bool keeps_part_;
  std::deque<Batch> batches_;
};

// Expects each tile once and in order, and returns the sizes of the batches.
std::vector<uint32_t> Drain(Engine& engine, uint32_t tiles, bool gentle) {
  const auto patterns = PatternSet::Compile({{"^Tokyo"}}, kSha1Scheme).value();
  Batch work{.layout = &kSha1Layout, .filter = Filter::ForWanted(*patterns), .tiles = tiles};
  Pipeline pipeline(engine, gentle);
  std::vector<uint32_t> sizes;
  uint32_t next = 0;
  while (work.tiles > 0 || !pipeline.Empty()) {
    while (work.tiles > 0 && pipeline.HasRoom()) {
      sizes.push_back(pipeline.Submit(work).value());
      work.first_tile += sizes.back();
      work.tiles -= sizes.back();
    }
    const Pipeline::Finished finished = pipeline.Collect().value();
    for (const Candidate& candidate : finished.candidates) EXPECT_EQ(candidate.tile, next++);
  }
  EXPECT_EQ(next, tiles);
  return sizes;
}

TEST(PipelineTest, SizesBatchesForSlowAndFastDevices) {
  for (const double rate : {500.0, 500'000.0}) {
    FakeEngine engine(rate, ~0U, false);
    const std::vector<uint32_t> sizes = Drain(engine, rate / 2, /*gentle=*/false);
    EXPECT_EQ(sizes.front(), 8);
    EXPECT_LT(std::ranges::max(sizes) / rate, 0.1);
    EXPECT_GT(sizes[sizes.size() - 2] / rate, 0.04);
  }
}

TEST(PipelineTest, GentleBatchesAreShort) {
  FakeEngine engine(100'000, ~0U, false);
  const uint32_t largest = std::ranges::max(Drain(engine, 5000, /*gentle=*/true));
  EXPECT_LT(largest, 1000);
  EXPECT_GT(largest, 300);
}

TEST(PipelineTest, CompletesBatchesThatOverflow) {
  for (const bool keeps_part : {false, true}) {
    for (const uint32_t capacity : {1, 3, 50}) {
      FakeEngine engine(1e6, capacity, keeps_part);
      EXPECT_GT(std::ranges::max(Drain(engine, 3000, /*gentle=*/false)), capacity);
    }
  }
}

TEST(PipelineTest, ReportsADeviceThatCannotFinishOneTile) {
  FakeEngine engine(1e6, 0, false);
  Pipeline pipeline(engine, /*gentle=*/false);
  ASSERT_TRUE(pipeline.Submit({.layout = &kSha1Layout, .tiles = 5}).ok());
  EXPECT_TRUE(absl::IsDataLoss(pipeline.Collect().status()));
}

// A real engine whose results are damaged on the way out.
class DamagedEngine : public Engine {
 public:
  explicit DamagedEngine(void (*damage)(std::vector<Candidate>&)) : damage_(damage) {}

  absl::StatusOr<BatchLimits> Limits(const Batch& batch) override { return real_->Limits(batch); }
  absl::Status Submit(const Batch& batch) override { return real_->Submit(batch); }
  absl::StatusOr<BatchResult> Collect() override {
    BatchResult result = real_->Collect().value();
    damage_(result.candidates);
    return result;
  }

 private:
  void (*damage_)(std::vector<Candidate>&);
  std::unique_ptr<Engine> real_ = OpenEngine(ChooseDevices("cpu", 1).value().front()).value();
};

TEST(SelfTestTest, FailsADeviceThatMissesOrInventsKeys) {
  DamagedEngine misses([](std::vector<Candidate>& found) { found.pop_back(); });
  EXPECT_TRUE(absl::IsDataLoss(SelfTest(misses, kSha1Layout)));
  DamagedEngine invents([](std::vector<Candidate>& found) { found.push_back({.index = 5}); });
  EXPECT_TRUE(absl::IsDataLoss(SelfTest(invents, kSha1Layout)));
}

TEST(ChooseDevicesTest, RefusesBadChoices) {
  for (const char* choice : {"tpu", "0,", "-1", "0;1"}) {
    EXPECT_TRUE(absl::IsInvalidArgument(ChooseDevices(choice, 0).status())) << choice;
  }
  EXPECT_TRUE(absl::IsInvalidArgument(ChooseDevices("cpu", -1).status()));
  EXPECT_FALSE(ChooseDevices("99", 0).ok());
  EXPECT_EQ(ChooseDevices("cpu", 3).value().front().multiprocessors, 3);
}

}  // namespace
}  // namespace tripfleet
