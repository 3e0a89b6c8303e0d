// The JSON that the page polls: the API's messages, a screenful at a time, so that no answer grows
// with the fleet or the hits. InvalidArgument for a bad parameter.
#ifndef TRIPFLEET_COORDINATOR_DASHBOARD_PAGE_DATA_H_
#define TRIPFLEET_COORDINATOR_DASHBOARD_PAGE_DATA_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/backend.h"
#include "coordinator/dashboard/http_server.h"

namespace tripfleet {

// A GetFleetResponse, with the history if `history` is set.
absl::StatusOr<std::string> FleetJson(const Backend& backend, const HttpRequest& request);

// A list is {"total": N, "page": P, "page_size": S, "items": [...]}. `page` counts from 0, and one
// past the end gives the last.
absl::StatusOr<std::string> JobsJson(const std::vector<v1::Job>& jobs, const HttpRequest& request);
// Those whose name, id or devices hold `filter`, in the order that `sort` names.
absl::StatusOr<std::string> WorkersJson(const std::vector<v1::Worker>& workers,
                                        const HttpRequest& request);
// {"job": ..., "hits": a list, newest first and without keys} for the job `id`, or NotFound.
absl::StatusOr<std::string> JobJson(const Backend& backend, const HttpRequest& request);

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_DASHBOARD_PAGE_DATA_H_
