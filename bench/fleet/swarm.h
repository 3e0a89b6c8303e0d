// Many workers on one thread, each with its own TLS connection and the real lease queue. They hash
// every key that they claim. Not thread-safe.
#ifndef TRIPFLEET_BENCH_FLEET_SWARM_H_
#define TRIPFLEET_BENCH_FLEET_SWARM_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "absl/status/status.h"
#include "common/access/join_token.h"

namespace tripfleet {

struct SwarmOptions {
  size_t workers = 0;
  double keys_per_second = 0;  // Each.
  bool every_key_is_a_hit = false;
  size_t first_number = 0;  // To the coordinator, workers of the same number are the same.
};

struct SwarmCounts {
  size_t connected = 0;
  size_t with_work = 0;
  uint64_t reports = 0;
  uint64_t evidence = 0;
  uint64_t hits_acknowledged = 0;
};

class Swarm {
 public:
  static std::unique_ptr<Swarm> New(const JoinToken& token, const SwarmOptions& options);
  virtual ~Swarm() = default;

  // Fails if a worker loses its stream or is set aside, or after a quarter of an hour.
  virtual absl::Status RunUntil(const std::function<bool()>& done) = 0;
  virtual const SwarmCounts& counts() const = 0;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_BENCH_FLEET_SWARM_H_
