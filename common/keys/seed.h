// The two secrets behind a key.
#ifndef TRIPFLEET_COMMON_KEYS_SEED_H_
#define TRIPFLEET_COMMON_KEYS_SEED_H_

#include <array>
#include <cstdint>

namespace tripfleet {

// Determines every key of a job. It never leaves the coordinator.
using JobSecret = std::array<uint8_t, 32>;

// Determines the keys of one segment, and says nothing about any other. As bytes, its words are
// little-endian.
using Seed = std::array<uint32_t, 8>;

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_KEYS_SEED_H_
