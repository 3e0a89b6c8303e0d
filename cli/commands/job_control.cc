#include "cli/client/client_command.h"
#include "cli/commands/commands.h"
#include "cli/job/job_json.h"
#include "cli/job/launch.h"
#include "cli/output/console.h"
#include "cli/output/json.h"

namespace tripfleet {
namespace {

class PauseCommand : public JobCommand {
 public:
  PauseCommand() : JobCommand("pause", "Stop a job so that it can be resumed") {}

 private:
  absl::Status RunWith(Client& client) override {
    ASSIGN_OR_RETURN(const v1::Job job, client.PauseJob(job_id()));
    return PrintJobState(job, json());
  }
};

class ResumeCommand : public JobCommand {
 public:
  ResumeCommand() : JobCommand("resume", "Go on with a fleet's job, or change its limits") {
    Add({TimeLimitOption(time_limit_seconds_), MaxCostOption(max_cost_)});
  }

 private:
  absl::Status RunWith(Client& client) override {
    ASSIGN_OR_RETURN(const v1::Job job,
                     ResumeJob(client, job_id(), time_limit_seconds_, max_cost_));
    return PrintJobState(job, json());
  }

  std::optional<double> time_limit_seconds_;
  std::optional<double> max_cost_;
};

class CancelCommand : public JobCommand {
 public:
  CancelCommand() : JobCommand("cancel", "End a job for good, and keep its hits") {}

 private:
  absl::Status RunWith(Client& client) override {
    ASSIGN_OR_RETURN(const v1::Job job, client.CancelJob(job_id()));
    return PrintJobState(job, json());
  }
};

class DeleteCommand : public JobCommand {
 public:
  DeleteCommand() : JobCommand("delete", "Erase a stopped job and its keys") {}

 private:
  absl::Status RunWith(Client& client) override {
    RETURN_IF_ERROR(client.DeleteJob(job_id()));
    return PrintLine(json() ? Json().String("job", job_id()).Bool("deleted", true).Text()
                            : "Job " + job_id() + " is deleted.");
  }
};

}  // namespace

std::unique_ptr<Command> NewPauseCommand() { return std::make_unique<PauseCommand>(); }

std::unique_ptr<Command> NewResumeCommand() { return std::make_unique<ResumeCommand>(); }

std::unique_ptr<Command> NewCancelCommand() { return std::make_unique<CancelCommand>(); }

std::unique_ptr<Command> NewDeleteCommand() { return std::make_unique<DeleteCommand>(); }

}  // namespace tripfleet
