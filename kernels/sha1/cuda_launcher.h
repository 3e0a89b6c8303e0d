// The SHA-1 kernels, for the CUDA engine.
#ifndef TRIPFLEET_KERNELS_SHA1_CUDA_LAUNCHER_H_
#define TRIPFLEET_KERNELS_SHA1_CUDA_LAUNCHER_H_

#include <memory>

#include "kernels/cuda/launcher.h"

namespace tripfleet::sha1 {

// For each variant in variants.h.
template <class V>
std::unique_ptr<cuda::Launcher> MakeLauncher();

}  // namespace tripfleet::sha1

#endif  // TRIPFLEET_KERNELS_SHA1_CUDA_LAUNCHER_H_
