// Fills the tables that every tile of a layout shares.
#ifndef TRIPFLEET_KERNELS_SHA1_TABLES_H_
#define TRIPFLEET_KERNELS_SHA1_TABLES_H_

#include <algorithm>
#include <memory>
#include <vector>

#include "kernels/sha1/split_schedule.h"

namespace tripfleet::sha1 {

// `S` is a Split.
template <class S>
auto MakeTables() {
  auto tables = std::make_unique<typename S::Tables>();
  std::vector<Schedule> lanes(kLanes);
  std::vector<Schedule> steps(kSteps);
  for (uint32_t i = 0; i < kLanes; ++i) lanes[i] = Expand(WithFields<S::kMap.lane_fields>({}, i));
  for (uint32_t i = 0; i < kSteps; ++i) steps[i] = Expand(WithFields<S::kMap.step_fields>({}, i));

  for (int t = 0; t < kRounds; ++t) {
    const WordPlan& word = S::kPlan.words[t];
    std::vector<uint32_t> choices;
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
      if (word.own_bits != 0) {
        tables->lanes[tables->At(word.own_index, lane)] = lanes[lane][t] & word.own_bits;
      }
      if (word.choice_bits == 0) continue;
      const uint32_t value = lanes[lane][t] & word.choice_bits;
      const size_t choice = std::ranges::find(choices, value) - choices.begin();
      if (choice == choices.size()) choices.push_back(value);
      tables->lanes[tables->At(S::kPlan.own_words + word.choice_index, lane)] = choice;
    }
    choices.resize(word.columns);
    for (int i = 0; i < word.columns; ++i) {
      tables->rules[word.first_column + i] = {
          .round = static_cast<uint32_t>(t),
          .tile_bits = word.source == Source::kXor ? ~0U : ~word.own_bits,
          .constant = word.source == Source::kXor ? 0 : RoundConstant(t),
      };
      for (uint32_t step = 0; step < kSteps; ++step) {
        tables->steps[word.first_column + i][step] = steps[step][t] ^ choices[i];
      }
    }
  }
  return tables;
}

// A CPU reads one entry for a whole vector of lanes, so it has no choice of columns.
template <class V>
using CpuSplit = Split<V::kMap, 0, 1>;

// For each variant in variants.h. Made once, out of line, and thread-safe.
template <class V>
const typename CpuSplit<V>::Tables& CpuTables();

}  // namespace tripfleet::sha1

#endif  // TRIPFLEET_KERNELS_SHA1_TABLES_H_
