#include "worker/worker.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "common/status_macros.h"
#include "proto/limits.h"
#include "worker/device_runner.h"
#include "worker/hub.h"
#include "worker/link.h"

namespace tripfleet {
namespace {

constexpr absl::Duration kSupervisorTick = absl::Milliseconds(100);
constexpr absl::Duration kSensorInterval = absl::Seconds(2);
// From the start of stopping.
constexpr absl::Duration kDeviceDeadline = absl::Milliseconds(600);
constexpr absl::Duration kLinkDeadline = absl::Milliseconds(1500);
constexpr absl::Duration kLastDeadline = absl::Milliseconds(1700);

std::string MachineName() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), HOST_NAME_MAX);
  return name.data();
}

// Not at once, as loading NVML would slow the start of a search.
void ReadSensorsRegularly(Hub& hub, size_t device, const std::stop_token& stop) {
  while (Pause(kSensorInterval, stop)) {
    hub.SetSensors(device, ReadSensors(hub.options().devices[device]));
  }
}

class RunningWorker : public Worker {
 public:
  explicit RunningWorker(std::shared_ptr<Hub> hub)
      : hub_(std::move(hub)),
        link_([hub = hub_, stop = stop_link_.get_token()] { RunLink(*hub, stop); }) {
    const std::stop_token stop = stop_devices_.get_token();
    for (size_t device = 0; device < hub_->options().devices.size(); ++device) {
      const auto runner = std::make_shared<DeviceRunner>(hub_, device);
      devices_.push_back({runner, LooseThread([runner, stop] { runner->Run(stop); })});
      if (!hub_->options().devices[device].gpu) continue;
      sensors_.emplace_back(
          [hub = hub_, device, stop] { ReadSensorsRegularly(*hub, device, stop); });
    }
    supervisor_ = std::thread([this, stop] { Supervise(stop); });
  }

  ~RunningWorker() override {
    const absl::Time start = absl::Now();
    hub_->Leave();
    stop_devices_.request_stop();
    for (auto& [runner, thread] : devices_) {
      if (!runner->hung()) thread.WaitUntil(start + kDeviceDeadline);
    }
    hub_->SwitchOffDevices();
    if (hub_->NeedsStream()) link_.WaitUntil(start + kLinkDeadline);
    stop_link_.request_stop();
    link_.WaitUntil(start + kLastDeadline);
    hub_->StopJobs(start + kLastDeadline);
    for (LooseThread& thread : sensors_) thread.WaitUntil(start + kLastDeadline);
    supervisor_.join();
  }

 private:
  // Hangs are timed in ticks, so that a process which was suspended does not blame its devices.
  void Supervise(const std::stop_token& stop) {
    const WorkerOptions& options = hub_->options();
    double busy_time = WorkerTime();
    bool told_of_idleness = false;
    bool told_of_failure = false;
    while (Pause(kSupervisorTick, stop)) {
      for (auto& [runner, thread] : devices_) runner->CheckForHang(kSupervisorTick);
      hub_->ForgetOldJobs();
      const absl::Status failure = hub_->failure();
      if (!failure.ok() && !std::exchange(told_of_failure, true) && options.on_failure) {
        options.on_failure(failure);
      }
      if (hub_->TakeBusy()) {
        busy_time = WorkerTime();
      } else if (absl::Seconds(WorkerTime() - busy_time) >= options.idle_limit &&
                 !std::exchange(told_of_idleness, true) && options.on_idle) {
        options.on_idle();
      }
    }
  }

  struct DeviceThread {
    std::shared_ptr<DeviceRunner> runner;
    LooseThread thread;
  };

  const std::shared_ptr<Hub> hub_;
  std::stop_source stop_link_;
  std::stop_source stop_devices_;
  LooseThread link_;
  std::vector<DeviceThread> devices_;
  std::vector<LooseThread> sensors_;
  std::thread supervisor_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Worker>> Worker::Start(WorkerOptions options) {
  if (options.devices.empty() || options.devices.size() > kMaxDevices) {
    return absl::InvalidArgumentError(absl::StrCat("A worker drives from 1 to ", kMaxDevices,
                                                   " devices; choose with --devices."));
  }
  if (options.name.empty()) options.name = MachineName();
  ASSIGN_OR_RETURN(const JobSecret random, NewJobSecret());
  std::string instance(random.begin(), random.begin() + kInstanceBytes);
  return std::make_unique<RunningWorker>(
      std::make_shared<Hub>(std::move(options), std::move(instance), FetchAndKeepJob));
}

}  // namespace tripfleet
