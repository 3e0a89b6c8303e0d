// SHA-1 for the keys of a tile, with the message schedule split as split_plan.h says.
#ifndef TRIPFLEET_KERNELS_SHA1_SPLIT_SCHEDULE_H_
#define TRIPFLEET_KERNELS_SHA1_SPLIT_SCHEDULE_H_

#include <array>
#include <cstdint>

#include "common/keys/sha1_key_map.h"
#include "common/portable.h"
#include "common/unroll.h"
#include "kernels/sha1/rounds.h"
#include "kernels/sha1/split_plan.h"

namespace tripfleet::sha1 {

// A column's entry for a step is ((tile[round] & tile_bits) ^ steps[step]) + constant.
struct alignas(16) ColumnRule {
  uint32_t round;
  uint32_t tile_bits;
  uint32_t constant;

  TF_INLINE uint32_t Entry(const Schedule& tile, uint32_t step_bits) const {
    return ((tile[round] & tile_bits) ^ step_bits) + constant;
  }
};

// kPack words of a lane lie side by side in the tables, for a device that reads so many at once.
template <Sha1KeyMap kKeyMap, int kExtraColumns, int kPack>
struct Split {
  static constexpr Sha1KeyMap kMap = kKeyMap;
  static constexpr SplitPlan kPlan = PlanSplit(kMap, kExtraColumns);
  static constexpr int kFirstRound = kPlan.first_round;
  static constexpr int kColumns = kPlan.columns;

  template <int kT>
  struct Round {
    static constexpr int kNumber = kT;
    static constexpr Source kSource = kPlan.words[kT].source;
    static constexpr uint32_t kOwnBits = kPlan.words[kT].own_bits;
    static constexpr int kOwnIndex = kPlan.words[kT].own_index;
    static constexpr bool kHasChoice = kPlan.words[kT].choice_bits != 0;
    static constexpr int kChoiceIndex = kPlan.own_words + kPlan.words[kT].choice_index;
    static constexpr int kFirstColumn = kPlan.words[kT].first_column;
    // Padding, which is the same in every tile.
    static constexpr bool kFixed = kT < 16 && 4 * kT >= kMap.length;
    static constexpr uint32_t kFixedWord = Padding(kMap)[kT % 16];
  };

  // What is the same in every tile.
  struct alignas(64) Tables {
    static constexpr int kPacks = (kPlan.own_words + kPlan.choices + kPack - 1) / kPack;

    // A lane's own bits of each word that has some, and then which column it reads for each word
    // that has a choice.
    static TF_INLINE constexpr uint32_t At(int word, uint32_t lane) {
      return (word / kPack * kLanes + lane) * kPack + word % kPack;
    }
    std::array<uint32_t, kPacks * kLanes * kPack> lanes;
    std::array<std::array<uint32_t, kSteps>, kColumns> steps;
    std::array<ColumnRule, kColumns> rules;
  };

  // What a lane, or a vector of lanes, keeps through all the steps of a tile.
  template <class Word>
  struct Lane {
    std::array<Word, kRounds> own;
    // After kFirstRound, but with that round's column still to be added to `a`.
    State<Word> start;
  };

  // `load(i)` gives the lane's word i of Tables::lanes.
  template <class Word, class Load>
  static TF_INLINE Lane<Word> MakeLane(const Schedule& tile, Load load) {
    Lane<Word> lane{.own = {}, .start = InitialState<Word>()};
    Unroll<0, kRounds>([&](auto t) TF_INLINE_LAMBDA {
      using R = Round<t>;
      Word& own = lane.own[t];
      if constexpr (R::kOwnBits != 0) own = load(R::kOwnIndex);
      if constexpr (R::kSource == Source::kOwn) {
        own = (own ^ (R::kFixed ? R::kFixedWord : tile[t])) + RoundConstant(t);
      }
      if constexpr (R::kSource == Source::kSum) own ^= tile[t] & R::kOwnBits;
      if constexpr (t <= kFirstRound) {
        static_assert(R::kSource != Source::kXor, "a key bit is in a lane and in a step");
        lane.start = Advance(lane.start, Mix<t>(lane.start) + lane.start.e + own);
      }
    });
    return lane;
  }

  // The last states of the lane's keys at kKeys neighbouring steps. `column(Round<t>{}, key)` gives
  // the entry for a key, and is called for the keys in order. They go through each round together,
  // so that a processor always has independent work.
  template <int kKeys, class Ops, class Column, class Word = typename Ops::Word>
  static TF_INLINE std::array<State<Word>, kKeys> Hash(const Ops& ops, const Lane<Word>& lane,
                                                       Column column) {
    std::array<State<Word>, kKeys> states;
    Unroll<kFirstRound, kRounds>([&](auto t) TF_INLINE_LAMBDA {
      Unroll<0, kKeys>([&](auto key) TF_INLINE_LAMBDA {
        State<Word>& s = states[key];
        Word entry{};
        if constexpr (Round<t>::kSource != Source::kOwn) entry = column(Round<t>{}, key);
        if constexpr (t == kFirstRound) {
          s = lane.start;
          s.a = ops.Add(s.a, entry);
        } else {
          s = Advance(s, Sum<t>(ops, s, lane.own[t], entry));
        }
      });
    });
    return states;
  }

 private:
  // All that round kT adds to the rotated `a`. The order of terms is worth up to 2% on a GPU,
  // through the conflicts between register banks that it leads to, so measure any change.
  template <int kT, class Ops, class Word>
  static TF_INLINE Word Sum(const Ops& ops, const State<Word>& s, Word own, Word entry) {
    using R = Round<kT>;
    const Word mix = Mix<kT>(s);
    if constexpr (R::kSource == Source::kXor) {
      return ops.Add(ops.Add(s.e, ops.AddUniform(own ^ entry, Word{} + RoundConstant(kT))), mix);
    } else if constexpr (R::kSource == Source::kSum) {
      return ops.Add(ops.Add(entry, ops.Add(own, s.e)), mix);
    } else if constexpr (R::kSource == Source::kColumn) {
      return ops.Add(ops.Add(s.e, entry), mix);
    } else if constexpr (kT <= kFirstRound + 4) {
      return mix + (s.e + own);  // The compiler takes e + own out of the loop over steps.
    } else if constexpr (R::kOwnBits == 0) {
      return ops.Add(ops.AddUniform(s.e, own), mix);
    } else {
      return ops.Add(ops.Add(own, s.e), mix);
    }
  }
};

}  // namespace tripfleet::sha1

#endif  // TRIPFLEET_KERNELS_SHA1_SPLIT_SCHEDULE_H_
