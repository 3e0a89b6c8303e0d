// What the SHA-1 kernels need to know of each layout at compile time.
#ifndef TRIPFLEET_KERNELS_SHA1_VARIANTS_H_
#define TRIPFLEET_KERNELS_SHA1_VARIANTS_H_

#include <cstdint>

#include "common/keys/sha1_key_map.h"
#include "common/portable.h"
#include "common/trip.h"

namespace tripfleet::sha1 {

template <Sha1KeyMap kKeyMap, int kFirstSymbol, int kLength>
struct Variant {
  static constexpr Sha1KeyMap kMap = kKeyMap;
  // Where in the digest the tripcode begins.
  static constexpr int kFirstBit = kSymbolBits * kFirstSymbol;

  // Drops the digest bits that follow the tripcode.
  static TF_INLINE Trip ToTrip(const std::array<uint32_t, 3>& bits) {
    return {{bits[0], bits[1], bits[2] & ~0U << (96 - kSymbolBits * kLength)}};
  }
};

struct Short : Variant<kSha1KeyMap, 0, 12> {};
struct Long : Variant<kSha1LongKeyMap, 0, 12> {};
struct Sc15 : Variant<kSc15KeyMap, 3, 15> {};

}  // namespace tripfleet::sha1

#endif  // TRIPFLEET_KERNELS_SHA1_VARIANTS_H_
