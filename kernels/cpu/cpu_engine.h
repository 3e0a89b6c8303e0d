// The engine that searches on a pool of CPU threads.
#ifndef TRIPFLEET_KERNELS_CPU_CPU_ENGINE_H_
#define TRIPFLEET_KERNELS_CPU_CPU_ENGINE_H_

#include <memory>

#include "absl/status/statusor.h"
#include "kernels/devices.h"
#include "kernels/engine.h"

namespace tripfleet::cpu {

// With the device's capability as its target, and its multiprocessors as threads.
absl::StatusOr<std::unique_ptr<Engine>> OpenCpuEngine(const Device& device);

}  // namespace tripfleet::cpu

#endif  // TRIPFLEET_KERNELS_CPU_CPU_ENGINE_H_
