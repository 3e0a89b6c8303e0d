#include <array>
#include <list>
#include <map>
#include <memory>

#include "common/keys/des_layouts.h"
#include "common/keys/sha1_layouts.h"
#include "common/status_macros.h"
#include "kernels/batch_support.h"
#include "kernels/cuda/gpu.h"
#include "kernels/cuda/handles.h"
#include "kernels/cuda/launcher.h"
#include "kernels/des/cuda_launcher.h"
#include "kernels/sha1/cuda_launcher.h"
#include "kernels/sha1/variants.h"

namespace tripfleet::cuda {
namespace {

std::unique_ptr<Launcher> MakeLauncher(const Layout& layout) {
  if (&layout == &kSha1Layout) return sha1::MakeLauncher<sha1::Short>();
  if (&layout == &kSha1LongLayout) return sha1::MakeLauncher<sha1::Long>();
  if (&layout == &kSc15Layout) return sha1::MakeLauncher<sha1::Sc15>();
  if (&layout == &kDesLayout) return des::MakeLauncher(kDesKeyMap);
  if (&layout == &kDesRawLayout) return des::MakeLauncher(kDesRawKeyMap);
  return nullptr;
}

// Batches run one after another on one stream, so the GPU goes from one to the next without
// waiting for the host. Kernels write candidates straight into host memory.
class GpuEngine final : public Engine {
 public:
  // Kernels that still run write to the slots.
  ~GpuEngine() override {
    if (stream_ != nullptr) cudaStreamSynchronize(stream_.get());
  }

