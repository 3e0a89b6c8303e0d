// The cases that `tripfleet bench` times, and the timing.
#ifndef TRIPFLEET_KERNELS_BENCHMARK_H_
#define TRIPFLEET_KERNELS_BENCHMARK_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/keys/layout.h"
#include "common/pattern/pattern_set.h"
#include "kernels/engine.h"

namespace tripfleet {

struct BenchmarkCase {
  std::string name;
  std::vector<PatternSpec> patterns;
};

// "prefix" is first.
std::vector<std::string> BenchmarkCaseNames();

// Words have 8 to 10 random letters, drawn from `seed`, and every second one of a list ignores
// case. InvalidArgument for an unknown name.
absl::StatusOr<BenchmarkCase> MakeBenchmarkCase(std::string_view name, const Scheme& scheme,
                                                uint64_t seed);

// Keys a second of wall time, over about `seconds` after a short warm-up, with evidence collected
// as for a lease. The engine is idle before and after.
absl::StatusOr<double> MeasureKeysPerSecond(Engine& engine, const Layout& layout,
                                            const PatternSet& patterns, double seconds,
                                            bool gentle);

}  // namespace tripfleet

#endif  // TRIPFLEET_KERNELS_BENCHMARK_H_
