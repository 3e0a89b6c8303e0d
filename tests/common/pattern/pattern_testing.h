// What the pattern tests share.
#ifndef TRIPFLEET_TESTS_COMMON_PATTERN_PATTERN_TESTING_H_
#define TRIPFLEET_TESTS_COMMON_PATTERN_PATTERN_TESTING_H_

#include <cstdint>
#include <memory>
#include <numeric>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/pattern/match_index.h"
#include "common/pattern/pattern_set.h"

namespace tripfleet {

inline PatternSpec Regex(std::string text) { return {std::move(text), Syntax::kRegex}; }
inline PatternSpec Shape(std::string name) { return {std::move(name), Syntax::kShape}; }

// Throws, which fails the test, if a pattern is refused.
inline std::shared_ptr<const PatternSet> MustCompile(std::vector<PatternSpec> specs,
                                                     const Scheme& scheme = kSha1Scheme) {
  return PatternSet::Compile(std::move(specs), scheme).value();
}

inline MatchIndex IndexOfWanted(const PatternSet& set) {
  std::vector<uint32_t> patterns(set.wanted());
  std::iota(patterns.begin(), patterns.end(), 0);
  return {set, patterns};
}

// A seeded source of test data.
class Dice {
 public:
  int Below(size_t limit) { return engine_() % limit; }
  bool OneIn(int n) { return Below(n) == 0; }
  char From(std::string_view characters) { return characters[Below(characters.size())]; }

  std::string Text(int length, std::string_view characters) {
    std::string text;
    while (std::ssize(text) < length) text += From(characters);
    return text;
  }

  uint32_t Symbol(SymbolSet set) {
    for (;;) {
      if (const uint32_t symbol = Below(kSymbols); (set >> symbol & 1) != 0) return symbol;
    }
  }

 private:
  std::mt19937_64 engine_;
};

inline bool CanEndWith(const Scheme& scheme, char c) {
  return (scheme.last_symbols >> scheme.alphabet.find(c) & 1) != 0;
}

}  // namespace tripfleet

#endif  // TRIPFLEET_TESTS_COMMON_PATTERN_PATTERN_TESTING_H_
