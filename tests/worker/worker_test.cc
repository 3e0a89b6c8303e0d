// Real workers with fake engines, against a real coordinator over TLS.
#include "worker/worker.h"

#include <atomic>
#include <set>

#include "absl/time/clock.h"
#include "common/access/transport.h"
#include "tests/rig/rig.h"
#include "tests/rig/toy.h"
#include "tests/worker/fake_engine.h"

namespace tripfleet {
namespace {

using Stub = Client::Stub;
using testing::HasSubstr;

constexpr double kFast = 1e6;  // Keys a second.
constexpr uint64_t kSmallKeyspace = 1 << 20;
constexpr char kImpossible[] = "^ImPoSsIbLe";

v1::SubmitJobRequest SmallJob(const std::string& pattern) {
  v1::SubmitJobRequest request = ToyJob({pattern}, 0);
  request.mutable_options()->set_long_keys(true);
  return request;
}

uint64_t KeysTried(const v1::Job& job) { return std::stoull(job.keys_tried()); }

class WorkerTest : public Rig {
 protected:
  WorkerTest() { Restart(); }
  ~WorkerTest() override {
    worker_.reset();
    for (const auto& device : devices_) device->fault = Fault::kNone;
  }

  WorkerOptions WithDevices(const std::vector<double>& speeds) {
    const JoinToken token = Join(kWorkerJoinFile);
    WorkerOptions options{.secret = token.secret, .name = "rig", .layouts = ToyLayouts()};
    options.connect = [token](const std::stop_token&) {
      return OpenChannel(token, token.addresses[0]);
    };
    devices_.clear();
    for (const double speed : speeds) {
      options.devices.push_back({.id = std::to_string(devices_.size())});
      devices_.push_back(std::make_shared<FakeDevice>(speed));
    }
    options.open_engine = [devices = devices_](const Device& device) {
      return OpenFakeEngine(devices[std::stoi(device.id)]);
    };
    options.recovery_pause = absl::Milliseconds(10);
    options.on_idle = [this] { idle_ = true; };
    options.on_failure = [this](const absl::Status& status) {
      failure_ = status;
      failed_ = true;
    };
    return options;
  }

  void Run(WorkerOptions options) { worker_ = Worker::Start(std::move(options)).value(); }
  void Run(const std::vector<double>& speeds) { Run(WithDevices(speeds)); }

  bool Searches(size_t device) {
    const uint64_t before = devices_[device]->keys;
    return Eventually([&] { return devices_[device]->keys > before; });
  }
  bool Stops(size_t device) {
    return Eventually([&] {
      const uint64_t before = devices_[device]->keys;
      absl::SleepFor(absl::Milliseconds(300));
      return devices_[device]->keys == before;
    });
  }
  // Until then its lease is cut for a GPU, and all the toy keys would give little evidence.
  bool IsMeasured(int device) {
    return Eventually([&] {
             const v1::Worker worker = View();
             return worker.devices_size() > device && worker.devices(device).keys_per_second() > 0;
           }) &&
           Searches(device) && Searches(device) && Searches(device);
  }
  bool Fails() {
    return Eventually([this] { return failed_.load(); });
  }
  v1::Worker View() {
    const std::vector<v1::Worker> workers = admin().Workers();
    return workers.empty() ? v1::Worker() : workers[0];
  }

  // For a small job whose pattern is so easy that every tile has a hit.
  void ExpectEveryTileOnce(const std::string& id) {
    std::vector<v1::Hit> hits;
    const v1::Job job = admin().Watch(id, &hits);
    EXPECT_EQ(job.end_reason(), v1::END_REASON_EXHAUSTED);
    EXPECT_EQ(KeysTried(job), kSmallKeyspace);
    std::set<std::string> keys;
    for (const v1::Hit& hit : hits) keys.insert(hit.key());
    EXPECT_EQ(hits.size(), kSmallKeyspace / 256);
    EXPECT_EQ(keys.size(), hits.size());
  }

