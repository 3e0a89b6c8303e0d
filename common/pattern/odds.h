// From a pattern's probability to the figures that users see. Counts of keys are doubles here, and
// a wait that never ends is infinity.
#ifndef TRIPFLEET_COMMON_PATTERN_ODDS_H_
#define TRIPFLEET_COMMON_PATTERN_ODDS_H_

#include <cstdint>

#include "common/keys/layout.h"

namespace tripfleet {

// The hits reported for each key tried. It falls below `probability` for an easy pattern, because a
// worker reports one key a tile: that of the rarest live pattern. `rarer` is the summed probability
// of the live patterns that go before this one. For a whole job, pass the sum over its patterns as
// `probability`.
double HitsPerKey(double probability, uint32_t keys_per_tile, double rarer = 0);

// The chance of at least `count` hits when `expected` are expected (hits per key times keys).
double ChanceOfHits(double expected, uint64_t count = 1);

// The keys to try for that chance, above 0 and below 1, of at least `count` hits.
double KeysForChance(double hits_per_key, double chance, uint64_t count = 1);

// The chance that the layout holds at least `count` matching keys. It matters where the layout is
// exhaustible.
double ChanceKeyExists(double probability, const Layout& layout, uint64_t count = 1);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_PATTERN_ODDS_H_
