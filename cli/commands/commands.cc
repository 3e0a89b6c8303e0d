#include "cli/commands/commands.h"

namespace tripfleet {

Commands AllCommands() {
  Commands commands;
  for (const auto make :
       {NewSearchCommand,    NewEstimateCommand,    NewTripCommand,        NewDevicesCommand,
        NewBenchCommand,     NewCoordinatorCommand, NewWorkerCommand,      NewSubmitCommand,
        NewJobsCommand,      NewStatusCommand,      NewWatchCommand,       NewHitsCommand,
        NewWorkersCommand,   NewPauseCommand,       NewResumeCommand,      NewCancelCommand,
        NewDeleteCommand,    NewPingCommand,        NewCredentialsCommand, NewTokenAddCommand,
        NewTokenListCommand, NewTokenRevokeCommand, NewBackupCommand,      NewCompletionCommand}) {
    commands.push_back(make());
  }
  return commands;
}

}  // namespace tripfleet
