// SplitMix64: quick, and the same on every platform, so that a seed repeats a search.
#ifndef TRIPFLEET_TOOLS_SBOX_RANDOM_H_
#define TRIPFLEET_TOOLS_SBOX_RANDOM_H_

#include <cstdint>

namespace tripfleet::des {

class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t Next() {
    uint64_t x = state_ += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
  }
  int Below(int bound) { return (Next() >> 32) * bound >> 32; }
  bool OneIn(int n) { return Below(n) == 0; }

 private:
  uint64_t state_;
};

}  // namespace tripfleet::des

#endif  // TRIPFLEET_TOOLS_SBOX_RANDOM_H_
