// The one form that every kind of pattern compiles to. Filters, the exact match and the odds all
// come from it.
#ifndef TRIPFLEET_COMMON_PATTERN_ALTERNATIVE_H_
#define TRIPFLEET_COMMON_PATTERN_ALTERNATIVE_H_

#include <array>
#include <cstdint>
#include <utility>

#include "common/trip.h"

namespace tripfleet {

// A condition on the whole tripcode, for shapes that sets and links fit badly. Filters ignore it,
// so the sets and links of such a shape should still rule out nearly every tripcode within five
// neighbouring positions.
enum class Predicate : uint8_t { kNone, kTwoSymbols, kMirror };

// A run of `length` symbols that may begin at any of several positions. A pattern matches if any
// of its alternatives does.
struct Alternative {
  // The symbols allowed at each offset in the run. None is empty, and linked offsets have equal
  // sets.
  std::array<SymbolSet, kMaxTripLength> sets{};
  // The first offset that must hold the same symbol as this one; the offset itself if no earlier
  // one must.
  std::array<uint8_t, kMaxTripLength> same_as{};
  uint8_t length = 0;
  // Bit n is set if the run may begin at position n. It always fits there.
  uint16_t starts = 0;
  Predicate predicate = Predicate::kNone;

  bool operator==(const Alternative&) const = default;

  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const Alternative& run) {
    return Hash::combine(std::move(hash), run.sets, run.same_as, run.starts);
  }
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_PATTERN_ALTERNATIVE_H_
