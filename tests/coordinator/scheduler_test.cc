// The scheduler's policies, in made-up time and at the speed of real GPUs.
#include "coordinator/scheduler/scheduler.h"

#include <gtest/gtest.h>

#include <list>
#include <random>

#include "common/keys/sha1_layouts.h"
#include "proto/convert.h"
#include "proto/evidence.h"
#include "worker/lease_queue.h"

namespace tripfleet {
namespace {

constexpr double kH100 = 60e9;  // Keys a second.
constexpr double kStepSeconds = 0.25;
const Layout& kLayout = kSha1Layout;

// Its evidence is drawn, not hashed.
struct Machine {
  WorkerId id;
  std::vector<double> speeds;
  LeaseQueue queue;
  double diligence = 1;
  bool online = true;
  double idle_seconds = 0;
  uint64_t evidence = 0;
};

class SchedulerTest : public testing::Test {
 protected:
  JobId AddJob(const v1::JobOptions& options = {},
               const std::vector<PatternSpec>& specs = {{"^Tokyo202"}}) {
    const JobId id = jobs_.size() + 1;
    StoredJob& job = jobs_[id] = {.id = id};
    job.record.mutable_job()->set_state(v1::JOB_STATE_RUNNING);
    *job.record.mutable_job()->mutable_options() = options;
    ranges_[{id, kLayout.Tiles()}] = {.end_tile = kLayout.Tiles()};
    const auto patterns =
        std::make_shared<JobPatterns>(PatternSet::Compile(specs, kSha1Scheme).value());
    keys_[id] = std::make_shared<JobKeys>(JobKeys{&kLayout, {1, 2, 3}, 0, patterns});
    Load(id);
    return id;
  }

  Machine& AddMachine(const std::vector<double>& speeds, double price = 0) {
    Machine& machine = machines_.emplace_back(
        Machine{machines_.size() + 1, speeds, LeaseQueue(speeds.size(), AllLayouts())});
    Connect(machine, price);
    return machine;
  }

  void Connect(Machine& machine, double price = 0) {
    v1::Hello hello;
    hello.set_price_per_hour(price);
    hello.add_layouts(std::string(kLayout.name));
    for (size_t i = 0; i < machine.speeds.size(); ++i) {
      hello.add_devices()->set_state(v1::DEVICE_STATE_READY);
    }
    machine.online = true;
    ASSERT_TRUE(scheduler_->Connect(machine.id, hello, "token", now_).ok());
    Commit();
  }

  void Disconnect(Machine& machine) {
    machine.online = false;
    machine.queue.StreamLost();
    if (scheduler_) scheduler_->Disconnect(machine.id);
  }

  void Restart() {
    scheduler_.emplace(workers_, now_);
    for (const auto& [id, job] : jobs_) Load(id);
  }

  void Run(double seconds) {
    for (const double end = now_ + seconds; now_ < end;) {
      now_ += kStepSeconds;
      for (Machine& machine : machines_) {
        for (size_t device = 0; device < machine.speeds.size(); ++device) Search(machine, device);
        if (now_ >= machine.queue.NextReportTime()) Report(machine);
      }
      if (scheduler_) Commit();
    }
  }

  const v1::Job& View(JobId id) const { return jobs_.at(id).record.job(); }
  double KeysTried(JobId id) const { return std::stod(View(id).keys_tried()); }
  const v1::Worker& View(const Machine& machine) const { return workers_.at(machine.id).worker(); }

  double LeasedKeys(uint32_t device = 0) const {
    double keys = 0;
    for (const auto& [key, range] : ranges_) {
      if (range.lease != 0 && range.device == device)
        keys += 1.0 * range.Tiles() * kLayout.keys_per_tile;
    }
    return keys;
  }

  double now_ = 1e9;
  std::optional<Scheduler> scheduler_{std::in_place, std::map<WorkerId, WorkerRecord>(), now_};
  std::map<std::pair<JobId, uint64_t>, Range> ranges_;
  std::map<JobId, std::shared_ptr<const JobKeys>> keys_;
  std::vector<v1::Lease> granted_;

 private:
  void Load(JobId id) {
    StoredJob job = jobs_.at(id);
    for (const auto& [key, range] : ranges_) {
      if (key.first == id) job.ranges.push_back(range);
    }
    scheduler_->AddJob(job, keys_.at(id), now_);
  }

