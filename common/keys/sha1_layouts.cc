#include "common/keys/sha1_layouts.h"

#include "common/keys/sha1_key_map.h"

namespace tripfleet {
namespace {

template <Sha1KeyMap kMap>
std::string Key(const Seed& seed, uint32_t tile, uint32_t index) {
  const Block block = KeyBlock<kMap>(TileBlock<kMap>(seed, tile), index);
  std::string key(kMap.length, ' ');
  for (int byte = 0; byte < kMap.length; ++byte) key[byte] = block[byte / 4] >> 8 * (3 - byte % 4);
  return key;
}

template <Sha1KeyMap kMap>
constexpr Layout Sha1Layout(std::string_view name, const Scheme& scheme, bool long_keys) {
  return {
      .name = name,
      .scheme = &scheme,
      .long_keys = long_keys,
      .keys_per_tile = kLanes * kSteps,
      .tiles_per_segment = 1 << 26,
      .segments = uint64_t{1} << 36,
      .exhaustible = false,
      .larger_scheme = "",
      .segment_seed = DeriveSeed,
      .key = Key<kMap>,
  };
}

}  // namespace

constinit const Layout kSha1Layout = Sha1Layout<kSha1KeyMap>("sha1-12/1", kSha1Scheme, false);
constinit const Layout kSha1LongLayout =
    Sha1Layout<kSha1LongKeyMap>("sha1-55/1", kSha1Scheme, true);
constinit const Layout kSc15Layout = Sha1Layout<kSc15KeyMap>("sc15-55/1", kSc15Scheme, false);

}  // namespace tripfleet
