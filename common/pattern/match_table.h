// The exact match, on the CPU and the GPU, over the table that MatchIndex builds.
//
// Symbols fold into 16 classes, such that both cases of a letter and its look-alike digit share
// one, and a folded tripcode fits a word. A probe hashes the classes at a few positions. Nearly
// every probe ends at its bucket, whose marks say that no entry has that hash. An entry that has it
// leads to the record of an alternative, which is then checked in full.
//
//   header    the fields of Header below
//   probes    two words each: a mask of the folded tripcode, and the positions to apply it at
//   buckets   marks << 32 | index of the first entry; one more ends the last bucket
//   entries   fingerprint << 32 | index of the record << 4 | offset of the probe in the run
//   records   pattern << 32 | starts << 16 | predicate << 8 | length, and then 32 bits for each
//             offset: number of its set << 4 | the offset that it must equal
//   palette   the distinct sets
#ifndef TRIPFLEET_COMMON_PATTERN_MATCH_TABLE_H_
#define TRIPFLEET_COMMON_PATTERN_MATCH_TABLE_H_

#include <cstdint>

#include "common/pattern/alternative.h"
#include "common/portable.h"
#include "common/trip.h"
#include "common/unroll.h"

namespace tripfleet {
namespace match_table {

inline constexpr int kClassBits = 4;
inline constexpr int kClasses = 1 << kClassBits;
inline constexpr int kClassesPerWord = 64 / kClassBits;

// Where each field stands, in words.
enum Header : uint32_t {
  kLength,                                       // Of a tripcode.
  kBuckets,                                      // Where they begin, and the probes end.
  kBucketCount,                                  // Without the one at the end.
  kPalette,                                      // Where it begins.
  kFold,                                         // The class of each symbol.
  kImages = kFold + kSymbols / kClassesPerWord,  // Each symbol's mirror image, as a set.
  kProbes = kImages + kSymbols,
};

// The hash of the classes that a probe's mask leaves.
struct Hash {
  TF_INLINE Hash(uint64_t classes, uint32_t probe) {
    const uint64_t product = (classes + uint64_t{probe} * 0x2545F4914F6CDD1D) * 0x9E3779B97F4A7C15;
    high = product >> 32;
    fingerprint = (static_cast<uint32_t>(product) ^ high) * 0x85EBCA6B;
  }

  TF_INLINE uint32_t Bucket(uint32_t count) const { return uint64_t{high} * count >> 32; }
  TF_INLINE uint32_t Marks() const {
    return 1U << (fingerprint >> 27) | 1U << (fingerprint >> 22 & 31) |
           1U << (fingerprint >> 17 & 31);
  }

  uint32_t high;
  uint32_t fingerprint;
};

// The class of position n is at bit 4n.
TF_INLINE uint64_t Fold(const uint64_t* table, const Trip& trip) {
  uint64_t folded = 0;
  Unroll<0, kMaxTripLength>([&](auto position) TF_INLINE_LAMBDA {
    const uint32_t symbol = trip.Symbol(position);
    const uint64_t word = table[kFold + symbol / kClassesPerWord];
    folded |= (word >> (symbol % kClassesPerWord * kClassBits)) % kClasses
              << (position * kClassBits);
  });
  return folded;
}

TF_INLINE bool Holds(const uint64_t* table, Predicate predicate, const Trip& trip) {
  if (predicate == Predicate::kNone) return true;
  const int length = table[kLength];
  SymbolSet seen = 0;
  bool mirrored = true;
  for (int position = 0; position < length; ++position) {
    const uint32_t symbol = trip.Symbol(position);
    seen |= SymbolSet{1} << symbol;
    mirrored = mirrored && (table[kImages + symbol] >> trip.Symbol(length - 1 - position) & 1) != 0;
  }
  const SymbolSet others = seen & (seen - 1);
  return predicate == Predicate::kMirror ? mirrored : (others & (others - 1)) == 0;
}

TF_INLINE bool RecordMatches(const uint64_t* table, const uint64_t* record, int start,
                             const Trip& trip) {
  const uint32_t head = record[0];
  if (start < 0 || (head >> (16 + start) & 1) == 0) return false;
  const uint64_t* palette = table + table[kPalette];
  const int length = head & 0xFF;
  for (int offset = 0; offset < length; ++offset) {
    const uint32_t step = record[1 + offset / 2] >> (offset % 2 * 32);
    const uint32_t symbol = trip.Symbol(start + offset);
    if ((palette[step >> 4] >> symbol & 1) == 0) return false;
    if (symbol != trip.Symbol(start + (step & 15))) return false;
  }
  return Holds(table, static_cast<Predicate>(head >> 8 & 0xFF), trip);
}

// Calls found(pattern) for each match, perhaps more than once for a pattern, until it returns true.
// Returns whether it did.
template <class Found>
TF_INLINE bool Walk(const uint64_t* table, const Trip& trip, Found found) {
  const uint64_t folded = Fold(table, trip);
  const uint32_t buckets = table[kBuckets];
  const uint32_t bucket_count = table[kBucketCount];
  for (uint32_t probe = kProbes; probe < buckets; probe += 2) {
    const uint64_t mask = table[probe];
    uint32_t positions = table[probe + 1];
    for (int position = 0; positions != 0; ++position, positions >>= 1) {
      if ((positions & 1) == 0) continue;
      const Hash hash(folded >> (position * kClassBits) & mask, probe);
      const uint64_t* bucket = table + buckets + hash.Bucket(bucket_count);
      if ((hash.Marks() & ~(bucket[0] >> 32)) != 0) continue;
      const uint32_t end = bucket[1];
      for (uint32_t at = bucket[0]; at < end; ++at) {
        if (table[at] >> 32 != hash.fingerprint) continue;
        const uint32_t entry = table[at];
        const uint64_t* record = table + (entry >> 4);
        const int start = position - static_cast<int>(entry & 15);
        if (RecordMatches(table, record, start, trip) && found(record[0] >> 32)) return true;
      }
    }
  }
  return false;
}

}  // namespace match_table

// Whether `trip` matches a pattern of the index whose table() this is. Bits past the scheme's last
// symbol are ignored.
TF_INLINE bool MatchesAny(const uint64_t* table, const Trip& trip) {
  return match_table::Walk(table, trip, [](uint32_t) TF_INLINE_LAMBDA { return true; });
}

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_PATTERN_MATCH_TABLE_H_
