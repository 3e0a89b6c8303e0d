// Searches a DES tile with the vectors of one CPU target. Each 32-bit part of a vector is one word
// of a row, as a GPU thread has it.
#ifndef TRIPFLEET_KERNELS_DES_CPU_SEARCH_H_
#define TRIPFLEET_KERNELS_DES_CPU_SEARCH_H_

#include "kernels/cpu/tile_search.h"

namespace tripfleet::cpu::TF_CPU_TARGET {

// The TileSearch of each DES layout.
void SearchDes(const TileTask& task);
void SearchDesRaw(const TileTask& task);

}  // namespace tripfleet::cpu::TF_CPU_TARGET

#endif  // TRIPFLEET_KERNELS_DES_CPU_SEARCH_H_
