// A gate and its tables, built for a list of alternatives.
#ifndef TRIPFLEET_KERNELS_GATE_GATE_H_
#define TRIPFLEET_KERNELS_GATE_GATE_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "common/pattern/alternative.h"
#include "common/scheme.h"
#include "kernels/gate/gate_view.h"

namespace tripfleet {

struct GatePlan;

// Passes every tripcode that one of the alternatives matches.
class Gate {
 public:
  Gate(absl::Span<const Alternative* const> alternatives, const Scheme& scheme);
  // Copies would point at the original's tables.
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;

  // The same gate with a near table of at most `max_near_bytes`, which then passes more.
  Gate(const Gate& other, size_t max_near_bytes);

  // Valid as long as this object.
  const GateView& view() const { return view_; }
  absl::Span<const uint32_t> near() const { return near_; }
  absl::Span<const uint32_t> far() const { return far_; }

  // The share of random tripcodes that pass, measured on a sample and rounded up.
  double pass_rate() const { return pass_rate_; }

 private:
  // False if the tables would take too long to fill.
  bool FillTables(const GatePlan& plan, absl::Span<const Alternative* const> alternatives);
  void Finish();

  GateView view_;
  std::vector<uint32_t> near_;
  std::vector<uint32_t> far_;
  double pass_rate_ = 1;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_KERNELS_GATE_GATE_H_
