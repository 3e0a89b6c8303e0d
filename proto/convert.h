// Between the API's messages and the types of `common`.
#ifndef TRIPFLEET_PROTO_CONVERT_H_
#define TRIPFLEET_PROTO_CONVERT_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "common/keys/seed.h"
#include "common/pattern/pattern_spec.h"
#include "tripfleet/v1/pattern.pb.h"

namespace grpc {
class Status;
}  // namespace grpc

namespace tripfleet {

using PatternChunk = google::protobuf::RepeatedPtrField<v1::Pattern>;

// Adds the specs from `first` on to `chunk`, as many as suit one message, and returns the place of
// the first that is left.
size_t FillPatternChunk(const std::vector<PatternSpec>& specs, size_t first, PatternChunk& chunk);

// Puts a job's patterns together again.
class PatternCollector {
 public:
  // InvalidArgument for an unknown syntax, and as soon as the job passes a limit.
  absl::Status Add(const PatternChunk& chunk);
  std::vector<PatternSpec> Take() && { return std::move(specs_); }

 private:
  std::vector<PatternSpec> specs_;
  size_t bytes_ = 0;
};

// Text from a peer, made safe for terminals and logs: at most `max_bytes` of printable ASCII.
std::string Printable(std::string_view text, size_t max_bytes);

std::string SeedToBytes(const Seed& seed);
// `bytes` has the size of a seed.
Seed SeedFromBytes(const std::string& bytes);

grpc::Status ToGrpcStatus(const absl::Status& status);
absl::Status FromGrpcStatus(const grpc::Status& status);

}  // namespace tripfleet

#endif  // TRIPFLEET_PROTO_CONVERT_H_
