// A GPU's temperature, power and clock, from the driver's NVML library.
#ifndef TRIPFLEET_KERNELS_SENSORS_H_
#define TRIPFLEET_KERNELS_SENSORS_H_

#include <optional>

#include "kernels/devices.h"

namespace tripfleet {

struct Sensors {
  std::optional<double> temperature_c, power_w, clock_mhz;
};

// Leaves out what cannot be read, which for the CPU is everything. Thread-safe. The first call can
// take a tenth of a second.
Sensors ReadSensors(const Device& device);

}  // namespace tripfleet

#endif  // TRIPFLEET_KERNELS_SENSORS_H_
