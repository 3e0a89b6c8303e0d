#include "worker/hub.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "common/access/version.h"
#include "common/log.h"
#include "proto/convert.h"
#include "proto/limits.h"

namespace tripfleet {
namespace {

constexpr double kAnswerSeconds = 60;
// So that a job which is resumed, or whose turn comes again, need not be fetched again.
constexpr double kKeptJobSeconds = 600;
constexpr size_t kKeptJobs = 32;

}  // namespace

double WorkerTime() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

bool Pause(absl::Duration duration, const std::stop_token& stop) {
  absl::Notification stopped;
  const std::stop_callback wake(stop, [&stopped] { stopped.Notify(); });
  return !stopped.WaitForNotificationWithTimeout(duration);
}

Hub::Hub(WorkerOptions options, std::string instance, JobKeeper keeper)
    : options_(std::move(options)),
      instance_(std::move(instance)),
      keeper_(std::move(keeper)),
      queue_(options_.devices.size(), options_.layouts) {
  for (const Device& device : options_.devices) {
    v1::Device& view = devices_.emplace_back();
    view.set_id(Printable(device.id, kMaxNameBytes));
    view.set_name(Printable(device.name, kMaxNameBytes));
    view.set_state(v1::DEVICE_STATE_STARTING);
  }
}

v1::Hello Hub::Hello() const {
  v1::Hello hello;
  hello.set_instance(instance_);
  hello.set_name(Printable(options_.name, kMaxNameBytes));
  hello.set_version(std::string(Version()));
  if (options_.price_per_hour) hello.set_price_per_hour(*options_.price_per_hour);
  for (const Layout* layout : options_.layouts) hello.add_layouts(std::string(layout->name));
  const absl::MutexLock lock(&mutex_);
  hello.mutable_devices()->Add(devices_.begin(), devices_.end());
  return hello;
}

void Hub::StreamStarting(std::shared_ptr<grpc::Channel> channel) {
  const absl::MutexLock lock(&mutex_);
  channel_ = std::move(channel);
  heard_time_ = WorkerTime();
}

std::shared_ptr<grpc::Channel> Hub::channel() const {
  const absl::MutexLock lock(&mutex_);
  return channel_;
}

void Hub::Receive(const v1::WorkResponse& message) {
  const absl::MutexLock lock(&mutex_);
  heard_time_ = WorkerTime();
  const bool new_stream = !queue_.stream_open();
  queue_.Receive(message);
  was_busy_ |= queue_.HasWork();
  for (const v1::Lease& lease : message.leases()) KeepJob(lease);
  NoteRetirements(message, new_stream);
  if (!message.set_aside_reason().empty() && !std::exchange(set_aside_, true)) {
    const std::string text = absl::StrCat("The coordinator has set this worker aside because ",
                                          Printable(message.set_aside_reason(), kMaxProblemBytes),
                                          "; check the machine's hardware and any overclocking.");
    options_.fail_if_set_aside ? FailLocked(absl::FailedPreconditionError(text)) : LogWarning(text);
  }
  for_link_.SignalAll();
  for_devices_.SignalAll();
}

void Hub::StreamEnded() {
  const absl::MutexLock lock(&mutex_);
  channel_.reset();
  queue_.StreamLost();
  for_link_.SignalAll();
}

std::optional<v1::Report> Hub::AwaitReport() {
  const absl::MutexLock lock(&mutex_);
  while (channel_ != nullptr) {
    const double now = WorkerTime();
    const double due_time = queue_.NextReportTime();
    if (now >= due_time) {
      v1::Report report = queue_.TakeReport(now);
      report.mutable_devices()->Add(devices_.begin(), devices_.end());
      heard_time_ = now;
      return report;
    }
    const double wake_time = std::isinf(due_time) ? heard_time_ + kAnswerSeconds : due_time;
    if (now >= wake_time) break;
    for_link_.WaitWithTimeout(&mutex_, absl::Seconds(wake_time - now));
  }
  return std::nullopt;
}

bool Hub::NeedsStream() const {
  const absl::MutexLock lock(&mutex_);
  return !leaving_ || queue_.stream_open() || queue_.pending_hits() > 0;
}

std::optional<Assignment> Hub::Next(size_t device, bool wait) {
  const absl::MutexLock lock(&mutex_);
  const auto ready = [this](uint64_t job) ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    const auto found = jobs_.find(job);
    return found != jobs_.end() && found->second.filter->filter() != nullptr;
  };
  while (!leaving_ && devices_[device].state() != v1::DEVICE_STATE_DROPPED) {
    if (const std::optional<Stretch> stretch = queue_.Next(device, WorkerTime(), ready)) {
      return Assignment{*stretch, jobs_.at(stretch->job).filter};
    }
    if (!wait) break;
    for_devices_.Wait(&mutex_);
  }
  return std::nullopt;
}

void Hub::Started(uint64_t lease, uint32_t tiles) {
  const absl::MutexLock lock(&mutex_);
  queue_.Started(lease, tiles);
}

void Hub::Finished(uint64_t lease, uint32_t tiles, const std::vector<Finding>& findings) {
  const absl::MutexLock lock(&mutex_);
  const double due_time = queue_.NextReportTime();
  queue_.Finished(lease, tiles, findings, WorkerTime());
  if (queue_.NextReportTime() < due_time) for_link_.SignalAll();
}

