#include "cli/system/process.h"

#include <fcntl.h>
#include <semaphore.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"

namespace tripfleet {
namespace {

// A handler may do little more than post a semaphore, so a thread requests the stop.
sem_t signalled;
std::atomic<int> first_signal = 0;

extern "C" void ExitInterrupted(int) { _exit(static_cast<int>(Exit::kInterrupted)); }

extern "C" void OnStopSignal(int signal) {
  if (int none = 0; first_signal.compare_exchange_strong(none, signal)) {
    sem_post(&signalled);
  } else if (signal == SIGINT) {
    ExitInterrupted(signal);
  }
}

std::vector<std::string> ChildEnvironment(const std::map<std::string, std::string>& variables) {
  std::vector<std::string> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting = *entry;
    const std::string name(setting.substr(0, setting.find('=')));
    if (name != kJoinVariable && !variables.contains(name)) environment.emplace_back(setting);
  }
  for (const auto& [name, value] : variables) environment.push_back(absl::StrCat(name, "=", value));
  return environment;
}

// Returns an error number, or 0.
int Spawn(std::string command, std::vector<std::string> environment, pid_t& child) {
  std::vector<char*> settings;
  settings.reserve(environment.size() + 1);
  for (std::string& setting : environment) settings.push_back(setting.data());
  settings.push_back(nullptr);
  char shell[] = "/bin/sh";
  char flag[] = "-c";
  const std::array<char*, 4> arguments = {shell, flag, command.data(), nullptr};

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  // This process ignores SIGPIPE, which the child would inherit.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  const int error =
      posix_spawn(&child, shell, &files, &attributes, arguments.data(), settings.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

}  // namespace

void ExitOnCtrlC() { std::signal(SIGINT, ExitInterrupted); }

std::stop_token CatchStopSignals() {
  static const std::stop_token token = [] {
    sem_init(&signalled, 0, 0);
    const std::stop_source source;
    std::thread([source] {
      TEMP_FAILURE_RETRY(sem_wait(&signalled));
      source.request_stop();
    }).detach();
    std::signal(SIGINT, OnStopSignal);
    std::signal(SIGTERM, OnStopSignal);
    return source.get_token();
  }();
  return token;
}

Exit ServiceExit() { return first_signal == SIGINT ? Exit::kInterrupted : Exit::kDone; }

bool SleepFor(absl::Duration time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, absl::ToChronoNanoseconds(time),
                                         [] { return false; });
  return !stop.stop_requested();
}

void WaitForStop(const std::stop_token& stop) {
  while (!stop.stop_requested()) SleepFor(absl::Hours(24), stop);
}

absl::Status RunShell(const std::string& command,
                      const std::map<std::string, std::string>& variables) {
  pid_t child = 0;
  int status = 0;
  int error = Spawn(command, ChildEnvironment(variables), child);
  if (error == 0 && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) error = errno;
  if (error != 0) {
    return absl::InternalError("could not run (" + std::generic_category().message(error) + ")");
  }
  if (status == 0) return absl::OkStatus();
  return absl::UnknownError(WIFEXITED(status)
                                ? absl::StrCat("ended with status ", WEXITSTATUS(status))
                                : absl::StrCat("was ended by signal ", WTERMSIG(status)));
}

}  // namespace tripfleet
