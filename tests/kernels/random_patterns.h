// Patterns made to match a given tripcode, so that tests need not wait for a match.
#ifndef TRIPFLEET_TESTS_KERNELS_RANDOM_PATTERNS_H_
#define TRIPFLEET_TESTS_KERNELS_RANDOM_PATTERNS_H_

#include <algorithm>
#include <random>
#include <string>

#include "common/pattern/pattern_spec.h"

namespace tripfleet {

// A word that matches `trip`: a part of it of at least `shortest` symbols, perhaps anchored, with
// wildcards and classes, in any case.
inline PatternSpec WordFor(const std::string& trip, size_t shortest, std::mt19937& random) {
  const size_t length = shortest + random() % (trip.size() - shortest + 1);
  const size_t start = random() % (trip.size() - length + 1);
  PatternSpec spec{.ignore_case = random() % 2 == 0, .leet = random() % 8 == 0};
  if (start == 0 && random() % 2 == 0) spec.text = "^";
  for (const char c : trip.substr(start, length)) {
    const uint32_t draw = random() % 24;
    spec.text += draw == 0 ? "?" : draw == 1 ? std::string("[") + c + "x-z]" : std::string(1, c);
  }
  if (start + length == trip.size() && random() % 2 == 0) spec.text += "$";
  return spec;
}

// A regular expression that says only which symbols of `trip` repeat an earlier one.
inline PatternSpec LinksFor(const std::string& trip) {
  PatternSpec spec{.text = "^", .syntax = Syntax::kRegex};
  std::string captured;
  for (const char c : trip) {
    if (const size_t group = captured.find(c); group != std::string::npos) {
      spec.text += "\\" + std::to_string(group + 1);
    } else if (std::ranges::count(trip, c) > 1) {
      spec.text += "(.)";
      captured += c;
    } else {
      spec.text += ".";
    }
  }
  return spec;
}

}  // namespace tripfleet

#endif  // TRIPFLEET_TESTS_KERNELS_RANDOM_PATTERNS_H_
