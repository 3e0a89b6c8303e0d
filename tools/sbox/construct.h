// A first circuit for an S-box, by Kwan's method with random choices in place of its search:
// a function that no single gate gives is split on one input, and its halves are built in turn.
#ifndef TRIPFLEET_TOOLS_SBOX_CONSTRUCT_H_
#define TRIPFLEET_TOOLS_SBOX_CONSTRUCT_H_

#include "tools/sbox/network.h"
#include "tools/sbox/random.h"

namespace tripfleet::des {

// `gate_inputs` is 2 or 3.
Network Construct(int box, int gate_inputs, Random& random);

// `original` with `outputs` of its outputs, drawn at random, built anew.
Network Reconstruct(const Network& original, int box, int outputs, Random& random);

}  // namespace tripfleet::des

#endif  // TRIPFLEET_TOOLS_SBOX_CONSTRUCT_H_
