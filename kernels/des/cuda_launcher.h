// The DES kernel, for the CUDA engine.
#ifndef TRIPFLEET_KERNELS_DES_CUDA_LAUNCHER_H_
#define TRIPFLEET_KERNELS_DES_CUDA_LAUNCHER_H_

#include <memory>

#include "common/keys/des_key_map.h"
#include "kernels/cuda/launcher.h"

namespace tripfleet::des {

std::unique_ptr<cuda::Launcher> MakeLauncher(const DesKeyMap& map);

}  // namespace tripfleet::des

#endif  // TRIPFLEET_KERNELS_DES_CUDA_LAUNCHER_H_
