// The metrics and the lists, over fleets that are too large or too odd to run.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "coordinator/dashboard/metrics.h"
#include "coordinator/dashboard/page_data.h"

namespace tripfleet {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

v1::Worker NewWorker(const std::string& name, double rate = 1, double celsius = 60,
                     v1::WorkerState state = v1::WORKER_STATE_WORKING) {
  v1::Worker worker;
  worker.set_name(name);
  worker.set_state(state);
  worker.set_claimed_keys_per_second(rate);
  worker.set_verified_keys_per_second(100 - rate);
  worker.set_price_per_hour(celsius / 10);
  v1::Device& device = *worker.add_devices();
  device.set_state(v1::DEVICE_STATE_READY);
  device.set_temperature_celsius(celsius);
  device.set_power_watts(300);
  return worker;
}

std::vector<v1::Worker> Crowd(int count) {
  std::vector<v1::Worker> workers(count);
  for (int i = 0; i < count; ++i) workers[i] = NewWorker(absl::StrCat("w", i));
  return workers;
}

std::string Listing(const std::vector<v1::Worker>& workers,
                    std::map<std::string, std::string> query) {
  const absl::StatusOr<std::string> json = WorkersJson(workers, {.query = std::move(query)});
  EXPECT_TRUE(json.ok()) << json.status();
  return json.value_or("");
}

std::vector<std::string> Names(const std::string& json) {
  std::vector<std::string> names = absl::StrSplit(json, R"({"name":")");
  names.erase(names.begin());
  for (std::string& name : names) name.resize(name.find('"'));
  return names;
}

TEST(Metrics, EscapeLabels) {
  EXPECT_THAT(Metrics({}, {}, {NewWorker("a\"} 9\nb\\")}),
              HasSubstr("\n"
                        R"(tripfleet_worker_power_watts{worker="a\"} 9\nb\\"} 300)"
                        "\n"));
}

TEST(Metrics, JoinWorkersOfOneNameAndLeaveOutThoseGone) {
  const std::string text = Metrics({}, {},
                                   {NewWorker("a", 2, 71), NewWorker("a", 3, 65),
                                    NewWorker("b", 0, 99, v1::WORKER_STATE_DISCONNECTED)});
  EXPECT_THAT(text, HasSubstr("_worker_claimed_keys_per_second{worker=\"a\"} 5\n"));
  EXPECT_THAT(text, HasSubstr("_worker_temperature_celsius{worker=\"a\"} 71\n"));
  EXPECT_THAT(text, HasSubstr("\ntripfleet_fleet_temperature_celsius 71\n"));
  EXPECT_THAT(text, HasSubstr("_workers{state=\"disconnected\"} 1\n"));
  EXPECT_THAT(text, HasSubstr("_workers{state=\"set_aside\"} 0\n"));
  EXPECT_THAT(text, HasSubstr("_devices{state=\"ready\"} 2\n"));
  EXPECT_THAT(text, Not(HasSubstr("worker=\"b\"")));
}

TEST(Metrics, InventNoReadings) {
  v1::Worker worker = NewWorker("cpu");
  worker.mutable_devices(0)->Clear();
  const std::string text = Metrics({}, {}, {worker});
  EXPECT_THAT(text, Not(HasSubstr("celsius")));
  EXPECT_THAT(text, Not(HasSubstr("watts")));
}

TEST(Metrics, CountKeysPast64Bits) {
  v1::Job job;
  job.set_id("j");
  job.set_keys_tried("123456789000000000000000");
  EXPECT_THAT(Metrics({}, {job}, {}), HasSubstr("_job_keys_tried{job_id=\"j\"} 1.23456789e+23\n"));
}

TEST(Metrics, StopGrowingButStillCountEveryWorker) {
  const std::string at_limit =
      Metrics({}, std::vector<v1::Job>(kMaxJobsInMetrics), Crowd(kMaxWorkerNamesInMetrics));
  const std::string beyond = Metrics({}, std::vector<v1::Job>(500), Crowd(10'001));
  EXPECT_EQ(std::ranges::count(beyond, '\n'), std::ranges::count(at_limit, '\n'));
  EXPECT_THAT(beyond, HasSubstr("_workers{state=\"working\"} 10001\n"));
  EXPECT_THAT(beyond, HasSubstr("_omitted_worker_names 9901\n"));
  EXPECT_THAT(beyond, HasSubstr("_fleet_power_watts 3000300\n"));
}

TEST(WorkerList, PutsTroubleFirst) {
  v1::Worker ailing = NewWorker("ailing");
  ailing.mutable_devices(0)->set_problem("It hung.");
  const std::vector<v1::Worker> workers = {NewWorker("gone", 0, 0, v1::WORKER_STATE_DISCONNECTED),
                                           NewWorker("idle", 0, 0, v1::WORKER_STATE_IDLE),
                                           NewWorker("busy"), ailing,
                                           NewWorker("liar", 0, 0, v1::WORKER_STATE_SET_ASIDE)};
  EXPECT_THAT(Names(Listing(workers, {})), ElementsAre("liar", "ailing", "busy", "idle", "gone"));
}

TEST(WorkerList, SortsAndFilters) {
  const std::vector<v1::Worker> workers = {NewWorker("Rb", 3, 60), NewWorker("c", 2, 80),
                                           NewWorker("Ra", 1, 70)};
  const auto sorted = [&](const char* order) { return Names(Listing(workers, {{"sort", order}})); };
  EXPECT_THAT(sorted("name"), ElementsAre("Ra", "Rb", "c"));
  EXPECT_THAT(sorted("claimed"), ElementsAre("Rb", "c", "Ra"));
  EXPECT_THAT(sorted("verified"), ElementsAre("Ra", "c", "Rb"));
  EXPECT_THAT(sorted("temperature"), ElementsAre("c", "Ra", "Rb"));
  EXPECT_THAT(sorted("price"), ElementsAre("c", "Ra", "Rb"));
  EXPECT_THAT(Names(Listing(workers, {{"filter", "r"}})), ElementsAre("Ra", "Rb"));
  EXPECT_THAT(Names(Listing(workers, {{"filter", "x"}})), IsEmpty());
}

TEST(WorkerList, GivesOnePageOfACrowd) {
  const std::vector<v1::Worker> workers = Crowd(10'001);
  EXPECT_EQ(Names(Listing(workers, {})).size(), 25);
  const std::string last = Listing(workers, {{"page", "18446744073709551615"}});
  EXPECT_THAT(last, StartsWith(R"({"total":10001,"page":400,)"));
  EXPECT_THAT(Names(last), ElementsAre("w9999"));
}

}  // namespace
}  // namespace tripfleet
