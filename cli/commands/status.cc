#include "cli/client/client_command.h"
#include "cli/commands/commands.h"
#include "cli/job/job_json.h"
#include "cli/job/job_view.h"
#include "cli/output/console.h"

namespace tripfleet {
namespace {

class StatusCommand : public JobCommand {
 public:
  StatusCommand() : JobCommand("status", "Show a job's rate, odds and cost") {}

 private:
  absl::Status RunWith(Client& client) override {
    ASSIGN_OR_RETURN(const v1::Job job, client.GetJob(job_id()));
    return json() ? PrintLine(JobJson(job)) : Print(AlignColumns(StatusRows(job)));
  }
};

}  // namespace

std::unique_ptr<Command> NewStatusCommand() { return std::make_unique<StatusCommand>(); }

}  // namespace tripfleet
