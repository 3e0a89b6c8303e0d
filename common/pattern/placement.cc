#include "common/pattern/placement.h"

#include <cmath>

namespace tripfleet {

Placement::Placement(const Alternative& alternative, int start, const Scheme& scheme)
    : length(scheme.length) {
  for (int position = 0; position < length; ++position) {
    const int offset = position - start;
    const bool inside = offset >= 0 && offset < alternative.length;
    sets[position] = inside ? alternative.sets[offset] : kAnySymbol;
    same_as[position] = inside ? start + alternative.same_as[offset] : position;
  }
  const int last = length - 1;
  sets[last] &= scheme.last_symbols;
  Link(*this, last, last);  // Passes the narrower set on to the positions linked with it.
}

bool Placement::Intersect(const Placement& other) {
  for (int i = 0; i < length; ++i) {
    if ((sets[i] & other.sets[i]) == 0) return false;
  }
  for (int i = 0; i < length; ++i) {
    if (same_as[i] != i) sets[same_as[i]] &= other.sets[i];
    sets[i] &= other.sets[i];
  }
  for (int i = 0; i < length; ++i) {
    sets[i] = sets[same_as[i]];
    if (sets[i] == 0) return false;
  }
  for (int i = 0; i < length; ++i) {
    const int earlier = other.same_as[i];
    if (same_as[earlier] != same_as[i] && !Link(*this, earlier, i)) return false;
  }
  return true;
}

double Placement::Count() const {
  double count = 1;
  for (int i = 0; i < length; ++i) {
    if (same_as[i] == i) count *= CountSymbols(sets[i]);
  }
  return count;
}

double CountTripcodes(const Scheme& scheme) {
  return std::ldexp(CountSymbols(scheme.last_symbols), kSymbolBits * (scheme.length - 1));
}

}  // namespace tripfleet
