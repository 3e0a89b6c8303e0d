// A batch as kernels see it, and the way that they return candidates.
#ifndef TRIPFLEET_KERNELS_CUDA_LAUNCH_ARGS_H_
#define TRIPFLEET_KERNELS_CUDA_LAUNCH_ARGS_H_

#include <cstdint>

#include "common/keys/seed.h"
#include "common/pattern/match_table.h"
#include "kernels/candidate.h"
#include "kernels/gate/gate_view.h"

namespace tripfleet::cuda {

// Its pointers, and those of its gate, are for the device.
struct LaunchArgs {
  Seed seed;
  uint32_t first_tile;
  uint32_t tiles;
  uint64_t evidence_threshold;
  GateView gate;
  const uint64_t* match_table;
  // Zero at the start. Past kMaxCandidates it means that the batch overflowed.
  uint32_t* candidate_count;
  Candidate* candidates;
};

#ifdef __CUDACC__
// Returns the key to the host if it is evidence or matches exactly. Slow, so call it rarely.
__device__ inline void Offer(const LaunchArgs& args, const Candidate& candidate) {
  if (!IsEvidence(candidate.trip, args.evidence_threshold) &&
      !MatchesAny(args.match_table, candidate.trip)) {
    return;
  }
  const uint32_t slot = atomicAdd(args.candidate_count, 1);
  if (slot < kMaxCandidates) args.candidates[slot] = candidate;
}
#endif

}  // namespace tripfleet::cuda

#endif  // TRIPFLEET_KERNELS_CUDA_LAUNCH_ARGS_H_
