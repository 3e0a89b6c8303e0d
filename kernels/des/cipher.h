// DES crypt, bitsliced: a *plane* is a word that holds the same bit of as many keys as it has bits,
// so the S-boxes are circuits and every permutation is a choice of variable.
//
// A `Machine` supplies what each kind of device does in its own way:
//
//   Word                     a plane
//   kGateInputs              2 or 3, which picks the circuits
//   Apply<function>(a, b, c) a gate
//   ForEachRound(body)       calls body(round) for the 16 rounds, unrolled or not
//   Input<place>(round, half) the expansion of `half` at `place`, after the salt, XOR the round key
#ifndef TRIPFLEET_KERNELS_DES_CIPHER_H_
#define TRIPFLEET_KERNELS_DES_CIPHER_H_

#include <array>
#include <cstdint>

#include "common/portable.h"
#include "common/trip.h"
#include "common/unroll.h"
#include "kernels/des/circuits.h"
#include "kernels/des/standard.h"

namespace tripfleet::des {

inline constexpr int kIterations = 25;
inline constexpr int kSaltBits = 12;
inline constexpr int kKeyBits = 56;
inline constexpr int kKeysPerWord = 32;

// Makes sure that a value is worked out at compile time, which is the only way for device code to
// use the host's tables.
template <int kValue>
inline constexpr int kKnown = kValue;

// Bits count from 0, and from the left.

// The bit of the half block that the expansion puts at `place`.
constexpr int ExpandedBit(int place) {
  return (place / kBoxInputs * kBoxOutputs + place % kBoxInputs + kHalfBits - 1) % kHalfBits;
}

// Bit n of the salt, from the right, exchanges the places n and n + 24.
constexpr int SaltBit(int place) { return place % (kExpandedBits / 2); }
constexpr bool IsSalted(int place) { return SaltBit(place) < kSaltBits; }
constexpr int SaltPartner(int place) { return (place + kExpandedBits / 2) % kExpandedBits; }

// The key schedule puts the key's bits, seven from each byte, on two rings, and turns them.
inline constexpr int kRingBits = kKeyBits / 2;
constexpr int RingKeyBit(int ring, int step) {
  const int bit = kPermutedChoice1[ring * kRingBits + step % kRingBits] - 1;
  return bit - bit / 8;
}
constexpr int RingOf(int place) { return (kPermutedChoice2[place] - 1) / kRingBits; }
constexpr int StepOf(int place) { return (kPermutedChoice2[place] - 1) % kRingBits; }

// The key bit that a round XORs in at `place`.
constexpr int KeyBit(int round, int place) {
  int step = StepOf(place);
  for (int i = 0; i <= round; ++i) step += kKeyShifts[i];
  return RingKeyBit(RingOf(place), step);
}

// Where that bit stands in a key of DesKeyMap, from the right.
TF_INLINE constexpr int KeyShift(int key_bit) { return 62 - key_bit - key_bit / 7; }

// The bit of the other half that an output of an S-box is XORed into.
constexpr int TargetBit(int box, int output) {
  int bit = 0;
  while (kPermutation[bit] - 1 != box * kBoxOutputs + output) ++bit;
  return bit;
}

namespace cipher_internal {

// vpternlog overwrites its first operand, which saves a copy if no later gate reads that one.
constexpr Circuit WithLastUsesFirst(Circuit circuit) {
  std::array<bool, kFirstGate + kMaxGates> read_later{};
  for (int i = circuit.size - 1; i >= 0; --i) {
    Gate& gate = circuit.gates[i];
    for (int tries = 0; tries < 2 && read_later[gate.a]; ++tries) {
      gate = {gate.b, gate.c, gate.a, static_cast<uint8_t>(Evaluate(gate.function, kC, kA, kB))};
    }
    read_later[gate.a] = read_later[gate.b] = read_later[gate.c] = true;
  }
  return circuit;
}

template <int kGateInputs, int kBox>
inline constexpr Circuit kCircuit =
    kGateInputs == 3 ? WithLastUsesFirst(kThreeInputCircuits[kBox]) : kTwoInputCircuits[kBox];

template <class Machine, Gate kGate, class Word>
TF_INLINE Word RunGate(const Word* signals) {
  return Machine::template Apply<kGate.function>(signals[kGate.a], signals[kGate.b],
                                                 signals[kGate.c]);
}

template <class Machine, int kBox, class Half>
TF_INLINE void RunBox(const std::array<typename Machine::Word, kBoxInputs>& inputs, Half& into) {
  constexpr int kInputs = Machine::kGateInputs;
  constexpr int kSize = kCircuit<kInputs, kBox>.size;
  typename Machine::Word signals[kFirstGate + kSize];
  Unroll<0, kBoxInputs>([&](auto i) TF_INLINE_LAMBDA { signals[i] = inputs[i]; });
  Unroll<0, kBoxOutputs>(
      [&](auto i) TF_INLINE_LAMBDA { signals[kBoxInputs + i] = into[kKnown<TargetBit(kBox, i)>]; });
  Unroll<0, kSize>([&](auto i) TF_INLINE_LAMBDA {
    signals[kFirstGate + i] = RunGate<Machine, kCircuit<kInputs, kBox>.gates[i]>(signals);
  });
  Unroll<0, kBoxOutputs>([&](auto i) TF_INLINE_LAMBDA {
    into[kKnown<TargetBit(kBox, i)>] = signals[kKnown<kCircuit<kInputs, kBox>.results[i]>];
  });
}

template <class Half>
TF_INLINE void Exchange(Half& left, Half& right) {
  const Half old_left = left;
  left = right;
  right = old_left;
}

// Exchanges bit 31 - j of word i with bit 31 - i of word j, in each 32-bit part of the words.
template <class Word>
TF_INLINE void Transpose(std::array<Word, kKeysPerWord>& words) {
  Unroll<0, 5>([&](auto level) TF_INLINE_LAMBDA {
    constexpr int kStep = 16 >> level;
    constexpr uint32_t kMask = ~0U / ((1U << kStep) + 1);
    Unroll<0, kKeysPerWord / 2>([&](int pair) TF_INLINE_LAMBDA {
      const int i = pair / kStep * 2 * kStep + pair % kStep;
      const Word upper = words[i];
      const Word lower = words[i + kStep];
      words[i] = (upper & ~kMask) | (lower >> kStep & kMask);
      words[i + kStep] = (upper << kStep & ~kMask) | (lower & kMask);
    });
  });
}

}  // namespace cipher_internal

// Encrypts the block 25 times, which for crypt(3) is all zeros at first. A Half is an array of 32
// planes or a pointer to one. The initial and the final permutation cancel between encryptions.
template <class Machine, class Half>
TF_INLINE void Crypt(const Machine& machine, Half& left, Half& right) {
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    machine.ForEachRound([&](auto round) TF_INLINE_LAMBDA {
      Unroll<0, kBoxes>([&](auto turn) TF_INLINE_LAMBDA {
        // Boxes that the salt couples come one after the other.
        constexpr int kBox = turn / 2 + turn % 2 * kBoxes / 2;
        std::array<typename Machine::Word, kBoxInputs> inputs;
        Unroll<0, kBoxInputs>([&](auto i) TF_INLINE_LAMBDA {
          inputs[i] = machine.template Input<kBox * kBoxInputs + i>(round, right);
        });
        cipher_internal::RunBox<Machine, kBox>(inputs, left);
      });
      cipher_internal::Exchange(left, right);
    });
    cipher_internal::Exchange(left, right);
  }
}

// The first two words of the tripcode of each key. Key n is the one at bit 31 - n of the planes.
template <class Word>
using TripWords = std::array<std::array<Word, kKeysPerWord>, 2>;

template <class Word, class Half>
TF_INLINE TripWords<Word> ToTripWords(const Half& left, const Half& right) {
  TripWords<Word> words{};
  // A tripcode leaves out the first character of the hash.
  Unroll<kSymbolBits, 2 * kHalfBits>([&](auto bit) TF_INLINE_LAMBDA {
    constexpr int kFrom = kKnown<kFinalPermutation[bit] - 1>;
    constexpr int kTo = bit - kSymbolBits;
    words[kTo / 32][kTo % 32] = (kFrom < kHalfBits ? left : right)[kFrom % kHalfBits];
  });
  cipher_internal::Transpose(words[0]);
  cipher_internal::Transpose(words[1]);
  return words;
}

}  // namespace tripfleet::des

#endif  // TRIPFLEET_KERNELS_DES_CIPHER_H_
