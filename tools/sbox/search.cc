#include "tools/sbox/search.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "tools/sbox/construct.h"
#include "tools/sbox/export.h"
#include "tools/sbox/rewriter.h"

namespace tripfleet::des {
namespace {

constexpr int kFirstSteps = 1000;
constexpr size_t kFinalists = 4;
constexpr int kRematches = 16;

// Walks on from `best`, which follows whenever the cost is as low again. It then calls `visit`.
template <class Visit>
void Walk(Network& best, int steps, bool frugal, Random& random, Visit visit) {
  const int slack = best.arity == 3 ? 3 : 4;
  const int steps_per_growth = best.arity == 3 ? 32 : 10;
  Network network = best;
  Rewriter rewriter(network, random, frugal);
  for (int step = 0; step < steps; ++step) {
    rewriter.Step(network.Cost() < best.Cost() + slack && random.OneIn(steps_per_growth));
    if (network.Cost() < best.Cost() + (step % 16 == 0)) {
      best = network;
      visit();
    }
  }
}

// Keeps the `count` cheapest, best first. Of equals it keeps the earlier, so that a seed gives the
// same circuit with every library.
void KeepBest(std::vector<Network>& field, size_t count) {
  std::multimap<int, const Network*> by_cost;
  for (const Network& network : field) by_cost.emplace(network.Cost(), &network);
  std::vector<Network> kept;
  for (const auto& [cost, network] : by_cost) {
    if (kept.size() < count) kept.push_back(*network);
  }
  field = std::move(kept);
}

// The first circuit decides most of what a walk can reach, so many start, and the more promising
// ones get more steps. Leaves the finalists, best first.
void Tournament(std::vector<Network>& field, Random& random) {
  for (int steps = kFirstSteps;; steps += steps / 4) {
    for (Network& network : field) Walk(network, steps, /*frugal=*/false, random, [] {});
    const bool last_round = field.size() <= kFinalists;
    KeepBest(field, std::max(kFinalists, field.size() * 2 / 3));
    if (last_round) return;
  }
}

// Gates first. Then, with three inputs, the registers read, of which a GPU manages only two a
// cycle. Then how long values must stay in registers.
std::tuple<int, int, int> Badness(const Circuit& circuit, int gate_inputs) {
  int reads = 0;
  std::array<int, kFirstGate + kMaxGates> lifetimes{};
  for (int i = 0; i < circuit.size; ++i) {
    const Gate& gate = circuit.gates[i];
    for (const uint8_t input : {kA, kB, kC}) reads += DependsOn(gate.function, input);
    for (const int input : {gate.a, gate.b, gate.c}) lifetimes[input] = kFirstGate + i - input;
  }
  int total = 0;
  for (int signal = kFirstGate; signal < kFirstGate + circuit.size; ++signal) {
    total += lifetimes[signal];
  }
  return {circuit.size, gate_inputs == 3 ? reads : 0, total};
}

}  // namespace

std::optional<Circuit> Search(int box, int gate_inputs, int entrants, uint64_t seed) {
  Random random(seed);
  std::vector<Network> finalists;
  finalists.reserve(entrants);
  for (int i = 0; i < entrants; ++i) finalists.push_back(Construct(box, gate_inputs, random));
  Tournament(finalists, random);

  // A finalist may be held back by one output, so it meets copies in which one or two are new.
  for (int rematch = 0; rematch < kRematches; ++rematch) {
    std::vector<Network> field;
    field.reserve(entrants);
    for (int i = 0; i < (entrants + 7) / 8; ++i) {
      field.push_back(
          Reconstruct(finalists[i % finalists.size()], box, 1 + random.OneIn(3), random));
    }
    Tournament(field, random);
    field.insert(field.end(), finalists.begin(), finalists.end());
    KeepBest(field, kFinalists);
    finalists = std::move(field);
  }

  std::optional<Circuit> best;
  for (Network& network : finalists) {
    Walk(network, entrants * kFirstSteps / 4, /*frugal=*/gate_inputs == 3, random, [&] {
      const std::optional<Circuit> circuit = Export(network);
      if (circuit && (!best || Badness(*circuit, gate_inputs) < Badness(*best, gate_inputs))) {
        best = circuit;
      }
    });
  }
  return best;
}

}  // namespace tripfleet::des
