// How each word of the SHA-1 message schedule is shared between the lanes and steps of a tile.
//
// The schedule is linear: W[t] = tile[t] ^ lane[t] ^ step[t], where each part is the schedule of
// those key bits alone. So no key needs a schedule of its own. Each lane keeps its *own* bits of a
// word in a register, and the other bits come from a *column*, a table with an entry for each
// step. Where the own bits do not meet those that a step changes, XOR equals addition, and the
// round constant can be added to the column ahead of time. On a GPU that matters twice over, since
// additions run on a pipe that SHA-1 otherwise leaves idle.
//
// Where few lane bits are in the way, a word gets a column for each value that they take, and each
// lane reads the one for its value. The key maps are chosen so that this nearly always works.
#ifndef TRIPFLEET_KERNELS_SHA1_SPLIT_PLAN_H_
#define TRIPFLEET_KERNELS_SHA1_SPLIT_PLAN_H_

#include <algorithm>
#include <array>
#include <cstdint>

#include "common/keys/sha1_key_map.h"
#include "kernels/sha1/rounds.h"

namespace tripfleet::sha1 {

// How a round gets its schedule word plus its constant.
enum class Source : uint8_t {
  kOwn,     // The step does not reach the word.
  kColumn,  // The lane has no own bits.
  kSum,     // own + column.
  kXor,     // (own ^ column) + constant, because their bits meet.
};

struct WordPlan {
  Source source = Source::kOwn;
  uint32_t own_bits = 0;     // The bits that differ between lanes and stay in a register,
  uint32_t choice_bits = 0;  // and those that choose the column.
  int columns = 0;
  // Its place among the columns, the words with own bits and the words with a choice.
  int first_column = 0;
  int own_index = 0;
  int choice_index = 0;
};

struct SplitPlan {
  std::array<WordPlan, kRounds> words;
  int first_round = 0;  // The rounds before this one are the same for every step.
  int columns = 0;
  int own_words = 0;
  int choices = 0;
};

namespace split_internal {

// The schedule of each key bit of some fields.
struct BitSchedules {
  std::array<Schedule, 12> of{};
  int count = 0;

  constexpr explicit BitSchedules(const KeyFields& fields) {
    for (const KeyField& field : fields) {
      for (uint32_t bit = 1; bit <= field.mask; bit *= 2) {
        if ((field.mask & bit) == 0) continue;
        Block block{};
        block[field.byte / 4] = bit << 8 * (3 - field.byte % 4);
        of[count++] = Expand(block);
      }
    }
  }

  // The bits of word `t` that they can change.
  constexpr uint32_t Reach(int t) const {
    uint32_t reach = 0;
    for (int i = 0; i < count; ++i) reach |= of[i][t];
    return reach;
  }

  // A bound on the values that `bits` of word `t` take: two to the rank of the map.
  constexpr int Values(int t, uint32_t bits) const {
    std::array<uint32_t, 12> basis{};
    int rank = 0;
    for (int i = 0; i < count; ++i) {
      uint32_t vector = of[i][t] & bits;
      for (int j = 0; j < rank; ++j) vector = std::min(vector, vector ^ basis[j]);
      if (vector != 0) basis[rank++] = vector;
    }
    return 1 << rank;
  }
};

}  // namespace split_internal

// `extra_columns` is the room for columns beyond one a word.
constexpr SplitPlan PlanSplit(const Sha1KeyMap& map, int extra_columns) {
  const split_internal::BitSchedules steps(map.step_fields);
  const split_internal::BitSchedules lanes(map.lane_fields);
  SplitPlan plan;
  while (steps.Reach(plan.first_round) == 0) ++plan.first_round;
  for (int t = 0; t < kRounds; ++t) plan.words[t].columns = steps.Reach(t) != 0 ? 1 : 0;

  // The cheapest first. Saving a XOR is worth twice as many columns as saving an addition.
  const auto try_choice = [&](int t, uint32_t bits, int most_columns) {
    WordPlan& word = plan.words[t];
    const int columns = lanes.Values(t, bits);
    if (word.columns == 0 || columns > most_columns || columns - word.columns > extra_columns ||
        (bits & ~word.choice_bits) == 0) {
      return;
    }
    extra_columns -= columns - word.columns;
    word.columns = columns;
    word.choice_bits = bits;
  };
  for (int columns = 2; columns <= 32; columns *= 2) {
    for (int t = plan.first_round + 1; t < kRounds; ++t) {
      try_choice(t, lanes.Reach(t) & steps.Reach(t), columns);
    }
    for (int t = plan.first_round + 1; t < kRounds; ++t) try_choice(t, lanes.Reach(t), columns / 2);
  }

  for (int t = 0; t < kRounds; ++t) {
    WordPlan& word = plan.words[t];
    word.own_bits = lanes.Reach(t) & ~word.choice_bits;
    word.source = word.columns == 0                       ? Source::kOwn
                  : word.own_bits == 0                    ? Source::kColumn
                  : (word.own_bits & steps.Reach(t)) == 0 ? Source::kSum
                                                          : Source::kXor;
    word.first_column = plan.columns;
    word.own_index = plan.own_words;
    word.choice_index = plan.choices;
    plan.columns += word.columns;
    plan.own_words += word.own_bits != 0 ? 1 : 0;
    plan.choices += word.choice_bits != 0 ? 1 : 0;
  }
  return plan;
}

}  // namespace tripfleet::sha1

#endif  // TRIPFLEET_KERNELS_SHA1_SPLIT_PLAN_H_
