// Rates from a worker's reports.
#ifndef TRIPFLEET_COORDINATOR_SCHEDULER_RATE_METER_H_
#define TRIPFLEET_COORDINATOR_SCHEDULER_RATE_METER_H_

#include <optional>

namespace tripfleet {

// The rate of one device on one job over the last few seconds. The worker's own clock times it, so
// that neither the network nor the length of a batch blurs it; but that clock may not run much
// slower than ours.
class RateMeter {
 public:
  // `keys` more were done when the worker's clock read `worker_clock`.
  void Add(double keys, double worker_clock, double now);

  // 0 until there have been two calls to Add.
  double keys_per_second() const { return keys_per_second_; }
  // The same, but 0 if the device seems to have stopped.
  double RecentKeysPerSecond(double now) const;

 private:
  struct Mark {
    double keys_since = 0;
    double worker_clock = 0;
    double time = 0;
  };
  std::optional<Mark> older_;
  Mark newer_;
  double last_time_ = 0;
  double keys_per_second_ = 0;
};

// The rate of sparse events, averaged over the last few minutes.
class SmoothedRate {
 public:
  // `amount` came since the last call.
  void Add(double amount, double now);
  double per_second() const { return seconds_ > 0 ? amount_ / seconds_ : 0; }

 private:
  double amount_ = 0;
  double seconds_ = 0;
  std::optional<double> last_time_;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_SCHEDULER_RATE_METER_H_
