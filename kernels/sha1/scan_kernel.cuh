// The hot kernel: hashes every key of a batch, and notes those that pass the gate.
#ifndef TRIPFLEET_KERNELS_SHA1_SCAN_KERNEL_CUH_
#define TRIPFLEET_KERNELS_SHA1_SCAN_KERNEL_CUH_

#include <cstdint>

#include "kernels/cuda/pipe_ops.cuh"
#include "kernels/gate/gate_view.h"
#include "kernels/sha1/split_schedule.h"
#include "kernels/sha1/survivors.cuh"

namespace tripfleet::sha1 {

inline constexpr int kKeysAtOnce = 4;  // One 16-byte read of a column.
inline constexpr int kBlocksPerMultiprocessor = 2;

// More columns take longer to fill than they save.
template <class V>
using GpuSplit = Split<V::kMap, /*kExtraColumns=*/70, /*kPack=*/4>;

struct alignas(16) TileSchedule {
  Schedule words;
};

template <class V>
struct ScanArgs {
  uint32_t one;  // See PipeOps.
  uint32_t four;
  uint32_t evidence_word;  // No evidence has a greater first word.
  const TileSchedule* schedules;
  const typename GpuSplit<V>::Tables* tables;
  Survivors* survivors;
  GateView gate;
};

// The padding puts the columns that a warp chooses between into different banks.
inline constexpr uint32_t kQuadsPerColumn = kSteps / 4;
using Column = uint4[kQuadsPerColumn + 1];

template <class S>
__device__ __forceinline__ void FillColumns(Column* columns, const typename S::Tables& tables,
                                            const Schedule& tile) {
  constexpr uint32_t kColumnsAtOnce = kLanes / kQuadsPerColumn;
  const uint32_t quad = threadIdx.x % kQuadsPerColumn;
#pragma unroll
  for (uint32_t first = 0; first < S::kColumns; first += kColumnsAtOnce) {
    const size_t column = size_t{first} + threadIdx.x / kQuadsPerColumn;
    if (first + kColumnsAtOnce > S::kColumns && column >= S::kColumns) break;
    const ColumnRule rule = cuda::LoadWide<ColumnRule>(&tables.rules[column]);
    const uint4 bits = cuda::LoadWide<uint4>(&tables.steps[column][4 * quad]);
    columns[column][quad] = {rule.Entry(tile, bits.x), rule.Entry(tile, bits.y),
                             rule.Entry(tile, bits.z), rule.Entry(tile, bits.w)};
  }
}

// Follows the keys of one lane through the gate, with no branch that depends on a key. A range and
// the evidence are checked once, on the least value seen, and then all of the lane's keys survive.
template <GateKind kKind>
class LaneGate {
 public:
  using Trips = std::array<std::array<uint32_t, 3>, kKeysAtOnce>;

  __device__ __forceinline__ LaneGate(const GateView& gate, const cuda::PipeOps& ops)
      : gate_(gate), ops_(ops), minus_range_first_(ops.zero - gate.range_first) {}

  __device__ __forceinline__ void Take(const Trips& trips) {
    Unroll<0, kKeysAtOnce>([&](int key) {
      least_word_ = min(least_word_, trips[key][0]);
      if constexpr (kKind == GateKind::kRange) {
        least_in_range_ = min(least_in_range_, ops_.Add(trips[key][0], minus_range_first_));
      }
    });
    if constexpr (kKind != GateKind::kRange) {
      constexpr bool kPlain = kKind == GateKind::kPlainWindow;
      const auto found = PassWindows<cuda::PipeOps, kKeysAtOnce, kPlain>(ops_, gate_, trips);
      uint32_t group = 0;
      Unroll<0, kKeysAtOnce>([&](int key) { group = __funnelshift_r(group, found[key], 1); });
      passed_ = passed_ >> kKeysAtOnce | uint64_t{group} << 32;
    }
  }

