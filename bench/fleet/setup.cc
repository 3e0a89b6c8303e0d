#include "bench/fleet/setup.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <fstream>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "common/access/private_file.h"
#include "common/keys/sha1_layouts.h"
#include "common/log.h"
#include "common/status_macros.h"
#include "coordinator/coordinator.h"

namespace tripfleet {

absl::Span<const Layout* const> BenchLayouts() {
  static const Layout layout = [] {
    Layout small_tiles = kSha1Layout;
    small_tiles.name = "bench/1";
    small_tiles.keys_per_tile = 1;
    // Segments as long as this keep the seeds in a lease as few as a GPU's.
    small_tiles.tiles_per_segment = 1U << 31;
    small_tiles.segments = 1U << 31;
    return small_tiles;
  }();
  static const Layout* const layouts[] = {&layout};
  return layouts;
}

Child::Child(const std::vector<std::string>& arguments) {
  std::vector<char*> argv = {const_cast<char*>("fleet_bench")};
  for (const std::string& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);
  pid_ = fork();
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    execv("/proc/self/exe", argv.data());
    _exit(EXIT_FAILURE);
  }
  if (pid_ < 0) succeeded_ = false;
}

Child::~Child() {
  if (succeeded_) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

double Child::PeakMebibytes() const {
  std::ifstream status(absl::StrCat("/proc/", pid_, "/status"));
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes / 1024;
}

double Child::CpuSeconds() const {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(pid_, &clock) == 0) clock_gettime(clock, &time);
  return absl::ToDoubleSeconds(absl::DurationFromTimespec(time));
}

std::optional<bool> Child::Poll() {
  if (int status = 0; !succeeded_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    succeeded_ = status == 0;
  }
  return succeeded_;
}

absl::Status Serve(const std::filesystem::path& folder) {
  SetLogLevel(LogLevel::kWarning);
  ASSIGN_OR_RETURN(const auto coordinator,
                   Coordinator::Start({.state_folder = folder,
                                       .listen = {"127.0.0.1", 0},
                                       .dashboard = DashboardOptions{Address{"127.0.0.1", 0}},
                                       .layouts = BenchLayouts()}));
  RETURN_IF_ERROR(WritePrivateFile(folder / "dashboard.url", coordinator->dashboard_url()));
  while (true) pause();
}

absl::StatusOr<Server> StartServer(const std::filesystem::path& folder) {
  std::filesystem::remove(folder / kAdminJoinFile);
  Server server{std::make_unique<Child>(std::vector<std::string>{"serve", folder})};
  while (!std::filesystem::exists(folder / kAdminJoinFile)) {
    if (server.process->Poll()) return absl::UnavailableError("The coordinator did not start.");
    absl::SleepFor(absl::Milliseconds(2));
  }
  ASSIGN_OR_RETURN(server.admin, ReadJoinFile(folder / kAdminJoinFile));
  ASSIGN_OR_RETURN(server.worker, ReadJoinFile(folder / kWorkerJoinFile));
  return server;
}

}  // namespace tripfleet
