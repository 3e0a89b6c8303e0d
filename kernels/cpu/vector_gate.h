// The gate and the test for evidence, on vectors of tripcodes.
#ifndef TRIPFLEET_KERNELS_CPU_VECTOR_GATE_H_
#define TRIPFLEET_KERNELS_CPU_VECTOR_GATE_H_

#include <array>
#include <cstdint>

#include "common/unroll.h"
#include "kernels/cpu/tile_search.h"
#include "kernels/cpu/vector_ops.h"

namespace tripfleet::cpu::TF_CPU_TARGET {

// Calls passing(n, i) if word i of trips[n] passes the gate or might be evidence.
template <int kCount, class Passing>
TF_INLINE void ForEachPassing(const TileTask& task,
                              const std::array<std::array<Vector, 3>, kCount>& trips,
                              Passing passing) {
  const GateView& gate = task.gate;
  std::array<Vector, kCount> found{};
  if (gate.window_count != 0) found = PassWindows<VectorOps, kCount>({}, gate, trips);
  Unroll<0, kCount>([&](auto n) TF_INLINE_LAMBDA {
    const Vector first = trips[n][0];
    uint32_t words =
        VectorOps::AtMost(first, task.evidence_threshold >> 32) |
        (gate.window_count != 0 ? VectorOps::AtMost(~found[n] % 2, 0)
                                : VectorOps::AtMost(first - gate.range_first, gate.range_span));
    for (; __builtin_expect(words != 0, 0); words &= words - 1) passing(n, __builtin_ctz(words));
  });
}

}  // namespace tripfleet::cpu::TF_CPU_TARGET

#endif  // TRIPFLEET_KERNELS_CPU_VECTOR_GATE_H_
