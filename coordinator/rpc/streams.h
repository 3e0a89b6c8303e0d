// The client calls that stream. Each runs on its call's thread and holds one page at a time, so a
// slow client costs that thread and holds up nobody.
#ifndef TRIPFLEET_COORDINATOR_RPC_STREAMS_H_
#define TRIPFLEET_COORDINATOR_RPC_STREAMS_H_

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "coordinator/backend.h"
#include "tripfleet/v1/client_service.pb.h"

namespace tripfleet {

// Returns false if the client has gone.
template <typename Response>
using Writer = absl::FunctionRef<bool(const Response&)>;

absl::Status StreamHits(const Backend& backend, const v1::ListHitsRequest& request,
                        Writer<v1::ListHitsResponse> write);
absl::Status StreamWatch(const Backend& backend, const v1::WatchJobRequest& request,
                         Writer<v1::WatchJobResponse> write, absl::FunctionRef<bool()> cancelled);
absl::Status StreamBackup(const Backend& backend, Writer<v1::BackupResponse> write);

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_RPC_STREAMS_H_
