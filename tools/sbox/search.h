// The search for a small circuit of one S-box.
#ifndef TRIPFLEET_TOOLS_SBOX_SEARCH_H_
#define TRIPFLEET_TOOLS_SBOX_SEARCH_H_

#include <cstdint>
#include <optional>

#include "kernels/des/circuit.h"

namespace tripfleet::des {

// `box` counts from 0, and `gate_inputs` is 2 or 3. The time grows in step with `entrants`. The
// same arguments always give the same circuit, or none if the best has more than kMaxGates.
std::optional<Circuit> Search(int box, int gate_inputs, int entrants, uint64_t seed);

}  // namespace tripfleet::des

#endif  // TRIPFLEET_TOOLS_SBOX_SEARCH_H_
