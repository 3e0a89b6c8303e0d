#include "kernels/sha1/tables.h"

#include "kernels/sha1/variants.h"

namespace tripfleet::sha1 {

template <class V>
const typename CpuSplit<V>::Tables& CpuTables() {
  static const auto* const tables = MakeTables<CpuSplit<V>>().release();
  return *tables;
}

template const CpuSplit<Short>::Tables& CpuTables<Short>();
template const CpuSplit<Long>::Tables& CpuTables<Long>();
template const CpuSplit<Sc15>::Tables& CpuTables<Sc15>();

}  // namespace tripfleet::sha1
