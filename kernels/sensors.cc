#include "kernels/sensors.h"

#include <dlfcn.h>

namespace tripfleet {
namespace {

// NVML comes with the driver, so it is loaded at run time. Its functions return 0 for success.
template <class... Arguments>
bool Call(void* library, const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name));
  return function != nullptr && function(arguments...) == 0;
}

void* Nvml() {
  static void* const library = [] {
    void* loaded = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    return loaded != nullptr && Call(loaded, "nvmlInit_v2") ? loaded : nullptr;
  }();
  return library;
}

}  // namespace

Sensors ReadSensors(const Device& device) {
  constexpr int kGpuDie = 0;               // NVML_TEMPERATURE_GPU
  constexpr int kMultiprocessorClock = 1;  // NVML_CLOCK_SM
  Sensors sensors;
  void* gpu = nullptr;
  // By address, since CUDA and NVML may number the cards differently.
  if (device.pci_address.empty() || Nvml() == nullptr ||
      !Call(Nvml(), "nvmlDeviceGetHandleByPciBusId_v2", device.pci_address.c_str(), &gpu)) {
    return sensors;
  }
  unsigned value = 0;
  if (Call(Nvml(), "nvmlDeviceGetTemperature", gpu, kGpuDie, &value)) sensors.temperature_c = value;
  if (Call(Nvml(), "nvmlDeviceGetPowerUsage", gpu, &value)) sensors.power_w = value / 1e3;
  if (Call(Nvml(), "nvmlDeviceGetClockInfo", gpu, kMultiprocessorClock, &value)) {
    sensors.clock_mhz = value;
  }
  return sensors;
}

}  // namespace tripfleet
