// The operations of word_ops.h for a GPU's hot loop, and the means to keep the compiler from
// undoing them. tests/kernels/inner_loop_test.py checks what comes out.
#ifndef TRIPFLEET_KERNELS_CUDA_PIPE_OPS_CUH_
#define TRIPFLEET_KERNELS_CUDA_PIPE_OPS_CUH_

#include <array>
#include <cstdint>

#include "common/unroll.h"
#include "kernels/word_ops.h"

namespace tripfleet::cuda {

// Rotations and logic fill the ALU pipe. x * one + y, with a `one` that the compiler cannot see
// through, stays an IMAD and runs on the FMA pipe instead. `one` has to stay in a uniform register,
// or register reads become the limit. A single Add of an immediate or of another uniform value
// would move it out.
struct PipeOps : ScalarOps {
  uint32_t one;
  uint32_t four;
  uint32_t zero;  // From PerThreadZero.
  uint32_t near;  // The shared address of the block's copy of the near table.

  __device__ __forceinline__ Word Add(Word x, Word y) const {
    Word sum;
    asm("mad.lo.u32 %0, %1, %2, %3;" : "=r"(sum) : "r"(x), "r"(one), "r"(y));
    return sum;
  }

  // sm_90 and sm_100 add an immediate or a uniform register on the FMA pipe, with one read fewer.
  __device__ __forceinline__ Word AddUniform(Word x, Word y) const {
#if __CUDA_ARCH__ >= 900 && __CUDA_ARCH__ < 1100
    return x + y;
#else
    return Add(x, y ^ zero);
#endif
  }

  __device__ __forceinline__ Word Lookup(const uint32_t* /*table*/, Word index) const {
    Word word;
    asm("ld.shared.u32 %0, [%1];" : "=r"(word) : "r"(index * four + near));
    return word;
  }
};

// Keeps the compiler from loading or computing the value again inside a loop.
__device__ __forceinline__ void KeepInRegister(uint32_t& value) { asm volatile("" : "+r"(value)); }

// A zero that the compiler does not know to be the same in all threads.
__device__ __forceinline__ uint32_t PerThreadZero() {
  return __shfl_xor_sync(~0U, threadIdx.x, 0) - threadIdx.x;
}

__device__ __forceinline__ uint32_t SharedAddress(const void* pointer) {
  uint32_t address = __cvta_generic_to_shared(pointer);
  KeepInRegister(address);
  return address;
}

// Reads aligned, constant global memory 16 bytes at a time. Left alone, the compiler takes 4.
template <class T>
__device__ __forceinline__ T LoadWide(const void* from) {
  std::array<uint4, sizeof(T) / sizeof(uint4)> quads;
  Unroll<0, quads.size()>([&](int i) { quads[i] = __ldg(static_cast<const uint4*>(from) + i); });
  T value;
  memcpy(&value, &quads, sizeof value);
  return value;
}

__device__ __forceinline__ std::array<uint32_t, 4> LoadShared(uint32_t address) {
  std::array<uint32_t, 4> words;
  asm volatile("ld.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
               : "r"(address));
  return words;
}

}  // namespace tripfleet::cuda

#endif  // TRIPFLEET_KERNELS_CUDA_PIPE_OPS_CUH_
