#include "kernels/gate/coverage.h"

#include <algorithm>

namespace tripfleet {

Coverage::Coverage(const Placement& placement, const Window& window, uint32_t first_small_letter) {
  // As FoldCase does it. Without folding no symbol moves.
  const SymbolSet staying =
      window.fold != 0 ? (SymbolSet{1} << first_small_letter) - 1 : kAnySymbol;
  for (int i = 0; i < kWindowSymbols; ++i) {
    if ((window.mask & WindowUnit(i)) == 0) continue;
    const int position = window.first_bit / kSymbolBits + i;
    const int root = placement.RootOf(position);
    if (window.partner_bit != 0) {
      if (root == placement.RootOf(window.partner_bit / kSymbolBits + i)) {
        pass_rate_ /= kSymbols;
      } else {
        choices_[choice_count_++] = {kAnySymbol, WindowUnit(i), root};
        entries_ *= kSymbols;
      }
      continue;
    }
    const auto end = choices_.begin() + choice_count_;
    if (const auto linked = std::ranges::find(choices_.begin(), end, root, &Choice::root);
        linked != end) {
      linked->units |= WindowUnit(i);
      pass_rate_ *= (window.fold != 0 ? 2.0 : 1.0) / kSymbols;
      continue;
    }
    const SymbolSet set = placement.SetAt(position);
    const SymbolSet folded = (set & staying) | (set & ~staying) >> kCaseDistance;
    const SymbolSet passing = (folded & staying) | (folded << kCaseDistance & ~staying);
    choices_[choice_count_++] = {folded, WindowUnit(i), root};
    entries_ *= std::popcount(folded);
    pass_rate_ *= std::popcount(passing) / double{kSymbols};
  }
}

}  // namespace tripfleet
