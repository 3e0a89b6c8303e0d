// Macros for code that is compiled for both the CPU and the GPU.
#ifndef TRIPFLEET_COMMON_PORTABLE_H_
#define TRIPFLEET_COMMON_PORTABLE_H_

// TF_INLINE marks a function that runs on either. It is always inlined, which also keeps a copy
// compiled for AVX-512 from being linked into code that must run without it.
#ifdef __CUDACC__
#define TF_INLINE __host__ __device__ __forceinline__
#else
#define TF_INLINE inline __attribute__((always_inline))
#endif

#define TF_INLINE_LAMBDA __attribute__((always_inline))

#endif  // TRIPFLEET_COMMON_PORTABLE_H_
