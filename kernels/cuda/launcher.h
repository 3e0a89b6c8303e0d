// How the kernels of a layout plug into the CUDA engine.
#ifndef TRIPFLEET_KERNELS_CUDA_LAUNCHER_H_
#define TRIPFLEET_KERNELS_CUDA_LAUNCHER_H_

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>

#include "absl/status/status.h"
#include "kernels/batch_limits.h"
#include "kernels/cuda/launch_args.h"

namespace tripfleet::cuda {

struct DeviceFacts {
  int multiprocessors;
  int shared_bytes_per_multiprocessor;
};

// The kernels of one layout and their scratch memory, on the current device. All launches go to
// one stream, so they can share that memory.
class Launcher {
 public:
  virtual ~Launcher() = default;

  // Called once, before the others.
  virtual absl::Status Open(const DeviceFacts& device, cudaStream_t stream) = 0;

  // The engine halves a gate's near table until it is no larger.
  virtual size_t MaxNearBytes() const = 0;

  // For a gate that passes the share `pass_rate` of all keys. The engine also allows for the room
  // in the candidate buffer. No launch has more tiles than this gives for a rate of 0.
  virtual BatchLimits Limits(const GateView& gate, double pass_rate,
                             uint64_t evidence_threshold) const = 0;

  // Queues kernels that call Offer once for every key of the batch that passes the gate or might
  // be evidence.
  virtual absl::Status Launch(const LaunchArgs& args, cudaStream_t stream) = 0;
};

}  // namespace tripfleet::cuda

#endif  // TRIPFLEET_KERNELS_CUDA_LAUNCHER_H_
