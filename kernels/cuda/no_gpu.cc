#include "kernels/cuda/gpu.h"

namespace tripfleet::cuda {

absl::StatusOr<std::vector<Device>> ListGpus() {
  return absl::NotFoundError(
      "this executable was built without CUDA; install the CUDA toolkit and build it again");
}

absl::StatusOr<std::unique_ptr<Engine>> OpenGpuEngine(const Device& /*device*/) {
  return ListGpus().status();
}

}  // namespace tripfleet::cuda
