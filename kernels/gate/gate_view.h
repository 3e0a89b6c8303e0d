// The gate as kernels run it: a cheap test that passes every tripcode that matches, and few others.
#ifndef TRIPFLEET_KERNELS_GATE_GATE_VIEW_H_
#define TRIPFLEET_KERNELS_GATE_GATE_VIEW_H_

#include <array>
#include <cstdint>

#include "common/portable.h"
#include "common/trip.h"
#include "common/unroll.h"
#include "kernels/word_ops.h"

namespace tripfleet {

inline constexpr int kMaxWindows = 6;
inline constexpr int kWindowSymbols = 5;
inline constexpr uint32_t kCaseDistance = 26;  // From a capital to its small letter.

// Up to five neighbouring symbols, read into the top 30 bits of a word.
struct Window {
  uint32_t first_bit = 0;
  // If not 0, the symbols from this bit on are XORed in, so that equal symbols give zeros.
  uint32_t partner_bit = 0;
  uint32_t mask = 0;
  // Whether small letters count as capitals. That spares the tables 32 spellings of a word.
  uint32_t fold = 0;
  // Added to the hash, so that windows with equal contents use different bits of the tables.
  uint32_t salt = 0;

  bool operator==(const Window&) const = default;
};

// With no windows, a tripcode passes if its first word lies in a
// range, which suits one prefix. Otherwise it passes if the hash of some window finds its bit set
// in the near table, which fits the fastest memory, and in the far table if there is one.
struct GateView {
  uint32_t range_first = 0;
  uint32_t range_span = 0;  // The last word of the range less the first.

  uint32_t window_count = 0;
  std::array<Window, kMaxWindows> windows{};
  uint32_t first_small_letter = 0;  // The symbol of 'a'.
  // A table has 2^(32 - shift) words. A far_shift of 0 means that there is no far table.
  uint32_t near_shift = 0;
  uint32_t far_shift = 0;
  const uint32_t* near = nullptr;
  const uint32_t* far = nullptr;
};

// Kernels are compiled once for each kind, since the first two are most searches.
enum class GateKind : uint8_t {
  kRange,
  kPlainWindow,  // One window, with no partner, folding or far table.
  kWindows,
};

constexpr GateKind KindOf(const GateView& gate) {
  if (gate.window_count == 0) return GateKind::kRange;
  const Window& first = gate.windows[0];
  return gate.window_count == 1 && first.partner_bit == 0 && first.fold == 0 && gate.far_shift == 0
             ? GateKind::kPlainWindow
             : GateKind::kWindows;
}

// The word of a table is picked by the top bits of a hash, and the bit by five bits of the near
// hash below those, so a table can be halved by ORing neighbouring words.
inline constexpr int kMaxNearWordsLog2 = 14;
inline constexpr int kMaxFarWordsLog2 = 21;

template <class Word>
TF_INLINE constexpr Word NearHash(Word value, uint32_t salt) {
  return value * 0x9e3779b1U + salt;
}
template <class Word>
TF_INLINE constexpr Word FarHash(Word value, uint32_t salt) {
  return value * 0x2c9277b5U + salt;
}
// Only its low five bits count.
template <class Word>
TF_INLINE constexpr Word BitOfHash(Word near_hash) {
  return near_hash >> (32 - kMaxNearWordsLog2 - 5);
}

// The far table has a second bit for each entry, so that it can be small enough for a cache.
template <class Word>
TF_INLINE constexpr Word SecondBitOfHash(Word far_hash) {
  return far_hash >> (32 - kMaxFarWordsLog2 - 5);
}

// Takes kCaseDistance from each of a window's five symbols that is `first_small_letter` or more.
// Digits may move too, which does no harm: the tables are filled through this same function.
template <class Word>
TF_INLINE constexpr Word FoldCase(Word symbols, uint32_t first_small_letter) {
  constexpr uint32_t kLowestBits = 0x04104104;
  constexpr uint32_t kTopBits = 32 * kLowestBits;
  // Adding 64 - first_small_letter carries out of just those symbols. The top bits are added by
  // hand, so that no carry reaches the next symbol.
  const uint32_t addend = (kSymbols - first_small_letter) * kLowestBits;
  const Word low_sum = (symbols & 31 * kLowestBits) + (addend & ~kTopBits);
  const Word carries = ((symbols & low_sum) | ((symbols | low_sum) & addend)) & kTopBits;
  return symbols - (carries >> 5) * kCaseDistance;
}

// Runs kKeys tripcodes, given as their words, through a gate that has windows. The lowest bit of
// each result tells if it passed. Keys are taken together so that they share the branches.
// kPlain leaves those out, for a gate of the kind kPlainWindow.
template <class Ops, int kKeys, bool kPlain = false, class Word = typename Ops::Word>
TF_INLINE std::array<Word, kKeys> PassWindows(const Ops& ops, const GateView& gate,
                                              const std::array<std::array<Word, 3>, kKeys>& trips) {
  const auto each = [](auto body) TF_INLINE_LAMBDA { Unroll<0, kKeys>(body); };
  const auto read = [&](uint32_t bit) TF_INLINE_LAMBDA {
    std::array<Word, kKeys> values;
    if (bit < 32) {
      each([&](int k) TF_INLINE_LAMBDA { values[k] = Ops::Funnel(trips[k][0], trips[k][1], bit); });
    } else {
      each([&](int k)
               TF_INLINE_LAMBDA { values[k] = Ops::Funnel(trips[k][1], trips[k][2], bit % 32); });
    }
    return values;
  };

  std::array<Word, kKeys> passed{};
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
  for (uint32_t i = 0; i < (kPlain ? 1 : kMaxWindows); ++i) {
    if (i > 0 && i == gate.window_count) break;
    const Window& window = gate.windows[i];
    std::array<Word, kKeys> values = read(window.first_bit);
    if (!kPlain && window.partner_bit != 0) {
      const std::array<Word, kKeys> partners = read(window.partner_bit);
      each([&](int k) TF_INLINE_LAMBDA { values[k] ^= partners[k]; });
    }
    if (!kPlain && window.fold != 0) {
      each([&](int k)
               TF_INLINE_LAMBDA { values[k] = FoldCase(values[k], gate.first_small_letter); });
    }
    std::array<Word, kKeys> bits;
    std::array<Word, kKeys> found;
    each([&](int k) TF_INLINE_LAMBDA {
      values[k] &= window.mask;
      const Word hash = NearHash(values[k], window.salt);
      bits[k] = BitOfHash(hash);
      found[k] = Ops::ShiftRight(ops.Lookup(gate.near, hash >> gate.near_shift), bits[k]);
    });
    if (!kPlain && gate.far_shift != 0) {
      each([&](int k) TF_INLINE_LAMBDA {
        const Word hash = FarHash(values[k], window.salt);
        const Word word = Ops::LookupIf(gate.far, hash >> gate.far_shift, found[k]);
        found[k] &= Ops::ShiftRight(word, bits[k]) & Ops::ShiftRight(word, SecondBitOfHash(hash));
      });
    }
    each([&](int k) TF_INLINE_LAMBDA { passed[k] |= found[k]; });
  }
  return passed;
}

// Whether one tripcode passes a gate of any kind.
TF_INLINE bool PassesGate(const GateView& gate, const Trip& trip) {
  if (gate.window_count == 0) return trip.words[0] - gate.range_first <= gate.range_span;
  return PassWindows<ScalarOps, 1>({}, gate, {trip.words})[0] % 2 != 0;
}

}  // namespace tripfleet

#endif  // TRIPFLEET_KERNELS_GATE_GATE_VIEW_H_
