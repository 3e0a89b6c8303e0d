// A scheme whose hash costs nanoseconds, and layouts small enough to be searched to their end.
#ifndef TRIPFLEET_TESTS_RIG_TOY_H_
#define TRIPFLEET_TESTS_RIG_TOY_H_

#include <bit>
#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

#include "common/keys/layout.h"

namespace tripfleet {

// A bijection that looks random.
inline uint64_t Scramble(uint64_t bits) {
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 29) * 0xd1342543de82ef95 + 1;
  return bits ^ bits >> 32;
}

// A toy key is this number in decimal.
inline uint64_t ToyNumber(const Seed& seed, uint32_t tile, uint32_t index) {
  return (uint64_t{seed[0]} << 32 | seed[1]) + (uint64_t{tile} << 16 | index);
}

inline Trip ToyTrip(uint64_t number) {
  const uint64_t bits = Scramble(number);
  return {{static_cast<uint32_t>(bits >> 32), static_cast<uint32_t>(bits),
           static_cast<uint32_t>(Scramble(bits)) & 0xff000000}};
}

// Its tripcodes look like those of SHA-1.
inline const Scheme& ToyScheme() {
  static const Scheme scheme = [] {
    Scheme toy = kSha1Scheme;
    toy.name = "toy";
    toy.hash = [](std::string_view key) {
      uint64_t number = 0;
      std::from_chars(key.data(), key.data() + key.size(), number);
      return ToyTrip(number);
    };
    return toy;
  }();
  return scheme;
}

inline Layout ToyLayout(std::string_view name, uint32_t keys_per_tile, uint32_t tiles_per_segment,
                        uint64_t segments) {
  return {.name = name,
          .scheme = &ToyScheme(),
          .keys_per_tile = keys_per_tile,
          .tiles_per_segment = tiles_per_segment,
          .segments = segments,
          .exhaustible = true,
          .segment_seed =
              [](const JobSecret& secret, uint64_t segment) {
                const Seed words = std::bit_cast<Seed>(secret);
                const uint64_t bits = Scramble((uint64_t{words[0]} << 32 | words[1]) + segment);
                return Seed{static_cast<uint32_t>(bits >> 32), static_cast<uint32_t>(bits)};
              },
          .key = [](const Seed& seed, uint32_t tile,
                    uint32_t index) { return std::to_string(ToyNumber(seed, tile, index)); }};
}

}  // namespace tripfleet

#endif  // TRIPFLEET_TESTS_RIG_TOY_H_
