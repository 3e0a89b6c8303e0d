// Finds this machine's devices and opens engines on them.
#ifndef TRIPFLEET_KERNELS_DEVICES_H_
#define TRIPFLEET_KERNELS_DEVICES_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "kernels/engine.h"

namespace tripfleet {

struct Device {
  std::optional<int> gpu;  // The CUDA ordinal; none for the CPU.
  std::string id;          // "gpu0" or "cpu".
  std::string name;
  std::string capability;   // "sm_90", or the CPU's vector instructions: "avx2".
  int multiprocessors = 0;  // For the CPU, the threads that will search.
  int clock_mhz = 0;
  uint64_t memory_bytes = 0;
  std::string pci_address;
  std::string problem;  // Why it cannot be used and the remedy, as a clause; or empty.
};

// Every NVIDIA card, usable or not, and then the CPU.
std::vector<Device> ListDevices();

// The devices that `choice` names: "cpu", "gpu", "all", GPU numbers such as "0,2", or "" for every
// GPU, or the CPU if the machine has no NVIDIA card. `threads` is for the CPU; 0 means all that
// the process may use. InvalidArgument for a bad choice, and FailedPrecondition, with the remedy,
// if a chosen card cannot be used.
absl::StatusOr<std::vector<Device>> ChooseDevices(std::string_view choice, int threads);

// Call it on the thread that will use the engine. Opening a GPU again after an error resets it.
absl::StatusOr<std::unique_ptr<Engine>> OpenEngine(const Device& device);

}  // namespace tripfleet

#endif  // TRIPFLEET_KERNELS_DEVICES_H_
