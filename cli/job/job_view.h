// A job's status, in each form that commands show.
#ifndef TRIPFLEET_CLI_JOB_JOB_VIEW_H_
#define TRIPFLEET_CLI_JOB_JOB_VIEW_H_

#include <string>
#include <vector>

#include "cli/output/table.h"
#include "tripfleet/v1/job.pb.h"

namespace tripfleet {

// "running", "done, all found", "paused at its cost cap".
std::string StateText(const v1::Job& job);

// "Tokyo neko", or "a b c d e and 995 more".
std::string PatternsText(const v1::Job& job);

double KeysTried(const v1::Job& job);

// For `status`: all that is known.
std::vector<Row> StatusRows(const v1::Job& job);

// For the live display: what changes.
std::vector<Row> ProgressRows(const v1::Job& job);

// The same in one line, for a log.
std::string ProgressLine(const v1::Job& job);

// What holds the job back, each in a sentence.
std::vector<std::string> Obstacles(const v1::Job& job);

// What a job that has stopped achieved.
std::vector<std::string> Summary(const v1::Job& job);

}  // namespace tripfleet

#endif  // TRIPFLEET_CLI_JOB_JOB_VIEW_H_
