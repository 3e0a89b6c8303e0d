// The exact match: which patterns a tripcode matches.
#ifndef TRIPFLEET_COMMON_PATTERN_MATCH_INDEX_H_
#define TRIPFLEET_COMMON_PATTERN_MATCH_INDEX_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "common/pattern/pattern_set.h"
#include "common/trip.h"

namespace tripfleet {

// Immutable and thread-safe. It keeps no reference to the PatternSet.
class MatchIndex {
 public:
  // An index of the patterns numbered in `patterns`.
  MatchIndex(const PatternSet& set, const std::vector<uint32_t>& patterns);

  // The numbers of the patterns that `trip` matches, rising, each once.
  std::vector<uint32_t> Matches(const Trip& trip) const;

  // The whole index as one block without pointers, so that a copy works on a GPU. MatchesAny in
  // match_table.h reads it.
  absl::Span<const uint64_t> table() const { return table_; }

 private:
  std::vector<uint64_t> table_;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_PATTERN_MATCH_INDEX_H_
