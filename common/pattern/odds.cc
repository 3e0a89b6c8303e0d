#include "common/pattern/odds.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace tripfleet {
namespace {

// From here on a sum of Poisson terms is long, and its approximation is good to five digits.
constexpr uint64_t kLargeCount = 1000;

double LogChanceOfNone(double probability, uint32_t keys) {
  return keys * std::log1p(-std::min(probability, 1.0));
}

double ChanceOfExactly(double expected, uint64_t count) {
  int sign = 0;  // std::lgamma writes it to a global.
  return std::exp(count * std::log(expected) - expected - lgamma_r(count + 1.0, &sign));
}

// Wilson and Hilferty: the cube root of the wait for `count` hits is nearly normal.
double ChanceOfManyHits(double expected, double count) {
  const double variance = 1 / (9 * count);
  const double z = (std::cbrt(expected / count) - 1 + variance) / std::sqrt(variance);
  return std::erfc(-z / std::numbers::sqrt2) / 2;
}

}  // namespace

double HitsPerKey(double probability, uint32_t keys_per_tile, double rarer) {
  return -std::expm1(LogChanceOfNone(probability, keys_per_tile)) *
         std::exp(LogChanceOfNone(rarer, keys_per_tile)) / keys_per_tile;
}

double ChanceOfHits(double expected, uint64_t count) {
  if (count == 0 || std::isinf(expected)) return 1;
  if (!(expected > 0)) return 0;
  if (count == 1) return -std::expm1(-expected);
  if (count >= kLargeCount) return ChanceOfManyHits(expected, count);
  // The smaller tail is summed, from its largest term, so that a tiny chance keeps its digits.
  const bool upper = expected < count;
  uint64_t hits = upper ? count : count - 1;
  double tail = 0;
  for (double term = ChanceOfExactly(expected, hits); tail + term > tail;) {
    tail += term;
    term *= upper ? expected / ++hits : hits-- / expected;
  }
  return upper ? tail : 1 - tail;
}

double KeysForChance(double hits_per_key, double chance, uint64_t count) {
  if (count == 0) return 0;
  if (!(hits_per_key > 0)) return std::numeric_limits<double>::infinity();
  if (count == 1) return -std::log1p(-chance) / hits_per_key;
  double low = 0;
  double high = 2.0 * count + 50;
  for (int i = 0; i < 50; ++i) {
    const double middle = (low + high) / 2;
    (ChanceOfHits(middle, count) < chance ? low : high) = middle;
  }
  return high / hits_per_key;
}

double ChanceKeyExists(double probability, const Layout& layout, uint64_t count) {
  return ChanceOfHits(probability * static_cast<double>(layout.Keys(layout.Tiles())), count);
}

}  // namespace tripfleet
