#include <fcntl.h>
#include <grpc/grpc.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/synchronization/mutex.h"
#include "cli/commands/commands.h"
#include "cli/output/console.h"
#include "cli/parser/parser.h"
#include "cli/system/process.h"
#include "common/access/transport.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

// If a standard stream were closed, the store or a socket would take its number and get its text.
void FillClosedStreams() {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

Outcome Run(std::vector<std::string> words) {
  const Commands commands = AllCommands();
  ASSIGN_OR_RETURN(const Invocation invocation, ParseCommandLine(commands, std::move(words)));
  if (invocation.command != nullptr) return invocation.command->Run();
  RETURN_IF_ERROR(Print(absl::StrSplit(absl::StripTrailingAsciiWhitespace(invocation.text), '\n')));
  return Exit::kDone;
}

Exit Report(const Outcome& outcome) {
  if (outcome.ok()) return *outcome;
  if (IsOutputClosed(outcome.status())) return Exit::kDone;
  Say("tripfleet: " + std::string(outcome.status().message()));
  return absl::IsInvalidArgument(outcome.status()) ? Exit::kBadInput : Exit::kFailure;
}

}  // namespace
}  // namespace tripfleet

int main(int argc, char** argv) {
  tripfleet::FillClosedStreams();
  std::signal(SIGPIPE, SIG_IGN);
  tripfleet::ExitOnCtrlC();
  tripfleet::SilenceGrpcLog();
  // Distributions build Abseil with this check on. It costs a global lock at every use of a mutex.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  // Without this, gRPC stops and starts its threads each time that its last object goes.
  grpc_init();
  const tripfleet::Exit exit = tripfleet::Report(tripfleet::Run({argv + 1, argv + argc}));
  // The thread of a hung device may still be running, so static objects must stay.
  std::quick_exit(static_cast<int>(exit));
}