  void Search(Machine& machine, size_t device) {
    const double tiles_per_second = machine.speeds[device] / kLayout.keys_per_tile;
    for (uint64_t left = tiles_per_second * kStepSeconds; left > 0;) {
      const auto stretch = machine.queue.Next(device, now_, [](uint64_t) { return true; });
      if (!stretch) {
        machine.idle_seconds += left / tiles_per_second;
        return;
      }
      const uint32_t tiles = std::min<uint64_t>(left, stretch->tiles);
      const double expected = 0x1p-64 * stretch->evidence_threshold * tiles * kLayout.keys_per_tile;
      std::poisson_distribution<int> draw(expected * machine.diligence);
      const std::vector<Finding> evidence(draw(random_), {stretch->first_tile, 0, false});
      machine.evidence += evidence.size();
      machine.queue.Started(stretch->lease, tiles);
      machine.queue.Finished(stretch->lease, tiles, evidence, now_);
      left -= tiles;
    }
  }

  void Report(Machine& machine) {
    CheckedReport checked{machine.queue.TakeReport(now_)};
    for (const v1::LeaseReport& lease : checked.report.leases()) {
      checked.leases.push_back({.rehashed = true});
      for (const v1::KeyPosition& key : lease.evidence()) {
        checked.leases.back().evidence.push_back({key.tile(), 0});
      }
    }
    scheduler_->Report(machine.id, checked, now_);
  }

  void Commit() {
    Changes changes = scheduler_->TakeChanges(now_);
    for (const auto& [id, row] : changes.jobs) jobs_.at(id).record = row.record;
    for (const auto& [id, record] : changes.workers) workers_[id] = record.value_or(WorkerRecord());
    for (const auto& [key, range] : changes.ranges) {
      ranges_.erase(key);
      if (range) ranges_[key] = *range;
    }
    for (Machine& machine : machines_) {
      if (!machine.online || !changes.messages.contains(machine.id)) continue;
      const v1::WorkResponse& message = changes.messages[machine.id];
      granted_.insert(granted_.end(), message.leases().begin(), message.leases().end());
      machine.queue.Receive(message);
    }
  }

