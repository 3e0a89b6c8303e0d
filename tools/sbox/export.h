// Turns the search's form of a circuit into the one that the cipher reads.
#ifndef TRIPFLEET_TOOLS_SBOX_EXPORT_H_
#define TRIPFLEET_TOOLS_SBOX_EXPORT_H_

#include <optional>

#include "kernels/des/circuit.h"
#include "tools/sbox/network.h"

namespace tripfleet::des {

// None if it needs more than kMaxGates. A network of two-input gates gives only the functions named
// in circuit.h, at the price of a kNot for each output that comes out inverted.
std::optional<Circuit> Export(const Network& network);

}  // namespace tripfleet::des

#endif  // TRIPFLEET_TOOLS_SBOX_EXPORT_H_
