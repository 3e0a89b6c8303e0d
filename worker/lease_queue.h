// A worker's leases, and what it has found in them but not yet had acknowledged.
//
// A state machine with no socket, thread or clock: times are seconds on any monotonic clock. Not
// thread-safe.
#ifndef TRIPFLEET_WORKER_LEASE_QUEUE_H_
#define TRIPFLEET_WORKER_LEASE_QUEUE_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "common/keys/layout.h"
#include "tripfleet/v1/worker_service.pb.h"

namespace tripfleet {

// With this many keys unacknowledged, devices wait.
inline constexpr size_t kMaxPendingKeys = 1 << 16;

// Tiles are numbered within the job.
struct Finding {
  uint64_t tile;
  uint32_t index;
  bool is_hit;  // Otherwise it is evidence.
};

// The next tiles of a lease, up to its end or that of their segment.
struct Stretch {
  uint64_t lease;
  uint64_t job;
  const Layout* layout;
  Seed seed;
  uint64_t first_tile;
  uint32_t tiles;
  uint64_t evidence_threshold;
};

class LeaseQueue {
 public:
  LeaseQueue(size_t devices, absl::Span<const Layout* const> layouts)
      : layouts_(layouts), devices_(devices) {}

  // The coordinator's side. A stream is open from its first message until it is lost.
  void Receive(const v1::WorkResponse& message);
  void StreamLost();
  bool stream_open() const { return stream_open_; }
  // Infinity while the stream is not open or the last report is unanswered.
  double NextReportTime() const;
  // Leaves the devices for the caller to fill in.
  v1::Report TakeReport(double now);

  // The devices' side. A device takes turns among the jobs that are `ready`. After each stretch
  // that it gets, it calls Started with the tiles that it took, at least one, and later Finished,
  // in the same order and with the findings in the order of their tiles and indexes.
  std::optional<Stretch> Next(size_t device, double now,
                              absl::FunctionRef<bool(uint64_t job)> ready);
  void Started(uint64_t lease, uint32_t tiles);
  void Finished(uint64_t lease, uint32_t tiles, const std::vector<Finding>& findings, double now);
  // Switching a device off hands back its leases without waiting for what it has started, and any
  // that come for it until it is on again.
  void SwitchDevice(size_t device, bool on);

  // Hands back every lease, now and later, once what has been started is finished. The report that
  // leaves nothing behind says that the worker is leaving.
  void Leave();

  bool HoldsJob(uint64_t job) const;
  bool HasWork() const;
  size_t pending_hits() const { return pending_hits_; }

 private:
  // acknowledged <= done <= started <= the lease's end.
  struct Held {
    v1::Lease lease;
    const Layout* layout = nullptr;
    uint64_t acknowledged = 0;
    uint64_t done = 0;
    uint64_t started = 0;
    double done_time = 0;
    int in_progress = 0;
    bool recalled = false;
    bool first_of_job = false;  // On its device, so the coordinator does not know the rate.
    std::deque<Finding> findings;

    bool HasTilesLeft() const { return !recalled && started < lease.end_tile(); }
    bool Closed() const { return !HasTilesLeft() && in_progress == 0; }
  };
  struct DeviceTurn {
    bool on = true;
    uint64_t job = 0;
    double end_time = 0;
  };

  void Accept(const v1::Lease& lease);
  void Acknowledge(const v1::Report& report);
  static size_t FillLeaseReport(const Held& held, size_t max_keys, v1::LeaseReport& report);

  const absl::Span<const Layout* const> layouts_;
  std::vector<DeviceTurn> devices_;
  std::map<uint64_t, Held> leases_;
  size_t pending_keys_ = 0;
  size_t pending_hits_ = 0;

  bool stream_open_ = false;
  std::optional<v1::Report> unanswered_;  // Without its keys.
  uint64_t sequence_ = 0;
  double report_time_ = -1e9;
  double interval_seconds_ = 1;
  double eager_until_ = -1e9;
  bool has_news_ = false;
  bool throttled_ = false;
  bool leaving_ = false;
  bool left_ = false;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_WORKER_LEASE_QUEUE_H_
