// The operations on words that each kind of device does in its own way. Shared code takes them as
// a template parameter `Ops`, whose Word is one 32-bit integer or a vector of them.
#ifndef TRIPFLEET_KERNELS_WORD_OPS_H_
#define TRIPFLEET_KERNELS_WORD_OPS_H_

#include <cstdint>

#include "common/portable.h"

namespace tripfleet {

template <class Word>
TF_INLINE constexpr Word RotateLeft(Word x, int bits) {
  return x << bits | x >> (32 - bits);
}

// The plain form, for one word at a time. Those for a hot loop also have Add, and AddUniform for a
// second term that is the same in all lanes and steps.
struct ScalarOps {
  using Word = uint32_t;

  // The top 32 bits of high:low << bits, for `bits` below 32.
  static TF_INLINE Word Funnel(Word high, Word low, uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __funnelshift_l(low, high, bits);
#else
    return (uint64_t{high} << 32 | low) << bits >> 32;
#endif
  }

  // x >> bits % 32.
  static TF_INLINE Word ShiftRight(Word x, Word bits) {
#ifdef __CUDA_ARCH__
    return __funnelshift_r(x, 0, bits);
#else
    return x >> bits % 32;
#endif
  }

  static TF_INLINE Word Lookup(const uint32_t* table, Word index) { return table[index]; }

  // The lookup where the lowest bit of `wanted` is set, and elsewhere anything.
  static TF_INLINE Word LookupIf(const uint32_t* table, Word index, Word wanted) {
    return wanted % 2 != 0 ? table[index] : 0;
  }
};

}  // namespace tripfleet

#endif  // TRIPFLEET_KERNELS_WORD_OPS_H_
