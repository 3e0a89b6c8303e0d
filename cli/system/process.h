// Signals to this process, and the commands that it runs for the user.
#ifndef TRIPFLEET_CLI_SYSTEM_PROCESS_H_
#define TRIPFLEET_CLI_SYSTEM_PROCESS_H_

#include <map>
#include <stop_token>
#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "cli/parser/command.h"

namespace tripfleet {

// Holds the token of the coordinator to join.
inline constexpr char kJoinVariable[] = "TRIPFLEET_JOIN";

// Until CatchStopSignals, Ctrl-C ends the process at once with Exit::kInterrupted.
void ExitOnCtrlC();

// From the first call on, SIGINT or SIGTERM requests a stop on the returned token. A second Ctrl-C
// ends the process at once.
std::stop_token CatchStopSignals();

// How a service exits once it has stopped: SIGTERM is its normal end, and Ctrl-C an interruption.
Exit ServiceExit();

// Returns early, with false, if a stop is requested.
bool SleepFor(absl::Duration time, const std::stop_token& stop);

void WaitForStop(const std::stop_token& stop);

// Runs `command` with /bin/sh and waits for it. It gets this process's environment, with
// `variables` and without the join token. Its output goes to standard error. A failure's message is
// a clause: "ended with status 1".
absl::Status RunShell(const std::string& command,
                      const std::map<std::string, std::string>& variables = {});

}  // namespace tripfleet

#endif  // TRIPFLEET_CLI_SYSTEM_PROCESS_H_
