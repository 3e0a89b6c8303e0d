// A tripcode as bits: the form in which kernels, filters and the matcher see it.
#ifndef TRIPFLEET_COMMON_TRIP_H_
#define TRIPFLEET_COMMON_TRIP_H_

#include <array>
#include <cstdint>

#include "common/portable.h"

namespace tripfleet {

inline constexpr int kSymbolBits = 6;
inline constexpr int kSymbols = 1 << kSymbolBits;
inline constexpr int kMaxTripLength = 15;

// Bit n stands for symbol n of a scheme's alphabet.
using SymbolSet = uint64_t;
inline constexpr SymbolSet kAnySymbol = ~SymbolSet{0};

// Six bits a symbol, from the top bit of words[0] on. Bits past the last symbol are zero.
struct Trip {
  std::array<uint32_t, 3> words{};

  TF_INLINE constexpr uint64_t Leading64() const { return uint64_t{words[0]} << 32 | words[1]; }

  TF_INLINE constexpr uint32_t Symbol(int position) const {
    const int end = kSymbolBits * (position + 1);
    const uint64_t trailing = uint64_t{words[1]} << 32 | words[2];
    return (end <= 64 ? Leading64() >> (64 - end) : trailing >> (96 - end)) % kSymbols;
  }

  constexpr void SetSymbol(int position, uint32_t symbol) {
    for (int i = 0; i < kSymbolBits; ++i) {
      const int bit = kSymbolBits * (position + 1) - 1 - i;
      const uint32_t mask = 1U << (31 - bit % 32);
      words[bit / 32] = (words[bit / 32] & ~mask) | ((symbol >> i & 1) != 0 ? mask : 0);
    }
  }

  bool operator==(const Trip&) const = default;
};

// Whether a tripcode is evidence of work under a lease's threshold. Each key qualifies with
// probability `threshold` / 2^64, in every scheme.
TF_INLINE constexpr bool IsEvidence(const Trip& trip, uint64_t threshold) {
  return trip.Leading64() < threshold;
}

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_TRIP_H_
