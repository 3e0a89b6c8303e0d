// A pattern as the user gave it.
#ifndef TRIPFLEET_COMMON_PATTERN_PATTERN_SPEC_H_
#define TRIPFLEET_COMMON_PATTERN_PATTERN_SPEC_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

namespace tripfleet {

inline constexpr size_t kMaxPatternsPerJob = 1'000'000;
inline constexpr size_t kMaxPatternBytesPerJob = size_t{64} << 20;
inline constexpr size_t kMaxPatternBytes = 1024;
// A word is one alternative, and a regular expression one for each way its lengths can fall.
inline constexpr size_t kMaxAlternativesPerPattern = 4096;
inline constexpr size_t kMaxAlternativesPerJob = 4'000'000;

enum class Syntax : uint8_t {
  kWord,     // With ^ $ ? | and classes.
  kRegex,    // A regular expression.
  kShape,    // The name of a shape.
  kLiteral,  // Every character stands for itself.
};

struct PatternSpec {
  std::string text;
  Syntax syntax = Syntax::kWord;
  bool prefix = false;  // Anchored at the start.
  bool ignore_case = false;
  bool leet = false;  // Look-alike digits may stand for letters.

  bool operator==(const PatternSpec&) const = default;

  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const PatternSpec& spec) {
    return Hash::combine(std::move(hash), spec.text, spec.syntax);
  }
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_PATTERN_PATTERN_SPEC_H_
