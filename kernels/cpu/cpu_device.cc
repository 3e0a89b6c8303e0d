#include "kernels/cpu/cpu_device.h"

#include <sched.h>
#include <unistd.h>

#include <fstream>
#include <string>
#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"

namespace tripfleet::cpu {
namespace {

std::string CpuInfoField(std::string_view name) {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line) && !line.empty();) {
    if (line.starts_with(name)) {
      return std::string(absl::StripAsciiWhitespace(line.substr(line.find(':') + 1)));
    }
  }
  return "";
}

int UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                         : std::thread::hardware_concurrency();
}

}  // namespace

std::vector<Target> SupportedTargets() {
  std::vector<Target> targets;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) targets.push_back({"avx512", avx512::FindSearch});
  if (__builtin_cpu_supports("avx2")) targets.push_back({"avx2", avx2::FindSearch});
#endif
  targets.push_back({"portable", portable::FindSearch});
  return targets;
}

Device DescribeCpu() {
  Device device{
      .id = "cpu",
      .name = CpuInfoField("model name"),
      .capability = std::string(SupportedTargets().front().name),
      .multiprocessors = UsableCores(),
      .memory_bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE),
  };
  if (double mhz = 0; absl::SimpleAtod(CpuInfoField("cpu MHz"), &mhz)) device.clock_mhz = mhz;
  return device;
}

}  // namespace tripfleet::cpu
