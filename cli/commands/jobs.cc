#include "absl/strings/str_cat.h"
#include "cli/client/client_command.h"
#include "cli/commands/commands.h"
#include "cli/job/job_json.h"
#include "cli/job/job_view.h"
#include "cli/output/console.h"
#include "cli/output/format.h"

namespace tripfleet {
namespace {

Row JobRow(const v1::Job& job) {
  return {job.id(),
          TimeText(job.create_time()),
          StateText(job),
          absl::StrCat(job.hit_count()),
          FormatAmount(KeysTried(job)),
          job.state() == v1::JOB_STATE_RUNNING ? FormatAmount(job.keys_per_second()) : "-",
          PatternsText(job)};
}

class JobsCommand : public ClientCommand {
 public:
  JobsCommand() : ClientCommand("jobs", "List jobs, newest first", Client::Need::kRecords) {}

 private:
  absl::Status RunWith(Client& client) override {
    std::vector<Row> rows = {{"JOB", "CREATED", "STATE", "HITS", "KEYS", "KEYS/S", "PATTERNS"}};
    RETURN_IF_ERROR(client.ListJobs([&](const v1::ListJobsResponse& page) {
      for (const v1::Job& job : page.jobs()) {
        if (json()) {
          RETURN_IF_ERROR(PrintLine(JobJson(job)));
        } else {
          rows.push_back(JobRow(job));
        }
      }
      return absl::OkStatus();
    }));
    if (rows.size() > 1) return Print(AlignColumns(rows));
    if (!json()) Say("There are no jobs yet; `tripfleet search` or `tripfleet submit` starts one.");
    return absl::OkStatus();
  }
};

}  // namespace

std::unique_ptr<Command> NewJobsCommand() { return std::make_unique<JobsCommand>(); }

}  // namespace tripfleet
