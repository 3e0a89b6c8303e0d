// The GPUs as CUDA sees them. A build without CUDA has these functions from no_gpu.cc.
#ifndef TRIPFLEET_KERNELS_CUDA_GPU_H_
#define TRIPFLEET_KERNELS_CUDA_GPU_H_

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "kernels/devices.h"
#include "kernels/engine.h"

namespace tripfleet::cuda {

// Not empty. If CUDA has no GPU to offer, the error gives the cause and the remedy, without a
// final stop; it is NotFound if there may simply be no card.
absl::StatusOr<std::vector<Device>> ListGpus();

// For a device from ListGpus that has no problem.
absl::StatusOr<std::unique_ptr<Engine>> OpenGpuEngine(const Device& device);

}  // namespace tripfleet::cuda

#endif  // TRIPFLEET_KERNELS_CUDA_GPU_H_