void Hub::SetDeviceState(size_t device, v1::DeviceState state, const absl::Status& problem) {
  const absl::MutexLock lock(&mutex_);
  v1::Device& view = devices_[device];
  if (view.state() == v1::DEVICE_STATE_DROPPED) return;
  view.set_state(state);
  view.set_problem(Printable(std::string(problem.message()), kMaxProblemBytes));
  queue_.SwitchDevice(device, state == v1::DEVICE_STATE_READY);
  if (std::ranges::count(devices_, v1::DEVICE_STATE_DROPPED, &v1::Device::state) ==
      std::ssize(devices_)) {
    FailLocked(absl::UnavailableError(
        absl::StrCat("No device is left, as ", view.id(), " has failed: ", problem.message())));
  } else if (!problem.ok()) {
    const char* fate = state == v1::DEVICE_STATE_DROPPED ? " is dropped: " : " will be reopened: ";
    LogWarning(absl::StrCat("Device ", view.id(), fate, problem.message()));
  }
  for_link_.SignalAll();
  for_devices_.SignalAll();
}

void Hub::SetSensors(size_t device, const Sensors& sensors) {
  const absl::MutexLock lock(&mutex_);
  v1::Device& view = devices_[device];
  view.clear_temperature_celsius();
  view.clear_power_watts();
  view.clear_clock_mhz();
  if (sensors.temperature_c) view.set_temperature_celsius(*sensors.temperature_c);
  if (sensors.power_w) view.set_power_watts(*sensors.power_w);
  if (sensors.clock_mhz) view.set_clock_mhz(*sensors.clock_mhz);
}

void Hub::FilterReady() {
  const absl::MutexLock lock(&mutex_);
  for_devices_.SignalAll();
}

void Hub::Fail(const absl::Status& cause) {
  const absl::MutexLock lock(&mutex_);
  FailLocked(cause);
}

absl::Status Hub::failure() const {
  const absl::MutexLock lock(&mutex_);
  return failure_;
}

bool Hub::TakeBusy() {
  const absl::MutexLock lock(&mutex_);
  return std::exchange(was_busy_, false) || (queue_.stream_open() && queue_.HasWork());
}

bool Hub::HoldsJob(uint64_t job) const {
  const absl::MutexLock lock(&mutex_);
  return queue_.HoldsJob(job);
}

void Hub::ForgetOldJobs() {
  std::vector<KeptJob> forgotten;  // Freed outside the lock, which can take a while.
  const absl::MutexLock lock(&mutex_);
  const double now = WorkerTime();
  for (auto& [id, job] : jobs_) {
    if (queue_.HoldsJob(id)) job.used_time = now;
  }
  while (!jobs_.empty()) {
    const auto oldest = std::ranges::min_element(
        jobs_, {}, [](const auto& entry) { return entry.second.used_time; });
    const double unused_seconds = now - oldest->second.used_time;
    if (unused_seconds <= (jobs_.size() > kKeptJobs ? 0 : kKeptJobSeconds)) break;
    oldest->second.stop.request_stop();
    forgotten.push_back(std::move(jobs_.extract(oldest).mapped()));
  }
}

void Hub::Leave() {
  const absl::MutexLock lock(&mutex_);
  leaving_ = true;
  queue_.Leave();
  for_link_.SignalAll();
  for_devices_.SignalAll();
}

void Hub::SwitchOffDevices() {
  const absl::MutexLock lock(&mutex_);
  for (size_t device = 0; device < devices_.size(); ++device) queue_.SwitchDevice(device, false);
  for_link_.SignalAll();
}

void Hub::StopJobs(absl::Time deadline) {
  std::map<uint64_t, KeptJob> jobs;
  {
    const absl::MutexLock lock(&mutex_);
    jobs.swap(jobs_);
  }
  for (auto& [id, job] : jobs) job.stop.request_stop();
  for (auto& [id, job] : jobs) job.thread.WaitUntil(deadline);
}

void Hub::KeepJob(const v1::Lease& lease) {
  const auto layout = std::ranges::find(options_.layouts, lease.layout(), &Layout::name);
  if (leaving_ || jobs_.contains(lease.job()) || layout == options_.layouts.end()) return;
  const auto filter = std::make_shared<JobFilter>();
  const std::stop_source stop;
  LooseThread thread(
      [hub = shared_from_this(), job = lease.job(), scheme = (*layout)->scheme, filter,
       token = stop.get_token()] { hub->keeper_(*hub, job, *scheme, *filter, token); });
  jobs_.emplace(lease.job(), KeptJob{filter, stop, std::move(thread), WorkerTime()});
}

// A new stream repeats each log from its start, and after a backup is restored it may be shorter.
void Hub::NoteRetirements(const v1::WorkResponse& message, bool new_stream) {
  for (auto& [id, job] : jobs_) {
    std::vector<uint32_t> patterns;
    for (const v1::Retirements& part : message.retirements()) {
      if (part.job() == id)
        patterns.insert(patterns.end(), part.patterns().begin(), part.patterns().end());
    }
    if (new_stream) job.filter->ReviveAllBut(patterns);
    if (!patterns.empty()) job.filter->Retire(patterns);
  }
}

// The devices are shown as dropped, or the coordinator would go on sending leases.
void Hub::FailLocked(const absl::Status& cause) {
  if (!failure_.ok()) return;
  failure_ = cause;
  for (size_t device = 0; device < devices_.size(); ++device) {
    queue_.SwitchDevice(device, false);
    if (devices_[device].state() == v1::DEVICE_STATE_DROPPED) continue;
    devices_[device].set_state(v1::DEVICE_STATE_DROPPED);
    devices_[device].set_problem(Printable(std::string(cause.message()), kMaxProblemBytes));
  }
  for_link_.SignalAll();
  for_devices_.SignalAll();
}

}  // namespace tripfleet
