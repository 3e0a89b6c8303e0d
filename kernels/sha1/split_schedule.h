// SHA-1 for the keys of a tile, without expanding a message schedule for each.
//
// The schedule is linear: W[t] = tile[t] ^ lane[t] ^ step[t], where each part is the schedule of
// those key bits alone. So each lane keeps *own* words, each step has a *row* of words that all
// lanes share, and a round combines one of each. Where the bits that a lane can change and those
// that a step can change do not meet, the two words are disjoint and XOR equals addition, so the
// round constant can be added ahead of time. On a GPU that matters twice over, since additions run
// on a pipe that SHA-1 otherwise leaves idle. The key maps are chosen for few meetings.
#ifndef TRIPFLEET_KERNELS_SHA1_SPLIT_SCHEDULE_H_
#define TRIPFLEET_KERNELS_SHA1_SPLIT_SCHEDULE_H_

#include <array>
#include <cstdint>

#include "common/keys/sha1_key_map.h"
#include "common/portable.h"
#include "common/unroll.h"
#include "kernels/sha1/rounds.h"

#ifndef ORDER
#define ORDER 1
#endif
#ifndef KMODE
#define KMODE 0
#endif
#ifndef WEAVE
#define WEAVE 1
#endif
#ifndef PLAIN
#define PLAIN 1
#endif
#ifndef ADD3
#define ADD3 0
#endif
namespace tripfleet::sha1 {

// The bits of each schedule word that the fields can change.
constexpr Schedule Reach(const KeyFields& fields) {
  Schedule reach{};
  for (const KeyField& field : fields) {
    for (uint32_t bit = 1; bit <= field.mask; bit *= 2) {
      Block block{};
      block[field.byte / 4] = (field.mask & bit) << 8 * (3 - field.byte % 4);
      const Schedule changed = Expand(block);
      for (int t = 0; t < kRounds; ++t) reach[t] |= changed[t];
    }
  }
  return reach;
}

// How many of the words before `round` are reached: the round's place in a table of only those.
constexpr int ReachedBefore(const Schedule& reach, int round) {
  int count = 0;
  for (int t = 0; t < round; ++t) count += reach[t] != 0 ? 1 : 0;
  return count;
}

// The first round that is reached.
constexpr int FirstReached(const Schedule& reach) {
  int round = 0;
  while (reach[round] == 0) ++round;
  return round;
}

// How a round gets its schedule word plus its constant.
enum class Source : uint8_t {
  kOwn,  // The step does not reach the word.
  kRow,  // The step does, and the lane does not.
  kSum,  // own + row.
  kXor,  // (own ^ row) + constant, because their bits meet.
};

template <Sha1KeyMap kMap>
struct Split {
  static constexpr Schedule kStepReach = Reach(kMap.step_fields);
  static constexpr Schedule kLaneReach = Reach(kMap.lane_fields);
  // The rounds before this one are the same for every step.
  static constexpr int kFirstRound = FirstReached(kStepReach);
  // Rounded up so that rows can be read 16 bytes at a time.
  static constexpr int kColumns = (ReachedBefore(kStepReach, kRounds) + 3) / 4 * 4;
  static constexpr int kLaneWords = ReachedBefore(kLaneReach, kRounds);

  template <int kT>
  struct Round {
    static constexpr uint32_t kStepBits = kStepReach[kT];
    static constexpr uint32_t kLaneBits = kLaneReach[kT];
    static constexpr int kColumn = ReachedBefore(kStepReach, kT);
    static constexpr int kLaneWord = ReachedBefore(kLaneReach, kT);
    static constexpr Source kSource = kStepBits == 0                 ? Source::kOwn
                                      : kLaneBits == 0               ? Source::kRow
                                      : (kStepBits & kLaneBits) == 0 ? Source::kSum
                                                                     : Source::kXor;
    // Padding, which is the same in every tile.
    static constexpr bool kFixed = kT < 16 && 4 * kT >= kMap.length;
    static constexpr uint32_t kFixedWord = kT == 15                ? 8 * kMap.length
                                           : 4 * kT == kMap.length ? 0x80000000
                                                                   : 0;
  };

  using Row = std::array<uint32_t, kColumns>;

  // The parts of the schedule that are the same in every tile.
  struct Tables {
    alignas(64) std::array<std::array<uint32_t, kLanes>, kLaneWords> lane;
    alignas(64) std::array<std::array<uint32_t, kSteps>, kColumns> step;
  };

  static void Fill(Tables& tables) {
    for (uint32_t i = 0; i < kLanes; ++i) {
      const Schedule lane = Expand(WithFields<kMap.lane_fields>({}, i));
      const Schedule step = Expand(WithFields<kMap.step_fields>({}, i % kSteps));
      for (int t = 0, lane_word = 0, column = 0; t < kRounds; ++t) {
        if (kLaneReach[t] != 0) tables.lane[lane_word++][i] = lane[t];
        if (kStepReach[t] != 0) tables.step[column++][i % kSteps] = step[t];
      }
    }
  }

