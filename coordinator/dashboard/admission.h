// Who may see the dashboard.
#ifndef TRIPFLEET_COORDINATOR_DASHBOARD_ADMISSION_H_
#define TRIPFLEET_COORDINATOR_DASHBOARD_ADMISSION_H_

#include <filesystem>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "coordinator/dashboard/http_server.h"

namespace tripfleet {

// Immutable.
class Admission {
 public:
  // For a loopback listener. Admits requests that call it by a loopback name: a web page that has
  // pointed its own name at 127.0.0.1 (DNS rebinding) still sends that name.
  Admission() = default;
  // Admits requests with the token in the file, as a bearer token or as the password of any user.
  // Makes the file if there is none. FailedPrecondition if it holds something else.
  static absl::StatusOr<Admission> ByToken(const std::filesystem::path& file);

  // The answer to a request that is not admitted.
  std::optional<HttpResponse> Refusal(const HttpRequest& request) const;

 private:
  std::optional<std::string> token_digest_;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_DASHBOARD_ADMISSION_H_
