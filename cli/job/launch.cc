#include "cli/job/launch.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "cli/job/forecast.h"
#include "cli/output/console.h"
#include "cli/output/format.h"
#include "common/access/secret.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

// A new job has no rate yet. What takes years even on a fast GPU gets its warning at once, and the
// rest when the rate is known.
constexpr double kFastGpuKeysPerSecond = 60e9;

}  // namespace

absl::StatusOr<Launch> LaunchJob(Client& client, const JobPlan& plan, std::string request_id) {
  if (request_id.empty()) {
    ASSIGN_OR_RETURN(request_id, NewSecret());
  }
  ASSIGN_OR_RETURN(const v1::Fleet fleet, client.GetFleet());
  v1::JobOptions options;
  options.set_scheme(std::string(plan.layout->scheme->name));
  options.set_long_keys(plan.layout->long_keys);
  options.set_count(plan.count);
  options.set_time_limit_seconds(plan.time_limit_seconds);
  options.set_max_cost(plan.max_cost);
  ASSIGN_OR_RETURN(v1::Job job, client.SubmitJob(request_id, options, plan.patterns->specs()));

  Introduce(job, plan.board_chosen);
  if (const auto warning = KeyspaceWarning(plan)) Say(*warning);
  const auto years =
      YearsWarning(plan, std::max(fleet.claimed_keys_per_second(), kFastGpuKeysPerSecond));
  if (years) Say(*years);
  if (client.remote() && fleet.worker_count() == 0) {
    Say("No worker is connected yet; the job waits for `tripfleet worker`.");
  }
  return Launch{std::move(job), years.has_value()};
}

absl::StatusOr<v1::Job> ResumeJob(Client& client, const std::string& job_id,
                                  std::optional<double> time_limit_seconds,
                                  std::optional<double> max_cost) {
  v1::ResumeJobRequest request;
  request.set_job_id(job_id);
  if (time_limit_seconds) request.set_time_limit_seconds(*time_limit_seconds);
  if (max_cost) request.set_max_cost(*max_cost);
  return client.ResumeJob(request);
}

void Introduce(const v1::Job& job, bool board_chosen) {
  Say(absl::StrCat("Job ", job.id(), ": ", FormatCount(job.pattern_count(), "pattern"), ", scheme ",
                   job.options().scheme(), "."));
  if (const auto scheme = FindScheme(job.options().scheme()); scheme.ok()) {
    Say(BoardsNote(**scheme, board_chosen));
  }
}

}  // namespace tripfleet
