#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "cli/job/forecast.h"
#include "cli/job/job_json.h"
#include "cli/job/job_view.h"

namespace tripfleet {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

JobPlan Plan(std::vector<std::string> patterns) {
  return *JobOptions{.patterns = std::move(patterns)}.Plan();
}

TEST(ForecastTest, AllPatternsTakeLongerThanTheRarestAndAnyLess) {
  const JobPlan plan = Plan({"^Tokyo", "^Kyoto", "^Osak[ab]"});
  const double keys = AllPatterns(plan).Keys(0.5);
  const double hits = keys / 0x1p30;
  EXPECT_NEAR(std::pow(1 - std::exp(-hits), 2) * (1 - std::exp(-2 * hits)), 0.5, 0.002);
  EXPECT_NEAR(AnyPattern(plan).Keys(0.5) / 0x1p28, std::log(2), 0.002);
}

TEST(ForecastTest, NothingIsFoundPastTheEndOfALayout) {
  Layout small = *Plan({"a"}).layout;
  small.exhaustible = true;
  small.segments = 1;
  const double keys = static_cast<double>(small.Keys(small.Tiles()));
  const Goal goal = Goal(small, 1).Add(1 / keys);
  EXPECT_NEAR(goal.Chance(100 * keys), 1 - std::exp(-1), 0.001);
  EXPECT_LT(goal.Keys(0.5), keys);
  EXPECT_TRUE(std::isinf(goal.Keys(0.95)));
}

TEST(ForecastTest, ShorterWordKeepsItsAnchor) {
  const JobPlan plan = Plan({"^Toky[oa]", "[Tt]okyo$", "Tokyo|Kyoto", "a", "^Tokyo?"});
  EXPECT_EQ(SavingByOneCharacter(*plan.patterns, 0)->text, "^Toky");
  EXPECT_EQ(SavingByOneCharacter(*plan.patterns, 1)->text, "okyo$");
  for (const uint32_t pattern : {2, 3, 4}) {
    EXPECT_FALSE(SavingByOneCharacter(*plan.patterns, pattern)) << pattern;
  }
}

v1::Job RunningJob() {
  v1::Job job;
  job.set_state(v1::JOB_STATE_RUNNING);
  job.set_keys_tried("36893488147419103233");
  job.set_running_seconds(100);
  job.mutable_odds()->set_probability(1e-20);
  job.mutable_odds()->set_chance_by_now(0.3);
  return job;
}

TEST(JobViewTest, TellsOnlyTheUnluckyThatItIsLuck) {
  v1::Job job = RunningJob();
  EXPECT_THAT(ProgressLine(job), Not(HasSubstr("luck")));
  job.mutable_odds()->set_chance_by_now(0.97);
  job.mutable_odds()->set_hits_expected(3.5);
  EXPECT_THAT(ProgressLine(job), HasSubstr("luck"));
  EXPECT_THAT(StatusRows(job), Contains(Contains(HasSubstr("luck"))));
  job.set_hit_count(4);
  EXPECT_THAT(ProgressLine(job), Not(HasSubstr("luck")));
  EXPECT_THAT(ProgressLine(job), HasSubstr("since the last hit"));
}

TEST(JobViewTest, SaysWhatSlowsOrEndedTheJob) {
  v1::Job job = RunningJob();
  job.set_throttled_by_storage(true);
  EXPECT_THAT(StatusRows(job), Contains(Contains(HasSubstr("faster than they can be stored"))));
  job.set_state(v1::JOB_STATE_DONE);
  job.set_end_reason(v1::END_REASON_EXHAUSTED);
  job.set_keys_unverified("5000000");
  EXPECT_THAT(Summary(job), Contains(HasSubstr("5.00 M of them is unverified")));
}

TEST(JobViewTest, JsonKeepsCountsPast64Bits) {
  EXPECT_THAT(
      JobJson(RunningJob()),
      HasSubstr(R"("state":"RUNNING","end_reason":null,"keys_tried":"36893488147419103233")"));
}

}  // namespace
}  // namespace tripfleet
