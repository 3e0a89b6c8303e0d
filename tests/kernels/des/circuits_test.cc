// The checked-in circuits, and fresh ones from the generator, against the standard's tables.
#include "kernels/des/circuits.h"

#include <gmock/gmock.h>

#include <cstring>
#include <vector>

#include "tools/sbox/search.h"

namespace tripfleet::des {
namespace {

// The four result bits, worked out one bit at a time.
int Simulate(const Circuit& circuit, int input, int other_half) {
  std::vector<int> signals;
  for (int bit = kFirstGate - 1; bit >= 0; --bit) {
    signals.push_back((input << kBoxOutputs | other_half) >> bit & 1);
  }
  for (int i = 0; i < circuit.size; ++i) {
    const Gate& gate = circuit.gates[i];
    const int row = 4 * signals.at(gate.a) + 2 * signals.at(gate.b) + signals.at(gate.c);
    signals.push_back(gate.function >> row & 1);
  }
  int result = 0;
  for (const int signal : circuit.results) result = 2 * result + signals.at(signal);
  return result;
}

void ExpectSBox(const Circuit& circuit, int box, int gate_inputs) {
  for (int input = 0; input < 64; ++input) {
    const int row = input / 32 * 2 + input % 2;
    const int column = input / 2 % 16;
    for (int other_half = 0; other_half < 16; ++other_half) {
      ASSERT_EQ(Simulate(circuit, input, other_half), kSBoxes[box][16 * row + column] ^ other_half)
          << "S" << box + 1 << " of " << gate_inputs << "-input gates, on " << input;
    }
  }
  for (int i = 0; gate_inputs == 2 && i < circuit.size; ++i) {
    EXPECT_THAT(circuit.gates[i].function, testing::AnyOf(kAnd, kAndNot, kOr, kXor, kNot));
  }
}

TEST(CircuitsTest, GiveTheStandardsTablesOnAll64Inputs) {
  for (int box = 0; box < kBoxes; ++box) {
    ExpectSBox(kThreeInputCircuits[box], box, 3);
    ExpectSBox(kTwoInputCircuits[box], box, 2);
  }
}

TEST(GeneratorTest, FindsACorrectCircuitForEveryBox) {
  for (int box = 0; box < kBoxes; ++box) {
    for (const int gate_inputs : {2, 3}) {
      const std::optional<Circuit> circuit = Search(box, gate_inputs, /*entrants=*/4, /*seed=*/box);
      ASSERT_TRUE(circuit.has_value());
      ExpectSBox(*circuit, box, gate_inputs);
    }
  }
}

TEST(GeneratorTest, RepeatsASearchFromItsSeed) {
  const auto search = [](uint64_t seed) { return Search(3, 3, /*entrants=*/4, seed).value(); };
  const Circuit first = search(1);
  const Circuit again = search(1);
  const Circuit other = search(2);
  EXPECT_EQ(std::memcmp(&first, &again, sizeof first), 0);
  EXPECT_NE(std::memcmp(&first, &other, sizeof first), 0);
}

}  // namespace
}  // namespace tripfleet::des
