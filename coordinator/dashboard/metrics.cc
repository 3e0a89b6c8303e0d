#include "coordinator/dashboard/metrics.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <map>
#include <optional>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/access/version.h"
#include "coordinator/dashboard/census.h"

namespace tripfleet {
namespace {

std::string Label(const char* name, const std::string& value) {
  return absl::StrCat(name, "=\"",
                      absl::StrReplaceAll(value, {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}}),
                      "\"");
}

// state="set_aside" for WORKER_STATE_SET_ASIDE.
std::string StateLabel(const std::string& enum_name) {
  constexpr std::string_view kInfix = "_STATE_";
  return Label("state",
               absl::AsciiStrToLower(enum_name.substr(enum_name.find(kInfix) + kInfix.size())));
}

// Gathers samples in any order. The format wants those of one metric together.
class Exposition {
 public:
  // A name that ends in _total is a counter, and any other a gauge. No value, no sample.
  void Add(const std::string& name, const char* help, std::optional<double> value,
           const std::string& labels = "") {
    if (!value) return;
    const std::string full_name = "tripfleet_" + name;
    std::string& text = metrics_[name];
    if (text.empty()) {
      absl::StrAppend(&text, "# HELP ", full_name, " ", help, "\n# TYPE ", full_name,
                      name.ends_with("_total") ? " counter\n" : " gauge\n");
    }
    char digits[32] = {};
    std::to_chars(digits, std::end(digits) - 1, *value);
    absl::StrAppend(&text, full_name, labels.empty() ? "" : "{" + labels + "}", " ", digits, "\n");
  }

  std::string Text() const {
    std::string all;
    for (const auto& [name, text] : metrics_) all += text;
    return all;
  }

 private:
  std::map<std::string, std::string> metrics_;
};

struct WorkerTotals {
  double claimed_keys_per_second = 0;
  double verified_keys_per_second = 0;
  std::optional<double> price_per_hour;
  std::optional<double> power_watts;
  std::optional<double> temperature_celsius;

  void Add(const v1::Worker& worker) {
    claimed_keys_per_second += worker.claimed_keys_per_second();
    verified_keys_per_second += worker.verified_keys_per_second();
    if (worker.has_price_per_hour()) {
      price_per_hour = price_per_hour.value_or(0) + worker.price_per_hour();
    }
    for (const v1::Device& device : worker.devices()) {
      if (device.has_power_watts()) power_watts = power_watts.value_or(0) + device.power_watts();
    }
    temperature_celsius = std::max(temperature_celsius, TemperatureCelsius(worker));
  }
};

bool Active(const v1::Worker& worker) {
  return worker.state() == v1::WORKER_STATE_WORKING || worker.state() == v1::WORKER_STATE_IDLE;
}

void AddFleet(const v1::Fleet& fleet, Exposition& out) {
  out.Add("build_info", "Always 1.", 1, Label("version", std::string(Version())));
  out.Add("storage_failing", "1 while nothing can be stored.", !fleet.storage_error().empty());
  out.Add("fleet_claimed_keys_per_second", "The rate that workers report.",
          fleet.claimed_keys_per_second());
  out.Add("fleet_verified_keys_per_second", "The rate that their evidence shows.",
          fleet.verified_keys_per_second());
  out.Add("fleet_price_per_hour", "The sum of connected workers' prices.", fleet.paid_per_hour());
  out.Add("fleet_unpriced_workers", "Connected workers without a price.",
          fleet.unpriced_worker_count());
}

void AddStates(const std::vector<v1::Worker>& workers, Exposition& out) {
  std::map<int, size_t> worker_counts;
  std::map<int, size_t> device_counts;
  for (const v1::Worker& worker : workers) {
    ++worker_counts[worker.state()];
    if (!Active(worker)) continue;
    for (const v1::Device& device : worker.devices()) ++device_counts[device.state()];
  }
  for (int state = 1; state <= v1::WorkerState_MAX; ++state) {
    out.Add("workers", "Workers seen in the last day.", worker_counts[state],
            StateLabel(v1::WorkerState_Name(state)));
  }
  for (int state = 1; state <= v1::DeviceState_MAX; ++state) {
    out.Add("devices", "The devices of working and idle workers.", device_counts[state],
            StateLabel(v1::DeviceState_Name(state)));
  }
}

// By name, since each run of a worker has a new id, which would start new series.
void AddWorkers(const std::vector<v1::Worker>& workers, Exposition& out) {
  WorkerTotals all;
  std::map<std::string, WorkerTotals> by_name;
  for (const v1::Worker& worker : workers) {
    if (!Active(worker)) continue;
    all.Add(worker);
    by_name[worker.name()].Add(worker);
  }
  out.Add("fleet_power_watts", "The power drawn by devices that report it.", all.power_watts);
  out.Add("fleet_temperature_celsius", "The hottest device.", all.temperature_celsius);
  const size_t listed = std::min(by_name.size(), kMaxWorkerNamesInMetrics);
  out.Add("omitted_worker_names", "Names of workers that have no series.", by_name.size() - listed);
  by_name.erase(std::next(by_name.begin(), listed), by_name.end());
  for (const auto& [name, totals] : by_name) {
    const std::string label = Label("worker", name);
    out.Add("worker_claimed_keys_per_second", "The rate that it reports.",
            totals.claimed_keys_per_second, label);
    out.Add("worker_verified_keys_per_second", "The rate that its evidence shows.",
            totals.verified_keys_per_second, label);
    out.Add("worker_price_per_hour", "Its price.", totals.price_per_hour, label);
    out.Add("worker_power_watts", "The power that its devices draw.", totals.power_watts, label);
    out.Add("worker_temperature_celsius", "Its hottest device.", totals.temperature_celsius, label);
  }
}

void AddJob(const v1::Job& job, Exposition& out) {
  const std::string id = Label("job_id", job.id());  // Prometheus keeps "job" for itself.
  for (int state = 1; state <= v1::JobState_MAX; ++state) {
    out.Add("job_state", "1 for the state that the job is in.", state == job.state(),
            id + "," + StateLabel(v1::JobState_Name(state)));
  }
  out.Add("job_keys_per_second", "Its present rate.", job.keys_per_second(), id);
  out.Add("job_keys_tried", "Keys tried. It falls when a worker is set aside.",
          std::strtod(job.keys_tried().c_str(), nullptr), id);
  out.Add("job_hits_total", "Hits stored.", job.hit_count(), id);
  out.Add("job_hits_expected", "What the keys tried should have yielded.",
          job.odds().hits_expected(), id);
  out.Add("job_chance_ratio", "The chance of a hit in the keys tried since the last one.",
          job.odds().chance_by_now(), id);
  out.Add("job_cost_total", "Its cost so far.", job.cost().so_far(), id);
  out.Add("job_throttled", "1 while hits come faster than they can be stored.",
          job.throttled_by_storage(), id);
}

}  // namespace

std::string Metrics(const v1::Fleet& fleet, const std::vector<v1::Job>& jobs,
                    const std::vector<v1::Worker>& workers) {
  Exposition out;
  AddFleet(fleet, out);
  AddStates(workers, out);
  AddWorkers(workers, out);
  for (const v1::Job& job : std::span(jobs).first(std::min(jobs.size(), kMaxJobsInMetrics))) {
    AddJob(job, out);
  }
  return out.Text();
}

}  // namespace tripfleet
