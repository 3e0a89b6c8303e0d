#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "kernels/cuda/gpu.h"

namespace tripfleet::cuda {
namespace {

constexpr std::array kBuiltFor = {TF_CUDA_ARCHS};  // Rising, and the last also as PTX.
// A runtime works with every driver of its major version.
constexpr int kOldestDriver = CUDART_VERSION >= 13000 ? 580 : 525;

absl::Status ExplainNoGpu(cudaError_t error) {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) {
    return absl::NotFoundError(
        absl::StrCat("no NVIDIA driver is loaded; install version ", kOldestDriver, " or later"));
  }
  if (error == cudaErrorInsufficientDriver) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "the NVIDIA driver supports CUDA %d.%d, which is too old; install version %d or later",
        driver / 1000, driver % 1000 / 10, kOldestDriver));
  }
  if (error == cudaErrorNoDevice) {
    return absl::NotFoundError(
        "the NVIDIA driver offers no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES");
  }
  return absl::FailedPreconditionError(absl::StrCat(
      "the NVIDIA driver fails with \"", cudaGetErrorString(error), "\"; check nvidia-smi"));
}

bool HasCodeFor(int arch) {
  return arch >= kBuiltFor.back() || std::ranges::any_of(kBuiltFor, [&](int built) {
           return built / 10 == arch / 10 && built <= arch;
         });
}

Device Describe(int gpu) {
  Device device{.gpu = gpu, .id = absl::StrCat("gpu", gpu)};
  cudaDeviceProp properties;
  if (const cudaError_t error = cudaGetDeviceProperties(&properties, gpu); error != cudaSuccess) {
    device.problem = std::string(ExplainNoGpu(error).message());
    return device;
  }
  const int arch = 10 * properties.major + properties.minor;
  int clock_khz = 0;
  cudaDeviceGetAttribute(&clock_khz, cudaDevAttrClockRate, gpu);
  device.name = properties.name;
  device.capability = absl::StrCat("sm_", arch);
  device.multiprocessors = properties.multiProcessorCount;
  device.clock_mhz = clock_khz / 1000;
  device.memory_bytes = properties.totalGlobalMem;
  device.pci_address = absl::StrFormat("%04x:%02x:%02x.0", properties.pciDomainID,
                                       properties.pciBusID, properties.pciDeviceID);
  if (!HasCodeFor(arch)) {
    device.problem = absl::StrCat("this executable has no code for ", device.capability,
                                  "; build it with TRIPFLEET_CUDA_ARCHS=", arch,
                                  arch < 75 ? " and CUDA 12" : "");
  }
  return device;
}

}  // namespace

absl::StatusOr<std::vector<Device>> ListGpus() {
  int count = 0;
  if (const cudaError_t error = cudaGetDeviceCount(&count); error != cudaSuccess) {
    return ExplainNoGpu(error);
  }
  std::vector<Device> devices;
  devices.reserve(count);
  for (int gpu = 0; gpu < count; ++gpu) devices.push_back(Describe(gpu));
  return devices;
}

}  // namespace tripfleet::cuda