  // A bit for each step, once all are taken.
  __device__ __forceinline__ uint64_t Surviving(uint32_t evidence_word) const {
    static_assert(kSteps == 64);
    const bool in_range = kKind == GateKind::kRange && least_in_range_ <= gate_.range_span;
    return in_range || least_word_ <= evidence_word ? ~uint64_t{0} : passed_;
  }

 private:
  const GateView& gate_;
  const cuda::PipeOps& ops_;
  const uint32_t minus_range_first_;
  uint32_t least_word_ = ~0U;
  uint32_t least_in_range_ = ~0U;
  uint64_t passed_ = 0;
};

// A block is a tile, and a thread is a lane. Dynamic shared memory holds the gate's near table.
template <class V, GateKind kKind>
__global__ void __launch_bounds__(kLanes, kBlocksPerMultiprocessor)
    Scan(const __grid_constant__ ScanArgs<V> args) {
  using S = GpuSplit<V>;
  __shared__ Column columns[S::kColumns];
  extern __shared__ uint4 near[];

  if constexpr (kKind != GateKind::kRange) {
    const uint32_t quads = 1 << (30 - args.gate.near_shift);
    for (uint32_t i = threadIdx.x; i < quads; i += kLanes) {
      near[i] = reinterpret_cast<const uint4*>(args.gate.near)[i];
    }
  }
  const Schedule& tile = args.schedules[blockIdx.x].words;
  FillColumns<S>(columns, *args.tables, tile);

  using Tables = typename S::Tables;
  const uint32_t* first_pack = &args.tables->lanes[Tables::At(0, threadIdx.x)];
  std::array<std::array<uint32_t, 4>, Tables::kPacks> packs;
  Unroll<0, Tables::kPacks>([&](int i) {
    packs[i] = cuda::LoadWide<std::array<uint32_t, 4>>(first_pack + Tables::At(4 * i, 0));
  });
  const auto lane_word = [&](int word) { return packs[word / 4][word % 4]; };
  auto lane = S::template MakeLane<uint32_t>(cuda::LoadWide<Schedule>(&tile), lane_word);
  uint32_t chosen[kRounds] = {};  // In bytes from the word's first column.
  Unroll<S::kFirstRound + 1, kRounds>([&](auto t) {
    using R = typename S::template Round<t>;
    if constexpr (R::kHasChoice) {
      chosen[t] = lane_word(R::kChoiceIndex) * sizeof(Column);
      cuda::KeepInRegister(chosen[t]);
    }
    if constexpr (R::kSource != Source::kColumn && !R::kFixed) cuda::KeepInRegister(lane.own[t]);
  });
  __syncthreads();

  const cuda::PipeOps ops{.one = args.one,
                          .four = args.four,
                          .zero = cuda::PerThreadZero(),
                          .near = cuda::SharedAddress(near)};
  LaneGate<kKind> gate(args.gate, ops);
  const uint32_t begin = cuda::SharedAddress(columns);
#pragma unroll 1
  for (uint32_t at = begin; at != begin + 4 * kSteps; at += 4 * kKeysAtOnce) {
    std::array<uint32_t, kKeysAtOnce> entries;
    const auto states = S::template Hash<kKeysAtOnce>(ops, lane, [&]<class R>(R, int key) {
      if (key == 0) {
        entries =
            cuda::LoadShared(chosen[R::kNumber] + at + R::kFirstColumn * uint32_t{sizeof(Column)});
      }
      return entries[key];
    });
    typename LaneGate<kKind>::Trips trips;
    Unroll<0, kKeysAtOnce>(
        [&](int key) { trips[key] = DigestBits<V::kFirstBit, cuda::PipeOps>(states[key]); });
    gate.Take(trips);
  }
  NoteSurvivors(*args.survivors, (blockIdx.x * kLanes + threadIdx.x) * kSteps,
                gate.Surviving(args.evidence_word));
}

}  // namespace tripfleet::sha1

#endif  // TRIPFLEET_KERNELS_SHA1_SCAN_KERNEL_CUH_
