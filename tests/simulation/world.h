// What the parts of a simulation share: the dice, the keyspace, and the first broken rule.
#ifndef TRIPFLEET_TESTS_SIMULATION_WORLD_H_
#define TRIPFLEET_TESTS_SIMULATION_WORLD_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "coordinator/scheduler/ids.h"
#include "tests/rig/toy.h"

namespace tripfleet {

// Every job looks for this, which one key in 256 matches.
inline constexpr char kSimulatedPattern[] = "^A[A-P]";
inline bool IsSimulatedHit(const Trip& trip) { return trip.Leading64() >> 56 == 0; }

// How often things happened, to show that the runs reach them.
using Events = std::map<std::string, uint64_t>;

struct World {
  World(uint64_t seed, Events& events) : state(Scramble(seed)), events(events) {}

  // Not from <random>, whose distributions differ between libraries.
  uint64_t Bits() { return Scramble(++state); }
  uint64_t Below(uint64_t limit) { return Bits() % limit; }
  double Between(double low, double high) { return low + (high - low) * Bits() * 0x1p-64; }
  // A misfortune that comes about once in `seconds`, until the calm at the end.
  bool Strikes(const char* what, double seconds) {
    if (calm || Between(0, seconds) >= step_seconds) return false;
    ++events[what];
    return true;
  }

  template <typename... Parts>
  void Require(bool holds, const Parts&... parts) {
    if (!holds && violation.empty()) violation = absl::StrCat("at ", now, " s, ", parts...);
  }

  uint64_t state;
  Events& events;
  double now = 1000;
  double step_seconds = 1;
  bool calm = false;
  std::string violation;

  const Layout layout = ToyLayout("toy/1", 16, 64, 32);
  const Layout* const layouts[1] = {&layout};

  // For each job and tile: whether a worker has really searched it, and whether one has pretended.
  enum Claim : uint8_t { kSearched = 1, kPretended = 2 };
  std::map<JobId, std::vector<uint8_t>> claims;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_TESTS_SIMULATION_WORLD_H_
