// A coordinator in a process of its own, so that its memory and processor time can be read.
#ifndef TRIPFLEET_BENCH_FLEET_SETUP_H_
#define TRIPFLEET_BENCH_FLEET_SETUP_H_

#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/access/join_token.h"
#include "common/keys/layout.h"

namespace tripfleet {

// SHA-1 with one key a tile. A worker then needs to hash only four keys a second to send as much
// true evidence as a GPU does, and the coordinator's work is the same.
absl::Span<const Layout* const> BenchLayouts();

// This program, run again with other arguments. It is killed with this object or this process.
class Child {
 public:
  explicit Child(const std::vector<std::string>& arguments);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  double PeakMebibytes() const;
  double CpuSeconds() const;
  // None while it runs; then whether it succeeded.
  std::optional<bool> Poll();

 private:
  pid_t pid_;
  std::optional<bool> succeeded_;
};

// The body of the child that is started with "serve FOLDER". It leaves the dashboard's address in
// FOLDER/dashboard.url, and returns only on failure.
absl::Status Serve(const std::filesystem::path& folder);

struct Server {
  std::unique_ptr<Child> process;
  JoinToken admin;
  JoinToken worker;
};

// Returns once it listens, on a new loopback port.
absl::StatusOr<Server> StartServer(const std::filesystem::path& folder);

}  // namespace tripfleet

#endif  // TRIPFLEET_BENCH_FLEET_SETUP_H_
