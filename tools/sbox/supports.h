// Finds the sets of up to three signals from which one gate can compute a wanted function.
//
// Signals can compute a function if, for every two inputs on which it differs, one of them differs
// too. So each such pair of inputs gives a set of signals, and the task is to hit all the sets.
#ifndef TRIPFLEET_TOOLS_SBOX_SUPPORTS_H_
#define TRIPFLEET_TOOLS_SBOX_SUPPORTS_H_

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "tools/sbox/network.h"
#include "tools/sbox/random.h"

namespace tripfleet::des {

// A function that is given only on some inputs.
struct Wanted {
  Table ones = 0;
  Table zeros = 0;

  Wanted Within(Table inputs) const { return {ones & inputs, zeros & inputs}; }
  bool Constant() const { return ones == 0 || zeros == 0; }
};

// `gate` with a function that makes it compute `wanted`, if it has one. Free entries are random.
std::optional<Gate> Fit(const Network& network, Gate gate, const Wanted& wanted, Random& random);

class SupportFinder {
 public:
  // Chooses from the signals that do not depend on the gates in `excluded`; at most 64 of them.
  // `network` is read only here.
  void Reset(const Network& network, SignalSet excluded, Random& random);

  uint8_t AnySignal(Random& random) const { return signals_[random.Below(count_)]; }

  // Every least set of at most `arity` signals that tells ones from zeros within each of `parts`,
  // as gates without a function. It looks at a sample of the pairs, so it may return more: Fit
  // decides. The result lasts until the next call.
  const std::vector<Gate>& Find(const Wanted* parts, int part_count, int arity, Random& random);

 private:
  static constexpr int kMaxSets = 192;

  void Hit(const uint64_t* sets, int count, uint64_t allowed, int depth, int arity, Gate chosen);

  int count_ = 0;
  std::array<uint8_t, 64> signals_{};
  std::array<uint64_t, 64> rows_{};  // For each input, the values of `signals_`.
  std::vector<Gate> found_;
};

}  // namespace tripfleet::des

#endif  // TRIPFLEET_TOOLS_SBOX_SUPPORTS_H_
