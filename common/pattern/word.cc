#include "common/pattern/word.h"

#include <string_view>

#include "absl/strings/str_cat.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

struct Word {
  Alternative run;
  bool too_long = false;
  bool at_start = false;
  bool at_end = false;
};

// Reads up to the next bar.
absl::Status ReadWord(std::string_view& rest, const PatternSpec& spec, const Symbols& symbols,
                      Word& word) {
  const bool has_syntax = spec.syntax == Syntax::kWord;
  if (has_syntax && rest.starts_with('^')) {
    word.at_start = true;
    rest.remove_prefix(1);
  }
  while (!rest.empty()) {
    SymbolSet set = symbols.Meaning(rest[0], spec);
    if (set != 0) {
      rest.remove_prefix(1);
    } else if (has_syntax && rest[0] == '?') {
      set = kAnySymbol;
      rest.remove_prefix(1);
    } else if (has_syntax && rest[0] == '[') {
      ASSIGN_OR_RETURN(set, symbols.ReadClass(rest, spec));
    } else if (has_syntax && (rest[0] == '|' || rest == "$" || rest.starts_with("$|"))) {
      word.at_end = rest[0] == '$';
      rest.remove_prefix(word.at_end ? 1 : 0);
      break;
    } else {
      return symbols.NoSymbol(rest, spec);
    }
    Alternative& run = word.run;
    word.too_long = run.length == symbols.scheme().length;
    if (word.too_long) continue;
    run.same_as[run.length] = run.length;
    run.sets[run.length++] = set;
  }
  if (word.run.length == 0) {
    return absl::InvalidArgumentError("has an empty word, which says nothing; fill or remove it");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CompileWord(const PatternSpec& spec, const Symbols& symbols,
                         std::vector<Alternative>& out) {
  for (std::string_view rest = spec.text;; rest.remove_prefix(1)) {
    Word word{.at_start = spec.prefix};
    RETURN_IF_ERROR(ReadWord(rest, spec, symbols, word));
    if (!word.too_long) word.run.starts = symbols.Starts(word.run, word.at_start, word.at_end);
    if (word.run.starts == 0) {
      absl::Status why = word.too_long ? symbols.TooLong()
                                       : symbols.WhyNoStart(word.run, word.at_start, word.at_end);
      if (out.empty() && rest.empty()) return why;
      return absl::InvalidArgumentError(
          absl::StrCat("has a word, number ", out.size() + 1, ", that ", why.message()));
    }
    out.push_back(word.run);
    if (rest.empty()) return absl::OkStatus();
  }
}

}  // namespace tripfleet
