// Drives one device: opens and tests it, keeps its pipeline full, and opens it again after an
// error.
#ifndef TRIPFLEET_WORKER_DEVICE_RUNNER_H_
#define TRIPFLEET_WORKER_DEVICE_RUNNER_H_

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <set>
#include <stop_token>

#include "absl/status/statusor.h"
#include "kernels/pipeline.h"
#include "worker/hub.h"

namespace tripfleet {

class DeviceRunner {
 public:
  DeviceRunner(std::shared_ptr<Hub> hub, size_t device) : hub_(std::move(hub)), device_(device) {}

  // The device's thread. Returns when the worker leaves or the device is dropped.
  void Run(const std::stop_token& stop);

  // For one other thread, which calls it regularly with the time since its last call. Drops the
  // device if a call to its engine has lasted too long.
  void CheckForHang(absl::Duration elapsed);
  bool hung() const { return hung_; }

 private:
  // An engine, from its opening to its first error.
  struct Session {
    Engine& engine;
    Pipeline pipeline;
    std::deque<Assignment> in_flight;
    std::set<const Layout*> tested;
  };

  absl::Status OpenAndSearch();
  absl::Status Search(Engine& engine);
  absl::Status Test(Session& session, const Layout& layout);
  absl::Status Submit(Session& session, Assignment assignment);
  absl::Status Collect(Session& session);
  absl::Status Audit(const Batch& batch, const std::vector<Finding>& findings);

  // Runs a call to the engine where CheckForHang can see it.
  template <typename Call>
  auto Watched(const Call& call) {
    ++call_edges_;
    auto result = call();
    ++call_edges_;
    return result;
  }

  const std::shared_ptr<Hub> hub_;
  const size_t device_;
  std::atomic<uint64_t> call_edges_ = 0;  // Odd during a call.
  std::atomic<bool> opening_ = false;
  std::atomic<bool> hung_ = false;
  double suspicion_ = 0;
  // CheckForHang's own.
  uint64_t seen_edges_ = 0;
  absl::Duration call_time_;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_WORKER_DEVICE_RUNNER_H_
