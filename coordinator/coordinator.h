// A running coordinator: the store, the scheduler and the gRPC services.
#ifndef TRIPFLEET_COORDINATOR_COORDINATOR_H_
#define TRIPFLEET_COORDINATOR_COORDINATOR_H_

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "common/access/address.h"
#include "common/keys/layout.h"
#include "coordinator/dashboard/dashboard.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace tripfleet {

// In every mode all of the folder's jobs and hits can be read. A job that another process is
// running cannot be changed: FailedPrecondition.
enum class CoordinatorMode {
  // Locks the folder, takes up its unfinished fleet jobs, listens with TLS and writes the join
  // files.
  kServe,
  // No listener. Runs only the jobs that are submitted or resumed through channel(), and pauses
  // them when it stops. Several can share a folder, with or without a kServe.
  kSearch,
  // No listener, and runs nothing: submitting and resuming are FailedPrecondition, as are changes
  // to tokens.
  kRecords,
};

struct CoordinatorOptions {
  CoordinatorMode mode = CoordinatorMode::kServe;
  std::filesystem::path state_folder;  // Created if missing.

  // For kServe.
  Address listen{"127.0.0.1", 7420};
  // What the join files say. If empty, the address listened on, with the machine's name in place of
  // a wildcard. Port 0 stands for the port listened on. admin.join also gets the local address.
  std::vector<Address> advertise;
  std::optional<DashboardOptions> dashboard;

  // Those that jobs may use. Tests supply small ones.
  absl::Span<const Layout* const> layouts = AllLayouts();
};

// Thread-safe.
class Coordinator {
 public:
  // Returns when it is ready. FailedPrecondition if another coordinator has the folder or the store
  // is from a newer version; Unavailable if the port cannot be had.
  static absl::StatusOr<std::unique_ptr<Coordinator>> Start(const CoordinatorOptions& options);

  // Ends open calls with UNAVAILABLE or CANCELLED, stores what is pending and lets go of the locks.
  // Stop an in-process worker first, so that its last hits are stored.
  virtual ~Coordinator() = default;

  // An in-process channel to both services. Its calls need Authorize like any other.
  virtual std::shared_ptr<grpc::Channel> channel() = 0;
  // An admin's secret for channel(), which serves for an in-process worker too. It lasts as long as
  // this object.
  virtual const std::string& secret() const = 0;

  // For kServe: the address with the port that was bound, and the addresses in the join files.
  virtual const Address& address() const = 0;
  virtual const std::vector<Address>& advertised() const = 0;
  // Empty if there is no dashboard. It holds no token.
  virtual std::string dashboard_url() const = 0;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_COORDINATOR_H_
