// The list of keys that passed the gate, which one kernel writes and the next reads.
#ifndef TRIPFLEET_KERNELS_SHA1_SURVIVORS_CUH_
#define TRIPFLEET_KERNELS_SHA1_SURVIVORS_CUH_

#include <cstdint>

namespace tripfleet::sha1 {

inline constexpr uint32_t kMaxSurvivors = 1 << 24;

struct Survivors {
  unsigned long long count;      // May pass kMaxSurvivors; those past it are not stored.
  uint32_t keys[kMaxSurvivors];  // Each as its number in the batch.
};

// Appends the key first_key + n for each bit n of `steps`. The whole warp calls it, and shares one
// atomic.
__device__ __forceinline__ void NoteSurvivors(Survivors& survivors, uint32_t first_key,
                                              uint64_t steps) {
  if (!__any_sync(~0U, steps != 0)) return;
  const uint32_t thread = threadIdx.x % 32;
  uint32_t through_mine = __popcll(steps);
  for (int distance = 1; distance < 32; distance *= 2) {
    const uint32_t before = __shfl_up_sync(~0U, through_mine, distance);
    if (thread >= distance) through_mine += before;
  }
  unsigned long long slot = 0;
  if (thread == 31) slot = atomicAdd(&survivors.count, through_mine);
  slot = __shfl_sync(~0U, slot, 31) + through_mine - __popcll(steps);
  for (; steps != 0 && slot < kMaxSurvivors; steps &= steps - 1) {
    survivors.keys[slot++] = first_key + __ffsll(steps) - 1;
  }
}

}  // namespace tripfleet::sha1

#endif  // TRIPFLEET_KERNELS_SHA1_SURVIVORS_CUH_
