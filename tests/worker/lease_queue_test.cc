#include "worker/lease_queue.h"

#include <gtest/gtest.h>

#include <cmath>

#include "proto/limits.h"
#include "tests/rig/toy.h"

namespace tripfleet {
namespace {

class LeaseQueueTest : public testing::Test {
 protected:
  void Grant(uint64_t id, uint32_t device, uint64_t first_tile, uint64_t end_tile, int seeds = 1) {
    v1::WorkResponse message;
    v1::Lease& lease = *message.add_leases();
    lease.set_id(id);
    lease.set_job(7);
    lease.set_layout(std::string(layout_.name));
    lease.set_device(device);
    lease.set_first_tile(first_tile);
    lease.set_end_tile(end_tile);
    for (int i = 0; i < seeds; ++i) lease.add_seeds(std::string(sizeof(Seed), i));
    queue_.Receive(message);
  }

  std::optional<Stretch> Next(size_t device) {
    return queue_.Next(device, 0, [](uint64_t) { return true; });
  }

  // Searches tiles that each have a hit. Returns false if there is none to be had.
  bool Search(size_t device, uint32_t tiles) {
    const std::optional<Stretch> stretch = Next(device);
    if (!stretch) return false;
    std::vector<Finding> findings;
    findings.reserve(tiles);
    for (uint32_t i = 0; i < tiles; ++i) findings.push_back({stretch->first_tile + i, 0, true});
    queue_.Started(stretch->lease, tiles);
    queue_.Finished(stretch->lease, tiles, findings, 0);
    return true;
  }

  void Acknowledge(const v1::Report& report) {
    v1::WorkResponse message;
    message.set_acknowledged(report.sequence());
    queue_.Receive(message);
  }

  const Layout layout_ = ToyLayout("toy/1", 16, 1 << 20, 4);
  const Layout* const layouts_[1] = {&layout_};
  LeaseQueue queue_{2, layouts_};
};

TEST_F(LeaseQueueTest, AStretchEndsWithItsSegment) {
  Grant(1, 0, (1 << 20) - 5, (1 << 20) + 9, /*seeds=*/2);
  const Stretch first = Next(0).value();
  EXPECT_EQ(first.tiles, 5);
  queue_.Started(1, 5);
  const Stretch second = Next(0).value();
  EXPECT_EQ(second.tiles, 9);
  EXPECT_NE(first.seed, second.seed);
}

TEST_F(LeaseQueueTest, ALeaseWithoutItsSeedsIsHandedBack) {
  Grant(1, 0, 0, 1 << 21, /*seeds=*/1);
  EXPECT_FALSE(Next(0));
  EXPECT_TRUE(queue_.TakeReport(0).leases(0).closed());
}

TEST_F(LeaseQueueTest, HitsAreKeptUntilTheyAreAcknowledged) {
  Grant(1, 0, 0, 100);
  Search(0, 10);
  EXPECT_EQ(queue_.TakeReport(0).leases(0).hits_size(), 10);
  EXPECT_TRUE(std::isinf(queue_.NextReportTime()));
  queue_.StreamLost();
  Grant(1, 0, 0, 100);
  const v1::Report again = queue_.TakeReport(1);
  EXPECT_EQ(again.leases(0).hits_size(), 10);
  Acknowledge(again);
  EXPECT_EQ(queue_.TakeReport(2).leases(0).hits_size(), 0);
}

TEST_F(LeaseQueueTest, AFloodMakesDevicesWaitAndKeepsNoOtherHitWaiting) {
  Grant(1, 0, 0, 1 << 19);
  Grant(2, 1, 1 << 19, 1 << 20);
  Search(1, 1);
  while (Search(0, 1000)) ASSERT_LE(queue_.pending_hits(), kMaxPendingKeys + 1000);

  const v1::Report report = queue_.TakeReport(0);
  EXPECT_TRUE(report.throttled());
  EXPECT_LT(report.leases(0).hits_size(), kMaxKeysPerReport);
  EXPECT_EQ(report.leases(0).end_tile(), report.leases(0).hits_size());
  EXPECT_EQ(report.leases(1).hits_size(), 1);
  Acknowledge(report);
  EXPECT_TRUE(Search(0, 1));
}

TEST_F(LeaseQueueTest, LeavingWaitsForWhatHasBeenStarted) {
  Grant(1, 0, 0, 100);
  queue_.Started(Next(0).value().lease, 10);
  queue_.Leave();
  const v1::Report early = queue_.TakeReport(0);
  EXPECT_FALSE(early.leaving());
  Acknowledge(early);
  queue_.Finished(1, 10, {}, 0);
  const v1::Report last = queue_.TakeReport(1);
  EXPECT_TRUE(last.leaving());
  EXPECT_EQ(last.leases(0).end_tile(), 10);
}

}  // namespace
}  // namespace tripfleet
