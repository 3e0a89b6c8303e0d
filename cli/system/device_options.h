// The options that choose what to search on.
#ifndef TRIPFLEET_CLI_SYSTEM_DEVICE_OPTIONS_H_
#define TRIPFLEET_CLI_SYSTEM_DEVICE_OPTIONS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/parser/option.h"
#include "kernels/devices.h"

namespace tripfleet {

inline constexpr char kDeviceHeading[] = "Device options";

struct DeviceOptions {
  std::string devices;
  int threads = 0;
  bool gentle = false;

  std::vector<Option> Options();
  absl::StatusOr<std::vector<Device>> Choose() const { return ChooseDevices(devices, threads); }
};

Option PriceOption(std::optional<double>& price_per_hour);

// For a sentence: "2 x NVIDIA H100 and the CPU (16 threads, avx2)".
std::string DescribeDevices(const std::vector<Device>& devices);

}  // namespace tripfleet

#endif  // TRIPFLEET_CLI_SYSTEM_DEVICE_OPTIONS_H_
