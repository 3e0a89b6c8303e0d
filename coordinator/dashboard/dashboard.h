// The read-only dashboard and the Prometheus metrics, over HTTP. Neither ever holds a key or a
// token.
#ifndef TRIPFLEET_COORDINATOR_DASHBOARD_DASHBOARD_H_
#define TRIPFLEET_COORDINATOR_DASHBOARD_DASHBOARD_H_

#include <cstdint>
#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "common/access/address.h"

namespace tripfleet {

struct Backend;

inline constexpr uint16_t kDashboardPort = 7421;
// In the state folder. It opens the dashboard and nothing else.
inline constexpr char kDashboardTokenFile[] = "dashboard.token";

struct DashboardOptions {
  // If absent, loopback: kDashboardPort, or any free port if that is taken.
  std::optional<Address> listen;
  bool token_on_loopback = false;

  bool NeedsToken() const { return token_on_loopback || (listen && !listen->IsLoopback()); }
};

// Serves on a thread of its own until it is destroyed.
class Dashboard {
 public:
  // `backend` must outlive it. Writes the token file if one is needed and there is none.
  // Unavailable if the address cannot be had.
  static absl::StatusOr<std::unique_ptr<Dashboard>> Start(const DashboardOptions& options,
                                                          const Backend& backend);
  virtual ~Dashboard() = default;

  // With the port that was bound.
  virtual const Address& address() const = 0;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_DASHBOARD_DASHBOARD_H_
