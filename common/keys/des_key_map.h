// How a seed, a tile and an index become a DES key, for the reference and for every engine.
//
// A key is eight digits, each of which stands for a byte. The segment fixes bytes 1 and 2, and so
// the salt. It has a *row* for each value of bytes 0, 3, 4 and 5, and a row has a *column* for each
// value of bytes 6 and 7. A tile is a few whole rows. The seed also turns the columns and each
// digit of the rows by a secret amount, so every key of a job, even the first, could be any key.
#ifndef TRIPFLEET_COMMON_KEYS_DES_KEY_MAP_H_
#define TRIPFLEET_COMMON_KEYS_DES_KEY_MAP_H_

#include <array>
#include <cstdint>

#include "common/keys/seed.h"
#include "common/portable.h"

namespace tripfleet {

inline constexpr uint32_t kDesSalts = 1 << 12;

// What a seed holds. Any values will do, since each counts modulo its range.
struct DesSeed {
  std::array<uint32_t, 2> digits;  // Of bytes 1 and 2.
  uint32_t raw_salt;
  uint32_t column_turn;
  std::array<uint32_t, 4> row_turns;
};
TF_INLINE constexpr DesSeed ToDesSeed(const Seed& seed) {
  return __builtin_bit_cast(DesSeed, seed);
}

// Keys are 64-bit words with byte 0 at the top.
struct DesKeyMap {
  bool raw;
  uint32_t radix;
  uint32_t rows_per_tile;

  TF_INLINE constexpr uint32_t Columns() const { return radix * radix; }
  TF_INLINE constexpr uint32_t Rows() const { return Columns() * Columns(); }

  // DES ignores the top bit of a byte, so the raw bytes 1 to 0x7f are all there are. The others are
  // '.' to '}' without '<', '>' and '\'.
  TF_INLINE constexpr uint32_t Byte(uint32_t digit) const {
    return raw ? 1 + digit : '.' + digit + (digit >= 14) + (digit >= 15) + (digit >= 44);
  }

  // `digit` as byte `place` of a key.
  TF_INLINE constexpr uint64_t At(int place, uint32_t digit) const {
    return uint64_t{Byte(digit % radix)} << 8 * (7 - place);
  }

  TF_INLINE constexpr uint64_t SegmentBytes(const DesSeed& seed) const {
    return At(1, seed.digits[0]) | At(2, seed.digits[1]);
  }
  // Bytes 0, 3 and 4, which the `radix` rows from `group` * `radix` on share.
  TF_INLINE constexpr uint64_t GroupBytes(const DesSeed& seed, uint32_t group) const {
    return At(0, seed.row_turns[0] % radix + group / Columns()) |
           At(3, seed.row_turns[1] % radix + group / radix) |
           At(4, seed.row_turns[2] % radix + group);
  }
  TF_INLINE constexpr uint64_t RowByte(const DesSeed& seed, uint32_t row) const {
    return At(5, seed.row_turns[3] % radix + row);
  }
  // All but the column's.
  TF_INLINE constexpr uint64_t RowBytes(const DesSeed& seed, uint32_t row) const {
    return SegmentBytes(seed) | GroupBytes(seed, row / radix) | RowByte(seed, row);
  }
  TF_INLINE constexpr uint64_t ColumnBytes(uint32_t column) const {
    return At(6, column / radix) | At(7, column);
  }

  TF_INLINE constexpr uint64_t Key(const DesSeed& seed, uint32_t tile, uint32_t index) const {
    return RowBytes(seed, tile * rows_per_tile + index / Columns()) |
           ColumnBytes((index + seed.column_turn % Columns()) % Columns());
  }
  // The inverse: the index, within tile `row` / rows_per_tile, of the key at a row and a column.
  TF_INLINE constexpr uint32_t Index(const DesSeed& seed, uint32_t row, uint32_t column) const {
    return row % rows_per_tile * Columns() +
           (column + Columns() - seed.column_turn % Columns()) % Columns();
  }

  // The segment's salt: the number of its first character in the low six bits, then the second.
  uint32_t Salt(const DesSeed& seed) const;
};

inline constexpr DesKeyMap kDesKeyMap = {.raw = false, .radix = 77, .rows_per_tile = 11};
inline constexpr DesKeyMap kDesRawKeyMap = {.raw = true, .radix = 127, .rows_per_tile = 1};

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_KEYS_DES_KEY_MAP_H_
