#include <array>
#include <cstdint>

#include "kernels/cpu/vector_gate.h"
#include "kernels/des/cipher.h"
#include "kernels/des/columns.h"
#include "kernels/des/cpu_search.h"

namespace tripfleet::cpu::TF_CPU_TARGET {
namespace {

using des::kExpandedBits;
using des::kKeysPerWord;

// Planes are found by their offset in bytes, which an instruction can add to an address.
using Offsets = std::array<uint16_t, kExpandedBits>;

// The planes do not fit the registers anyway. So they stay in memory, the key schedule is a moving
// pointer, the salt is a table of offsets, and one round is all the code that the processor has to
// keep decoded.
struct CpuMachine {
  using Word = Vector;
  using RingPlanes = Word[2];  // One step of both rings of the key schedule.
  static constexpr int kGateInputs = kVectorWords == 16 ? 3 : 2;

  template <uint8_t kFunction>
  static TF_INLINE Word Apply(Word a, Word b, [[maybe_unused]] Word c) {
#ifdef __AVX512F__
    return Word(_mm512_ternarylogic_epi32(__m512i(a), __m512i(b), __m512i(c), kFunction));
#else
    if constexpr (kFunction == des::kAnd) return a & b;
    if constexpr (kFunction == des::kAndNot) return ~a & b;
    if constexpr (kFunction == des::kOr) return a | b;
    if constexpr (kFunction == des::kXor) return a ^ b;
    return ~a;
#endif
  }

  template <class Body>
  TF_INLINE void ForEachRound(Body body) const {
    const RingPlanes* round = rings;
#pragma GCC unroll 1
    for (const int shift : des::kKeyShifts) body(round += shift);
  }

  template <int kPlace>
  TF_INLINE Word Input(const RingPlanes* round, const Word* half) const {
    // Else the compiler loads planes long before their box, and has to put them aside.
    if (kPlace % des::kBoxInputs == 0) asm volatile("" ::: "memory");
    constexpr int kOwn = des::ExpandedBit(kPlace) * sizeof(Word);
    const int offset = des::kKnown<des::IsSalted(kPlace)> ? expansion[kPlace] : kOwn;
    return *reinterpret_cast<const Word*>(reinterpret_cast<const char*>(half) + offset) ^
           round[des::kKnown<des::StepOf(kPlace)>][des::kKnown<des::RingOf(kPlace)>];
  }

  void SetKey(const Word (&planes)[des::kKeyBits]) {
    Unroll<0, 2 * des::kRingBits>([&](auto step) TF_INLINE_LAMBDA {
      rings[step][0] = planes[des::kKnown<des::RingKeyBit(0, step)>];
      rings[step][1] = planes[des::kKnown<des::RingKeyBit(1, step)>];
    });
  }

  RingPlanes rings[2 * des::kRingBits];  // Twice round, so that no index wraps.
  Offsets expansion;
};

Offsets SaltedExpansion(uint32_t salt) {
  Offsets offsets{};
  Unroll<0, kExpandedBits>([&](auto place) TF_INLINE_LAMBDA {
    constexpr int kBit = des::SaltBit(place);
    constexpr int kOwn = des::ExpandedBit(place);
    constexpr int kOther = des::ExpandedBit(des::SaltPartner(place));
    offsets[place] = ((salt >> kBit & 1) != 0 ? kOther : kOwn) * sizeof(Vector);
  });
  return offsets;
}

__attribute__((noinline, flatten)) des::TripWords<Vector> Hash(const CpuMachine& machine) {
  Vector block[2][des::kHalfBits] = {};
  Vector* left = block[0];
  Vector* right = block[1];
  // Hides the halves from the compiler, which would keep copies of them from round to round.
  asm("" : "+r"(left), "+r"(right));
  des::Crypt(machine, left, right);
  return des::ToTripWords<Vector>(left, right);
}

class TileSearcher {
 public:
  TileSearcher(const DesKeyMap& map, const TileTask& task)
      : map_(map), task_(task), seed_(ToDesSeed(task.seed)), columns_(des::ColumnPlanesOf(map)) {
    machine_.expansion = SaltedExpansion(map.Salt(seed_));
  }

  void Run() {
    const uint32_t words = map_.rows_per_tile * des::WordsPerRow(map_);
    for (uint32_t first = 0; first < words; first += kVectorWords) {
      LoadKeys(first);
      OfferPassing(Hash(machine_), first);
    }
  }

 private:
  void LoadKeys(uint32_t first_word) {
    Vector planes[des::kKeyBits];
    Vector bytes[2];  // The low and the high half of each key.
    uint32_t row = first_word / des::WordsPerRow(map_);
    uint32_t word = first_word % des::WordsPerRow(map_);
    uint64_t row_bytes = 0;
    for (int part = 0; part < kVectorWords; ++part) {
      if (part == 0 || word == 0) {
        row_bytes = map_.RowBytes(seed_, task_.tile * map_.rows_per_tile + row++);
      }
      bytes[0][part] = row_bytes;
      bytes[1][part] = row_bytes >> 32;
      for (int i = 0; i < des::kColumnBits; ++i) {
        planes[des::kFirstColumnBit + i][part] = columns_.planes[i][word];
      }
      if (++word == des::WordsPerRow(map_)) word = 0;
    }
    Unroll<0, des::kFirstColumnBit>([&](auto bit) TF_INLINE_LAMBDA {
      constexpr int kShift = des::KeyShift(bit);
      planes[bit] = -(bytes[kShift / 32] >> kShift % 32 & 1);
    });
    machine_.SetKey(planes);
  }

  __attribute__((flatten)) void OfferPassing(const des::TripWords<Vector>& trips,
                                             uint32_t first_word) {
    for (int key = 0; key < kKeysPerWord; ++key) {
      const std::array<Vector, 3> trip = {trips[0][key], trips[1][key], Vector{}};
      ForEachPassing<1>(task_, {trip}, [&](int /*vector*/, int part) TF_INLINE_LAMBDA {
        const uint32_t row = (first_word + part) / des::WordsPerRow(map_);
        const uint32_t column = (first_word + part) % des::WordsPerRow(map_) * kKeysPerWord + key;
        if (row < map_.rows_per_tile && column < map_.Columns()) {
          Offer(task_, map_.Index(seed_, row, column), {{trip[0][part], trip[1][part], 0}});
        }
      });
    }
  }

  CpuMachine machine_;
  const DesKeyMap map_;
  const TileTask& task_;
  const DesSeed seed_;
  const des::ColumnPlanes& columns_;
};

}  // namespace

void SearchDes(const TileTask& task) { TileSearcher(kDesKeyMap, task).Run(); }
void SearchDesRaw(const TileTask& task) { TileSearcher(kDesRawKeyMap, task).Run(); }

}  // namespace tripfleet::cpu::TF_CPU_TARGET
