// The planes of the two key bytes that differ between the keys of a word. Word n of a row holds the
// columns from 32n on, so these planes are the same for every row of every job.
#ifndef TRIPFLEET_KERNELS_DES_COLUMNS_H_
#define TRIPFLEET_KERNELS_DES_COLUMNS_H_

#include <cstdint>

#include "common/keys/des_key_map.h"
#include "common/portable.h"
#include "kernels/des/cipher.h"

namespace tripfleet::des {

inline constexpr int kColumnBits = 14;
inline constexpr int kFirstColumnBit = kKeyBits - kColumnBits;

// The last word of a row has some keys past the last column.
TF_INLINE constexpr uint32_t WordsPerRow(const DesKeyMap& map) {
  return (map.Columns() + kKeysPerWord - 1) / kKeysPerWord;
}

struct ColumnPlanes {
  uint32_t planes[kColumnBits][WordsPerRow(kDesRawKeyMap)];
};

// Thread-safe.
const ColumnPlanes& ColumnPlanesOf(const DesKeyMap& map);

}  // namespace tripfleet::des

#endif  // TRIPFLEET_KERNELS_DES_COLUMNS_H_
