#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "cli/client/join_options.h"
#include "cli/commands/commands.h"
#include "cli/output/console.h"
#include "cli/output/format.h"
#include "cli/output/json.h"
#include "cli/system/files.h"
#include "cli/system/process.h"
#include "common/status_macros.h"
#include "coordinator/coordinator.h"

namespace tripfleet {
namespace {

absl::StatusOr<Address> ParseListenAddress(const std::string& text) {
  absl::StatusOr<Address> address = ParseAddress(text);
  if (address.ok()) return address;
  return absl::InvalidArgumentError("a host and a port, such as 0.0.0.0:7420 or [::]:7420");
}

Option AdvertiseOption(std::vector<Address>& addresses) {
  const auto add = [&addresses](const std::string& text) {
    const absl::StatusOr<Address> address = ParseAddress(text);
    if (!address.ok() || address->IsWildcard()) {
      return absl::InvalidArgumentError("a host and a port that workers can dial");
    }
    // One place is kept for the loopback address in admin.join.
    if (addresses.size() + 1 == kMaxJoinAddresses) {
      return absl::InvalidArgumentError(absl::StrCat("at most ", addresses.size(), " addresses"));
    }
    addresses.push_back(*address);
    return absl::OkStatus();
  };
  return {"--advertise", "HOST:PORT", "An address for the join files; repeatable", add,
          /*repeatable=*/true};
}

Option DashboardOption(DashboardOptions& options, bool& off) {
  const auto set = [&options, &off](const std::string& text) {
    off = text == "off";
    if (off) return absl::OkStatus();
    const absl::StatusOr<Address> address = ParseAddress(text);
    if (!address.ok()) return absl::InvalidArgumentError("a host and a port, or off");
    options.listen = *address;
    return absl::OkStatus();
  };
  return {"--dashboard", "HOST:PORT",
          absl::StrCat("Where to serve the dashboard, or off (default: 127.0.0.1:", kDashboardPort,
                       ")"),
          set};
}

class CoordinatorCommand : public Command {
 public:
  CoordinatorCommand() : Command("coordinator", "Share out jobs to workers, and keep their hits") {
    Add({StateOption(state_),
         Value("--listen", "HOST:PORT", options_.listen, ParseListenAddress,
               "Where to listen (default: " + options_.listen.Text() + ")"),
         AdvertiseOption(options_.advertise), DashboardOption(dashboard_, no_dashboard_),
         Flag("--dashboard-token", dashboard_.token_on_loopback,
              "Ask for the dashboard's token on loopback too")});
  }

  Outcome Run() override {
    ASSIGN_OR_RETURN(options_.state_folder, StateFolder(state_));
    if (!no_dashboard_) options_.dashboard = dashboard_;
    const std::stop_token stop = CatchStopSignals();
    ASSIGN_OR_RETURN(const std::unique_ptr<Coordinator> coordinator, Coordinator::Start(options_));
    // A fleet does not stop because nobody reads this.
    Print(json() ? ReadyJson(*coordinator) : NextSteps(*coordinator)).IgnoreError();
    WaitForStop(stop);
    return ServiceExit();
  }

 private:
  static std::vector<std::string> Advertised(const Coordinator& coordinator) {
    std::vector<std::string> texts;
    for (const Address& address : coordinator.advertised()) texts.push_back(address.Text());
    return texts;
  }

  std::string PathOf(const char* file) const { return options_.state_folder / file; }

  std::vector<std::string> ReadyJson(const Coordinator& coordinator) const {
    return {Json()
                .String("type", "ready")
                .String("address", coordinator.address().Text())
                .Strings("advertised", Advertised(coordinator))
                .String("worker_join_file", PathOf(kWorkerJoinFile))
                .String("admin_join_file", PathOf(kAdminJoinFile))
                .StringOrNull("dashboard", coordinator.dashboard_url())
                .Text()};
  }

  std::string DashboardLine(const Coordinator& coordinator) const {
    if (no_dashboard_) return "The dashboard is off.";
    std::string line = "The dashboard is at " + coordinator.dashboard_url();
    if (!dashboard_.NeedsToken()) return line;
    return line + " (not encrypted); its password is in " + ShellWord(PathOf(kDashboardTokenFile)) +
           ".";
  }

  std::vector<std::string> NextSteps(const Coordinator& coordinator) const {
    const bool local = std::ranges::all_of(coordinator.advertised(), &Address::IsLoopback);
    const std::string worker_file = ShellWord(PathOf(kWorkerJoinFile));
    return {
        absl::StrCat("Listening on ", coordinator.address().Text(), "; workers will dial ",
                     absl::StrJoin(Advertised(coordinator), " or "), "."),
        local
            ? "For other machines, start it with --listen 0.0.0.0:7420 --advertise HOST:7420."
            : "Copy " + worker_file + " to each machine, or put its line in " + kJoinVariable + ".",
        DashboardLine(coordinator),
        "Next, start a worker and submit a job:",
        "  tripfleet worker --join-file " + (local ? worker_file : kWorkerJoinFile),
        "  tripfleet submit Tokyo --watch --join-file " + ShellWord(PathOf(kAdminJoinFile)),
    };
  }

  std::string state_;
  CoordinatorOptions options_;
  DashboardOptions dashboard_;
  bool no_dashboard_ = false;
};

}  // namespace

std::unique_ptr<Command> NewCoordinatorCommand() { return std::make_unique<CoordinatorCommand>(); }

}  // namespace tripfleet
