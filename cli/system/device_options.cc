#include "cli/system/device_options.h"

#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "cli/output/format.h"

namespace tripfleet {

std::vector<Option> DeviceOptions::Options() {
  constexpr int kMaxThreads = 4096;
  return {
      Suggest({"cpu", "gpu", "all"},
              Text("--devices", "LIST", devices,
                   "cpu, gpu, all, or GPUs such as 0,2 (default: every GPU, else the CPU)")),
      Value("--threads", "N", threads, WholeNumber(1, kMaxThreads),
            "CPU threads (default: all that this process may use)"),
      Flag("--gentle", gentle, "Short launches and pauses, for a GPU that drives a display"),
  };
}

Option PriceOption(std::optional<double>& price_per_hour) {
  return Value("--price-per-hour", "AMOUNT", price_per_hour, ParsePrice,
               "What one machine costs, in any currency");
}

std::string DescribeDevices(const std::vector<Device>& devices) {
  std::map<std::string, int> counts;
  for (const Device& device : devices) {
    ++counts[device.gpu ? device.name
                        : absl::StrCat("the CPU (", FormatCount(device.multiprocessors, "thread"),
                                       ", ", device.capability, ")")];
  }
  return absl::StrJoin(counts, " and ", [](std::string* out, const auto& kind) {
    absl::StrAppend(out, kind.second > 1 ? absl::StrCat(kind.second, " x ") : "", kind.first);
  });
}

}  // namespace tripfleet
