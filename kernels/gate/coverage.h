// What a window can hold when an alternative matches.
#ifndef TRIPFLEET_KERNELS_GATE_COVERAGE_H_
#define TRIPFLEET_KERNELS_GATE_COVERAGE_H_

#include <array>
#include <bit>
#include <cstdint>

#include "common/pattern/alternative.h"
#include "kernels/gate/gate_view.h"

namespace tripfleet {

// An alternative at one of its starts.
struct Placement {
  const Alternative* alternative;
  int start;

  SymbolSet SetAt(int position) const {
    return Holds(position) ? alternative->sets[position - start] : kAnySymbol;
  }
  // Positions that must be equal have the same one.
  int RootOf(int position) const {
    return Holds(position) ? start + alternative->same_as[position - start] : position;
  }
  bool Holds(int position) const {
    return position >= start && position < start + alternative->length;
  }
};

// The lowest bit of a window's symbol `i`.
constexpr uint32_t WindowUnit(int i) { return 1U << (32 - kSymbolBits * (i + 1)); }

// The masked values of a window over the tripcodes that a placement matches.
class Coverage {
 public:
  Coverage(const Placement& placement, const Window& window, uint32_t first_small_letter);

  // How many values there are, and the share of random tripcodes that give one of them.
  double entries() const { return entries_; }
  double pass_rate() const { return pass_rate_; }

  template <class Visit>
  void ForEachValue(Visit visit, int from_choice = 0, uint32_t value = 0) const {
    if (from_choice == choice_count_) return visit(value);
    const Choice& choice = choices_[from_choice];
    for (SymbolSet left = choice.symbols; left != 0; left &= left - 1) {
      ForEachValue(visit, from_choice + 1, value + std::countr_zero(left) * choice.units);
    }
  }

 private:
  // A symbol that is free to be any of a set, and the places in the window where it stands.
  struct Choice {
    SymbolSet symbols;
    uint32_t units;
    int root;
  };

  std::array<Choice, kWindowSymbols> choices_;
  int choice_count_ = 0;
  double entries_ = 1;
  double pass_rate_ = 1;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_KERNELS_GATE_COVERAGE_H_