  std::map<JobId, StoredJob> jobs_;
  std::map<WorkerId, WorkerRecord> workers_;
  std::list<Machine> machines_;
  std::mt19937_64 random_{1};
};

TEST_F(SchedulerTest, DevicesAThousandfoldApartEachHoldNinetySecondsAndNeverWait) {
  const JobId job = AddJob();
  const Machine& machine = AddMachine({kH100, kH100 / 1000});
  Run(3);
  EXPECT_NEAR(View(job).keys_per_second() / kH100, 1.001, 0.001);
  for (int check = 0; check < 20; ++check, Run(7)) {
    EXPECT_NEAR(LeasedKeys(0) / kH100, 105, 16);
    EXPECT_NEAR(LeasedKeys(1) / kH100 * 1000, 105, 16);
  }
  EXPECT_EQ(machine.idle_seconds, 0);
  EXPECT_LT(ranges_.size(), 12);
}

TEST_F(SchedulerTest, LeasesFollowADeviceThatSpeedsUpOrSlowsDown) {
  AddJob();
  Machine& machine = AddMachine({kH100 / 1000});
  Run(30);
  machine.speeds[0] = kH100;
  Run(30);
  EXPECT_LT(machine.idle_seconds, 1);
  EXPECT_NEAR(LeasedKeys() / kH100, 105, 30);
  machine.speeds[0] = kH100 / 1000;
  Run(30);
  EXPECT_LT(LeasedKeys() / kH100 * 1000, 500);
}

TEST_F(SchedulerTest, AWorkerGetsTheSeedsOfItsSegmentsAndNoOthers) {
  const JobId job = AddJob();
  AddMachine({kH100});
  Run(100);
  ASSERT_GT(granted_.size(), 4);
  for (const v1::Lease& lease : granted_) {
    const uint64_t first = lease.first_tile() / kLayout.tiles_per_segment;
    ASSERT_EQ(first + lease.seeds_size() - 1, (lease.end_tile() - 1) / kLayout.tiles_per_segment);
    EXPECT_EQ(SeedFromBytes(lease.seeds(0)), kLayout.segment_seed(keys_[job]->secret, first));
  }
}

TEST_F(SchedulerTest, AnOutageOfSeventySecondsLeavesNoDeviceIdleAndLosesNoWork) {
  const JobId job = AddJob();
  Machine& machine = AddMachine({kH100});
  Run(50);
  scheduler_.reset();
  Disconnect(machine);
  Run(70);
  Restart();
  Connect(machine);
  Run(80);
  EXPECT_EQ(machine.idle_seconds, 0);
  EXPECT_NEAR(KeysTried(job) / kH100, 200, 1.1);
}

TEST_F(SchedulerTest, ExpiryCountsFromTheLastReportAndStartsAfreshAtARestart) {
  const JobId job = AddJob();
  Machine& machine = AddMachine({kH100});
  Run(20);
  Disconnect(machine);
  Run(kExpirySeconds - 5);
  EXPECT_GT(LeasedKeys(), 0);
  Restart();
  Run(kExpirySeconds - 5);
  EXPECT_GT(LeasedKeys(), 0);
  Run(10);
  EXPECT_EQ(LeasedKeys(), 0);
  EXPECT_EQ(ranges_.size(), 1);
  EXPECT_NEAR(KeysTried(job) / kH100, 20, 1.1);
}

TEST_F(SchedulerTest, AHitFromAnExpiredLeaseIsAcceptedHoursAfterTheTimeLimit) {
  v1::JobOptions options;
  options.set_time_limit_seconds(30);
  const JobId job = AddJob(options);
  Machine& machine = AddMachine({kH100});
  Run(10);
  Disconnect(machine);
  Run(200);
  now_ += 5 * 3600;
  Connect(machine);
  ASSERT_EQ(View(job).end_reason(), v1::END_REASON_TIME_LIMIT);
  CheckedReport late;
  late.report.add_leases()->set_job(job);
  late.leases.push_back({.rehashed = true, .hits = {{{job, 0, 5}, "key", "Tokyo2020000", {0}}}});
  scheduler_->Report(machine.id, late, now_);
  Run(1);
  EXPECT_EQ(View(job).hit_count(), 1);
}

TEST_F(SchedulerTest, AnHonestWorkerGivesTwoPiecesOfEvidenceASecond) {
  AddJob();
  AddJob();
  const Machine& machine = AddMachine({kH100, kH100, kH100 / 1000});
  Run(1000);
  EXPECT_NEAR(machine.evidence / 1000.0, kEvidencePerSecond, 0.2);
  EXPECT_EQ(View(machine).set_aside_reason(), "");
  EXPECT_NEAR(View(machine).verified_keys_per_second() / View(machine).claimed_keys_per_second(), 1,
              0.25);
}

TEST_F(SchedulerTest, ASlowWorkerGivesAsMuchEvidenceFromTheStart) {
  AddJob();
  const Machine& machine = AddMachine({kH100 / 60});
  Run(100);
  EXPECT_NEAR(machine.evidence / 100.0, kEvidencePerSecond, 0.6);
}

TEST_F(SchedulerTest, AWorkerThatStartsSkippingHalfIsSetAsideWithinFiveMinutes) {
  const JobId job = AddJob();
  Machine& machine = AddMachine({kH100});
  Run(200);
  machine.diligence = 0.5;
  Run(300);
  EXPECT_EQ(View(machine).state(), v1::WORKER_STATE_SET_ASIDE);
  EXPECT_EQ(LeasedKeys(), 0);
  EXPECT_NEAR(KeysTried(job) / kH100, 200, 30);
  EXPECT_GT(std::stod(View(job).keys_unverified()) / kH100, 20);
}

TEST_F(SchedulerTest, ClaimingAHugeRateGetsALiarNoFurther) {
  const JobId job = AddJob();
  Machine& machine = AddMachine(std::vector<double>(64, 0x1p33));
  machine.diligence = 0;
  Run(1);
  for (int doubling = 0; doubling < 6; ++doubling, Run(1)) {
    for (double& speed : machine.speeds) speed *= 2;
  }
  EXPECT_EQ(View(machine).state(), v1::WORKER_STATE_SET_ASIDE);
  EXPECT_LT(std::stod(View(job).keys_unverified()), 0x1p41);
  for (const v1::Lease& lease : granted_) ASSERT_GE(lease.evidence_threshold(), 1 << 28);
}

TEST_F(SchedulerTest, AJobThatEndsDoesNotCountASuspectsKeys) {
  v1::JobOptions options;
  options.set_time_limit_seconds(20);
  const JobId job = AddJob(options);
  Machine& machine = AddMachine({kH100});
  machine.diligence = 0;
  Run(25);
  EXPECT_EQ(View(machine).set_aside_reason(), "");
  EXPECT_NEAR(std::stod(View(job).keys_unverified()) / kH100, 20, 1.1);
  EXPECT_LT(KeysTried(job) / kH100, 1.1);
}

TEST_F(SchedulerTest, AWorkerThatVanishesIsPaidForUntilItsLeasesExpire) {
  const JobId job = AddJob();
  Machine& machine = AddMachine({kH100}, /*price=*/3600);
  Run(10);
  Disconnect(machine);
  Run(300);
  EXPECT_NEAR(View(job).cost().so_far(), 10 + kExpirySeconds, 2);
}

TEST_F(SchedulerTest, AWorkerThatLacksALayoutIsNamedOnce) {
  AddJob();
  v1::Hello hello;
  hello.set_name("old");
  hello.add_devices()->set_state(v1::DEVICE_STATE_READY);
  for (int i = 0; i < 2; ++i) ASSERT_TRUE(scheduler_->Connect(1, hello, "token", now_).ok());
  const std::vector<std::string> warnings = scheduler_->TakeChanges(now_).warnings;
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_TRUE(warnings[0].starts_with("Worker old"));
  EXPECT_NE(warnings[0].find(kLayout.name), std::string::npos);
}

TEST_F(SchedulerTest, MoreJobsThanAWorkerServesAtOnceTakeTurns) {
  constexpr int kJobs = 2 * kJobsPerWorker + 4;
  for (int i = 0; i < kJobs; ++i) AddJob();
  const Machine& machine = AddMachine({kH100});
  Run(900);
  for (JobId job = 1; job <= kJobs; ++job)
    EXPECT_NEAR(KeysTried(job) / kH100 / 900 * kJobs, 1, 0.2);
  EXPECT_LT(machine.idle_seconds, 1);
}

TEST_F(SchedulerTest, JobsSplitAWorkersPriceAndStopAtTheirCap) {
  v1::JobOptions capped;
  capped.set_max_cost(50);
  const JobId first = AddJob(capped);
  const JobId second = AddJob();
  AddMachine({kH100}, /*price=*/3600);
  Run(200);
  EXPECT_EQ(View(first).end_reason(), v1::END_REASON_MAX_COST);
  EXPECT_NEAR(View(first).cost().so_far(), 50, 1);
  EXPECT_NEAR(View(second).cost().so_far(), 150, 2);
  EXPECT_EQ(View(second).cost().per_hour(), 3600);
}

TEST_F(SchedulerTest, OddsAndExpectedCostFollowFromTheRate) {
  v1::JobOptions options;
  options.set_count(1);
  const JobId job = AddJob(options, {{"^Tokyo202"}, {"^Kyoto202"}});
  AddMachine({kH100}, /*price=*/3600);
  Run(100);
  const double mean_seconds = 0x1p48 / kH100;  // For one of the two.
  const v1::Odds& odds = View(job).odds();
  EXPECT_NEAR(odds.hits_expected(), 2 * 100 / mean_seconds, 0.001);
  EXPECT_NEAR(odds.chance_by_now(), 1 - std::exp(-odds.hits_expected()), 1e-9);
  EXPECT_NEAR(odds.seconds_to_50_percent() / mean_seconds, std::log(2) / 2, 0.001);
  EXPECT_NEAR(odds.seconds_to_95_percent() / mean_seconds, std::log(20) / 2, 0.01);
  EXPECT_NEAR(odds.seconds_to_finish() / mean_seconds, 1.5, 0.01);
  EXPECT_NEAR(View(job).cost().expected(), 100 + odds.seconds_to_finish(), 2);
}

}  // namespace
}  // namespace tripfleet
