#include "coordinator/scheduler/rate_meter.h"

#include <algorithm>
#include <cmath>

namespace tripfleet {
namespace {

constexpr double kWindowSeconds = 3;  // The rate covers one to two of these.
constexpr double kShortestSeconds = 0.01;
constexpr double kJitterSeconds = 1;
constexpr double kStoppedSeconds = 15;
constexpr double kSmoothingSeconds = 120;

}  // namespace

void RateMeter::Add(double keys, double worker_clock, double now) {
  const Mark mark{.worker_clock = worker_clock, .time = now};
  last_time_ = now;
  // When the first keys were begun is not known, so they only start the clock.
  if (!older_) {
    older_ = newer_ = mark;
    return;
  }
  older_->keys_since += keys;
  newer_.keys_since += keys;
  const auto seconds_since = [&](const Mark& start) {
    return std::max(
        {worker_clock - start.worker_clock, now - start.time - kJitterSeconds, kShortestSeconds});
  };
  if (seconds_since(newer_) >= kWindowSeconds) {
    older_ = newer_;
    newer_ = mark;
  }
  keys_per_second_ = older_->keys_since / seconds_since(*older_);
}

double RateMeter::RecentKeysPerSecond(double now) const {
  return now - last_time_ < kStoppedSeconds ? keys_per_second_ : 0;
}

void SmoothedRate::Add(double amount, double now) {
  if (last_time_) {
    const double seconds = now - *last_time_;
    const double kept = std::exp(-seconds / kSmoothingSeconds);
    amount_ = amount_ * kept + amount;
    seconds_ = seconds_ * kept + seconds;
  }
  last_time_ = now;
}

}  // namespace tripfleet
