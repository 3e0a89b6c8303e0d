// A worker's calls to its coordinator.
#ifndef TRIPFLEET_WORKER_LINK_H_
#define TRIPFLEET_WORKER_LINK_H_

#include <cstdint>
#include <stop_token>

#include "worker/hub.h"

namespace tripfleet {

// Keeps a stream open, dialling again for as long as it takes. Returns when the worker has left or
// is refused for good, or when a stop is requested.
void RunLink(Hub& hub, const std::stop_token& stop);

// A Hub::JobKeeper.
void FetchAndKeepJob(Hub& hub, uint64_t job, const Scheme& scheme, JobFilter& filter,
                     const std::stop_token& stop);

}  // namespace tripfleet

#endif  // TRIPFLEET_WORKER_LINK_H_