  // The row of one step in a tile.
  static TF_INLINE Row MakeRow(const Tables& tables, const Schedule& tile, uint32_t step) {
    Row row{};
    Unroll<kFirstRound, kRounds>([&](auto t) TF_INLINE_LAMBDA {
      using R = Round<t>;
      if constexpr (R::kSource != Source::kOwn) {
        const uint32_t tile_bits = R::kSource == Source::kSum ? ~R::kLaneBits : ~0U;
        row[R::kColumn] = ((tile[t] & tile_bits) ^ tables.step[R::kColumn][step]) +
                          (R::kSource == Source::kXor ? 0 : RoundConstant(t));
      }
    });
    return row;
  }

  // What a lane, or a vector of lanes, keeps through all the steps of a tile.
  template <class Word>
  struct Lane {
    std::array<Word, kRounds> own;
    // After kFirstRound, but with that round's row word still to be added to `a`. If its bits
    // meet, the own word is still to come too.
    State<Word> start;
  };

  // `load(i)` gives the lane's words of tables.lane[i].
  template <class Word, class Load>
  static TF_INLINE Lane<Word> MakeLane(const Schedule& tile, Load load) {
    Lane<Word> lane{.own = {}, .start = InitialState<Word>()};
    Unroll<0, kRounds>([&](auto t) TF_INLINE_LAMBDA {
      using R = Round<t>;
      Word& own = lane.own[t];
      if constexpr (R::kLaneBits != 0) own = load(R::kLaneWord);
      if constexpr (R::kSource == Source::kOwn)
        own = (own ^ (R::kFixed ? R::kFixedWord : tile[t])) + RoundConstant(t);
      if constexpr (R::kSource == Source::kSum) own ^= tile[t] & R::kLaneBits;
      if constexpr (t <= kFirstRound) {
        static_assert(R::kSource != Source::kXor, "a key bit is in a lane and in a step");
        lane.start = Advance(lane.start, Mix<t>(lane.start) + lane.start.e + own);
      }
    });
    return lane;
  }

  // The last states of kKeys keys of a lane. `row(key, Constant<column>)` gives a word of that
  // key's row, and is called in order of column. The keys go through each round together, so that
  // a processor always has independent work.
  template <int kKeys, class Ops, class Rows, class Word = typename Ops::Word>
  static TF_INLINE std::array<State<Word>, kKeys> Hash(const Ops& ops, const Lane<Word>& lane,
                                                       Rows row) {
    std::array<State<Word>, kKeys> states;
    const auto round = [&](auto t, auto key) TF_INLINE_LAMBDA {
      using R = Round<t>;
      State<Word>& s = states[key];
      if constexpr (t == kFirstRound) {
        s = lane.start;
        s.a = ops.Add(s.a, row(key, Constant<0>{}));
      } else {
        // A plain addition lets the compiler move it out of the loop, or use an immediate.
        constexpr bool kPlain = t <= kFirstRound + 4 || R::kFixed || (PLAIN && R::kLaneBits == 0);
        Word sum = s.e;
        const Word mix = Mix<t>(s);
        if constexpr (R::kSource == Source::kXor) {
          const Word w = lane.own[t] ^ row(key, Constant<R::kColumn>{});
          if constexpr (KMODE == 0) sum = ops.Add(mix, ops.Add(sum + RoundConstant(t), w));
          if constexpr (KMODE == 1) sum = ops.Add(mix, ops.Add(sum, w + RoundConstant(t)));
          if constexpr (KMODE == 2) sum = ops.Add(mix, sum + w + RoundConstant(t));
        } else if constexpr (R::kSource == Source::kOwn) {
          if constexpr (t <= kFirstRound + 4)
            sum = mix + (sum + lane.own[t]);
          else
            sum = ops.Add(mix, kPlain ? sum + lane.own[t] : ops.Add(sum, lane.own[t]));
        } else if constexpr (R::kSource == Source::kRow) {
          sum = ops.Add(mix, ops.Add(sum, row(key, Constant<R::kColumn>{})));
        } else {
          const Word r = row(key, Constant<R::kColumn>{});
          if constexpr (ADD3 != 0 && t % (ADD3 ? ADD3 : 1) == 0)
            sum = ops.Add(mix, sum + lane.own[t] + r);
          else if constexpr (ORDER == 0)
            sum = ops.Add(mix, ops.Add(ops.Add(sum, lane.own[t]), r));
          else if constexpr (ORDER == 1)
            sum = ops.Add(mix, ops.Add(sum, ops.Add(r, lane.own[t])));
          else if constexpr (ORDER == 2)
            sum = ops.Add(ops.Add(mix, sum), ops.Add(lane.own[t], r));
          else if constexpr (ORDER == 3)
            sum = ops.Add(ops.Add(ops.Add(r, lane.own[t]), sum), mix);
        }
        s = Advance(s, sum);
      }
    };
    if constexpr (WEAVE) {
      Unroll<kFirstRound, kRounds>([&](auto t) TF_INLINE_LAMBDA {
        Unroll<0, kKeys>([&](auto key) TF_INLINE_LAMBDA { round(t, key); });
      });
    } else {
      Unroll<0, kKeys>([&](auto key) TF_INLINE_LAMBDA {
        Unroll<kFirstRound, kRounds>([&](auto t) TF_INLINE_LAMBDA { round(t, key); });
      });
    }
    return states;
  }
};

}  // namespace tripfleet::sha1

#endif  // TRIPFLEET_KERNELS_SHA1_SPLIT_SCHEDULE_H_
