// A job's status for scripts.
#ifndef TRIPFLEET_CLI_JOB_JOB_JSON_H_
#define TRIPFLEET_CLI_JOB_JOB_JSON_H_

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "tripfleet/v1/job.pb.h"

namespace tripfleet {

// One line, with the fields that docs/commands.md lists.
std::string JobJson(const v1::Job& job);

// The state of a job that a command has just changed, on standard output.
absl::Status PrintJobState(const v1::Job& job, bool json);

// RFC 3339, in UTC, to the second.
std::string TimeText(const google::protobuf::Timestamp& time);

// For the optional fields of a message.
inline std::optional<double> If(bool present, double value) {
  return present ? std::optional(value) : std::nullopt;
}

// "RUNNING" for "JOB_STATE_RUNNING", and so for each enum of the API.
std::string EnumWord(const std::string& name);

}  // namespace tripfleet

#endif  // TRIPFLEET_CLI_JOB_JOB_JSON_H_
