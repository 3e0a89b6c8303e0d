// The map from a job's positions to keys.
//
// A job's keyspace is a row of tiles, numbered from 0. Tile n lies in segment
// n / tiles_per_segment, and holds the positions from n * keys_per_tile on. Leases, progress and
// hits all count in tiles, which fit 63 bits; counts of keys need 128.
#ifndef TRIPFLEET_COMMON_KEYS_LAYOUT_H_
#define TRIPFLEET_COMMON_KEYS_LAYOUT_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/numeric/int128.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "common/keys/seed.h"
#include "common/scheme.h"

namespace tripfleet {

inline constexpr uint32_t kMaxKeysPerTile = 1 << 16;

// All layouts are static and immutable, and their functions are thread-safe.
struct Layout {
  // Stored with each job. A change to the map needs a new name.
  std::string_view name;
  const Scheme* scheme;
  bool long_keys;
  uint32_t keys_per_tile;
  uint32_t tiles_per_segment;
  uint64_t segments;
  // True if the map is one-to-one, so that a job which reaches the last tile has tried every key.
  // Otherwise keys are drawn at random, and no job gets that far.
  bool exhaustible;
  // The name of a scheme for the same tripcodes with more keys, or empty.
  std::string_view larger_scheme;

  Seed (*segment_seed)(const JobSecret& secret, uint64_t segment);
  // The key, as typed after the first '#', at `index` of tile `tile` of the seed's segment.
  std::string (*key)(const Seed& seed, uint32_t tile, uint32_t index);

  uint64_t Tiles() const { return segments * tiles_per_segment; }
  absl::uint128 Keys(uint64_t tiles) const { return absl::uint128{tiles} * keys_per_tile; }

  // The key at `index` of the job's tile `tile`.
  std::string JobKey(const JobSecret& secret, uint64_t tile, uint32_t index) const {
    return key(segment_seed(secret, tile / tiles_per_segment), tile % tiles_per_segment, index);
  }
};

absl::Span<const Layout* const> AllLayouts();

// NotFound if this version has no layout by that name.
absl::StatusOr<const Layout*> FindLayout(std::string_view name);

// The layout for a new job. InvalidArgument if the scheme has no long keys.
absl::StatusOr<const Layout*> ChooseLayout(const Scheme& scheme, bool long_keys);

// Draws a secret from the operating system.
absl::StatusOr<JobSecret> NewJobSecret();

// HMAC-SHA-256 of `number` under the secret, from which layouts make their seeds.
Seed DeriveSeed(const JobSecret& secret, uint64_t number);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_KEYS_LAYOUT_H_
