#include "common/scheme.h"

#include <openssl/evp.h>

#include <array>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/des_crypt.h"
#include "common/user_text.h"

namespace tripfleet {
namespace {

constexpr std::string_view kCryptAlphabet =
    "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
// The tenth symbol holds the last four of 64 bits, and then two zeros.
constexpr SymbolSet kEveryFourthSymbol = 0x1111111111111111;

// `length` symbols of SHA-1 of the key, from symbol `first` of the digest on.
Trip Sha1Symbols(std::string_view key, int first, int length) {
  static const EVP_MD* const kSha1 = EVP_MD_fetch(nullptr, "SHA1", nullptr);
  std::array<uint8_t, EVP_MAX_MD_SIZE> digest{};
  EVP_Digest(key.data(), key.size(), digest.data(), nullptr, kSha1, nullptr);
  Trip trip;
  for (int position = 0; position < length; ++position) {
    const int bit = kSymbolBits * (first + position);
    const uint32_t two_bytes = digest[bit / 8] << 8 | digest[bit / 8 + 1];
    trip.SetSymbol(position, (two_bytes >> (16 - kSymbolBits - bit % 8)) % kSymbols);
  }
  return trip;
}

constexpr std::array kSchemes = {&kSha1Scheme, &kDesScheme, &kDesRawScheme, &kSc15Scheme};

}  // namespace

constinit const Scheme kSha1Scheme = {
    .name = "sha1",
    .boards = "5ch, 2ch.sc, open2ch and 0ch+ boards",
    .alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789./",
    .length = 12,
    .last_symbols = kAnySymbol,
    .hash = [](std::string_view key) { return Sha1Symbols(key, 0, 12); },
};

constinit const Scheme kSc15Scheme = {
    .name = "sc15",
    .boards = "2ch.sc",
    .alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789.!",
    .length = 15,
    .last_symbols = kAnySymbol,
    .hash = [](std::string_view key) { return Sha1Symbols(key, 3, 15); },
};

constinit const Scheme kDesScheme = {
    .name = "des",
    .boards = "4chan, 5ch, 2ch.sc and every other board",
    .alphabet = kCryptAlphabet,
    .length = 10,
    .last_symbols = kEveryFourthSymbol,
    .hash = [](std::string_view key) { return kDesScheme.Parse(DesTripcode(key, DesSalt(key))); },
};

constinit const Scheme kDesRawScheme = {
    .name = "des-raw",
    .boards = "5ch, 2ch.sc, open2ch and 0ch+ boards",
    .alphabet = kCryptAlphabet,
    .length = 10,
    .last_symbols = kEveryFourthSymbol,
    .hash =
        [](std::string_view key) {
          const RawKey raw = *ParseRawKey(key);
          return kDesRawScheme.Parse(DesTripcode(raw.bytes, raw.salt));
        },
};

std::string Scheme::Text(const Trip& trip) const {
  std::string text(length, ' ');
  for (int position = 0; position < length; ++position) {
    text[position] = alphabet[trip.Symbol(position)];
  }
  return text;
}

Trip Scheme::Parse(std::string_view text) const {
  Trip trip;
  for (size_t position = 0; position < text.size(); ++position) {
    trip.SetSymbol(position, alphabet.find(text[position]));
  }
  return trip;
}

absl::Span<const Scheme* const> AllSchemes() { return kSchemes; }

absl::StatusOr<const Scheme*> FindScheme(std::string_view name) {
  std::vector<std::string> names;
  for (const Scheme* scheme : kSchemes) {
    if (scheme->name == name) return scheme;
    names.emplace_back(scheme->name);
  }
  return absl::InvalidArgumentError(absl::StrCat("There is no scheme ", Quote(name),
                                                 "; use one of ", absl::StrJoin(names, ", "), "."));
}

}  // namespace tripfleet
