// An S-box circuit in the form that the search rewrites.
#ifndef TRIPFLEET_TOOLS_SBOX_NETWORK_H_
#define TRIPFLEET_TOOLS_SBOX_NETWORK_H_

#include <array>
#include <bit>
#include <cstdint>

#include "kernels/des/circuit.h"

namespace tripfleet::des {

using Table = uint64_t;  // A signal's value for each of the 64 inputs.

using SignalSet = __uint128_t;
inline constexpr int kMaxSignals = 128;
inline SignalSet Only(int signal) { return SignalSet{1} << signal; }
inline int Count(SignalSet set) {
  return std::popcount(static_cast<uint64_t>(set)) +
         std::popcount(static_cast<uint64_t>(set >> 64));
}

// Signals are numbered: the inputs, a constant that fills unused places of gates, the gates.
inline constexpr uint8_t kZero = kBoxInputs;
inline constexpr int kGivenSignals = kZero + 1;

// An output is the XOR of its terms. A term is one instruction that XORs a function of signals into
// the other half of the block, so it has one input fewer than a gate.
struct Term {
  Gate gate;
  int output = 0;
};
inline constexpr int kMaxTerms = 2 * kBoxOutputs;

// Gates come after their inputs and are all in use, except between an edit and the next Tidy.
struct Network {
  // An empty network for gates of 2 or 3 inputs. Inversions are free in both.
  explicit Network(int gate_inputs);

  int Cost() const { return signals - kGivenSignals + term_count; }
  Table ValueOf(const Gate& gate) const {
    return Evaluate(gate.function, values[gate.a], values[gate.b], values[gate.c]);
  }
  SignalSet ConeOf(const Gate& gate) const { return cones[gate.a] | cones[gate.b] | cones[gate.c]; }

  // Returns the new signal.
  uint8_t AddGate(const Gate& gate);
  void AddTerm(const Gate& gate, int output) { terms[term_count++] = {gate, output}; }
  // Makes every reader of `signal` read `replacement`, or its inverse.
  void Bypass(int signal, int replacement, bool invert);
  // Drops unused gates, orders the others and computes their values and cones.
  void Tidy();

  // The inputs for which some output depends on `signal`.
  Table CareSet(int signal) const;

  int arity;
  std::array<uint8_t, kBoxInputs> split_order = {0, 1, 2, 3, 4, 5};  // See Construct.
  int signals = kGivenSignals;
  int term_count = 0;
  std::array<Gate, kMaxSignals> gates;
  std::array<Table, kMaxSignals> values{};
  std::array<SignalSet, kMaxSignals> cones{};  // The gates that a signal needs, itself included.
  std::array<Term, kMaxTerms> terms;
};

// The function that gives the same value as `function` when the inputs a, b and c are inverted.
inline uint8_t InvertInputs(uint8_t function, bool a, bool b, bool c) {
  return Evaluate(function, a ? ~kA : kA, b ? ~kB : kB, c ? ~kC : kC);
}

}  // namespace tripfleet::des

#endif  // TRIPFLEET_TOOLS_SBOX_NETWORK_H_
