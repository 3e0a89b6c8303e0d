// Searches for a small circuit of one DES S-box, and prints it as an entry of a table in
// kernels/des. See docs/des.md.
#include <charconv>
#include <cstdio>
#include <optional>
#include <string_view>

#include "tools/sbox/search.h"

namespace tripfleet::des {
namespace {

std::optional<int> Number(std::string_view text, int least, int most) {
  int value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || value < least || value > most) return {};
  return value;
}

void Print(const Circuit& circuit) {
  constexpr int kGatesPerLine = 5;
  const auto& results = circuit.results;
  std::printf("{%d, {%d, %d, %d, %d}, {", circuit.size, results[0], results[1], results[2],
              results[3]);
  for (int i = 0; i < circuit.size; ++i) {
    const Gate& gate = circuit.gates[i];
    std::printf("%s{%2d,%2d,%2d,0x%02x},", i % kGatesPerLine == 0 ? "\n  " : " ", gate.a, gate.b,
                gate.c, gate.function);
  }
  std::printf("}},\n");
}

int Usage() {
  std::fputs("Usage: sbox_search GATE_INPUTS(2-3) BOX(1-8) ENTRANTS(4-100000) SEED\n", stderr);
  return 2;
}

int Main(int argc, char** argv) {
  if (argc != 5) return Usage();
  const std::optional<int> gate_inputs = Number(argv[1], 2, 3);
  const std::optional<int> box = Number(argv[2], 1, kBoxes);
  const std::optional<int> entrants = Number(argv[3], 4, 100'000);
  const std::optional<int> seed = Number(argv[4], 0, 1'000'000'000);
  if (!gate_inputs || !box || !entrants || !seed) return Usage();

  const std::optional<Circuit> circuit = Search(*box - 1, *gate_inputs, *entrants, *seed);
  if (!circuit) {
    std::fputs("No circuit was small enough for the table; use more entrants.\n", stderr);
    return 1;
  }
  std::printf("// sbox_search %d %d %d %d\n", *gate_inputs, *box, *entrants, *seed);
  Print(*circuit);
  return 0;
}

}  // namespace
}  // namespace tripfleet::des

int main(int argc, char** argv) { return tripfleet::des::Main(argc, argv); }
