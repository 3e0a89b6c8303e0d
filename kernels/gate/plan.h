// Chooses the gate that costs least for a list of alternatives.
#ifndef TRIPFLEET_KERNELS_GATE_PLAN_H_
#define TRIPFLEET_KERNELS_GATE_PLAN_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "common/pattern/alternative.h"
#include "common/scheme.h"
#include "kernels/gate/coverage.h"
#include "kernels/gate/gate_view.h"

namespace tripfleet {

// Bounds the time that filling the tables takes.
inline constexpr double kMaxEntries = 1 << 24;

struct GatePlan {
  // A range that holds the first word of every match. It is the gate if there are no windows.
  uint32_t range_first = 0;
  uint32_t range_span = 0;
  std::vector<Window> windows;
  bool far = false;
  double entries = 0;  // About how many values the tables will hold.
};

GatePlan PlanGate(absl::Span<const Alternative* const> alternatives, const Scheme& scheme);

// The share of all keys that pass if a placement is entered with this coverage, counting those that
// only collide with its entries. Each placement goes to the window where this is least.
double Leak(const Coverage& coverage, bool far);

}  // namespace tripfleet

#endif  // TRIPFLEET_KERNELS_GATE_PLAN_H_
