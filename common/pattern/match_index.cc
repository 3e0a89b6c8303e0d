#include "common/pattern/match_index.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "common/pattern/match_table.h"
#include "common/pattern/placement.h"
#include "common/pattern/probe_plan.h"
#include "common/pattern/symbols.h"

namespace tripfleet {
namespace {

using match_table::Hash;
using match_table::kClassBits;
using match_table::kClasses;
using match_table::kClassesPerWord;

// About four symbols each. The choice affects only speed.
constexpr std::array<std::string_view, kClasses> kClassCharacters = {
    "o0.", "il1", "zr2", "e3/!", "a4", "s5", "g69", "t7",
    "bn8", "cj",  "dq",  "fk",   "hx", "mv", "pw",  "uy"};

// An alternative with classes such as [abc] is entered under every key that it allows, within these
// bounds.
constexpr size_t kMaxKeysPerAlternative = 256;
constexpr size_t kMaxKeys = 16'000'000;
constexpr int kMaxHashedOffsets = 8;
constexpr int kFewClasses = 4;
constexpr int kManyClasses = 9;  // As many as the digits have.

constexpr size_t kEntriesPerTwoBuckets = 3;

class TableWriter {
 public:
  TableWriter(const PatternSet& set, const std::vector<uint32_t>& patterns) {
    WriteHeader(set.scheme());
    size_t alternatives = 0;
    size_t words = 0;
    for (const uint32_t pattern : patterns) {
      for (const Alternative& alternative : set.alternatives(pattern)) {
        ++alternatives;
        words += RecordWords(alternative.length);
      }
    }
    max_keys_ = std::clamp<size_t>(kMaxKeys / (alternatives + 1), 1, kMaxKeysPerAlternative);
    records_.reserve(words);
    members_.reserve(alternatives);
    for (const uint32_t pattern : patterns) {
      for (const Alternative& alternative : set.alternatives(pattern)) Add(pattern, alternative);
    }
  }

  std::vector<uint64_t> Write() && {
    WriteProbes();
    WriteBuckets();
    table_.insert(table_.end(), records_.begin(), records_.end());
    table_[match_table::kPalette] = table_.size();
    table_.insert(table_.end(), palette_.begin(), palette_.end());
    return std::move(table_);
  }

 private:
  // Bit n stands for class n.
  using ClassSet = uint16_t;

  struct Member {
    uint32_t record;
    const ProbeGroup* group;
  };

  struct Entry {
    Hash hash;
    uint32_t record_and_shift;
  };

  static size_t RecordWords(int length) { return 1 + (length + 1) / 2; }

  void WriteHeader(const Scheme& scheme) {
    table_.resize(match_table::kProbes);
    table_[match_table::kLength] = scheme.length;
    for (int symbol = 0; symbol < kSymbols; ++symbol) {
      const char c = scheme.alphabet[symbol];
      uint64_t number = 0;
      while (kClassCharacters[number].find(absl::ascii_tolower(c)) == std::string::npos) ++number;
      class_symbols_[number] |= SymbolSet{1} << symbol;
      table_[match_table::kFold + symbol / kClassesPerWord] |=
          number << (symbol % kClassesPerWord * kClassBits);
      const size_t image = scheme.alphabet.find(MirrorImage(c));
      table_[match_table::kImages + symbol] = image < kSymbols ? SymbolSet{1} << image : 0;
    }
  }

  uint32_t SetNumber(SymbolSet set) {
    const auto [at, is_new] = set_numbers_.try_emplace(set, palette_.size());
    if (is_new) {
      palette_.push_back(set);
      ClassSet& classes = set_classes_.emplace_back();
      for (int i = 0; i < kClasses; ++i) classes |= (set & class_symbols_[i]) != 0 ? 1 << i : 0;
    }
    return at->second;
  }

  ClassSet ClassesAt(uint32_t record, int offset) const {
    const uint32_t step = records_[record + 1 + offset / 2] >> (offset % 2 * 32);
    return set_classes_[step >> 4];
  }

