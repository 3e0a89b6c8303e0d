// The syntax of regular expressions.
#ifndef TRIPFLEET_COMMON_PATTERN_REGEX_PARSER_H_
#define TRIPFLEET_COMMON_PATTERN_REGEX_PARSER_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "common/pattern/pattern_spec.h"
#include "common/pattern/symbols.h"
#include "common/trip.h"

namespace tripfleet {

inline constexpr int kMaxBackReference = 9;
inline constexpr int kMaxRegexDepth = 64;
// Larger counts are read as this one. It is so far above a tripcode's length that they mean the
// same.
inline constexpr int kMaxRepeats = 32;

struct RegexNode {
  enum class Kind : uint8_t {
    kSymbol,
    kSequence,
    kChoice,
    kRepeat,
    kGroup,
    kBackReference,
    kStart,
    kEnd
  };

  Kind kind;
  SymbolSet set = 0;  // Of a symbol.
  int group = 0;      // Of a group or a back-reference.
  int min = 0;        // Of a repeat.
  int max = 0;
  std::vector<RegexNode> children;
};

// The tree holds only the groups that a back-reference names, and a choice between single symbols
// is one symbol.
absl::StatusOr<RegexNode> ParseRegex(const PatternSpec& spec, const Symbols& symbols);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_PATTERN_REGEX_PARSER_H_
