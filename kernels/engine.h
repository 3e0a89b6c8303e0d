// The contract of a search engine: one device that hashes whole tiles of keys.
#ifndef TRIPFLEET_KERNELS_ENGINE_H_
#define TRIPFLEET_KERNELS_ENGINE_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "common/keys/layout.h"
#include "kernels/batch_limits.h"
#include "kernels/candidate.h"

namespace tripfleet {

class Filter;

inline constexpr int kBatchesInFlight = 2;

// Consecutive tiles of one segment.
struct Batch {
  const Layout* layout = nullptr;
  std::shared_ptr<const Filter> filter;
  Seed seed{};
  uint32_t first_tile = 0;  // Within the segment.
  uint32_t tiles = 0;
  uint64_t evidence_threshold = 0;  // See IsEvidence.
};

struct BatchResult {
  // How many tiles, from the batch's first, were searched. Fewer than asked means that a buffer
  // filled. A batch of one tile always completes.
  uint32_t tiles_done = 0;
  // Every key of those tiles that matches a pattern of the filter, or is evidence, or both. In
  // order of tile and index.
  std::vector<Candidate> candidates;
  // How long the device worked on the batch.
  double busy_seconds = 0;
};

// Used by one thread. After any error the engine is spent: destroy it and open the device again.
class Engine {
 public:
  virtual ~Engine() = default;

  // The size up to which a batch is unlikely to fill a buffer. Ignores the batch's own tiles.
  virtual absl::StatusOr<BatchLimits> Limits(const Batch& batch) = 0;

  // Starts a batch and returns at once. At most kBatchesInFlight may be uncollected.
  virtual absl::Status Submit(const Batch& batch) = 0;

  // Waits, without spinning, for the oldest uncollected batch. Never returns if the device hangs.
  virtual absl::StatusOr<BatchResult> Collect() = 0;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_KERNELS_ENGINE_H_
