#include "kernels/des/columns.h"

namespace tripfleet::des {
namespace {

ColumnPlanes Slice(const DesKeyMap& map) {
  ColumnPlanes sliced{};
  for (uint32_t column = 0; column < map.Columns(); ++column) {
    const uint64_t key = map.ColumnBytes(column);
    for (int i = 0; i < kColumnBits; ++i) {
      const uint32_t bit = key >> KeyShift(kFirstColumnBit + i) & 1;
      sliced.planes[i][column / kKeysPerWord] |= bit << (kKeysPerWord - 1 - column % kKeysPerWord);
    }
  }
  return sliced;
}

}  // namespace

const ColumnPlanes& ColumnPlanesOf(const DesKeyMap& map) {
  static const ColumnPlanes kSafe = Slice(kDesKeyMap);
  static const ColumnPlanes kRaw = Slice(kDesRawKeyMap);
  return map.raw ? kRaw : kSafe;
}

}  // namespace tripfleet::des
