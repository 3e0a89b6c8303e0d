// One run of a simulated worker: the real LeaseQueue, with pretend devices.
#ifndef TRIPFLEET_TESTS_SIMULATION_MACHINE_H_
#define TRIPFLEET_TESTS_SIMULATION_MACHINE_H_

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "tests/simulation/checked_store.h"
#include "tests/simulation/world.h"
#include "worker/lease_queue.h"

namespace tripfleet {

enum class Character { kHonest, kSkipsHalf, kSkipsAll, kInventsHits, kOverclaims };

class Machine {
 public:
  Machine(World& world, const CheckedStore& store, Character character);

  WorkerId id() const { return id_; }
  Character character() const { return character_; }
  bool has_left() const { return left_; }

  v1::Hello Hello() const;
  // Checks that whatever hits the message acknowledges are in the store.
  void Receive(const v1::WorkResponse& message);
  void StreamLost() { queue_.StreamLost(); }
  void Leave() { queue_.Leave(); }

  // Lets the devices run for one step, in which they may fail or recover.
  void Search();
  std::optional<v1::Report> ReportIfDue();

 private:
  struct SimulatedDevice {
    double tiles_per_second = 0;
    double tiles_owed = 0;
    bool on = true;
    std::deque<Stretch> in_flight;  // Cut to the tiles that it took.
  };

  void RunDevice(size_t number, SimulatedDevice& device);
  std::vector<Finding> Findings(const Stretch& stretch);
  void AddDevices(google::protobuf::RepeatedPtrField<v1::Device>& devices) const;

  World& world_;
  const CheckedStore& store_;
  const Character character_;
  const WorkerId id_;
  std::vector<SimulatedDevice> devices_;
  LeaseQueue queue_;
  v1::Report last_report_;
  bool left_ = false;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_TESTS_SIMULATION_MACHINE_H_
