// How the kernels of a layout plug into the CPU engine.
//
// Files named *_target.cc are compiled once for each set of vector instructions, with
// TF_CPU_TARGET as the name of its namespace. The linker keeps one copy of an inline function,
// whichever it sees first, so those files may call only what is TF_INLINE, trivial, or defined out
// of line. A test checks their symbols.
#ifndef TRIPFLEET_KERNELS_CPU_TILE_SEARCH_H_
#define TRIPFLEET_KERNELS_CPU_TILE_SEARCH_H_

#include <cstdint>
#include <vector>

#include "common/keys/seed.h"
#include "common/trip.h"
#include "kernels/candidate.h"
#include "kernels/gate/gate_view.h"

namespace tripfleet {

struct Layout;

namespace cpu {

struct TileTask {
  Seed seed;
  uint32_t tile;
  uint64_t evidence_threshold;
  GateView gate;
  const uint64_t* match_table;
  std::vector<Candidate>* candidates;
};

// Keeps the key at `index` if it is evidence or matches exactly. Slow, so call it rarely.
void Offer(const TileTask& task, uint32_t index, const Trip& trip);

// Calls Offer once for every key of the tile that passes the gate or might be evidence.
using TileSearch = void (*)(const TileTask& task);

// The search for each layout, in each set of instructions.
namespace avx512 {
TileSearch FindSearch(const Layout& layout);
}
namespace avx2 {
TileSearch FindSearch(const Layout& layout);
}
namespace portable {
TileSearch FindSearch(const Layout& layout);
}

}  // namespace cpu
}  // namespace tripfleet

#endif  // TRIPFLEET_KERNELS_CPU_TILE_SEARCH_H_
