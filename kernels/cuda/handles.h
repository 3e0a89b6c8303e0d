// Owners of CUDA resources, and CUDA errors as a Status.
#ifndef TRIPFLEET_KERNELS_CUDA_HANDLES_H_
#define TRIPFLEET_KERNELS_CUDA_HANDLES_H_

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "common/status_macros.h"

namespace tripfleet::cuda {

inline absl::Status Check(cudaError_t error) {
  if (error == cudaSuccess) return absl::OkStatus();
  return absl::InternalError(std::string("CUDA reports: ") + cudaGetErrorString(error) + ".");
}

template <auto kRelease>
struct Releaser {
  template <class T>
  void operator()(T* handle) const {
    kRelease(handle);
  }
};

template <class T>
using DevicePointer = std::unique_ptr<T, Releaser<cudaFree>>;
// Host memory that kernels can write to directly.
template <class T>
using PinnedPointer = std::unique_ptr<T, Releaser<cudaFreeHost>>;
using Stream = std::unique_ptr<CUstream_st, Releaser<cudaStreamDestroy>>;
using Event = std::unique_ptr<CUevent_st, Releaser<cudaEventDestroy>>;

// Gives `owner` the handle that create(&handle, arguments...) makes.
template <class T, class Deleter, class Handle, class... Parameters, class... Arguments>
absl::Status Create(std::unique_ptr<T, Deleter>& owner,
                    cudaError_t (*create)(Handle*, Parameters...), Arguments... arguments) {
  Handle handle = nullptr;
  RETURN_IF_ERROR(Check(create(&handle, arguments...)));
  owner.reset(static_cast<T*>(handle));
  return absl::OkStatus();
}

template <class T>
absl::Status Allocate(DevicePointer<T>& owner, size_t count) {
  return Create(owner, static_cast<cudaError_t (*)(void**, size_t)>(cudaMalloc), count * sizeof(T));
}

template <class T>
absl::Status Allocate(PinnedPointer<T>& owner, size_t count) {
  return Create(owner, static_cast<cudaError_t (*)(void**, size_t)>(cudaMallocHost),
                count * sizeof(T));
}

// Copies `count` items to new device memory, ahead of whatever `stream` is given next. They may be
// freed on return.
template <class T>
absl::Status Upload(DevicePointer<T>& owner, const T* items, size_t count, cudaStream_t stream) {
  if (count == 0) return absl::OkStatus();
  RETURN_IF_ERROR(Allocate(owner, count));
  return Check(
      cudaMemcpyAsync(owner.get(), items, count * sizeof(T), cudaMemcpyHostToDevice, stream));
}

}  // namespace tripfleet::cuda

#endif  // TRIPFLEET_KERNELS_CUDA_HANDLES_H_
