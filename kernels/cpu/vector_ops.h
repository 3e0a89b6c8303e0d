// The operations of word_ops.h on the widest vectors of the target being compiled.
#ifndef TRIPFLEET_KERNELS_CPU_VECTOR_OPS_H_
#define TRIPFLEET_KERNELS_CPU_VECTOR_OPS_H_

#ifdef __SSE2__
#include <immintrin.h>
#endif

#include <cstdint>

#include "common/portable.h"

namespace tripfleet::cpu::TF_CPU_TARGET {

#if defined(__AVX512F__)
inline constexpr int kVectorWords = 16;
#elif defined(__AVX2__)
inline constexpr int kVectorWords = 8;
#else
inline constexpr int kVectorWords = 4;
#endif

using Vector = uint32_t __attribute__((vector_size(4 * kVectorWords)));

struct VectorOps {
  using Word = Vector;

  TF_INLINE Word Add(Word x, Word y) const { return x + y; }
  TF_INLINE Word AddUniform(Word x, Word y) const { return x + y; }

  static TF_INLINE Word Funnel(Word high, Word low, uint32_t bits) {
    return high << bits | low >> 1 >> (31 - bits);
  }

  static TF_INLINE Word ShiftRight(Word x, Word bits) { return x >> bits % 32; }

  static TF_INLINE Word Lookup(const uint32_t* table, Word index) {
#if defined(__AVX512F__)
    return Word(_mm512_mask_i32gather_epi32(__m512i{}, 0xffff, __m512i(index), table, 4));
#else
    // The gather of AVX2 is no faster than this on many processors.
    Word words{};
#pragma GCC unroll 8
    for (int i = 0; i < kVectorWords; ++i) words[i] = table[index[i]];
    return words;
#endif
  }

  // The unwanted all read one word, which stays in the cache.
  static TF_INLINE Word LookupIf(const uint32_t* table, Word index, Word wanted) {
    return Lookup(table, index & -(wanted % 2));
  }

  // Bit n is set if word n of `x` is at most `limit`.
  static TF_INLINE uint32_t AtMost(Word x, uint32_t limit) {
#if defined(__AVX512F__)
    return _mm512_cmple_epu32_mask(__m512i(x), _mm512_set1_epi32(limit));
#elif defined(__AVX2__)
    return _mm256_movemask_ps(__m256(x <= limit));
#else
    const auto at_most = x <= limit;
    return (at_most[0] & 1) | (at_most[1] & 2) | (at_most[2] & 4) | (at_most[3] & 8);
#endif
  }
};

}  // namespace tripfleet::cpu::TF_CPU_TARGET

#endif  // TRIPFLEET_KERNELS_CPU_VECTOR_OPS_H_
