// A batch is three kernels: Prepare draws each tile's bytes and expands them, Scan hashes every key
// and notes the few that pass the gate, and Confirm hashes those again and matches them exactly.
// So the hot loop holds nothing that is rare, and the rare work runs with full warps.
#include "kernels/sha1/cuda_launcher.h"

#include <algorithm>
#include <cmath>

#include "kernels/batch_limits.h"
#include "kernels/cuda/handles.h"
#include "kernels/sha1/scan_kernel.cuh"
#include "kernels/sha1/tables.h"
#include "kernels/sha1/variants.h"

namespace tripfleet::sha1 {
namespace {

using cuda::Check;

constexpr uint32_t kKeysPerTile = kLanes * kSteps;
// A key's number in its batch has 32 bits.
constexpr uint32_t kMaxTiles = (uint64_t{1} << 32) / kKeysPerTile;
constexpr uint32_t kThreads = 128;

template <class V>
__global__ void Prepare(Seed seed, uint32_t first_tile, uint32_t tiles, TileSchedule* schedules,
                        Survivors* survivors) {
  const uint32_t tile = blockIdx.x * blockDim.x + threadIdx.x;
  if (tile == 0) survivors->count = 0;
  if (tile < tiles) schedules[tile] = {Expand(TileBlock<V::kMap>(seed, first_tile + tile))};
}

template <class V>
__global__ void Confirm(const __grid_constant__ cuda::LaunchArgs args,
                        const TileSchedule* schedules, const Survivors* survivors) {
  if (survivors->count > kMaxSurvivors) {
    *args.candidate_count = kMaxCandidates + 1;
    return;
  }
  const uint32_t count = survivors->count;
  for (uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    const uint32_t tile = survivors->keys[i] / kKeysPerTile;
    const uint32_t index = survivors->keys[i] % kKeysPerTile;
    Block block;
    Unroll<0, 16>([&](int t) { block[t] = schedules[tile].words[t]; });
    const State<uint32_t> state = Compress(KeyBlock<V::kMap>(block, index));
    cuda::Offer(args, {args.first_tile + tile, index,
                       V::ToTrip(DigestBits<V::kFirstBit, ScalarOps>(state))});
  }
}

template <class V>
class Sha1Launcher final : public cuda::Launcher {
 public:
  absl::Status Open(const cuda::DeviceFacts& device, cudaStream_t stream) override {
    multiprocessors_ = device.multiprocessors;
    const int shared_bytes = device.shared_bytes_per_multiprocessor;
    max_near_bytes_ = shared_bytes / kBlocksPerMultiprocessor - kBlockSharedBytes;
    // With 64 KiB, a block less costs less than a table that passes too much.
    if (max_near_bytes_ < kLeastNearBytes) max_near_bytes_ = shared_bytes - kBlockSharedBytes;
    for (const GateKind kind : {GateKind::kPlainWindow, GateKind::kWindows}) {
      RETURN_IF_ERROR(Check(cudaFuncSetAttribute(
          ScanFor(kind), cudaFuncAttributeMaxDynamicSharedMemorySize, max_near_bytes_)));
    }
    RETURN_IF_ERROR(cuda::Allocate(schedules_, kMaxTiles));
    RETURN_IF_ERROR(cuda::Allocate(survivors_, 1));
    return cuda::Upload(tables_, MakeTables<GpuSplit<V>>().get(), 1, stream);
  }

  size_t MaxNearBytes() const override { return max_near_bytes_; }

  BatchLimits Limits(const GateView& gate, double pass_rate,
                     uint64_t evidence_threshold) const override {
    const double survival = (KindOf(gate) == GateKind::kRange ? kSteps : 1) * pass_rate +
                            kSteps * std::ldexp(evidence_threshold, -64);
    return {TilesThatFit(kMaxSurvivors, std::min(survival, 1.0) * kKeysPerTile, kMaxTiles),
            multiprocessors_ * kBlocksPerMultiprocessor};
  }

  absl::Status Launch(const cuda::LaunchArgs& args, cudaStream_t stream) override {
    if (args.tiles > kMaxTiles) return absl::InternalError("A batch is past the engine's limit.");
    Prepare<V><<<(args.tiles + kThreads - 1) / kThreads, kThreads, 0, stream>>>(
        args.seed, args.first_tile, args.tiles, schedules_.get(), survivors_.get());
    const GateKind kind = KindOf(args.gate);
    const size_t near_bytes =
        kind == GateKind::kRange ? 0 : size_t{4} << (32 - args.gate.near_shift);
    ScanFor(kind)<<<args.tiles, kLanes, near_bytes, stream>>>({
        .one = 1,
        .four = 4,
        .evidence_word = static_cast<uint32_t>(args.evidence_threshold >> 32),
        .schedules = schedules_.get(),
        .tables = tables_.get(),
        .survivors = survivors_.get(),
        .gate = args.gate,
    });
    Confirm<V>
        <<<16 * multiprocessors_, kThreads, 0, stream>>>(args, schedules_.get(), survivors_.get());
    return Check(cudaGetLastError());
  }

 private:
  // The system keeps 1 KiB for each block.
  static constexpr int kBlockSharedBytes = GpuSplit<V>::kColumns * sizeof(Column) + 1024;
  static constexpr int kLeastNearBytes = 16 << 10;
  static_assert(kBlocksPerMultiprocessor * kBlockSharedBytes <= 64 << 10, "too much for sm_75");

  static auto ScanFor(GateKind kind) {
    return kind == GateKind::kRange         ? Scan<V, GateKind::kRange>
           : kind == GateKind::kPlainWindow ? Scan<V, GateKind::kPlainWindow>
                                            : Scan<V, GateKind::kWindows>;
  }

  uint32_t multiprocessors_ = 0;
  int max_near_bytes_ = 0;
  cuda::DevicePointer<TileSchedule> schedules_;
  cuda::DevicePointer<Survivors> survivors_;
  cuda::DevicePointer<typename GpuSplit<V>::Tables> tables_;
};

}  // namespace

template <class V>
std::unique_ptr<cuda::Launcher> MakeLauncher() {
  return std::make_unique<Sha1Launcher<V>>();
}

template std::unique_ptr<cuda::Launcher> MakeLauncher<Short>();
template std::unique_ptr<cuda::Launcher> MakeLauncher<Long>();
template std::unique_ptr<cuda::Launcher> MakeLauncher<Sc15>();

}  // namespace tripfleet::sha1
