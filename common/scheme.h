// The ways in which boards turn a key into a tripcode. A scheme is a value: code outside
// `kernels` reads its fields and never branches on which one it has.
#ifndef TRIPFLEET_COMMON_SCHEME_H_
#define TRIPFLEET_COMMON_SCHEME_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "common/trip.h"

namespace tripfleet {

struct Scheme {
  std::string_view name;      // As `--scheme` takes it.
  std::string_view boards;    // Where its keys work, for a sentence: "5ch, 2ch.sc and open2ch".
  std::string_view alphabet;  // The character of each symbol. 'a' is always 26 after 'A'.
  int length;                 // Symbols in a tripcode.
  SymbolSet last_symbols;     // Those that can stand last; each is equally likely.

  // The slow reference that judges every engine, on library hashes. `key` is as typed after the
  // first '#', and comes from a layout of this scheme. Thread-safe.
  Trip (*hash)(std::string_view key);

  std::string Text(const Trip& trip) const;
  // The inverse of Text. `text` holds only characters of the alphabet.
  Trip Parse(std::string_view text) const;
};

extern const Scheme kSha1Scheme;    // 12 characters of SHA-1.
extern const Scheme kSc15Scheme;    // 15 characters of SHA-1, for keys that start with '$'.
extern const Scheme kDesScheme;     // 10 characters of crypt(3).
extern const Scheme kDesRawScheme;  // The same, from a key given as '#', hex digits and a salt.

absl::Span<const Scheme* const> AllSchemes();

// InvalidArgument, listing the names, if there is none by that name.
absl::StatusOr<const Scheme*> FindScheme(std::string_view name);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_SCHEME_H_
