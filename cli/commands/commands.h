// The commands of the executable. Each is in the file of its name, except that pause, resume,
// cancel and delete share job_control.cc.
#ifndef TRIPFLEET_CLI_COMMANDS_COMMANDS_H_
#define TRIPFLEET_CLI_COMMANDS_COMMANDS_H_

#include <memory>

#include "cli/parser/command.h"

namespace tripfleet {

// In the order of the help.
Commands AllCommands();

std::unique_ptr<Command> NewSearchCommand();
std::unique_ptr<Command> NewEstimateCommand();
std::unique_ptr<Command> NewTripCommand();
std::unique_ptr<Command> NewDevicesCommand();
std::unique_ptr<Command> NewBenchCommand();
std::unique_ptr<Command> NewCoordinatorCommand();
std::unique_ptr<Command> NewWorkerCommand();
std::unique_ptr<Command> NewSubmitCommand();
std::unique_ptr<Command> NewJobsCommand();
std::unique_ptr<Command> NewStatusCommand();
std::unique_ptr<Command> NewWatchCommand();
std::unique_ptr<Command> NewHitsCommand();
std::unique_ptr<Command> NewWorkersCommand();
std::unique_ptr<Command> NewPauseCommand();
std::unique_ptr<Command> NewResumeCommand();
std::unique_ptr<Command> NewCancelCommand();
std::unique_ptr<Command> NewDeleteCommand();
std::unique_ptr<Command> NewPingCommand();
std::unique_ptr<Command> NewCredentialsCommand();
std::unique_ptr<Command> NewTokenAddCommand();
std::unique_ptr<Command> NewTokenListCommand();
std::unique_ptr<Command> NewTokenRevokeCommand();
std::unique_ptr<Command> NewBackupCommand();
std::unique_ptr<Command> NewCompletionCommand();

}  // namespace tripfleet

#endif  // TRIPFLEET_CLI_COMMANDS_COMMANDS_H_
