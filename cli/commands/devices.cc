#include "kernels/devices.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cli/commands/commands.h"
#include "cli/output/console.h"
#include "cli/output/json.h"
#include "cli/output/table.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

std::vector<std::string> JsonLines(const std::vector<Device>& devices) {
  std::vector<std::string> lines;
  for (const Device& device : devices) {
    Json line;
    line.String("device", device.id)
        .String("name", device.name)
        .String("capability", device.capability)
        .Integer("multiprocessors", device.multiprocessors)
        .Integer("clock_mhz", device.clock_mhz)
        .Integer("memory_bytes", device.memory_bytes)
        .StringOrNull("pci_address", device.pci_address)
        .Bool("usable", device.problem.empty())
        .StringOrNull("problem", device.problem);
    lines.push_back(line.Text());
  }
  return lines;
}

std::vector<std::string> TextLines(const std::vector<Device>& devices) {
  std::vector<Row> rows = {{"DEVICE", "NAME", "CAPABILITY", "PROCESSORS", "CLOCK", "MEMORY"}};
  for (const Device& device : devices) {
    const double memory_gib = static_cast<double>(device.memory_bytes) / (1 << 30);
    rows.push_back({device.id, device.name, device.capability,
                    device.multiprocessors > 0 ? absl::StrCat(device.multiprocessors) : "-",
                    device.clock_mhz > 0 ? absl::StrCat(device.clock_mhz, " MHz") : "-",
                    memory_gib > 0 ? absl::StrFormat("%.1f GiB", memory_gib) : "-"});
    if (!device.problem.empty()) rows.push_back({"", "Unusable: " + device.problem + "."});
  }
  return AlignColumns(rows);
}

class DevicesCommand : public Command {
 public:
  DevicesCommand() : Command("devices", "List this machine's GPUs and CPU") {}

  Outcome Run() override {
    const std::vector<Device> devices = ListDevices();
    RETURN_IF_ERROR(Print(json() ? JsonLines(devices) : TextLines(devices)));
    return Exit::kDone;
  }
};

}  // namespace

std::unique_ptr<Command> NewDevicesCommand() { return std::make_unique<DevicesCommand>(); }

}  // namespace tripfleet
