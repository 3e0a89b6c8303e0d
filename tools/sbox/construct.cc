#include "tools/sbox/construct.h"

#include <algorithm>
#include <optional>

#include "tools/sbox/supports.h"

namespace tripfleet::des {
namespace {

// Outputs share more gates if all are split on the same inputs first.
constexpr int kSharedSplits = 2;

// A signal that is `wanted` or its inverse, or none if the network is full. `depth` splits
// led here.
std::optional<uint8_t> Build(Network& network, const Wanted& wanted, int depth, Random& random) {
  const auto add = [&](const std::optional<Gate>& gate) -> std::optional<uint8_t> {
    if (network.signals + 2 >= kMaxSignals) return std::nullopt;
    return network.AddGate(*gate);
  };
  SupportFinder finder;
  finder.Reset(network, 0, random);
  for (int arity = 1; arity <= network.arity; ++arity) {
    for (const Gate& support : finder.Find(&wanted, 1, arity, random)) {
      const std::optional<Gate> gate = Fit(network, support, wanted, random);
      if (gate) return arity == 1 ? gate->a : add(gate);
    }
  }
  const uint8_t input = network.split_order[depth];
  const bool inverted = random.OneIn(2);
  const Table half = inverted ? ~network.values[input] : network.values[input];

  const std::optional<uint8_t> first = Build(network, wanted.Within(~half), depth + 1, random);
  if (!first) return std::nullopt;
  // The second signal says where, in the other half, the first one is wrong.
  const Table care = wanted.ones | wanted.zeros;
  Table wrong = (network.values[*first] ^ wanted.ones) & care;
  if ((wrong & ~half) != 0) wrong ^= care;
  const Wanted correction = {wrong, care & ~wrong};
  const std::optional<uint8_t> second = Build(network, correction.Within(half), depth + 1, random);
  if (!second) return std::nullopt;
  if (network.arity == 3) return add(Fit(network, {*first, *second, input}, wanted, random));
  const std::optional<uint8_t> masked =
      add(Fit(network, {*second, input, kZero}, correction, random));
  if (!masked) return std::nullopt;
  return add(Fit(network, {*first, *masked, kZero}, wanted, random));
}

template <class Values>
void Shuffle(Values& values, int from, Random& random) {
  for (size_t i = from; i < values.size(); ++i) {
    std::swap(values[i], values[from + random.Below(i - from + 1)]);
  }
}

}  // namespace

Network Construct(int box, int gate_inputs, Random& random) {
  Network network(gate_inputs);
  Shuffle(network.split_order, 0, random);
  return Reconstruct(network, box, kBoxOutputs, random);
}

Network Reconstruct(const Network& original, int box, int outputs, Random& random) {
  for (;;) {
    std::array<int, kBoxOutputs> order = {0, 1, 2, 3};
    Shuffle(order, 0, random);
    Network network = original;
    Shuffle(network.split_order, kSharedSplits, random);
    network.term_count = 0;
    for (int i = 0; i < original.term_count; ++i) {
      const auto [gate, output] = original.terms[i];
      if (std::ranges::find(order, output) - order.begin() >= outputs)
        network.AddTerm(gate, output);
    }
    network.Tidy();
    int built = 0;
    for (; built < outputs; ++built) {
      const Table table = OutputTable(box, order[built]);
      const std::optional<uint8_t> signal = Build(network, {table, ~table}, 0, random);
      if (!signal) break;
      network.AddTerm(*Fit(network, {*signal, kZero, kZero}, {table, ~table}, random),
                      order[built]);
    }
    if (built == outputs) {
      network.Tidy();
      return network;
    }
  }
}

}  // namespace tripfleet::des
