// How a seed, a tile and an index become a SHA-1 key, for the reference and for every engine.
//
// ChaCha20 of the tile number under the seed draws every byte of a tile's keys, so one key says
// nothing about another tile. The index then sets 14 bits among those bytes. Its high eight are the
// *lane*, which engines spread over threads or vector lanes, and its low six are the *step*, which
// they loop over. Which bits those are decides the speed: see kernels/sha1/split_plan.h.
#ifndef TRIPFLEET_COMMON_KEYS_SHA1_KEY_MAP_H_
#define TRIPFLEET_COMMON_KEYS_SHA1_KEY_MAP_H_

#include <array>
#include <cstdint>

#include "common/keys/chacha20.h"
#include "common/keys/seed.h"
#include "common/portable.h"
#include "common/unroll.h"

namespace tripfleet {

inline constexpr uint32_t kLanes = 256;
inline constexpr uint32_t kSteps = 64;

// One padded SHA-1 block, as big-endian words.
using Block = std::array<uint32_t, 16>;

// The bits of one key byte that the index sets. The tile draws the byte's other bits, from the
// values for which every setting gives one of the 64 key characters.
struct KeyField {
  int byte = 0;
  uint32_t mask = 0;  // kWholeByte takes six bits of the index and gives any key character.
};
inline constexpr uint32_t kWholeByte = 0x7f;

using KeyFields = std::array<KeyField, 5>;  // Unused fields have no mask.

struct Sha1KeyMap {
  int length;
  char first_byte;  // The same in every key, or 0 if it is drawn like the others.
  KeyFields step_fields;
  KeyFields lane_fields;
};

// One of ./0-9A-Za-z, which no board rewrites, for each digit below 64.
TF_INLINE constexpr uint32_t KeyCharacter(uint32_t digit) {
  return '.' + digit + (digit >= 12 ? 7 : 0) + (digit >= 38 ? 6 : 0);
}

namespace key_map_internal {

TF_INLINE constexpr void SetByte(Block& block, int byte, uint32_t value) {
  block[byte / 4] |= value << 8 * (3 - byte % 4);
}

TF_INLINE constexpr uint32_t MaskAt(const Sha1KeyMap& map, int byte) {
  uint32_t mask = 0;
  for (const KeyField& field : map.step_fields) mask |= field.byte == byte ? field.mask : 0;
  for (const KeyField& field : map.lane_fields) mask |= field.byte == byte ? field.mask : 0;
  return mask;
}

// The values that a tile may draw for a byte whose `mask` bits the index sets.
struct Bases {
  std::array<uint8_t, 64> values{};
  uint32_t count = 0;
};

TF_INLINE constexpr Bases BasesFor(uint32_t mask) {
  std::array<int, 128> characters_with_base{};
  for (uint32_t digit = 0; digit < 64; ++digit) ++characters_with_base[KeyCharacter(digit) & ~mask];
  Bases bases;
  const int needed = mask == kWholeByte ? 64 : 1 << __builtin_popcount(mask);
  for (uint32_t base = 0; base < 128; ++base) {
    if (characters_with_base[base] == needed) bases.values[bases.count++] = base;
  }
  return bases;
}

}  // namespace key_map_internal

// The block of a key whose bytes are all zero.
TF_INLINE constexpr Block Padding(Sha1KeyMap map) {
  Block block{};
  key_map_internal::SetByte(block, map.length, 0x80);
  block[15] = 8 * map.length;
  return block;
}

// The padded block of a tile's keys, with the bits of the index left zero.
template <Sha1KeyMap kMap>
TF_INLINE Block TileBlock(const Seed& seed, uint32_t tile) {
  using key_map_internal::SetByte;
  const std::array<uint32_t, 16> random = ChaCha20Block(seed, tile);
  Block block = Padding(kMap);
  Unroll<0, kMap.length>([&](auto byte) TF_INLINE_LAMBDA {
    constexpr uint32_t kMask = key_map_internal::MaskAt(kMap, byte);
    const uint32_t draw = random[byte / 4] >> 8 * (byte % 4) & 0xff;
    if constexpr (byte == 0 && kMap.first_byte != 0) {
      SetByte(block, byte, kMap.first_byte);
    } else if constexpr (kMask == 0) {
      SetByte(block, byte, KeyCharacter(draw % 64));
    } else {
      constexpr key_map_internal::Bases kBases = key_map_internal::BasesFor(kMask);
      SetByte(block, byte, kBases.values[draw % kBases.count]);
    }
  });
  return block;
}

// `block` with the bits of a step or a lane set in their fields.
template <KeyFields kFields>
TF_INLINE constexpr Block WithFields(Block block, uint32_t bits) {
  Unroll<0, kFields.size()>([&](auto i) TF_INLINE_LAMBDA {
    constexpr KeyField kField = kFields[i];
    if constexpr (kField.mask == kWholeByte) {
      key_map_internal::SetByte(block, kField.byte, KeyCharacter(bits % 64));
      bits /= 64;
    } else {
      Unroll<0, 7>([&](int bit) TF_INLINE_LAMBDA {
        if ((kField.mask >> bit & 1) != 0) {
          key_map_internal::SetByte(block, kField.byte, bits % 2 << bit);
          bits /= 2;
        }
      });
    }
  });
  return block;
}

// The padded block of the key at `index` of a tile.
template <Sha1KeyMap kMap>
TF_INLINE constexpr Block KeyBlock(const Block& tile_block, uint32_t index) {
  return WithFields<kMap.step_fields>(WithFields<kMap.lane_fields>(tile_block, index / kSteps),
                                      index % kSteps);
}

// The fields come from a search for the fewest XORs, additions and columns in the split. The step
// is as late in the key as that allows, since the rounds before it are shared.
inline constexpr Sha1KeyMap kSha1KeyMap = {
    .length = 12,
    .first_byte = 0,
    .step_fields = {{{4, kWholeByte}}},
    .lane_fields = {{{2, kWholeByte}, {10, 0x09}}},
};
inline constexpr Sha1KeyMap kSha1LongKeyMap = {
    .length = 55,
    .first_byte = 0,
    .step_fields = {{{54, kWholeByte}}},
    .lane_fields = {{{4, 0x04}, {28, 0x2e}, {36, 0x08}, {40, 0x10}, {48, 0x08}}},
};
inline constexpr Sha1KeyMap kSc15KeyMap = {
    .length = 55,
    .first_byte = '$',
    .step_fields = kSha1LongKeyMap.step_fields,
    .lane_fields = kSha1LongKeyMap.lane_fields,
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_KEYS_SHA1_KEY_MAP_H_
