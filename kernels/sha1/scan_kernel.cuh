// The hot kernel: hashes every key of a batch, and notes those that pass the gate.
#ifndef TRIPFLEET_KERNELS_SHA1_SCAN_KERNEL_CUH_
#define TRIPFLEET_KERNELS_SHA1_SCAN_KERNEL_CUH_

#include <cstdint>

#include "kernels/gate/gate_view.h"
#include "kernels/sha1/split_schedule.h"
#include "kernels/word_ops.h"

#ifndef GROUP
#define GROUP 4
#endif
#ifndef PIN
#define PIN 1
#endif
namespace tripfleet::sha1 {

inline constexpr int kKeysAtOnce = GROUP;
inline constexpr int kBlocksPerMultiprocessor = 2;
inline constexpr uint32_t kMaxSurvivors = 1 << 24;

struct alignas(16) TileSchedule {
  Schedule words;
};

// The keys to look at again, each as its number in the batch.
struct Survivors {
  unsigned long long count;  // May pass kMaxSurvivors; those past it are not stored.
  uint32_t keys[kMaxSurvivors];
};

template <class V>
struct ScanArgs {
  uint32_t one;  // See PipeOps.
  uint32_t four;
  uint32_t evidence_word;  // No evidence has a greater first word.
  const TileSchedule* schedules;
  const typename Split<V::kMap>::Tables* tables;
  Survivors* survivors;
  GateView gate;
};

// Rotations and logic fill the ALU pipe. x * one + y, with a `one` that the compiler cannot see
// through, stays an IMAD and runs on the FMA pipe instead. `one` has to stay in a uniform
// register, or register reads become the limit; a single IMAD with an immediate would move it out.
struct PipeOps : ScalarOps {
  uint32_t one;
  uint32_t four;
  uint32_t near_address;

  // Reads the block's copy of the near table.
  __device__ __forceinline__ Word Lookup(const uint32_t* /*table*/, Word index) const {
    Word word;
    asm("ld.shared.u32 %0, [%1];" : "=r"(word) : "r"(index * four + near_address));
    return word;
  }

  __device__ __forceinline__ Word Add(Word x, Word y) const {
    Word sum;
    asm("mad.lo.u32 %0, %1, %2, %3;" : "=r"(sum) : "r"(x), "r"(one), "r"(y));
    return sum;
  }
};

__device__ __forceinline__ uint32_t SharedAddress(const void* pointer) {
  uint32_t address = __cvta_generic_to_shared(pointer);
  asm volatile("" : "+r"(address));
  return address;
}

// Appends the key first_key + n for each bit n of `steps`, with one atomic for the warp.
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

// A thread is a lane, and a block is a tile. The loop over steps has no branch
// that depends on a key: a range and the evidence are checked once a tile, on the least value that
// the lane saw, and then all of its keys survive. Dynamic shared memory holds the
// gate's near table.
template <class V, GateKind kKind>
__global__ void __launch_bounds__(kLanes, kBlocksPerMultiprocessor)
    Scan(const __grid_constant__ ScanArgs<V> args) {
  using S = Split<V::kMap>;
  constexpr bool kWindows = kKind != GateKind::kRange;
  // The padding spreads the writes of neighbouring steps over the banks.
  constexpr int kRowQuads = S::kColumns / 4 | 1;
  __shared__ uint4 rows[kSteps][kRowQuads];
  extern __shared__ uint4 near[];

  if constexpr (kWindows) {
    const uint32_t quads = 1 << (30 - args.gate.near_shift);
    for (uint32_t i = threadIdx.x; i < quads; i += kLanes) {
      near[i] = reinterpret_cast<const uint4*>(args.gate.near)[i];
    }
  }
  const PipeOps ops{.one = args.one, .four = args.four, .near_address = SharedAddress(near)};
  const uint32_t tile = blockIdx.x;
  const TileSchedule& schedule = args.schedules[tile];
  if (threadIdx.x < kSteps) {
    const typename S::Row row = S::MakeRow(*args.tables, schedule.words, threadIdx.x);
    Unroll<0, S::kColumns / 4>([&](int i) {
      rows[threadIdx.x][i] = {row[4 * i], row[4 * i + 1], row[4 * i + 2], row[4 * i + 3]};
    });
  }
  auto lane = S::template MakeLane<uint32_t>(
      schedule.words, [&](int word) { return args.tables->lane[word][threadIdx.x]; });
  // Or the compiler would load or compute them again inside the loop.
  Unroll<S::kFirstRound + 1, kRounds>([&](auto t) {
    using R = typename S::template Round<t>;
    if constexpr (R::kSource != Source::kRow && !R::kFixed && (PIN || R::kLaneBits))
      asm volatile("" : "+r"(lane.own[t]));
  });
  __syncthreads();

  uint32_t least_word = ~0U;
  uint32_t least_in_range = ~0U;
  uint64_t passed = 0;
  uint32_t address = SharedAddress(rows);
#pragma unroll 1
  for (uint32_t step = 0; step < kSteps;
       step += kKeysAtOnce, address += kKeysAtOnce * sizeof rows[0]) {
    uint32_t quads[kKeysAtOnce][4];
    const auto states = S::template Hash<kKeysAtOnce>(ops, lane, [&](auto key, auto column) {
      uint32_t* quad = quads[key];
      if constexpr (column % 4 == 0) {
        asm volatile("ld.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(quad[0]), "=r"(quad[1]), "=r"(quad[2]), "=r"(quad[3])
                     : "r"(address + key * uint32_t{sizeof rows[0]} + 4 * column));
      }
      return quad[column % 4];
    });
    std::array<std::array<uint32_t, 3>, kKeysAtOnce> trips;
    Unroll<0, kKeysAtOnce>([&](int key) {
      trips[key] = DigestBits<V::kFirstBit, PipeOps>(states[key]);
      least_word = min(least_word, trips[key][0]);
      if (!kWindows) least_in_range = min(least_in_range, trips[key][0] - args.gate.range_first);
    });
    if constexpr (kWindows) {
      const auto found = PassWindows < PipeOps, kKeysAtOnce,
                 kKind == GateKind::kPlainWindow > (ops, args.gate, trips);
      uint32_t group = 0;
      Unroll<0, kKeysAtOnce>([&](int key) { group = __funnelshift_r(group, found[key], 1); });
      passed = passed >> kKeysAtOnce | uint64_t{group} << 32;
    }
  }
  if (least_word <= args.evidence_word || (!kWindows && least_in_range <= args.gate.range_span)) {
    passed = ~uint64_t{0};
  }
  NoteSurvivors(*args.survivors, (tile * kLanes + threadIdx.x) * kSteps, passed);
}

}  // namespace tripfleet::sha1

#endif  // TRIPFLEET_KERNELS_SHA1_SCAN_KERNEL_CUH_
