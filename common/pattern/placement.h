// An alternative at one start, as an event whose chance can be computed.
#ifndef TRIPFLEET_COMMON_PATTERN_PLACEMENT_H_
#define TRIPFLEET_COMMON_PATTERN_PLACEMENT_H_

#include <array>
#include <cstdint>

#include "common/pattern/alternative.h"
#include "common/scheme.h"
#include "common/trip.h"

namespace tripfleet {

// The number of symbols in a set. std::popcount is a library call on plain x86-64.
constexpr int CountSymbols(SymbolSet set) {
  set -= set >> 1 & 0x5555555555555555;
  set = (set & 0x3333333333333333) + (set >> 2 & 0x3333333333333333);
  return ((set + (set >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56;
}

// Conditions on every position of a tripcode, under the same rules as an alternative's. The last
// set holds only symbols that can stand last.
struct Placement {
  // `start` is one of the alternative's starts. Its predicate is ignored.
  Placement(const Alternative& alternative, int start, const Scheme& scheme);

  // Narrows this to the tripcodes that match both. False, leaving this unusable, if there are none.
  bool Intersect(const Placement& other);

  // The number of tripcodes that match.
  double Count() const;

  std::array<SymbolSet, kMaxTripLength> sets{};
  std::array<uint8_t, kMaxTripLength> same_as{};
  uint8_t length;
};

// Makes two offsets of a run or a placement hold the same symbol. False if none suits both.
template <class Run>
bool Link(Run& run, int a, int b) {
  const uint8_t first = run.same_as[a] < run.same_as[b] ? run.same_as[a] : run.same_as[b];
  const uint8_t second = run.same_as[a] + run.same_as[b] - first;
  const SymbolSet set = run.sets[a] & run.sets[b];
  for (int i = first; i < run.length; ++i) {
    if (run.same_as[i] != first && run.same_as[i] != second) continue;
    run.same_as[i] = first;
    run.sets[i] = set;
  }
  return set != 0;
}

// The number of tripcodes that the scheme has.
double CountTripcodes(const Scheme& scheme);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_PATTERN_PLACEMENT_H_
