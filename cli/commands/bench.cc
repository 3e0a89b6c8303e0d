#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cli/commands/commands.h"
#include "cli/job/job_options.h"
#include "cli/output/console.h"
#include "cli/output/format.h"
#include "cli/output/json.h"
#include "cli/system/device_options.h"
#include "common/status_macros.h"
#include "kernels/benchmark.h"
#include "kernels/self_test.h"

namespace tripfleet {
namespace {

class BenchCommand : public Command {
 public:
  BenchCommand() : Command("bench", "Measure rates by scheme, kind of pattern and device") {
    Add({OneOf(SchemeNames(), Texts("--scheme", "NAME", schemes_, "A scheme; repeatable")),
         LongKeysOption(long_keys_),
         OneOf(BenchmarkCaseNames(),
               Texts("--case", "NAME", cases_, "A kind of pattern; repeatable")),
         Value("--seed", "N", seed_, WholeNumber(), "Draws the words (default: a random one)"),
         Value("--seconds", "TIME", seconds_, ParseSeconds, "For each case (default: 1)")});
    Add(devices_.Options(), kDeviceHeading);
  }

  Outcome Run() override {
    // Unless the user chooses, the first scheme gets every case and each of the others the first.
    const bool overview = schemes_.empty() && cases_.empty() && !long_keys_;
    if (cases_.empty()) cases_ = BenchmarkCaseNames();
    if (schemes_.empty()) {
      schemes_ = SchemeNames();
      if (!overview) schemes_.resize(1);
    }
    std::vector<const Layout*> layouts;
    for (const std::string& name : schemes_) {
      ASSIGN_OR_RETURN(const Scheme* scheme, FindScheme(name));
      ASSIGN_OR_RETURN(layouts.emplace_back(), ChooseLayout(*scheme, long_keys_));
    }
    ASSIGN_OR_RETURN(const std::vector<Device> devices, devices_.Choose());
    Say(absl::StrCat("Measuring ", DescribeDevices(devices), " with --seed ", seed_, "."));
    if (!json()) RETURN_IF_ERROR(PrintLine(TextRow("DEVICE", "SCHEME", "CASE", "RATE")));

    for (const Device& device : devices) {
      ASSIGN_OR_RETURN(const std::unique_ptr<Engine> engine, OpenEngine(device));
      for (const Layout* layout : layouts) {
        RETURN_IF_ERROR(SelfTest(*engine, *layout));
        for (const std::string& name : cases_) {
          RETURN_IF_ERROR(Measure(device, *engine, *layout, name));
          if (overview && layout != layouts.front()) break;
        }
      }
    }
    return Exit::kDone;
  }

 private:
  static std::string TextRow(const std::string& device, const std::string& scheme,
                             const std::string& name, const std::string& rate) {
    return absl::StrFormat("%-7s %-8s %-22s %s", device, scheme, name, rate);
  }

  absl::Status Measure(const Device& device, Engine& engine, const Layout& layout,
                       const std::string& name) const {
    const Scheme& scheme = *layout.scheme;
    ASSIGN_OR_RETURN(BenchmarkCase chosen, MakeBenchmarkCase(name, scheme, seed_));
    ASSIGN_OR_RETURN(const auto patterns, PatternSet::Compile(std::move(chosen.patterns), scheme));
    ASSIGN_OR_RETURN(const double rate,
                     MeasureKeysPerSecond(engine, layout, *patterns, seconds_, devices_.gentle));
    if (!json())
      return PrintLine(TextRow(device.id, std::string(scheme.name), name, FormatRate(rate)));
    return PrintLine(Json()
                         .String("device", device.id)
                         .String("name", device.name)
                         .String("scheme", scheme.name)
                         .Bool("long_keys", layout.long_keys)
                         .String("case", name)
                         .String("seed", absl::StrCat(seed_))
                         .Number("keys_per_second", rate)
                         .Text());
  }

  DeviceOptions devices_;
  std::vector<std::string> schemes_;
  std::vector<std::string> cases_;
  bool long_keys_ = false;
  uint64_t seed_ = std::random_device()();
  double seconds_ = 1;
};

}  // namespace

std::unique_ptr<Command> NewBenchCommand() { return std::make_unique<BenchCommand>(); }

}  // namespace tripfleet
