#include "tools/sbox/export.h"

#include <algorithm>
#include <array>

namespace tripfleet::des {
namespace {

class Exporter {
 public:
  explicit Exporter(const Network& network) : network_(network) {
    for (int input = 0; input < kBoxInputs; ++input) {
      exported_[input] = input;
      values_[input] = network.values[input];
    }
    for (int output = 0; output < kBoxOutputs; ++output) {
      circuit_.results[output] = kBoxInputs + output;
    }
  }

  // Each term comes as soon as its inputs exist, which frees their registers.
  Circuit Run() {
    for (int signal = kZero; signal < network_.signals; ++signal) {
      if (signal != kZero) {
        const Gate& gate = network_.gates[signal];
        exported_[signal] = Add(network_.arity == 3 ? Renamed(gate) : WithoutInversions(gate));
      }
      for (int i = 0; i < network_.term_count; ++i) {
        const Term& term = network_.terms[i];
        if (std::max({term.gate.a, term.gate.b, kZero}) == signal) AddTerm(term);
      }
    }
    return circuit_;
  }

 private:
  Table ValueOf(const Gate& gate) const {
    return Evaluate(gate.function, values_[gate.a], values_[gate.b], values_[gate.c]);
  }

  uint8_t Add(const Gate& gate) {
    values_[kFirstGate + circuit_.size] = ValueOf(gate);
    circuit_.gates[circuit_.size] = gate;
    return kFirstGate + circuit_.size++;
  }

  Gate Renamed(const Gate& gate) const {
    const uint8_t function = Evaluate(gate.function, gate.a == kZero ? 0 : kA,
                                      gate.b == kZero ? 0 : kB, gate.c == kZero ? 0 : kC);
    return {exported_[gate.a], exported_[gate.b], exported_[gate.c], function};
  }

  // Whatever the polarity of its inputs, one instruction gives a gate's value or the inverse.
  Gate WithoutInversions(const Gate& gate) const {
    const Table wanted = network_.ValueOf(gate);
    const uint8_t a = exported_[gate.a];
    const uint8_t b = exported_[gate.b];
    for (const Gate& plain :
         {Gate{a, b, 0, kAnd}, Gate{a, b, 0, kOr}, Gate{a, b, 0, kXor}, Gate{a, b, 0, kAndNot},
          Gate{b, a, 0, kAndNot}, Gate{a, a, 0, kAnd}, Gate{b, b, 0, kAnd}}) {
      if (ValueOf(plain) == wanted || ValueOf(plain) == ~wanted) return plain;
    }
    return {a, a, 0, kXor};
  }

  void AddTerm(const Term& term) {
    uint8_t& result = circuit_.results[term.output];
    if (network_.arity == 3) {
      const Gate gate = Renamed(term.gate);
      result = Add({gate.a, gate.b, result, static_cast<uint8_t>(gate.function ^ kC)});
      return;
    }
    const uint8_t signal = exported_[term.gate.a];
    if (values_[signal] != network_.ValueOf(term.gate)) result = Add({result, 0, 0, kNot});
    result = Add({signal, result, 0, kXor});
  }

  const Network& network_;
  Circuit circuit_;
  std::array<uint8_t, kMaxSignals> exported_{};
  std::array<Table, kFirstGate + kMaxGates> values_{};
};

}  // namespace

std::optional<Circuit> Export(const Network& network) {
  if (network.Cost() + kBoxOutputs > kMaxGates) return std::nullopt;
  return Exporter(network).Run();
}

}  // namespace tripfleet::des
