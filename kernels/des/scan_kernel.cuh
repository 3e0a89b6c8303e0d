// The DES kernel. A thread hashes one word of a row, 32 keys, with every plane in a register.
//
// The S-boxes fill the ALU pipe, so the salt and most key bits are applied with IMAD, which runs
// beside them on the FMA pipe. That needs the 16 rounds unrolled, which is more code than a
// multiprocessor's own instruction cache holds, and the cache behind it is too slow to feed each
// warp separately. So a multiprocessor runs one block, whose warps a barrier keeps in step.
#ifndef TRIPFLEET_KERNELS_DES_SCAN_KERNEL_CUH_
#define TRIPFLEET_KERNELS_DES_SCAN_KERNEL_CUH_

#include <array>
#include <cstdint>

#include "common/keys/des_key_map.h"
#include "kernels/cuda/launch_args.h"
#include "kernels/des/cipher.h"
#include "kernels/des/columns.h"

namespace tripfleet::des {

inline constexpr uint32_t kThreads = 256;
// Too many for a second block to fit beside the first, and few enough that the compiler puts the
// block's key bits in uniform registers. From sm_100 on it would spill them instead.
#if __CUDA_ARCH__ >= 1000
inline constexpr int kRegisters = 255;
#else
inline constexpr int kRegisters = 168;
#endif

// The words of a group of rows are dealt to whole blocks, so that a block's threads agree on five
// key bytes and can keep them in uniform registers.
TF_INLINE constexpr uint32_t BlocksPerGroup(const DesKeyMap& map) {
  return (map.radix * WordsPerRow(map) + kThreads - 1) / kThreads;
}

struct ScanArgs {
  cuda::LaunchArgs batch;
  DesKeyMap map;
  DesSeed seed;
  const ColumnPlanes* columns;
  uint32_t first_block;  // Within the segment.
  uint32_t minus_one;    // Hidden from the compiler, which would subtract on the ALU pipe.
  // Each bit of the salt, and its negative.
  std::array<std::array<uint32_t, kSaltBits>, 2> salt;
};

class GpuMachine {
 public:
  using Word = uint32_t;
  using Half = std::array<Word, kHalfBits>;
  static constexpr int kGateInputs = 3;

  __device__ GpuMachine(const ScanArgs& args, uint64_t block_bytes, uint64_t row_byte,
                        uint32_t word)
      : args_(args) {
    Unroll<0, kFirstColumnBit>([&](auto bit) {
      const uint64_t bytes = bit < kFirstColumnBit - 7 ? block_bytes : row_byte;
      planes_[bit] = -static_cast<Word>(bytes >> KeyShift(bit) & 1);
      signs_[bit] = planes_[bit] | 1;
    });
    Unroll<0, kColumnBits>(
        [&](auto i) { planes_[kFirstColumnBit + i] = args.columns->planes[i][word]; });
  }

  // An input that the function ignores is left out, since reading registers is a limit too.
  template <uint8_t kFunction>
  static __device__ __forceinline__ Word Apply(Word a, Word b, Word c) {
    Word result;
    asm("lop3.b32 %0, %1, %2, %3, %4;"
        : "=r"(result)
        : "r"(kKnown<DependsOn(kFunction, kA)> ? a : 0),
          "r"(kKnown<DependsOn(kFunction, kB)> ? b : 0),
          "r"(kKnown<DependsOn(kFunction, kC)> ? c : 0), "n"(kFunction));
    return result;
  }

  template <class Body>
  __device__ __forceinline__ void ForEachRound(Body body) const {
    Unroll<0, kRounds>([&](auto round) {
      __syncthreads();
      body(round);
    });
  }

  template <int kPlace, int kRound>
  __device__ __forceinline__ Word Input(Constant<kRound>, const Half& half) const {
    constexpr int kBit = KeyBit(kRound, kPlace);
    const Word salted = Salted<kPlace>(half);
    // A plane of all zeros or all ones is XORed in as x * 1 + 0 or x * -1 - 1.
    return kBit < kFirstColumnBit
               ? MultiplyAdd(salted, signs_[kBit % kFirstColumnBit], planes_[kBit])
               : salted ^ planes_[kBit];
  }

