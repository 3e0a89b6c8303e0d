#include "coordinator/scheduler/check.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "absl/strings/str_cat.h"
#include "common/status_macros.h"
#include "proto/convert.h"
#include "proto/limits.h"

namespace tripfleet {
namespace {

constexpr int kMaxLayouts = 64;

using KeyPositions = google::protobuf::RepeatedPtrField<v1::KeyPosition>;

std::vector<uint32_t> AllNumbers(const PatternSet& set) {
  std::vector<uint32_t> numbers(set.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

absl::Status Malformed(const char* what) {
  return absl::InvalidArgumentError(absl::StrCat(
      "The worker sent ", what, "; use the same version of tripfleet on both machines."));
}

// Copies only the fields that we know, so that nothing else is stored or passed on.
v1::Device CleanDevice(const v1::Device& device) {
  const auto plausible = [](double reading) { return std::abs(reading) < 1e6; };
  v1::Device clean;
  clean.set_id(Printable(device.id(), kMaxNameBytes));
  clean.set_name(Printable(device.name(), kMaxNameBytes));
  clean.set_problem(Printable(device.problem(), kMaxProblemBytes));
  if (v1::DeviceState_IsValid(device.state())) clean.set_state(device.state());
  if (device.has_temperature_celsius() && plausible(device.temperature_celsius())) {
    clean.set_temperature_celsius(device.temperature_celsius());
  }
  if (device.has_power_watts() && plausible(device.power_watts())) {
    clean.set_power_watts(device.power_watts());
  }
  if (device.has_clock_mhz() && plausible(device.clock_mhz())) {
    clean.set_clock_mhz(device.clock_mhz());
  }
  return clean;
}

absl::Status CleanDevices(google::protobuf::RepeatedPtrField<v1::Device>& devices) {
  if (devices.size() > kMaxDevices) return Malformed("too many devices");
  for (v1::Device& device : devices) device = CleanDevice(device);
  return absl::OkStatus();
}

// Rising order is what keeps one key from being counted twice as evidence.
bool RiseWithin(const KeyPositions& positions, const v1::LeaseReport& lease) {
  std::optional<std::pair<uint64_t, uint32_t>> last;
  for (const v1::KeyPosition& position : positions) {
    const std::pair next(position.tile(), position.index());
    if (next <= last || next.first < lease.first_tile() || next.first >= lease.end_tile()) {
      return false;
    }
    last = next;
  }
  return true;
}

absl::Status CheckForm(const v1::Report& report) {
  if (report.leases_size() > kMaxLeasesPerReport) return Malformed("too many leases");
  int keys = 0;
  for (const v1::LeaseReport& lease : report.leases()) {
    keys += lease.hits_size() + lease.evidence_size();
    if (keys > kMaxKeysPerReport) return Malformed("too many keys in one report");
    if (lease.first_tile() > lease.end_tile() || !(std::abs(lease.clock_seconds()) < 1e12) ||
        !RiseWithin(lease.hits(), lease) || !RiseWithin(lease.evidence(), lease)) {
      return Malformed("a report that contradicts itself");
    }
  }
  return absl::OkStatus();
}

// Derives each segment's seed once for a run of keys.
class KeyMaker {
 public:
  explicit KeyMaker(const JobKeys& job) : job_(job) {}

  // None if the layout has no such position.
  std::optional<std::string> Key(const v1::KeyPosition& position) {
    const Layout& layout = *job_.layout;
    if (position.tile() >= layout.Tiles() || position.index() >= layout.keys_per_tile) return {};
    const uint64_t segment = position.tile() / layout.tiles_per_segment;
    if (segment != segment_) seed_ = layout.segment_seed(job_.secret, segment);
    segment_ = segment;
    return layout.key(seed_, position.tile() % layout.tiles_per_segment, position.index());
  }

 private:
  const JobKeys& job_;
  std::optional<uint64_t> segment_;
  Seed seed_{};
};

CheckedLease Rehash(const v1::LeaseReport& lease, const JobKeys& job) {
  const Scheme& scheme = *job.layout->scheme;
  KeyMaker maker(job);
  CheckedLease checked{.rehashed = true};
  for (const v1::KeyPosition& position : lease.hits()) {
    const std::optional<std::string> key = maker.Key(position);
    const Trip trip = key ? scheme.hash(*key) : Trip{};
    std::vector<uint32_t> matches = job.patterns->index.Matches(trip);
    if (!key || matches.empty()) {
      checked.wrong_key = true;
      continue;
    }
    checked.hits.push_back(
        {{lease.job(), job.epoch, position.tile()}, *key, scheme.Text(trip), std::move(matches)});
  }
  for (const v1::KeyPosition& position : lease.evidence()) {
    if (const std::optional<std::string> key = maker.Key(position)) {
      checked.evidence.push_back({position.tile(), scheme.hash(*key).Leading64()});
    } else {
      checked.wrong_key = true;
    }
  }
  return checked;
}

}  // namespace

JobPatterns::JobPatterns(std::shared_ptr<const PatternSet> patterns)
    : set(std::move(patterns)), index(*set, AllNumbers(*set)) {}

absl::StatusOr<v1::Hello> CheckHello(v1::Hello hello) {
  if (hello.instance().size() != kInstanceBytes || hello.devices().empty() ||
      hello.layouts_size() > kMaxLayouts) {
    return Malformed("a hello that is incomplete or too long");
  }
  if (!(hello.price_per_hour() >= 0 && hello.price_per_hour() <= kMaxPricePerHour)) {
    return absl::InvalidArgumentError("A price per hour must be from 0 to 1,000,000,000.");
  }
  RETURN_IF_ERROR(CleanDevices(*hello.mutable_devices()));
  hello.set_name(Printable(hello.name(), kMaxNameBytes));
  hello.set_version(Printable(hello.version(), kMaxNameBytes));
  for (std::string& layout : *hello.mutable_layouts()) layout = Printable(layout, kMaxNameBytes);
  return hello;
}

absl::StatusOr<CheckedReport> CheckReport(
    v1::Report report, absl::FunctionRef<std::shared_ptr<const JobKeys>(JobId)> find_job) {
  RETURN_IF_ERROR(CheckForm(report));
  RETURN_IF_ERROR(CleanDevices(*report.mutable_devices()));
  CheckedReport checked{.report = std::move(report)};
  for (const v1::LeaseReport& lease : checked.report.leases()) {
    const std::shared_ptr<const JobKeys> job = find_job(lease.job());
    const bool current = job != nullptr && job->layout->name == lease.layout();
    checked.leases.push_back(current ? Rehash(lease, *job) : CheckedLease{});
  }
  return checked;
}

}  // namespace tripfleet
