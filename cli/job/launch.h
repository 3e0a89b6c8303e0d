// Starts and resumes jobs, for `search` as for a fleet.
#ifndef TRIPFLEET_CLI_JOB_LAUNCH_H_
#define TRIPFLEET_CLI_JOB_LAUNCH_H_

#include <optional>
#include <string>

#include "cli/client/client.h"
#include "cli/job/job_options.h"

namespace tripfleet {

struct Launch {
  v1::Job job;
  bool warned_of_years = false;
};

// Submits the job, and says on standard error what it is and what to beware of. An empty
// `request_id` stands for a new one.
absl::StatusOr<Launch> LaunchJob(Client& client, const JobPlan& plan, std::string request_id = "");

// A limit that is absent stays as the coordinator sees fit.
absl::StatusOr<v1::Job> ResumeJob(Client& client, const std::string& job_id,
                                  std::optional<double> time_limit_seconds,
                                  std::optional<double> max_cost);

// The first lines of a search: the job's id, its patterns and its boards.
void Introduce(const v1::Job& job, bool board_chosen);

}  // namespace tripfleet

#endif  // TRIPFLEET_CLI_JOB_LAUNCH_H_
