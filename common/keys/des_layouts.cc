#include "common/keys/des_layouts.h"

#include <bit>
#include <utility>

#include "absl/strings/str_format.h"
#include "common/des_crypt.h"
#include "common/keys/chacha20.h"
#include "common/keys/des_key_map.h"

namespace tripfleet {
namespace {

std::string AsBytes(uint64_t key) {
  std::string bytes(sizeof key, ' ');
  for (size_t i = 0; i < sizeof key; ++i) bytes[i] = key >> 8 * (7 - i);
  return bytes;
}

// Segments form a square. Each coordinate is a digit, and for raw keys a salt character with it.
constexpr uint32_t SegmentsPerSide(const DesKeyMap& map) {
  return map.radix * (map.raw ? kSymbols : 1);
}

// The job's secret order of the segments: a Feistel network on the two coordinates. It has many
// rounds because the square is small.
std::pair<uint32_t, uint32_t> Shuffled(const JobSecret& secret, uint64_t segment, uint32_t side) {
  constexpr uint32_t kRounds = 24;
  constexpr uint64_t kNoSegment = ~uint64_t{0};
  const Seed key = DeriveSeed(secret, kNoSegment);
  uint32_t x = segment / side;
  uint32_t y = segment % side;
  for (uint32_t round = 0; round < kRounds; ++round) {
    x = (x + ChaCha20Block(key, round * side + y)[0] % side) % side;
    std::swap(x, y);
  }
  return {x, y};
}

template <DesKeyMap kMap>
Seed SegmentSeed(const JobSecret& secret, uint64_t segment) {
  const auto [x, y] = Shuffled(secret, segment, SegmentsPerSide(kMap));
  DesSeed seed = ToDesSeed(DeriveSeed(secret, segment));
  seed.digits = {x % kMap.radix, y % kMap.radix};
  seed.raw_salt = x / kMap.radix * kSymbols + y / kMap.radix;
  return std::bit_cast<Seed>(seed);
}

template <DesKeyMap kMap>
std::string Key(const Seed& seed, uint32_t tile, uint32_t index) {
  const uint64_t key = kMap.Key(ToDesSeed(seed), tile, index);
  if (!kMap.raw) return AsBytes(key);
  const uint32_t salt = kMap.Salt(ToDesSeed(seed));
  const std::string_view alphabet = kDesScheme.alphabet;
  return absl::StrFormat("#%016X%c%c", key, alphabet[salt % kSymbols], alphabet[salt / kSymbols]);
}

template <DesKeyMap kMap>
constexpr Layout DesLayout(std::string_view name, const Scheme& scheme,
                           std::string_view larger_scheme) {
  static_assert(kMap.Rows() % kMap.rows_per_tile == 0);
  static_assert(kMap.Columns() * kMap.rows_per_tile <= kMaxKeysPerTile);
  return {
      .name = name,
      .scheme = &scheme,
      .long_keys = false,
      .keys_per_tile = kMap.Columns() * kMap.rows_per_tile,
      .tiles_per_segment = kMap.Rows() / kMap.rows_per_tile,
      .segments = uint64_t{SegmentsPerSide(kMap)} * SegmentsPerSide(kMap),
      .exhaustible = true,
      .larger_scheme = larger_scheme,
      .segment_seed = SegmentSeed<kMap>,
      .key = Key<kMap>,
  };
}

}  // namespace

uint32_t DesKeyMap::Salt(const DesSeed& seed) const {
  if (raw) return seed.raw_salt % kDesSalts;
  const std::string salt = DesSalt(AsBytes(SegmentBytes(seed)));
  return kDesScheme.alphabet.find(salt[0]) + kSymbols * kDesScheme.alphabet.find(salt[1]);
}

constinit const Layout kDesLayout = DesLayout<kDesKeyMap>("des/1", kDesScheme, "des-raw");
constinit const Layout kDesRawLayout = DesLayout<kDesRawKeyMap>("des-raw/1", kDesRawScheme, "");

}  // namespace tripfleet
