#include "common/pattern/symbols.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/status_macros.h"
#include "common/user_text.h"

namespace tripfleet {
namespace {

// Each letter, and a digit that may stand for it.
constexpr std::array<std::string_view, 11> kLookAlikes = {"a4", "b8", "e3", "g6", "g9", "i1",
                                                          "l1", "o0", "s5", "t7", "z2"};

// Each name, and the ends of its ranges.
constexpr std::array<std::pair<std::string_view, std::string_view>, 10> kNamedClasses = {{
    {"[:alnum:]", "09AZaz"},
    {"[:alpha:]", "AZaz"},
    {"[:digit:]", "09"},
    {"[:graph:]", "!~"},
    {"[:lower:]", "az"},
    {"[:print:]", "!~"},
    {"[:punct:]", "!/"},
    {"[:upper:]", "AZ"},
    {"[:word:]", "09AZaz"},
    {"[:xdigit:]", "09AFaf"},
}};

bool IsFullWidth(std::string_view rest) {
  if (const std::optional<Utf8Character> character = FirstCharacter(rest)) {
    return character->code >= 0xFF01 && character->code <= 0xFF5E;
  }
  // The digits and letters of Shift_JIS.
  return rest.size() >= 2 && rest[0] == '\x82' && static_cast<uint8_t>(rest[1]) >= 0x4F &&
         static_cast<uint8_t>(rest[1]) <= 0x9A;
}

std::string_view Remedy(char c, Syntax syntax) {
  if (syntax == Syntax::kLiteral &&
      std::string_view("^$?|[]*+(){}\\").find(c) != std::string::npos) {
    return "put a #regex line above it if it is a regular expression";
  }
  if (syntax == Syntax::kWord) {
    if (c == '^' || c == '$') return "put '^' first and '$' last";
    if (std::string_view("*+(){}\\").find(c) != std::string::npos) {
      return "add --regex if it is a regular expression";
    }
  }
  return "use only those";
}

// The characters of a set, in ASCII order.
std::string Characters(SymbolSet set, const Scheme& scheme) {
  std::string characters;
  for (int symbol = 0; symbol < kSymbols; ++symbol) {
    if ((set >> symbol & 1) != 0) characters += scheme.alphabet[symbol];
  }
  std::ranges::sort(characters);
  return characters;
}

}  // namespace

Symbols::Symbols(const Scheme& scheme) : scheme_(&scheme) {
  auto& exact = meanings_[0][0];
  for (int symbol = 0; symbol < kSymbols; ++symbol) {
    exact[scheme.alphabet[symbol]] = SymbolSet{1} << symbol;
  }
  for (const char c : scheme.alphabet) {
    const char lower = absl::ascii_tolower(c);
    SymbolSet digits = 0;
    for (const std::string_view pair : kLookAlikes) digits |= pair[0] == lower ? exact[pair[1]] : 0;
    meanings_[0][1][c] = exact[c] | digits;
    meanings_[1][0][c] = exact[lower] | exact[absl::ascii_toupper(c)];
    meanings_[1][1][c] = meanings_[1][0][c] | digits;
  }
}

SymbolSet Symbols::Of(std::string_view characters) const {
  SymbolSet set = 0;
  for (const char c : characters) set |= meanings_[0][0][static_cast<uint8_t>(c)];
  return set;
}

SymbolSet Symbols::Range(char first, char last, const PatternSpec& spec) const {
  SymbolSet set = 0;
  for (int c = static_cast<uint8_t>(first); c <= static_cast<uint8_t>(last); ++c) {
    set |= Meaning(c, spec);
  }
  return set;
}

absl::Status Symbols::NoSymbol(std::string_view rest, const PatternSpec& spec) const {
  if (IsFullWidth(rest)) {
    return absl::InvalidArgumentError(
        "has full-width characters, which no tripcode holds; type them in half-width (ASCII)");
  }
  const std::optional<Utf8Character> character = FirstCharacter(rest);
  return absl::InvalidArgumentError(absl::StrCat(
      "can never match, because ", Quote(rest.substr(0, character ? character->bytes : 1)),
      " is not among the symbols ", Characters(Of("!./"), *scheme_), "0-9A-Za-z; ",
      std::string(Remedy(rest[0], spec.syntax))));
}

absl::StatusOr<SymbolSet> Symbols::ReadNamedClass(std::string_view& rest,
                                                  const PatternSpec& spec) const {
  for (const auto& [name, ends] : kNamedClasses) {
    if (!rest.starts_with(name)) continue;
    rest.remove_prefix(name.size());
    SymbolSet set = 0;
    for (size_t i = 0; i < ends.size(); i += 2) set |= Range(ends[i], ends[i + 1], spec);
    return set;
  }
  return absl::InvalidArgumentError(
      "has an unknown named class; use [:upper:], [:lower:], [:alpha:], [:digit:], [:alnum:], "
      "[:xdigit:] or [:punct:]");
}

absl::StatusOr<SymbolSet> Symbols::ReadEscape(std::string_view& rest,
                                              const PatternSpec& spec) const {
  if (rest.size() < 2) return absl::InvalidArgumentError("ends in a backslash; remove it");
  const std::string_view escaped = rest.substr(1);
  rest.remove_prefix(2);
  const SymbolSet digits = Of("0123456789");
  const SymbolSet punctuation = Of("!./");
  switch (escaped[0]) {
    case 'd':
      return digits;
    case 'D':
      return ~digits;
    case 'w':
      return ~punctuation;
    case 'W':
      return punctuation;
    default:
      break;
  }
  if (absl::ascii_isalnum(escaped[0])) {
    return absl::InvalidArgumentError(
        absl::StrCat("has the unknown escape '\\", std::string(1, escaped[0]),
                     "'; use \\d, \\w, \\. or, outside a class, \\1 to \\9"));
  }
  const SymbolSet set = Meaning(escaped[0], spec);
  if (set == 0) return NoSymbol(escaped, spec);
  return set;
}

// A character that is no symbol adds nothing, so that one class can serve every scheme.
absl::StatusOr<SymbolSet> Symbols::ReadClassMember(std::string_view& rest,
                                                   const PatternSpec& spec) const {
  if (rest.starts_with("[:")) return ReadNamedClass(rest, spec);
  if (rest[0] == '\\') return ReadEscape(rest, spec);
  const bool is_range = rest.size() >= 3 && rest[1] == '-' && rest[2] != ']';
  const std::string_view member = rest.substr(0, is_range ? 3 : 1);
  if (!absl::ascii_isprint(member.front())) return NoSymbol(rest, spec);
  if (!absl::ascii_isprint(member.back())) return NoSymbol(rest.substr(2), spec);
  if (member.front() > member.back()) {
    return absl::InvalidArgumentError(
        absl::StrCat("has the backward range ", Quote(member), "; swap its ends"));
  }
  rest.remove_prefix(member.size());
  return Range(member.front(), member.back(), spec);
}

absl::StatusOr<SymbolSet> Symbols::ReadClass(std::string_view& rest,
                                             const PatternSpec& spec) const {
  if (rest.starts_with("[:")) return ReadNamedClass(rest, spec);
  const bool negated = rest.starts_with("[^");
  rest.remove_prefix(negated ? 2 : 1);
  SymbolSet set = 0;
  while (!rest.starts_with(']')) {
    if (rest.empty()) return absl::InvalidArgumentError("has a '[' that is never closed; add ']'");
    ASSIGN_OR_RETURN(const SymbolSet member, ReadClassMember(rest, spec));
    set |= member;
  }
  rest.remove_prefix(1);
  if (negated) set = ~set;
  if (set == 0) {
    return absl::InvalidArgumentError(
        "can never match, because one of its classes allows no tripcode symbol; add one to it");
  }
  return set;
}

uint16_t Symbols::Starts(const Alternative& run, bool at_start, bool at_end) const {
  if (run.length > scheme_->length) return 0;
  const uint32_t last = 1U << (scheme_->length - run.length);
  uint32_t starts = 2 * last - 1;
  if (at_start) starts &= 1;
  if (at_end) starts &= last;
  if ((run.sets[run.length - 1] & scheme_->last_symbols) == 0) starts &= ~last;
  return starts;
}

absl::Status Symbols::TooLong() const {
  return absl::InvalidArgumentError(absl::StrCat("can never match, because a ",
                                                 std::string(scheme_->name), " tripcode has only ",
                                                 scheme_->length, " characters; shorten it"));
}

absl::Status Symbols::WhyNoStart(const Alternative& run, bool at_start, bool at_end) const {
  if (at_start && at_end && run.length < scheme_->length) {
    return absl::InvalidArgumentError(
        absl::StrCat("can never match, because it is anchored at both ends and does not fill the ",
                     scheme_->length, " characters of a ", std::string(scheme_->name),
                     " tripcode; drop an anchor"));
  }
  return absl::InvalidArgumentError(
      absl::StrCat("can never match, because the last character of a ", std::string(scheme_->name),
                   " tripcode is always one of ", Characters(scheme_->last_symbols, *scheme_),
                   "; end it with one of those, or ",
                   at_end && run.length < scheme_->length ? "drop the '$'" : "shorten it"));
}

char MirrorImage(char c) {
  constexpr std::string_view kBefore = ".08AHIMOTUVWXYilovwxbdpq";
  constexpr std::string_view kBehind = ".08AHIMOTUVWXYilovwxdbqp";
  const size_t at = kBefore.find(c);
  return at == std::string_view::npos ? '\0' : kBehind[at];
}

Alternative UnlinkedRun(int length, SymbolSet set) {
  Alternative run;
  run.length = length;
  for (int offset = 0; offset < length; ++offset) {
    run.sets[offset] = set;
    run.same_as[offset] = offset;
  }
  return run;
}

}  // namespace tripfleet
