// The size of a batch for a buffer of a given size.
#ifndef TRIPFLEET_KERNELS_BATCH_LIMITS_H_
#define TRIPFLEET_KERNELS_BATCH_LIMITS_H_

#include <algorithm>
#include <cstdint>

namespace tripfleet {

// What an engine can take at once.
struct BatchLimits {
  uint32_t max_tiles;
  // The device is fullest with a multiple of this many tiles.
  uint32_t wave_tiles;
};

// The most tiles, from 1 to `limit`, for which `per_tile` entries each are expected to fill no
// more than half of a buffer.
inline uint32_t TilesThatFit(double capacity, double per_tile, uint32_t limit) {
  return 2 * per_tile * limit <= capacity ? limit : std::max(1.0, capacity / (2 * per_tile));
}

}  // namespace tripfleet

#endif  // TRIPFLEET_KERNELS_BATCH_LIMITS_H_
