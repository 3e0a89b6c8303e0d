#include <optional>

#include "cli/commands/commands.h"
#include "cli/job/follower.h"
#include "cli/job/launch.h"
#include "cli/output/console.h"
#include "cli/output/format.h"
#include "cli/system/device_options.h"
#include "cli/system/files.h"
#include "cli/system/process.h"
#include "common/log.h"
#include "common/status_macros.h"
#include "coordinator/coordinator.h"
#include "worker/worker.h"

namespace tripfleet {
namespace {

class SearchCommand : public Command {
 public:
  SearchCommand() : Command("search", "Find keys on this machine") {
    Add({Name("--resume", "JOB", resume_, "Go on with a search that was stopped"),
         OnHitOption(follow_.on_hit), StateOption(state_), PriceOption(price_per_hour_)});
    Add(job_.Options(), kJobHeading);
    Add(devices_.Options(), kDeviceHeading);
  }

  Outcome Run() override {
    RETURN_IF_ERROR(CheckOptions());
    std::optional<JobPlan> plan;
    if (resume_.empty()) {
      ASSIGN_OR_RETURN(plan, job_.Plan());
    }
    ASSIGN_OR_RETURN(const std::vector<Device> devices, devices_.Choose());
    ASSIGN_OR_RETURN(const std::filesystem::path folder, StateFolder(state_));

    const std::stop_token interrupt = CatchStopSignals();
    const std::stop_callback on_interrupt(interrupt, [this] { stop_.request_stop(); });
    SetLogLevel(LogLevel::kWarning);
    SetLogSink(Say);
    ASSIGN_OR_RETURN(
        const std::shared_ptr<Coordinator> coordinator,
        Coordinator::Start({.mode = CoordinatorMode::kSearch, .state_folder = folder}));
    Client client(coordinator);
    // The devices open while the job is being stored.
    ASSIGN_OR_RETURN(std::unique_ptr<Worker> worker, StartWorker(*coordinator, devices));
    ASSIGN_OR_RETURN(const std::string job_id, plan ? Submit(client, *plan) : Resume(client));
    plan.reset();
    Say("Searching on " + DescribeDevices(devices) + ".");

    follow_.json = json();
    Follower follower(client, job_id, follow_);
    const absl::StatusOr<v1::Job> job = follower.Follow(stop_.get_token());
    worker.reset();
    return job.ok() ? Finish(*job) : StopEarly(client, follower, job_id, job.status());
  }

 private:
  absl::Status CheckOptions() const {
    const JobOptions only_limits{.time_limit_seconds = job_.time_limit_seconds,
                                 .max_cost = job_.max_cost};
    if (!resume_.empty() && job_ != only_limits) {
      return absl::InvalidArgumentError(
          "A resumed job keeps its patterns and options; of the job options, give only "
          "--time-limit or --max-cost.");
    }
    return job_.max_cost > 0 && !price_per_hour_ ? NeedsPrice() : absl::OkStatus();
  }

  static absl::Status NeedsPrice() {
    return absl::InvalidArgumentError(
        "A job with --max-cost needs this machine's price; give --price-per-hour.");
  }

  absl::StatusOr<std::unique_ptr<Worker>> StartWorker(Coordinator& coordinator,
                                                      const std::vector<Device>& devices) {
    return Worker::Start(
        {.connect = [channel = coordinator.channel()](const std::stop_token&) { return channel; },
         .secret = coordinator.secret(),
         .devices = devices,
         .gentle = devices_.gentle,
         .price_per_hour = price_per_hour_,
         .fail_if_set_aside = true,
         .on_failure =
             [this](const absl::Status& failure) {
               worker_failure_ = failure;
               stop_.request_stop();
             }});
  }

  absl::StatusOr<std::string> Submit(Client& client, const JobPlan& plan) {
    ASSIGN_OR_RETURN(const Launch launch, LaunchJob(client, plan));
    follow_.warned_of_years = launch.warned_of_years;
    return launch.job.id();
  }

  absl::StatusOr<std::string> Resume(Client& client) {
    ASSIGN_OR_RETURN(const v1::Job before, client.GetJob(resume_));
    if (job_.max_cost.value_or(before.options().max_cost()) > 0 && !price_per_hour_)
      return NeedsPrice();
    ASSIGN_OR_RETURN(const v1::Job job,
                     ResumeJob(client, resume_, job_.time_limit_seconds, job_.max_cost));
    Introduce(job, /*board_chosen=*/true);
    follow_.after_seq = before.hit_count();
    if (before.hit_count() > 0) {
      Say("It has " + FormatCount(before.hit_count(), "hit") + " already: tripfleet hits " +
          job.id() + Where());
    }
    return job.id();
  }

  // The worker has stopped, so its last hits are stored.
  Outcome StopEarly(Client& client, Follower& follower, const std::string& job_id,
                    const absl::Status& cause) {
    const absl::StatusOr<v1::Job> paused = client.PauseJob(job_id);
    if (IsOutputClosed(cause)) return Exit::kIncomplete;
    if (!stop_.stop_requested()) return cause;
    // Pausing fails if the job has just ended.
    ASSIGN_OR_RETURN(const v1::Job job, paused.ok() ? paused : client.GetJob(job_id));
    if (const absl::Status shown = follower.CatchUp(stop_.get_token()); !IsOutputClosed(shown)) {
      RETURN_IF_ERROR(shown);
    }
    Finish(job);
    RETURN_IF_ERROR(worker_failure_);
    return Exit::kInterrupted;
  }

  Exit Finish(const v1::Job& job) const {
    return Conclude(job, "tripfleet search --resume " + job.id(), Where());
  }

  std::string Where() const {
    // Without --state, `hits` would go to the coordinator in the environment.
    const JoinOptions join{.state = state_};
    return join.HasToken() ? JoinOptions{.state = *StateFolder("")}.Arguments() : join.Arguments();
  }

  JobOptions job_;
  DeviceOptions devices_;
  FollowOptions follow_;
  std::string resume_;
  std::string state_;
  std::optional<double> price_per_hour_;
  std::stop_source stop_;
  absl::Status worker_failure_;  // The worker's. Read only after it has been destroyed.
};

}  // namespace

std::unique_ptr<Command> NewSearchCommand() { return std::make_unique<SearchCommand>(); }

}  // namespace tripfleet
