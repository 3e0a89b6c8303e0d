#include <optional>

#include "absl/strings/str_cat.h"
#include "cli/client/join_options.h"
#include "cli/commands/commands.h"
#include "cli/output/console.h"
#include "cli/output/format.h"
#include "cli/output/json.h"
#include "cli/system/device_options.h"
#include "cli/system/process.h"
#include "common/access/transport.h"
#include "common/log.h"
#include "common/status_macros.h"
#include "worker/worker.h"

namespace tripfleet {
namespace {

constexpr absl::Duration kDialTimeout = absl::Seconds(20);

class WorkerCommand : public Command {
 public:
  WorkerCommand() : Command("worker", "Search for a coordinator") {
    Add({Text("--name", "NAME", name_, "What `workers` calls it (default: the machine's name)"),
         PriceOption(price_per_hour_),
         Value("--exit-when-idle", "TIME", idle_seconds_, ParseSeconds,
               "Exit after this long without work, such as 10m"),
         Text("--on-idle", "COMMAND", on_idle_, "Run this then, such as poweroff")});
    Add(join_.Options(), kJoinHeading);
    Add(devices_.Options(), kDeviceHeading);
  }

  Outcome Run() override {
    if (!on_idle_.empty() && !idle_seconds_) {
      return absl::InvalidArgumentError(
          "--on-idle needs to know how long to wait; add --exit-when-idle 10m, say.");
    }
    ASSIGN_OR_RETURN(const JoinToken token, join_.Token(kWorkerJoinFile));
    const std::stop_token signal = CatchStopSignals();
    absl::Status failure = Work(token, signal);
    if (absl::IsInvalidArgument(failure)) return failure;
    // A rented machine that cannot work is paid for like an idle one. The wait leaves its owner
    // time to look.
    if (!failure.ok() && !on_idle_.empty()) {
      LogWarning(std::string(failure.message()));
      LogWarning("The --on-idle command will run in " + FormatSeconds(*idle_seconds_) + ".");
      idle_ = SleepFor(absl::Seconds(*idle_seconds_), signal);
    }
    if (idle_) RETURN_IF_ERROR(RunOnIdle());
    RETURN_IF_ERROR(failure);
    Report(Json().String("type", "stopped").String("reason", idle_ ? "IDLE" : "SIGNAL"));
    return ServiceExit();
  }

 private:
  // Returns when a signal comes, the worker has idled too long, or it can do no more.
  absl::Status Work(const JoinToken& token, const std::stop_token& signal) {
    ASSIGN_OR_RETURN(const std::vector<Device> devices, devices_.Choose());
    LogInfo("Searching on " + DescribeDevices(devices) + ".");
    std::stop_source done;
    const std::stop_callback on_signal(signal, [&done] { done.request_stop(); });
    absl::Status failure;
    WorkerOptions options{.secret = token.secret,
                          .devices = devices,
                          .gentle = devices_.gentle,
                          .name = name_,
                          .price_per_hour = price_per_hour_};
    options.connect =
        [token](const std::stop_token& stop) -> absl::StatusOr<std::shared_ptr<grpc::Channel>> {
      ASSIGN_OR_RETURN(const Connection connection, Connect(token, kDialTimeout, stop));
      return connection.channel;
    };
    if (idle_seconds_) options.idle_limit = absl::Seconds(*idle_seconds_);
    options.on_idle = [&] { idle_ = done.request_stop(); };
    options.on_failure = [&](const absl::Status& status) {
      failure = status;
      done.request_stop();
    };
    ASSIGN_OR_RETURN(std::unique_ptr<Worker> worker, Worker::Start(std::move(options)));
    Report(Json().String("type", "started").Integer("device_count", devices.size()));
    WaitForStop(done.get_token());
    worker.reset();
    return failure;
  }

  absl::Status RunOnIdle() const {
    LogInfo("Idle for " + FormatSeconds(*idle_seconds_) + ", so exiting.");
    const absl::Status status = on_idle_.empty() ? absl::OkStatus() : RunShell(on_idle_);
    if (status.ok()) return absl::OkStatus();
    return absl::UnknownError(absl::StrCat("The --on-idle command ", status.message(),
                                           "; if this machine is rented, end it yourself."));
  }

  // A worker does not stop because nobody reads this.
  void Report(const Json& event) const {
    if (json()) PrintLine(event.Text()).IgnoreError();
  }

  JoinOptions join_;
  DeviceOptions devices_;
  std::string name_;
  std::optional<double> price_per_hour_;
  std::optional<double> idle_seconds_;
  std::string on_idle_;
  bool idle_ = false;  // Set by the worker, and read after it has been destroyed.
};

}  // namespace

std::unique_ptr<Command> NewWorkerCommand() { return std::make_unique<WorkerCommand>(); }

}  // namespace tripfleet