  absl::Status Open(int gpu) {
    // An earlier error leaves the context unusable until it is reset.
    if (cudaSetDevice(gpu) != cudaSuccess || cudaFree(nullptr) != cudaSuccess) {
      cudaDeviceReset();
      RETURN_IF_ERROR(Check(cudaSetDevice(gpu)));
    }
    cudaGetLastError();
    RETURN_IF_ERROR(Check(
        cudaDeviceGetAttribute(&facts_.multiprocessors, cudaDevAttrMultiProcessorCount, gpu)));
    RETURN_IF_ERROR(
        Check(cudaDeviceGetAttribute(&facts_.shared_bytes_per_multiprocessor,
                                     cudaDevAttrMaxSharedMemoryPerMultiprocessor, gpu)));
    RETURN_IF_ERROR(Create(stream_, cudaStreamCreateWithFlags, cudaStreamNonBlocking));
    RETURN_IF_ERROR(Allocate(device_count_, 1));
    for (Slot& slot : slots_) {
      RETURN_IF_ERROR(Allocate(slot.candidates, kMaxCandidates));
      RETURN_IF_ERROR(Allocate(slot.count, 1));
      RETURN_IF_ERROR(Create(slot.start, cudaEventCreateWithFlags, cudaEventDefault));
      RETURN_IF_ERROR(Create(slot.end, cudaEventCreateWithFlags, cudaEventBlockingSync));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<BatchLimits> Limits(const Batch& batch) override {
    ASSIGN_OR_RETURN(const Loaded* loaded, Load(batch));
    BatchLimits limits =
        loaded->launcher->Limits(loaded->gate, loaded->pass_rate, batch.evidence_threshold);
    limits.max_tiles = TilesForCandidates(batch, limits.max_tiles);
    return limits;
  }

  absl::Status Submit(const Batch& batch) override {
    ASSIGN_OR_RETURN(const Loaded* loaded, Load(batch));
    Slot& slot = slots_[submitted_++ % kBatchesInFlight];
    slot.batch = batch;
    cudaStream_t stream = stream_.get();
    RETURN_IF_ERROR(Check(cudaEventRecord(slot.start.get(), stream)));
    RETURN_IF_ERROR(Check(cudaMemsetAsync(device_count_.get(), 0, sizeof(uint32_t), stream)));
    RETURN_IF_ERROR(loaded->launcher->Launch(
        {
            .seed = batch.seed,
            .first_tile = batch.first_tile,
            .tiles = batch.tiles,
            .evidence_threshold = batch.evidence_threshold,
            .gate = loaded->gate,
            .match_table = loaded->match_table.get(),
            .candidate_count = device_count_.get(),
            .candidates = slot.candidates.get(),
        },
        stream));
    RETURN_IF_ERROR(Check(cudaMemcpyAsync(slot.count.get(), device_count_.get(), sizeof(uint32_t),
                                          cudaMemcpyDeviceToHost, stream)));
    return Check(cudaEventRecord(slot.end.get(), stream));
  }

  absl::StatusOr<BatchResult> Collect() override {
    Slot& slot = slots_[collected_++ % kBatchesInFlight];
    RETURN_IF_ERROR(Check(cudaEventSynchronize(slot.end.get())));
    float milliseconds = 0;
    RETURN_IF_ERROR(Check(cudaEventElapsedTime(&milliseconds, slot.start.get(), slot.end.get())));
    BatchResult result{.busy_seconds = milliseconds / 1e3};
    if (*slot.count <= kMaxCandidates) {
      result.tiles_done = slot.batch.tiles;
      result.candidates.assign(slot.candidates.get(), slot.candidates.get() + *slot.count);
      SortCandidates(result.candidates);
    }
    slot.batch = {};
    return result;
  }

 private:
  struct Slot {
    Batch batch;  // Keeps its filter loaded.
    PinnedPointer<Candidate> candidates;
    PinnedPointer<uint32_t> count;
    Event start, end;
  };

  // A filter on the device, for one layout. It stays as long as anyone holds the filter.
  struct Loaded {
    std::weak_ptr<const Filter> filter;
    Launcher* launcher = nullptr;
    GateView gate;
    double pass_rate = 1;
    DevicePointer<uint32_t> near, far;
    DevicePointer<uint64_t> match_table;
  };

  absl::StatusOr<const Loaded*> Load(const Batch& batch) {
    std::unique_ptr<Launcher>& launcher = launchers_[batch.layout];
    if (launcher == nullptr) {
      launcher = MakeLauncher(*batch.layout);
      RETURN_IF_ERROR(launcher->Open(facts_, stream_.get()));
    }
    for (const Loaded& loaded : loaded_) {
      if (loaded.launcher == launcher.get() && loaded.filter.lock() == batch.filter) return &loaded;
    }
    // Freeing waits for the GPU, so it is done along with a load, which may wait too.
    loaded_.remove_if([](const Loaded& loaded) { return loaded.filter.expired(); });

    const Gate gate(batch.filter->gate(), launcher->MaxNearBytes());
    const absl::Span<const uint64_t> table = batch.filter->index().table();
    Loaded loaded{batch.filter, launcher.get(), gate.view(), gate.pass_rate()};
    RETURN_IF_ERROR(Upload(loaded.near, gate.near().data(), gate.near().size(), stream_.get()));
    RETURN_IF_ERROR(Upload(loaded.far, gate.far().data(), gate.far().size(), stream_.get()));
    RETURN_IF_ERROR(Upload(loaded.match_table, table.data(), table.size(), stream_.get()));
    loaded.gate.near = loaded.near.get();
    loaded.gate.far = loaded.far.get();
    return &loaded_.emplace_back(std::move(loaded));
  }

  DeviceFacts facts_{};
  Stream stream_;
  DevicePointer<uint32_t> device_count_;
  std::array<Slot, kBatchesInFlight> slots_;
  uint64_t submitted_ = 0;
  uint64_t collected_ = 0;
  std::map<const Layout*, std::unique_ptr<Launcher>> launchers_;
  std::list<Loaded> loaded_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Engine>> OpenGpuEngine(const Device& device) {
  auto engine = std::make_unique<GpuEngine>();
  RETURN_IF_ERROR(engine->Open(*device.gpu));
  return engine;
}

}  // namespace tripfleet::cuda
