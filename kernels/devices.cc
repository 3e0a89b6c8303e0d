#include "kernels/devices.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/status_macros.h"
#include "common/user_text.h"
#include "kernels/cpu/cpu_device.h"
#include "kernels/cpu/cpu_engine.h"
#include "kernels/cuda/gpu.h"

namespace tripfleet {
namespace {

constexpr int kMaxThreads = 4096;

std::string FirstWord(const std::filesystem::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

// The addresses of NVIDIA's display controllers, which show without any driver.
std::set<std::string> CardsOnTheBus() {
  std::set<std::string> addresses;
  std::error_code no_bus;
  for (const auto& entry : std::filesystem::directory_iterator("/sys/bus/pci/devices", no_bus)) {
    if (FirstWord(entry.path() / "vendor") == "0x10de" &&
        FirstWord(entry.path() / "class").starts_with("0x03")) {
      addresses.insert(entry.path().filename());
    }
  }
  return addresses;
}

// The cards of a machine on which CUDA found none, for the reason `why`.
std::vector<Device> UnusableCards(const absl::Status& why) {
  std::set<std::string> addresses = CardsOnTheBus();
  // WSL has a driver and no bus.
  if (addresses.empty() && !absl::IsNotFound(why)) addresses.insert("");
  std::vector<Device> cards;
  for (const std::string& address : addresses) {
    const int number = cards.size();
    cards.push_back({.gpu = number,
                     .id = absl::StrCat("gpu", number),
                     .name = "NVIDIA card",
                     .pci_address = address,
                     .problem = std::string(why.message())});
  }
  return cards;
}

absl::Status CannotUse(const std::string& what, const std::string& problem) {
  return absl::FailedPreconditionError(absl::StrCat(
      "Cannot use ", what, ": ", problem, ", or search far more slowly with --devices cpu."));
}

absl::StatusOr<std::set<int>> ParseNumbers(const std::string& choice) {
  std::set<int> numbers;
  for (const absl::string_view part : absl::StrSplit(choice, ',')) {
    int number = 0;
    if (!absl::SimpleAtoi(part, &number) || number < 0) {
      return absl::InvalidArgumentError(absl::StrCat(
          Quote(choice), " names no devices; give cpu, gpu, all, or GPU numbers such as 0,2."));
    }
    numbers.insert(number);
  }
  return numbers;
}

// Empty only if the machine has no card and `choice` allows that.
absl::StatusOr<std::vector<Device>> ChooseGpus(const std::string& choice) {
  const bool optional = choice.empty() || choice == "all";
  std::set<int> numbers;
  if (!optional && choice != "gpu") {
    ASSIGN_OR_RETURN(numbers, ParseNumbers(choice));
  }
  const absl::StatusOr<std::vector<Device>> listed = cuda::ListGpus();
  std::vector<Device> gpus = listed.ok() ? *listed : UnusableCards(listed.status());
  if (gpus.empty() && !optional) return CannotUse("a GPU", std::string(listed.status().message()));
  if (!numbers.empty()) {
    if (*numbers.rbegin() >= std::ssize(gpus)) {
      return absl::InvalidArgumentError(
          absl::StrCat("There is no GPU ", *numbers.rbegin(), "; `tripfleet devices` lists them."));
    }
    std::erase_if(gpus, [&](const Device& gpu) { return !numbers.contains(*gpu.gpu); });
  }
  for (const Device& gpu : gpus) {
    if (!gpu.problem.empty()) return CannotUse(gpu.id, gpu.problem);
  }
  return gpus;
}

}  // namespace

std::vector<Device> ListDevices() {
  const absl::StatusOr<std::vector<Device>> listed = cuda::ListGpus();
  std::vector<Device> devices = listed.ok() ? *listed : UnusableCards(listed.status());
  devices.push_back(cpu::DescribeCpu());
  return devices;
}

absl::StatusOr<std::vector<Device>> ChooseDevices(std::string_view choice, int threads) {
  if (threads < 0 || threads > kMaxThreads) {
    return absl::InvalidArgumentError(absl::StrCat("Give 1 to ", kMaxThreads, " threads."));
  }
  std::vector<Device> devices;
  if (choice != "cpu") {
    ASSIGN_OR_RETURN(devices, ChooseGpus(std::string(choice)));
  }
  if (devices.empty() || choice == "all") {
    devices.push_back(cpu::DescribeCpu());
    if (threads != 0) devices.back().multiprocessors = threads;
  }
  return devices;
}

absl::StatusOr<std::unique_ptr<Engine>> OpenEngine(const Device& device) {
  if (!device.problem.empty()) return CannotUse(device.id, device.problem);
  return device.gpu ? cuda::OpenGpuEngine(device) : cpu::OpenCpuEngine(device);
}

}  // namespace tripfleet
