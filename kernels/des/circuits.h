// The circuits of the eight S-boxes, as found by tools/sbox_search.
#ifndef TRIPFLEET_KERNELS_DES_CIRCUITS_H_
#define TRIPFLEET_KERNELS_DES_CIRCUITS_H_

#include "kernels/des/circuit.h"

namespace tripfleet::des {

// For processors with an instruction for any function of three inputs.
inline constexpr Circuit kThreeInputCircuits[kBoxes] = {
#include "kernels/des/three_input_circuits.inc"
};

// For the others.
inline constexpr Circuit kTwoInputCircuits[kBoxes] = {
#include "kernels/des/two_input_circuits.inc"
};

}  // namespace tripfleet::des

#endif  // TRIPFLEET_KERNELS_DES_CIRCUITS_H_
