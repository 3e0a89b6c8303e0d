// The rounds of SHA-1 (FIPS 180-4) for one block, on any type of word.
#ifndef TRIPFLEET_KERNELS_SHA1_ROUNDS_H_
#define TRIPFLEET_KERNELS_SHA1_ROUNDS_H_

#include <array>
#include <cstdint>

#include "common/keys/sha1_key_map.h"
#include "common/portable.h"
#include "common/unroll.h"
#include "kernels/word_ops.h"

namespace tripfleet::sha1 {

inline constexpr int kRounds = 80;

template <class Word>
struct State {
  Word a, b, c, d, e;
};

template <class Word>
TF_INLINE constexpr State<Word> InitialState() {
  return {Word{} + 0x67452301U, Word{} + 0xefcdab89U, Word{} + 0x98badcfeU, Word{} + 0x10325476U,
          Word{} + 0xc3d2e1f0U};
}

// The last round's constant includes the addition that turns `a` into the first digest word.
TF_INLINE constexpr uint32_t RoundConstant(int round) {
  if (round < 20) return 0x5a827999;
  if (round < 40) return 0x6ed9eba1;
  if (round < 60) return 0x8f1bbcdc;
  return 0xca62c1d6 + (round == kRounds - 1 ? InitialState<uint32_t>().a : 0);
}

template <int kRound, class Word>
TF_INLINE constexpr Word Mix(const State<Word>& s) {
  if constexpr (kRound < 20) {
    return s.d ^ (s.b & (s.c ^ s.d));
  } else if constexpr (kRound >= 40 && kRound < 60) {
    return s.c ^ ((s.b ^ s.c) & (s.c ^ s.d));
  } else {
    return s.b ^ (s.c ^ s.d);
  }
}

// Ends a round. `sum` is its Mix, e, constant and schedule word, which callers add in their own
// way.
template <class Word>
TF_INLINE constexpr State<Word> Advance(const State<Word>& s, Word sum) {
  return {RotateLeft(s.a, 5) + sum, s.a, RotateLeft(s.b, 30), s.c, s.d};
}

// Three words of the digest from bit `kFirstBit` on, given the state after the last round.
template <int kFirstBit, class Ops, class Word = typename Ops::Word>
TF_INLINE std::array<Word, 3> DigestBits(const State<Word>& s) {
  constexpr State<uint32_t> kInitial = InitialState<uint32_t>();
  const std::array<Word, 4> h = {s.a, s.b + kInitial.b, s.c + kInitial.c, s.d + kInitial.d};
  if constexpr (kFirstBit == 0) {
    return {h[0], h[1], h[2]};
  } else {
    return {Ops::Funnel(h[0], h[1], kFirstBit), Ops::Funnel(h[1], h[2], kFirstBit),
            Ops::Funnel(h[2], h[3], kFirstBit)};
  }
}

using Schedule = std::array<uint32_t, kRounds>;

TF_INLINE constexpr Schedule Expand(const Block& block) {
  Schedule w{};
  Unroll<0, kRounds>([&](auto t) TF_INLINE_LAMBDA {
    if constexpr (t < 16) {
      w[t] = block[t];
    } else {
      w[t] = RotateLeft(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16], 1);
    }
  });
  return w;
}

// All rounds for one key, with no work shared.
TF_INLINE State<uint32_t> Compress(const Block& block) {
  const Schedule w = Expand(block);
  State<uint32_t> s = InitialState<uint32_t>();
  Unroll<0, kRounds>(
      [&](auto t) TF_INLINE_LAMBDA { s = Advance(s, Mix<t>(s) + s.e + RoundConstant(t) + w[t]); });
  return s;
}

}  // namespace tripfleet::sha1

#endif  // TRIPFLEET_KERNELS_SHA1_ROUNDS_H_
