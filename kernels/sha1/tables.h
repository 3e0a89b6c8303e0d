// The parts of the schedule that every tile of a layout shares.
#ifndef TRIPFLEET_KERNELS_SHA1_TABLES_H_
#define TRIPFLEET_KERNELS_SHA1_TABLES_H_

#include "kernels/sha1/split_schedule.h"

namespace tripfleet::sha1 {

// For each variant in variants.h. Thread-safe.
template <class V>
const typename Split<V::kMap>::Tables& SharedTables();

}  // namespace tripfleet::sha1

#endif  // TRIPFLEET_KERNELS_SHA1_TABLES_H_
