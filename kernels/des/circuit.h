// An S-box as a list of gates, with the XOR of its outputs into the other half of the block.
#ifndef TRIPFLEET_KERNELS_DES_CIRCUIT_H_
#define TRIPFLEET_KERNELS_DES_CIRCUIT_H_

#include <array>
#include <bit>
#include <cstdint>

#include "kernels/des/standard.h"

namespace tripfleet::des {

// Signals are numbered: the six inputs, the four bits that the outputs are XORed into, the gates.
inline constexpr int kFirstGate = kBoxInputs + kBoxOutputs;
inline constexpr int kMaxGates = 96;

// Bit 4a + 2b + c of `function` is the gate's value for the signals a, b and c, as in LOP3 and
// vpternlog. So `function` is the gate's formula applied to kA, kB and kC.
struct Gate {
  uint8_t a = 0;
  uint8_t b = 0;
  uint8_t c = 0;
  uint8_t function = 0;
};
inline constexpr uint8_t kA = 0xf0;
inline constexpr uint8_t kB = 0xcc;
inline constexpr uint8_t kC = 0xaa;

// `input` is kA, kB or kC.
constexpr bool DependsOn(uint8_t function, uint8_t input) {
  return ((function ^ function << std::countr_zero(input)) & input) != 0;
}

// The functions of a circuit for processors whose logic has two inputs.
inline constexpr uint8_t kAnd = kA & kB;
inline constexpr uint8_t kAndNot = ~kA & kB;
inline constexpr uint8_t kOr = kA | kB;
inline constexpr uint8_t kXor = kA ^ kB;
inline constexpr uint8_t kNot = kA ^ 0xff;

struct Circuit {
  int size = 0;
  std::array<uint8_t, kBoxOutputs> results{};  // The signals that replace the four bits.
  Gate gates[kMaxGates];
};

// A gate's value on 64 inputs at once, for a function known only at run time.
constexpr uint64_t Evaluate(uint8_t function, uint64_t a, uint64_t b, uint64_t c) {
  const auto choose = [](uint64_t by, uint64_t if_clear, uint64_t if_set) {
    return if_clear ^ (by & (if_clear ^ if_set));
  };
  const auto row = [&](int n) {
    return choose(c, -static_cast<uint64_t>(function >> 2 * n & 1),
                  -static_cast<uint64_t>(function >> (2 * n + 1) & 1));
  };
  return choose(a, choose(b, row(0), row(1)), choose(b, row(2), row(3)));
}

}  // namespace tripfleet::des

#endif  // TRIPFLEET_KERNELS_DES_CIRCUIT_H_
