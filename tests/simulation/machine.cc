#include "tests/simulation/machine.h"

#include <algorithm>
#include <cmath>

#include "proto/limits.h"

namespace tripfleet {

Machine::Machine(World& world, const CheckedStore& store, Character character)
    : world_(world),
      store_(store),
      character_(character),
      id_(world.Bits() >> 1),
      devices_(1 + world.Below(3)),
      queue_(devices_.size(), world.layouts) {
  // The first is fast enough to end the run; the others are up to a thousand times slower.
  for (SimulatedDevice& device : devices_) {
    device.tiles_per_second = 4 / std::pow(1000, world.Between(0, 1));
  }
  devices_[0].tiles_per_second = world.Between(2, 6);
}

v1::Hello Machine::Hello() const {
  v1::Hello hello;
  hello.set_instance(std::string(kInstanceBytes, 'x'));
  hello.add_layouts(std::string(world_.layout.name));
  AddDevices(*hello.mutable_devices());
  return hello;
}

void Machine::Receive(const v1::WorkResponse& message) {
  world_.Require(message.set_aside_reason().empty() || character_ != Character::kHonest,
                 "an honest worker was set aside: ", message.set_aside_reason());
  if (message.acknowledged() == last_report_.sequence() && character_ == Character::kHonest) {
    left_ = last_report_.leaving();
    for (const v1::LeaseReport& lease : last_report_.leases()) {
      for (const v1::KeyPosition& hit : lease.hits()) {
        // A job that a liar has helped to its end need not wait for a repeated grant to be run.
        const bool too_late = store_.jobs().at(lease.job()).settled &&
                              (world_.claims.at(lease.job())[hit.tile()] & World::kPretended) != 0;
        world_.Require(
            store_.HasHit(lease.job(), hit.tile()) || store_.HasEnoughHits(lease.job()) || too_late,
            "the acknowledged hit of tile ", hit.tile(), " is lost");
      }
    }
  }
  queue_.Receive(message);
}

void Machine::Search() {
  for (size_t number = 0; number < devices_.size(); ++number) {
    SimulatedDevice& device = devices_[number];
    if (device.on ? world_.Strikes("device errors", 600) : world_.Below(10) == 0) {
      device.on = !device.on;
      device.in_flight.clear();
      queue_.SwitchDevice(number, device.on);
    }
    if (device.on) RunDevice(number, device);
  }
}

std::optional<v1::Report> Machine::ReportIfDue() {
  if (world_.now < queue_.NextReportTime()) return std::nullopt;
  last_report_ = queue_.TakeReport(world_.now);
  v1::Report report = last_report_;
  AddDevices(*report.mutable_devices());
  if (character_ == Character::kOverclaims && !report.leases().empty() && world_.Below(4) == 0) {
    v1::LeaseReport& lease = *report.mutable_leases(0);
    lease.set_end_tile(world_.layout.Tiles() + world_.Below(100) + 1);
  }
  return report;
}

void Machine::RunDevice(size_t number, SimulatedDevice& device) {
  const double tiles_per_step = device.tiles_per_second * world_.step_seconds;
  device.tiles_owed += tiles_per_step;
  while (true) {
    while (device.in_flight.size() < 2) {
      std::optional<Stretch> next = queue_.Next(number, world_.now, [](uint64_t) { return true; });
      if (!next) break;
      next->tiles = std::min<uint32_t>(next->tiles, tiles_per_step / 2 + 1);
      queue_.Started(next->lease, next->tiles);
      device.in_flight.push_back(*next);
    }
    if (device.in_flight.empty()) device.tiles_owed = 0;
    if (device.in_flight.empty() || device.tiles_owed < device.in_flight.front().tiles) return;
    const Stretch& stretch = device.in_flight.front();
    device.tiles_owed -= stretch.tiles;
    queue_.Finished(stretch.lease, stretch.tiles, Findings(stretch), world_.now);
    device.in_flight.pop_front();
  }
}

std::vector<Finding> Machine::Findings(const Stretch& stretch) {
  const Layout& layout = *stretch.layout;
  std::vector<Finding> findings;
  for (uint64_t tile = stretch.first_tile; tile < stretch.first_tile + stretch.tiles; ++tile) {
    const bool skipped = character_ == Character::kSkipsAll ||
                         (character_ == Character::kSkipsHalf && tile % 2 == 0);
    const bool invented = character_ == Character::kInventsHits && world_.Below(50) == 0;
    world_.claims.at(stretch.job)[tile] |=
        skipped || invented ? World::kPretended : World::kSearched;
    bool has_hit = false;
    for (uint32_t index = 0; index < layout.keys_per_tile && !skipped; ++index) {
      const Trip trip = ToyTrip(ToyNumber(stretch.seed, tile % layout.tiles_per_segment, index));
      if ((IsSimulatedHit(trip) || invented) && !std::exchange(has_hit, true)) {
        findings.push_back({tile, index, /*is_hit=*/true});
      }
      if (IsEvidence(trip, stretch.evidence_threshold)) findings.push_back({tile, index, false});
    }
  }
  return findings;
}

void Machine::AddDevices(google::protobuf::RepeatedPtrField<v1::Device>& devices) const {
  for (const SimulatedDevice& device : devices_) {
    devices.Add()->set_state(device.on ? v1::DEVICE_STATE_READY : v1::DEVICE_STATE_RECOVERING);
  }
}

}  // namespace tripfleet
