#include "kernels/sha1/tables.h"

#include <memory>

#include "kernels/sha1/variants.h"

namespace tripfleet::sha1 {

template <class V>
const typename Split<V::kMap>::Tables& SharedTables() {
  using S = Split<V::kMap>;
  static const auto* const tables = [] {
    auto filled = std::make_unique<typename S::Tables>();
    S::Fill(*filled);
    return filled.release();
  }();
  return *tables;
}

template const Split<Short::kMap>::Tables& SharedTables<Short>();
template const Split<Long::kMap>::Tables& SharedTables<Long>();
template const Split<Sc15::kMap>::Tables& SharedTables<Sc15>();

}  // namespace tripfleet::sha1
