// A running worker: one stream to a coordinator, and a thread for each device.
#ifndef TRIPFLEET_WORKER_WORKER_H_
#define TRIPFLEET_WORKER_WORKER_H_

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "common/keys/layout.h"
#include "kernels/devices.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace tripfleet {

// The functions are called on the worker's threads, and must not destroy it.
struct WorkerOptions {
  // Gives a channel to the coordinator, at the start and after each lost stream. It must return
  // soon after a stop is requested. After an error it is called again, for as long as it takes.
  std::function<absl::StatusOr<std::shared_ptr<grpc::Channel>>(const std::stop_token&)> connect;
  std::string secret;

  std::vector<Device> devices;  // From 1 to 64.
  bool gentle = false;
  std::string name;  // The machine's name if empty.
  std::optional<double> price_per_hour;
  // Otherwise it warns and idles, since a worker that exits is restarted under a new identity.
  bool fail_if_set_aside = false;

  // Called once, when no device has searched for idle_limit: for want of a running job or of a
  // coordinator, or after a failure.
  absl::Duration idle_limit = absl::InfiniteDuration();
  std::function<void()> on_idle;
  // Called once, when the worker can do no more: its token is refused, the versions differ, or
  // every device has been dropped. It then idles until it is destroyed.
  std::function<void(const absl::Status&)> on_failure;

  // Tests replace these. A hung device's thread may keep a copy of open_engine for ever.
  std::function<absl::StatusOr<std::unique_ptr<Engine>>(const Device&)> open_engine = OpenEngine;
  absl::Span<const Layout* const> layouts = AllLayouts();
  absl::Duration hang_limit = absl::Seconds(30);  // For one call to an engine.
  absl::Duration recovery_pause = absl::Seconds(1);
};

class Worker {
 public:
  // Returns at once; devices are opened and the coordinator is dialled in the background.
  static absl::StatusOr<std::unique_ptr<Worker>> Start(WorkerOptions options);

  // Hands back hits and unsearched work, and returns within 2 s. The thread of a hung device, or
  // one that is compiling a huge list, is left behind, so leave the process with _exit or
  // quick_exit.
  virtual ~Worker() = default;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_WORKER_WORKER_H_
