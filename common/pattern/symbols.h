// From the characters and classes of a pattern to sets of a scheme's symbols.
//
// Here and in the rest of the compiler, an error is InvalidArgument and its message is a clause
// that completes "The pattern 'x' ...".
#ifndef TRIPFLEET_COMMON_PATTERN_SYMBOLS_H_
#define TRIPFLEET_COMMON_PATTERN_SYMBOLS_H_

#include <array>
#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/pattern/alternative.h"
#include "common/pattern/pattern_spec.h"
#include "common/scheme.h"
#include "common/trip.h"

namespace tripfleet {

// Immutable.
class Symbols {
 public:
  explicit Symbols(const Scheme& scheme);

  const Scheme& scheme() const { return *scheme_; }

  // Those of `characters` that are symbols.
  SymbolSet Of(std::string_view characters) const;

  // What a character stands for under the spec's options. Empty if it is no symbol.
  SymbolSet Meaning(char c, const PatternSpec& spec) const {
    return meanings_[spec.ignore_case][spec.leet][static_cast<uint8_t>(c)];
  }

  // The error for a pattern that goes on with `rest`, whose first character is no symbol.
  absl::Status NoSymbol(std::string_view rest, const PatternSpec& spec) const;

  // Reads the class that `rest` begins with, from '[' to ']', and drops it from `rest`.
  absl::StatusOr<SymbolSet> ReadClass(std::string_view& rest, const PatternSpec& spec) const;

  // Reads a backslash and what it escapes, and drops them from `rest`.
  absl::StatusOr<SymbolSet> ReadEscape(std::string_view& rest, const PatternSpec& spec) const;

  // The positions at which the run fits the scheme's length, its last symbols and the anchors.
  uint16_t Starts(const Alternative& run, bool at_start, bool at_end) const;

  // The errors for a run that is longer than a tripcode, and for one that has no start.
  absl::Status TooLong() const;
  absl::Status WhyNoStart(const Alternative& run, bool at_start, bool at_end) const;

 private:
  SymbolSet Range(char first, char last, const PatternSpec& spec) const;
  absl::StatusOr<SymbolSet> ReadNamedClass(std::string_view& rest, const PatternSpec& spec) const;
  absl::StatusOr<SymbolSet> ReadClassMember(std::string_view& rest, const PatternSpec& spec) const;

  const Scheme* scheme_;
  // By ignore_case, leet and character.
  std::array<std::array<std::array<SymbolSet, 256>, 2>, 2> meanings_{};
};

// The character that `c` looks like in a mirror, or '\0'.
char MirrorImage(char c);

// A run of `length` symbols of `set` with no links and no starts.
Alternative UnlinkedRun(int length, SymbolSet set = kAnySymbol);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_PATTERN_SYMBOLS_H_