  std::vector<std::shared_ptr<FakeDevice>> devices_;
  std::atomic<bool> idle_ = false;
  std::atomic<bool> failed_ = false;
  absl::Status failure_;
  std::unique_ptr<Worker> worker_;
};

TEST_F(WorkerTest, EachPatternGetsItsCountThoughAnEasyOneFloods) {
  Run({kFast});
  std::vector<v1::Hit> hits;
  const v1::Job job = admin().Watch(admin().Submit(ToyJob({"a", "^Tok"}, 2)), &hits);
  EXPECT_EQ(job.end_reason(), v1::END_REASON_FOUND);
  std::multiset<std::string> patterns;
  for (const v1::Hit& hit : hits) {
    patterns.insert(hit.pattern());
    EXPECT_EQ(ToyScheme().Text(ToyScheme().hash(hit.key())), hit.tripcode());
    EXPECT_THAT(hit.tripcode(), testing::ContainsRegex(hit.pattern()));
  }
  EXPECT_THAT(patterns, testing::ElementsAre("^Tok", "^Tok", "a", "a"));
}

TEST_F(WorkerTest, SearchesWithTheRealEngineInOneProcess) {
  CoordinatorOptions options = Options(CoordinatorMode::kSearch);
  options.layouts = AllLayouts();
  Start(options);
  Run(WorkerOptions{.connect = [this](const std::stop_token&) { return coordinator_->channel(); },
                    .secret = coordinator_->secret(),
                    .devices = ChooseDevices("cpu", 1).value()});
  v1::SubmitJobRequest request;
  request.add_patterns()->set_text("^Tok");
  std::vector<v1::Hit> hits;
  EXPECT_EQ(admin().Watch(admin().Submit(request), &hits).end_reason(), v1::END_REASON_FOUND);
  ASSERT_EQ(hits.size(), 1);
  EXPECT_THAT(kSha1Scheme.Text(kSha1Scheme.hash(hits[0].key())), testing::StartsWith("Tok"));
}

TEST_F(WorkerTest, DevicesAThousandfoldApartBothWorkAndAreMeasured) {
  Run({kFast, kFast / 1000});
  const std::string id = admin().Submit(ToyJob({kImpossible}, 1));
  EXPECT_TRUE(Eventually([&] {
    const v1::Worker worker = View();
    return worker.devices_size() == 2 && worker.verified_keys_per_second() > 0 &&
           std::abs(worker.devices(0).keys_per_second() / kFast - 1) < 0.5 &&
           std::abs(worker.devices(1).keys_per_second() / kFast * 1000 - 1) < 0.5;
  }));
  const v1::Job job = admin().Job(id);
  EXPECT_GT(job.odds().seconds_to_95_percent(), job.odds().seconds_to_50_percent());
  EXPECT_EQ(job.hit_count(), 0);
}

TEST_F(WorkerTest, ThePipelineStaysFullAcrossLeasesAndSegments) {
  Run({kFast});
  admin().Submit(ToyJob({kImpossible}, 1));
  // The first lease is recalled on the way, and a segment has 2^20 keys.
  ASSERT_TRUE(Eventually([&] { return devices_[0]->keys > 3'000'000; }));
  EXPECT_EQ(devices_[0]->idle_spells, 1);
}

TEST_F(WorkerTest, KeepsTheClosestMissWithItsKey) {
  Run({kFast});
  const std::string id = admin().Submit(ToyJob({kImpossible}, 1));
  ASSERT_TRUE(Eventually([&] { return admin().Job(id).closest_miss().length() >= 3; }));
  worker_.reset();
  const v1::ClosestMiss closest = admin().Job(id).closest_miss();
  const std::vector<v1::Hit> near = admin().Hits(id, /*near=*/true);
  ASSERT_FALSE(near.empty());
  EXPECT_THAT(closest.tripcode(), testing::StartsWith("ImP"));
  EXPECT_EQ(ToyScheme().Text(ToyScheme().hash(near.back().key())), closest.tripcode());
  EXPECT_EQ(near.back().near_length(), closest.length());
  EXPECT_EQ(near.back().pattern(), kImpossible);
  EXPECT_TRUE(admin().Hits(id).empty());
}

TEST_F(WorkerTest, ADeviceIsReopenedAfterAnErrorAndNothingIsSkipped) {
  Run({kFast});
  const std::string id = admin().Submit(SmallJob("^[A-Z]"));
  ASSERT_TRUE(Searches(0));
  devices_[0]->fault = Fault::kErrorOnce;
  ExpectEveryTileOnce(id);
  EXPECT_EQ(devices_[0]->openings, 2);
}

class DroppedDeviceTest : public WorkerTest, public testing::WithParamInterface<Fault> {};

TEST_P(DroppedDeviceTest, ItsRangeGoesToTheOtherDevice) {
  WorkerOptions options = WithDevices({kFast / 100, kFast / 2});
  options.hang_limit = absl::Seconds(2);
  Run(options);
  const std::string id = admin().Submit(SmallJob("^[A-Z]"));
  ASSERT_TRUE(Searches(0));
  devices_[0]->fault = GetParam();
  ExpectEveryTileOnce(id);
  EXPECT_TRUE(Eventually([&] { return View().devices(0).state() == v1::DEVICE_STATE_DROPPED; }));
  EXPECT_NE(View().devices(0).problem(), "");
  EXPECT_EQ(View().devices(1).state(), v1::DEVICE_STATE_READY);
  EXPECT_EQ(View().set_aside_reason(), "");
  EXPECT_FALSE(failed_);
}

INSTANTIATE_TEST_SUITE_P(Faults, DroppedDeviceTest,
                         testing::Values(Fault::kErrorAlways, Fault::kHang, Fault::kWrongTrips));

TEST_F(WorkerTest, ADeviceThatFailsItsSelfTestNeverSearches) {
  const WorkerOptions options = WithDevices({kFast});
  devices_[0]->fault = Fault::kWrongTrips;
  admin().Submit(ToyJob({"a"}, 0));
  Run(options);
  ASSERT_TRUE(Fails());
  EXPECT_THAT(std::string(failure_.message()), HasSubstr("No device is left"));
  EXPECT_EQ(devices_[0]->keys, 0);
}

TEST_F(WorkerTest, ALazyWorkerIsSetAsideAndItsClaimsAreNotCounted) {
  WorkerOptions options = WithDevices({kFast});
  options.fail_if_set_aside = true;
  Run(options);
  const std::string id = admin().Submit(ToyJob({kImpossible}, 1));
  ASSERT_TRUE(Eventually([&] { return KeysTried(admin().Job(id)) > kFast; }));
  devices_[0]->fault = Fault::kLazy;
  ASSERT_TRUE(Fails());
  EXPECT_THAT(std::string(failure_.message()), HasSubstr("too little evidence"));
  EXPECT_EQ(View().state(), v1::WORKER_STATE_SET_ASIDE);
  // All but the one report in which it may have passed with its last honest evidence.
  EXPECT_LT(KeysTried(admin().Job(id)), devices_[0]->keys + 10 * kFast);
}

TEST_F(WorkerTest, AWorkerThatIsSetAsideIdlesInsteadOfFailing) {
  WorkerOptions options = WithDevices({kFast});
  options.idle_limit = absl::Seconds(1);
  admin().Submit(ToyJob({kImpossible}, 1));
  Run(options);
  ASSERT_TRUE(IsMeasured(0));
  devices_[0]->fault = Fault::kLazy;
  ASSERT_TRUE(Eventually([&] { return View().state() == v1::WORKER_STATE_SET_ASIDE && idle_; }));
  EXPECT_FALSE(failed_);
}

TEST_F(WorkerTest, ABlindDeviceAmongOthersIsDropped) {
  Run({kFast, kFast / 8});
  admin().Submit(ToyJob({kImpossible}, 1));
  ASSERT_TRUE(IsMeasured(1));
  devices_[1]->fault = Fault::kLazy;
  ASSERT_TRUE(Eventually([&] { return View().devices(1).state() == v1::DEVICE_STATE_DROPPED; }));
  EXPECT_THAT(View().devices(1).problem(), HasSubstr("too few"));
}

TEST_F(WorkerTest, APatternThatRetiredAfterABackupIsSearchedAgainOnceItIsRestored) {
  const std::string id = admin().Submit(ToyJob({"^Tok", kImpossible}, 1));
  coordinator_.reset();
  std::filesystem::copy(folder_, root_ / "backup");
  Restart();
  Run({kFast});
  ASSERT_TRUE(Eventually([&] { return admin().Job(id).hit_count() == 1; }));
  const uint64_t keys = KeysTried(admin().Job(id));
  ASSERT_TRUE(Eventually([&] { return KeysTried(admin().Job(id)) > keys + kFast; }));
  folder_ = root_ / "backup";
  Restart();
  EXPECT_TRUE(Eventually([&] { return admin().Job(id).hit_count() == 1; }));
}

TEST_F(WorkerTest, StoppingHandsBackEveryHitAndAllUnsearchedWork) {
  Run({kFast / 10});
  const std::string id = admin().Submit(SmallJob("^[A-Z]"));
  ASSERT_TRUE(Eventually([&] { return devices_[0]->keys > 20'000; }));
  worker_.reset();
  const v1::Job job = admin().Job(id);
  EXPECT_EQ(KeysTried(job), devices_[0]->keys);
  EXPECT_EQ(job.hit_count(), devices_[0]->keys / 256);
  Run({kFast});  // It would have to wait two minutes for leases that were not handed back.
  ExpectEveryTileOnce(id);
}

TEST_F(WorkerTest, StopsThoughADeviceHangsAndTheCoordinatorIsGone) {
  Run({kFast});
  admin().Submit(ToyJob({"a"}, 0));
  ASSERT_TRUE(Searches(0));
  coordinator_.reset();
  ASSERT_TRUE(Searches(0));
  devices_[0]->fault = Fault::kHang;
  const absl::Time start = absl::Now();
  worker_.reset();
  EXPECT_LT(absl::Now() - start, absl::Seconds(10));  // The hang limit is 30 s.
}

TEST_F(WorkerTest, SearchesOnThroughAnOutageAndLosesNothing) {
  Run({kFast / 4});
  const std::string id = admin().Submit(SmallJob("^[A-Z]"));
  ASSERT_TRUE(Eventually([&] { return admin().Job(id).keys_per_second() > 0; }));
  coordinator_.reset();
  ASSERT_TRUE(Searches(0));
  Restart();
  ExpectEveryTileOnce(id);
  worker_.reset();
  EXPECT_EQ(admin().Workers().size(), 1);
}

TEST_F(WorkerTest, PauseStopsTheDevicesAndCountsAsIdle) {
  const std::string id = admin().Submit(ToyJob({kImpossible}, 1));
  WorkerOptions options = WithDevices({kFast});
  options.idle_limit = absl::Seconds(2);
  Run(options);
  ASSERT_TRUE(Eventually([&] { return devices_[0]->keys > 2.5 * kFast; }));
  EXPECT_FALSE(idle_);
  admin().Call(&Stub::PauseJob, About<v1::PauseJobRequest>(id));
  ASSERT_TRUE(Stops(0));
  EXPECT_TRUE(Eventually([&] { return KeysTried(admin().Job(id)) == devices_[0]->keys; }));
  EXPECT_TRUE(Eventually([&] { return idle_.load(); }));
  admin().Call(&Stub::ResumeJob, About<v1::ResumeJobRequest>(id));
  EXPECT_TRUE(Searches(0));
}

TEST_F(WorkerTest, HavingNoCoordinatorCountsAsIdle) {
  WorkerOptions options = WithDevices({kFast});
  options.idle_limit = absl::Milliseconds(200);
  coordinator_.reset();
  Run(options);
  EXPECT_TRUE(Eventually([&] { return idle_.load(); }));
  EXPECT_FALSE(failed_);
}

TEST_F(WorkerTest, ASecondJobGetsHalfOfADeviceAtOnce) {
  Run({kFast});
  const std::string first = admin().Submit(ToyJob({kImpossible}, 1));
  ASSERT_TRUE(Eventually([&] { return admin().Job(first).keys_per_second() > 0; }));
  const std::string second = admin().Submit(ToyJob({kImpossible}, 1));
  const uint64_t head_start = KeysTried(admin().Job(first));
  ASSERT_TRUE(Eventually([&] { return KeysTried(admin().Job(second)) > 2 * kFast; }));
  const double share = KeysTried(admin().Job(first)) - head_start;
  EXPECT_NEAR(share / KeysTried(admin().Job(second)), 1, 0.6);
}

TEST_F(WorkerTest, ATimeLimitEndsTheJobWithItsLastReportCounted) {
  Run({kFast});
  v1::SubmitJobRequest request = ToyJob({"^AA"}, 0);
  request.mutable_options()->set_time_limit_seconds(1.5);
  std::vector<v1::Hit> hits;
  const v1::Job job = admin().Watch(admin().Submit(request), &hits);
  EXPECT_EQ(job.end_reason(), v1::END_REASON_TIME_LIMIT);
  EXPECT_EQ(KeysTried(job), devices_[0]->keys);
  EXPECT_EQ(hits.size(), job.hit_count());
  EXPECT_NEAR(job.hit_count(), job.odds().hits_expected(), 6 * std::sqrt(job.hit_count() + 1));
}

TEST_F(WorkerTest, ARevokedTokenEndsTheWorker) {
  Run({kFast});
  admin().Submit(ToyJob({kImpossible}, 1));
  ASSERT_TRUE(Searches(0));
  v1::RevokeWorkerTokenRequest request;
  request.set_name("default");
  admin().Call(&Stub::RevokeWorkerToken, request);
  ASSERT_TRUE(Fails());
  EXPECT_TRUE(absl::IsUnauthenticated(failure_)) << failure_;
  EXPECT_TRUE(Stops(0));
}

}  // namespace
}  // namespace tripfleet
