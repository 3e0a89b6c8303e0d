#include "kernels/des/cuda_launcher.h"

#include <algorithm>

#include "kernels/cuda/handles.h"
#include "kernels/des/scan_kernel.cuh"

namespace tripfleet::des {
namespace {

constexpr uint32_t kMaxTiles = 1 << 18;

class DesLauncher final : public cuda::Launcher {
 public:
  explicit DesLauncher(const DesKeyMap& map) : map_(map) {}

  absl::Status Open(const cuda::DeviceFacts& device, cudaStream_t stream) override {
    const uint32_t threads = device.multiprocessors * kThreads;
    wave_tiles_ = std::max(1U, threads / (map_.rows_per_tile * WordsPerRow(map_)));
    return cuda::Upload(columns_, &ColumnPlanesOf(map_), 1, stream);
  }

  // Lookups are few beside the hashing, so the table stays whole and in global memory.
  size_t MaxNearBytes() const override { return sizeof(uint32_t) << kMaxNearWordsLog2; }

  BatchLimits Limits(const GateView& /*gate*/, double /*pass_rate*/,
                     uint64_t /*evidence_threshold*/) const override {
    return {kMaxTiles, wave_tiles_};
  }

  absl::Status Launch(const cuda::LaunchArgs& batch, cudaStream_t stream) override {
    const uint32_t first_row = batch.first_tile * map_.rows_per_tile;
    const uint32_t last_row = first_row + batch.tiles * map_.rows_per_tile - 1;
    ScanArgs args = {
        .batch = batch,
        .map = map_,
        .seed = ToDesSeed(batch.seed),
        .columns = columns_.get(),
        .first_block = BlockOf(first_row, 0),
        .minus_one = ~0U,
    };
    const uint32_t salt = map_.Salt(args.seed);
    for (int bit = 0; bit < kSaltBits; ++bit) {
      args.salt[0][bit] = salt >> bit & 1;
      args.salt[1][bit] = -args.salt[0][bit];
    }
    const uint32_t blocks = BlockOf(last_row, WordsPerRow(map_) - 1) + 1 - args.first_block;
    Scan<<<blocks, kThreads, 0, stream>>>(args);
    return cuda::Check(cudaGetLastError());
  }

 private:
  uint32_t BlockOf(uint32_t row, uint32_t word) const {
    return row / map_.radix * BlocksPerGroup(map_) +
           (row % map_.radix * WordsPerRow(map_) + word) / kThreads;
  }

  const DesKeyMap map_;
  uint32_t wave_tiles_ = 1;
  cuda::DevicePointer<ColumnPlanes> columns_;
};

}  // namespace

std::unique_ptr<cuda::Launcher> MakeLauncher(const DesKeyMap& map) {
  return std::make_unique<DesLauncher>(map);
}

}  // namespace tripfleet::des
