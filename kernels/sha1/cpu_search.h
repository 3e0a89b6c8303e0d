// Searches a SHA-1 tile with the vectors of one CPU target: each word of a vector is a lane.
#ifndef TRIPFLEET_KERNELS_SHA1_CPU_SEARCH_H_
#define TRIPFLEET_KERNELS_SHA1_CPU_SEARCH_H_

#include <array>
#include <cstdint>
#include <cstring>

#include "kernels/cpu/tile_search.h"
#include "kernels/cpu/vector_gate.h"
#include "kernels/sha1/split_schedule.h"
#include "kernels/sha1/tables.h"

namespace tripfleet::cpu::TF_CPU_TARGET {

// As many as the registers hold: each takes five, of 32 or of 16.
inline constexpr int kStepsAtOnce = kVectorWords == 16 ? 4 : 2;

template <class V>
__attribute__((flatten)) void SearchSha1(const TileTask& task) {
  using S = sha1::CpuSplit<V>;
  const typename S::Tables& tables = sha1::CpuTables<V>();
  const sha1::Schedule tile = sha1::Expand(TileBlock<V::kMap>(task.seed, task.tile));
  std::array<uint32_t, S::kColumns * kSteps> columns;
  for (int column = 0; column < S::kColumns; ++column) {
    for (uint32_t step = 0; step < kSteps; ++step) {
      columns[column * kSteps + step] =
          tables.rules[column].Entry(tile, tables.steps[column][step]);
    }
  }

  for (uint32_t first_lane = 0; first_lane < kLanes; first_lane += kVectorWords) {
    auto lane = S::template MakeLane<Vector>(tile, [&](int word) TF_INLINE_LAMBDA {
      Vector words;
      std::memcpy(&words, &tables.lanes[tables.At(word, first_lane)], sizeof words);
      return words;
    });
    for (uint32_t step = 0; step < kSteps; step += kStepsAtOnce) {
      // Own words stay in memory, where additions read them directly.
      asm("" : "+m"(lane));
      const uint32_t* entries = &columns[step];
      const auto states = S::template Hash<kStepsAtOnce>(
          VectorOps{}, lane, [&]<class R>(R, int key) TF_INLINE_LAMBDA {
            return Vector{} + entries[R::kFirstColumn * kSteps + key];
          });
      std::array<std::array<Vector, 3>, kStepsAtOnce> trips;
      Unroll<0, kStepsAtOnce>([&](auto key) TF_INLINE_LAMBDA {
        trips[key] = sha1::DigestBits<V::kFirstBit, VectorOps>(states[key]);
      });
      ForEachPassing<kStepsAtOnce>(task, trips, [&](int key, int i) TF_INLINE_LAMBDA {
        Offer(task, (first_lane + i) * kSteps + step + key,
              V::ToTrip({trips[key][0][i], trips[key][1][i], trips[key][2][i]}));
      });
    }
  }
}

}  // namespace tripfleet::cpu::TF_CPU_TARGET

#endif  // TRIPFLEET_KERNELS_SHA1_CPU_SEARCH_H_
