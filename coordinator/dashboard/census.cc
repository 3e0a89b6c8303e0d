#include "coordinator/dashboard/census.h"

#include <algorithm>
#include <tuple>

#include "common/status_macros.h"

namespace tripfleet {
namespace {

constexpr uint32_t kPageSize = 500;
constexpr double kShortestRestSeconds = 0.5;
// A large fleet is read less often, so that reading takes at most this part of the time.
constexpr double kBusyShare = 0.05;
constexpr double kLongestRestSeconds = 10;

absl::StatusOr<std::vector<v1::Job>> ReadJobs(const Backend& backend) {
  ASSIGN_OR_RETURN(Page<v1::Job> page, backend.views.ViewJobs(kPageSize, ""));
  std::vector<v1::Job> jobs = std::move(page.items);
  for (const auto& [id, keys] : backend.catalog.All()) {
    if (std::ranges::find(jobs, JobName(id), &v1::Job::id) != jobs.end()) continue;
    absl::StatusOr<v1::Job> job = backend.views.ViewJob(id);
    if (absl::IsNotFound(job.status())) continue;
    RETURN_IF_ERROR(job.status());
    jobs.push_back(*std::move(job));
  }
  std::ranges::sort(jobs, {}, [](const v1::Job& job) {
    return std::tuple(std::min(job.state(), v1::JOB_STATE_DONE), -job.create_time().seconds(),
                      -job.create_time().nanos());
  });
  return jobs;
}

void ForgetReadings(v1::Worker& worker) {
  for (v1::Device& device : *worker.mutable_devices()) {
    device.clear_temperature_celsius();
    device.clear_power_watts();
  }
}

absl::StatusOr<std::vector<v1::Worker>> ReadWorkers(const Views& views) {
  std::vector<v1::Worker> workers;
  Page<v1::Worker> page;
  do {
    ASSIGN_OR_RETURN(page, views.ViewWorkers(kPageSize, page.next_token));
    for (v1::Worker& worker : page.items) {
      // One that is set aside may have left long ago; its state does not say.
      if (worker.state() >= v1::WORKER_STATE_DISCONNECTED) ForgetReadings(worker);
      workers.push_back(std::move(worker));
    }
  } while (!page.next_token.empty());
  return workers;
}

}  // namespace

absl::Status Census::Refresh() {
  const double start = CoordinatorTime();
  if (start < fresh_until_) return absl::OkStatus();
  ASSIGN_OR_RETURN(jobs_, ReadJobs(backend_));
  ASSIGN_OR_RETURN(workers_, ReadWorkers(backend_.views));
  const double end = CoordinatorTime();
  fresh_until_ =
      end + std::clamp((end - start) / kBusyShare, kShortestRestSeconds, kLongestRestSeconds);
  return absl::OkStatus();
}

std::optional<double> TemperatureCelsius(const v1::Worker& worker) {
  std::optional<double> hottest;
  for (const v1::Device& device : worker.devices()) {
    if (device.has_temperature_celsius() && device.temperature_celsius() > hottest) {
      hottest = device.temperature_celsius();
    }
  }
  return hottest;
}

}  // namespace tripfleet
