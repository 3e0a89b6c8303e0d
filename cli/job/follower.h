// Shows a job's hits and progress as they come, for `search` and `watch`.
#ifndef TRIPFLEET_CLI_JOB_FOLLOWER_H_
#define TRIPFLEET_CLI_JOB_FOLLOWER_H_

#include <cstdint>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "cli/client/client.h"
#include "cli/job/hit_printer.h"
#include "cli/parser/command.h"

namespace tripfleet {

struct FollowOptions {
  std::string on_hit;
  uint64_t after_seq = 0;
  bool json = false;
  bool json_status = false;  // Status lines on standard output, in place of progress.
  bool warned_of_years = false;
};

Option OnHitOption(std::string& command);
Option AfterOption(uint64_t& seq);

// Used by one thread. `client` must outlive it.
class Follower {
 public:
  Follower(Client& client, std::string job_id, FollowOptions options);

  // Returns the job's last status, once all its hits have been shown and it has ended, reached its
  // cost cap, or been paused with no coordinator left to resume it. Reconnects for as long as it
  // takes. Cancelled if a stop is requested.
  absl::StatusOr<v1::Job> Follow(const std::stop_token& stop);

  // Shows the hits that have been stored since.
  absl::Status CatchUp(const std::stop_token& stop);

 private:
  absl::Status WatchOnce(const std::stop_token& stop);
  absl::Status ShowHits(const Hits& hits, const std::stop_token& stop);
  void RunOnHit(const v1::Hit& hit, const std::stop_token& stop);
  absl::Status ShowStatus(const v1::Job& job);
  void ShowProgress(const v1::Job& job);
  void WarnOfYears(const v1::Job& job);
  bool IsOver(const v1::Job& job) const;

  Client& client_;
  const std::string job_id_;
  FollowOptions options_;
  HitPrinter printer_;
  v1::Job job_;
  bool connected_ = true;
  bool hook_dropped_ = false;
  std::set<std::string> obstacles_said_;
  const absl::Time start_ = absl::Now();
  absl::Duration next_line_ = absl::Seconds(2);  // After start_.
};

// Says what a job that is over achieved and what can be done next, and returns the exit status for
// it. `resume_command` is all of one, and `where` the options that lead to the job.
Exit Conclude(const v1::Job& job, const std::string& resume_command, const std::string& where);

// Follows a fleet's job to its end or to Ctrl-C, as `watch` does.
Outcome Watch(Client& client, const JoinOptions& join, const std::string& job_id,
              FollowOptions options);

}  // namespace tripfleet

#endif  // TRIPFLEET_CLI_JOB_FOLLOWER_H_
