// This machine's processor, and the sets of vector instructions that it can search with.
#ifndef TRIPFLEET_KERNELS_CPU_CPU_DEVICE_H_
#define TRIPFLEET_KERNELS_CPU_CPU_DEVICE_H_

#include <string_view>
#include <vector>

#include "kernels/cpu/tile_search.h"
#include "kernels/devices.h"

namespace tripfleet::cpu {

struct Target {
  std::string_view name;  // A Device's capability.
  TileSearch (*find_search)(const Layout& layout);
};

// Those that this processor runs, fastest first. "portable" is always there.
std::vector<Target> SupportedTargets();

// With the fastest target, and a thread for each core that the process may use.
Device DescribeCpu();

}  // namespace tripfleet::cpu

#endif  // TRIPFLEET_KERNELS_CPU_CPU_DEVICE_H_
