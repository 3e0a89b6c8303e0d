// The calculation in docs/protocol.md, on the scheduler's own constants and rule.
#include "proto/evidence.h"

#include <gtest/gtest.h>

#include <cmath>

namespace tripfleet {
namespace {

double Poisson(double mean, int count) {
  return std::exp(count * std::log(mean) - mean - std::lgamma(count + 1));
}

// The change in suspicion, from so high that the floor plays no part.
double Step(double expected, int found) { return NextSuspicion(1e4, expected, found) - 1e4; }

// For an honest worker e^suspicion neither grows nor shrinks on average, whatever the size of a
// report. So from any start it passes the limit with a chance of at most e^-limit (Ville).
TEST(EvidenceTest, SuspicionIsAFairBetForAnHonestWorker) {
  for (const double expected : {0.01, 2.0, 10.0, 240.0}) {
    double mean = 0;
    for (int found = 0; found < 1000; ++found) {
      mean += Poisson(expected, found) * std::exp(Step(expected, found));
    }
    EXPECT_NEAR(mean, 1, 1e-6) << expected;
  }
}

// The stretch that looks worst for a worker begins just after a piece of evidence, so there are as
// many starts as pieces.
TEST(EvidenceTest, AnHonestWorkerIsAccusedLessThanOnceInAMillionDays) {
  const double starts = kEvidencePerSecond * 86400 * 1e6;
  EXPECT_LT(starts * std::exp(-kSuspicionLimit), 0.02);
}

// Looking only at the end, which makes escape seem likelier than it is.
TEST(EvidenceTest, AWorkerThatSkipsHalfIsCaughtWithinFiveMinutes) {
  const double expected = kEvidencePerSecond * 300;
  double escapes = 0;
  for (int found = 0; found < 2000; ++found) {
    if (NextSuspicion(0, expected, found) <= kSuspicionLimit)
      escapes += Poisson(expected / 2, found);
  }
  EXPECT_LT(escapes, 1e-6);
}

}  // namespace
}  // namespace tripfleet
