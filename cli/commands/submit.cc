#include "cli/commands/commands.h"
#include "cli/job/follower.h"
#include "cli/job/job_json.h"
#include "cli/job/job_view.h"
#include "cli/job/launch.h"
#include "cli/output/console.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

class SubmitCommand : public Command {
 public:
  SubmitCommand() : Command("submit", "Give a fleet a job, and print its id") {
    Add({Flag("--watch", watch_, "Then follow it as `watch` does"),
         Name("--request-id", "ID", request_id_,
              "Submitting again with this starts no second job")});
    Add(job_.Options(), kJobHeading);
    Add(join_.Options(), kJoinHeading);
  }

  Outcome Run() override {
    ASSIGN_OR_RETURN(const JobPlan plan, job_.Plan());
    ASSIGN_OR_RETURN(Client client, Client::Open(join_, Client::Need::kCoordinator));
    ASSIGN_OR_RETURN(const Launch launch, LaunchJob(client, plan, request_id_));
    const std::string& id = launch.job.id();
    if (watch_) {
      return Watch(client, join_, id, {.json = json(), .warned_of_years = launch.warned_of_years});
    }
    for (const std::string& obstacle : Obstacles(launch.job)) Say(obstacle);
    Say("To follow it: tripfleet watch " + id + join_.Arguments());
    RETURN_IF_ERROR(PrintLine(json() ? JobJson(launch.job) : id));
    return Exit::kDone;
  }

 private:
  JobOptions job_;
  JoinOptions join_;
  bool watch_ = false;
  std::string request_id_;
};

}  // namespace

std::unique_ptr<Command> NewSubmitCommand() { return std::make_unique<SubmitCommand>(); }

}  // namespace tripfleet