  void Add(uint32_t pattern, const Alternative& alternative) {
    const uint32_t record = records_.size();
    records_.resize(record + RecordWords(alternative.length));
    records_[record] = uint64_t{pattern} << 32 | uint64_t{alternative.starts} << 16 |
                       static_cast<uint64_t>(alternative.predicate) << 8 | alternative.length;
    std::array<int, kMaxTripLength> classes{};
    OffsetSet hashed = 0;
    for (int offset = 0; offset < alternative.length; ++offset) {
      const uint64_t number = SetNumber(alternative.sets[offset]);
      records_[record + 1 + offset / 2] |= (number << 4 | alternative.same_as[offset])
                                           << (offset % 2 * 32);
      classes[offset] = CountSymbols(set_classes_[number]);
      if (classes[offset] == 1) hashed |= 1 << offset;
    }
    // Offsets with several classes multiply the keys, so they are hashed only while the others are
    // too few to tell alternatives apart. They are taken from the left, so that like alternatives
    // fall in one group.
    size_t keys = 1;
    for (const int most : {kFewClasses, kManyClasses}) {
      for (int offset = 0; offset < alternative.length && CountSymbols(hashed) < kMaxHashedOffsets;
           ++offset) {
        if ((hashed >> offset & 1) != 0 || classes[offset] > most ||
            keys * classes[offset] > max_keys_)
          continue;
        hashed |= 1 << offset;
        keys *= classes[offset];
      }
    }
    ProbeGroup& group = groups_[hashed];
    group.keys += keys;
    members_.push_back({record, &group});
  }

  // Enters the member under each key that extends `key` over the offsets in `left`.
  void AddEntries(const Member& member, OffsetSet left, uint64_t key) {
    const int shift = member.group->shift;
    for (; left != 0; left &= left - 1) {
      const int at = std::countr_zero(left);
      ClassSet classes = ClassesAt(member.record, shift + at);
      for (; !std::has_single_bit(classes); classes &= classes - 1) {
        const uint64_t number = std::countr_zero(classes);
        AddEntries(member, left & (left - 1), key | number << (at * kClassBits));
      }
      key |= static_cast<uint64_t>(std::countr_zero(classes)) << (at * kClassBits);
    }
    entries_.push_back({Hash(key, ProbeAt(member.group->probe)), member.record << 4 | shift});
  }

  static uint32_t ProbeAt(uint32_t probe) { return match_table::kProbes + 2 * probe; }

  void WriteProbes() {
    const std::vector<OffsetSet> probes = PlanProbes(groups_);
    for (const OffsetSet offsets : probes) {
      uint64_t mask = 0;
      for (int at = 0; at < kMaxTripLength; ++at) {
        if ((offsets >> at & 1) != 0) mask |= uint64_t{kClasses - 1} << (at * kClassBits);
      }
      table_.insert(table_.end(), {mask, 0});
    }
    entries_.reserve(members_.size());
    for (const Member& member : members_) {
      const uint64_t starts = records_[member.record] >> 16 & 0xFFFF;
      table_[ProbeAt(member.group->probe) + 1] |= starts << member.group->shift;
      AddEntries(member, probes[member.group->probe], 0);
    }
  }

  // A counting sort, which leaves each bucket pointing at its first entry.
  void WriteBuckets() {
    const size_t first_bucket = table_.size();
    const size_t count = 64 + 2 * entries_.size() / kEntriesPerTwoBuckets;
    const size_t first_entry = first_bucket + count + 1;
    const size_t first_record = first_entry + entries_.size();
    table_[match_table::kBuckets] = first_bucket;
    table_[match_table::kBucketCount] = count;
    table_.reserve(first_record + records_.size() + palette_.size());
    table_.resize(first_record);
    uint64_t* const buckets = &table_[first_bucket];
    for (const Entry& entry : entries_) {
      uint64_t& bucket = buckets[entry.hash.Bucket(count)];
      bucket = (bucket + 1) | uint64_t{entry.hash.Marks()} << 32;
    }
    uint32_t end = first_entry;
    for (size_t i = 0; i <= count; ++i) {
      buckets[i] += end;
      end = buckets[i];
    }
    for (const Entry& entry : entries_) {
      const uint32_t at = --buckets[entry.hash.Bucket(count)];
      table_[at] =
          uint64_t{entry.hash.fingerprint} << 32 | (entry.record_and_shift + (first_record << 4));
    }
  }

  std::vector<uint64_t> table_;
  std::array<SymbolSet, kClasses> class_symbols_{};
  size_t max_keys_;

  std::vector<SymbolSet> palette_;
  std::vector<ClassSet> set_classes_;  // For each set of the palette.
  absl::flat_hash_map<SymbolSet, uint32_t> set_numbers_;

  std::vector<uint64_t> records_;
  std::map<OffsetSet, ProbeGroup> groups_;
  std::vector<Member> members_;
  std::vector<Entry> entries_;
};

}  // namespace

MatchIndex::MatchIndex(const PatternSet& set, const std::vector<uint32_t>& patterns)
    : table_(TableWriter(set, patterns).Write()) {}

std::vector<uint32_t> MatchIndex::Matches(const Trip& trip) const {
  std::vector<uint32_t> patterns;
  match_table::Walk(table_.data(), trip, [&](uint32_t pattern) {
    patterns.push_back(pattern);
    return false;
  });
  std::ranges::sort(patterns);
  patterns.erase(std::unique(patterns.begin(), patterns.end()), patterns.end());
  return patterns;
}

}  // namespace tripfleet
