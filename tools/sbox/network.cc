#include "tools/sbox/network.h"

#include <algorithm>

namespace tripfleet::des {

Network::Network(int gate_inputs) : arity(gate_inputs) {
  for (int input = 0; input < kBoxInputs; ++input) values[input] = InputTable(input);
}

uint8_t Network::AddGate(const Gate& gate) {
  gates[signals] = gate;
  values[signals] = ValueOf(gate);
  cones[signals] = ConeOf(gate) | Only(signals);
  return signals++;
}

void Network::Bypass(int signal, int replacement, bool invert) {
  const auto rewire = [&](Gate& gate) {
    if (invert) {
      gate.function =
          InvertInputs(gate.function, gate.a == signal, gate.b == signal, gate.c == signal);
    }
    for (uint8_t* input : {&gate.a, &gate.b, &gate.c}) {
      if (*input == signal) *input = replacement;
    }
  };
  for (int i = signal + 1; i < signals; ++i) rewire(gates[i]);
  for (int i = 0; i < term_count; ++i) rewire(terms[i].gate);
}

void Network::Tidy() {
  const std::array<Gate, kMaxSignals> old_gates = gates;
  std::array<uint8_t, kMaxSignals> renamed{};
  signals = kGivenSignals;
  const auto with_new_inputs = [&](Gate gate, const auto& recurse) -> Gate {
    for (uint8_t* input : {&gate.a, &gate.b, &gate.c}) {
      if (*input < kGivenSignals) continue;
      if (renamed[*input] == 0) renamed[*input] = AddGate(recurse(old_gates[*input], recurse));
      *input = renamed[*input];
    }
    return gate;
  };
  for (int i = 0; i < term_count; ++i) {
    terms[i].gate = with_new_inputs(terms[i].gate, with_new_inputs);
  }
}

Table Network::CareSet(int signal) const {
  std::array<Table, kMaxSignals> flipped;
  std::copy_n(values.begin(), signals, flipped.begin());
  flipped[signal] = ~values[signal];
  const auto value_of = [&](const Gate& gate) {
    return Evaluate(gate.function, flipped[gate.a], flipped[gate.b], flipped[gate.c]);
  };
  const SignalSet changed = Only(signal);
  for (int i = signal + 1; i < signals; ++i) {
    if ((cones[i] & changed) != 0) flipped[i] = value_of(gates[i]);
  }
  std::array<Table, kBoxOutputs> changes{};
  for (int i = 0; i < term_count; ++i) {
    changes[terms[i].output] ^= value_of(terms[i].gate) ^ ValueOf(terms[i].gate);
  }
  return changes[0] | changes[1] | changes[2] | changes[3];
}

}  // namespace tripfleet::des