 private:
  static __device__ __forceinline__ Word MultiplyAdd(Word x, Word factor, Word addend) {
    Word result;
    asm("mad.lo.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(x), "r"(factor), "r"(addend));
    return result;
  }

  // The two places of a pair share one difference, and add 0 or ±1 times it.
  template <int kPlace>
  __device__ __forceinline__ Word Salted(const Half& half) const {
    constexpr int kOwn = ExpandedBit(kPlace);
    if constexpr (IsSalted(kPlace)) {
      constexpr int kBit = SaltBit(kPlace);
      constexpr int kFirst = ExpandedBit(kBit);
      constexpr int kSecond = ExpandedBit(SaltPartner(kBit));
      const Word difference = MultiplyAdd(half[kFirst], args_.minus_one, half[kSecond]);
      return MultiplyAdd(difference, args_.salt[kPlace != kBit][kBit], half[kOwn]);
    } else {
      return half[kOwn];
    }
  }

  const ScanArgs& args_;
  std::array<Word, kKeyBits> planes_;
  std::array<Word, kFirstColumnBit> signs_;
};

// A bit for each key that passes the gate or might be evidence.
__device__ __forceinline__ uint32_t PassingKeys(const cuda::LaunchArgs& batch,
                                                const TripWords<uint32_t>& trips) {
  constexpr int kAtOnce = 8;
  const GateView& gate = batch.gate;
  uint32_t passing = 0;
#pragma unroll 1
  for (int first = 0; first < kKeysPerWord; first += kAtOnce) {
    std::array<std::array<uint32_t, 3>, kAtOnce> some;
    Unroll<0, kAtOnce>([&](int k) { some[k] = {trips[0][first + k], trips[1][first + k], 0}; });
    std::array<uint32_t, kAtOnce> passed;
    if (gate.window_count != 0) {
      passed = PassWindows<ScalarOps, kAtOnce>({}, gate, some);
    } else {
      Unroll<0, kAtOnce>(
          [&](int k) { passed[k] = some[k][0] - gate.range_first <= gate.range_span; });
    }
    uint32_t bits = 0;
    Unroll<0, kAtOnce>([&](int k) {
      if (passed[k] % 2 != 0 || some[k][0] <= batch.evidence_threshold >> 32) bits |= 1 << k;
    });
    passing |= bits << first;
  }
  return passing;
}

__global__ void __maxnreg__(kRegisters) Scan(const __grid_constant__ ScanArgs args) {
  const DesKeyMap& map = args.map;
  const uint32_t block = args.first_block + blockIdx.x;
  const uint32_t group = block / BlocksPerGroup(map);
  const uint32_t place = block % BlocksPerGroup(map) * kThreads + threadIdx.x;
  const uint32_t row = group * map.radix + place / WordsPerRow(map);
  const uint32_t word = place % WordsPerRow(map);

  const GpuMachine machine(args, map.SegmentBytes(args.seed) | map.GroupBytes(args.seed, group),
                           map.RowByte(args.seed, row), word);
  GpuMachine::Half left{};
  GpuMachine::Half right{};
  Crypt(machine, left, right);
  const TripWords<uint32_t> trips = ToTripWords<uint32_t>(left, right);

  // Spare threads stop only now, after the last barrier.
  const uint32_t tile = row / map.rows_per_tile;
  if (row / map.radix != group || tile - args.batch.first_tile >= args.batch.tiles) return;
  for (uint32_t keys = PassingKeys(args.batch, trips); keys != 0; keys &= keys - 1) {
    const int key = __ffs(keys) - 1;
    const uint32_t column = word * kKeysPerWord + key;
    if (column >= map.Columns()) return;
    cuda::Offer(args.batch,
                {tile, map.Index(args.seed, row, column), {{trips[0][key], trips[1][key], 0}}});
  }
}

}  // namespace tripfleet::des

#endif  // TRIPFLEET_KERNELS_DES_SCAN_KERNEL_CUH_
