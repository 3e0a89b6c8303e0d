#include "common/pattern/regex_parser.h"

#include <algorithm>
#include <bitset>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

using Kind = RegexNode::Kind;

RegexNode Wrap(RegexNode parent, RegexNode child) {
  parent.children.push_back(std::move(child));
  return parent;
}

RegexNode Unwrap(RegexNode node) {
  return node.children.size() == 1 ? std::move(node.children[0]) : std::move(node);
}

class Parser {
 public:
  Parser(const PatternSpec& spec, const Symbols& symbols)
      : spec_(spec), symbols_(symbols), rest_(spec.text) {}

  absl::StatusOr<RegexNode> Parse() {
    ASSIGN_OR_RETURN(RegexNode root, ReadChoice(0));
    if (!rest_.empty()) return absl::InvalidArgumentError("has a ')' with no '('; remove it");
    return root;
  }

 private:
  bool Take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  bool AtOneOf(std::string_view characters) const {
    return !rest_.empty() && characters.find(rest_[0]) != std::string_view::npos;
  }

  absl::StatusOr<RegexNode> ReadChoice(int depth) {
    RegexNode choice{.kind = Kind::kChoice};
    SymbolSet singles = 0;
    do {
      ASSIGN_OR_RETURN(RegexNode branch, ReadSequence(depth));
      if (branch.kind == Kind::kSymbol) {
        singles |= branch.set;
      } else {
        choice.children.push_back(std::move(branch));
      }
    } while (Take("|"));
    if (singles != 0) choice.children.push_back({.kind = Kind::kSymbol, .set = singles});
    return Unwrap(std::move(choice));
  }

  absl::StatusOr<RegexNode> ReadSequence(int depth) {
    RegexNode sequence{.kind = Kind::kSequence};
    while (!rest_.empty() && !AtOneOf("|)")) {
      ASSIGN_OR_RETURN(RegexNode atom, ReadAtom(depth));
      if (AtOneOf("?*+{")) {
        ASSIGN_OR_RETURN(RegexNode repeat, ReadRepeat());
        atom = Wrap(std::move(repeat), std::move(atom));
        Take("?");  // A lazy repeat matches the same tripcodes.
      }
      sequence.children.push_back(std::move(atom));
    }
    return Unwrap(std::move(sequence));
  }

  std::optional<int> ReadCount() {
    constexpr int kHuge = 100'000'000;
    std::optional<int> count;
    for (; !rest_.empty() && absl::ascii_isdigit(rest_[0]); rest_.remove_prefix(1)) {
      count = std::min(count.value_or(0) * 10 + (rest_[0] - '0'), kHuge);
    }
    return count;
  }

  absl::StatusOr<RegexNode> ReadRepeat() {
    const auto repeat = [](int min, int max) {
      return RegexNode{.kind = Kind::kRepeat,
                       .min = std::min(min, kMaxRepeats),
                       .max = std::min(max, kMaxRepeats)};
    };
    if (Take("?")) return repeat(0, 1);
    if (Take("*")) return repeat(0, kMaxRepeats);
    if (Take("+")) return repeat(1, kMaxRepeats);
    Take("{");
    const std::optional<int> min = ReadCount();
    const std::optional<int> max = Take(",") ? ReadCount() : min;
    if (!Take("}") || (!min && !max) || (min && max && *min > *max)) {
      return absl::InvalidArgumentError(
          "has a bad count; write {n}, {m,} or {m,n}, with m no larger than n");
    }
    return repeat(min.value_or(0), max.value_or(kMaxRepeats));
  }

  absl::StatusOr<RegexNode> ReadAtom(int depth) {
    if (Take("(")) return ReadGroup(depth + 1);
    if (Take("^")) return RegexNode{.kind = Kind::kStart};
    if (Take("$")) return RegexNode{.kind = Kind::kEnd};
    if (AtOneOf("?*+{")) {
      return absl::InvalidArgumentError(absl::StrCat(
          "has a '", std::string(1, rest_[0]),
          "' with nothing to repeat; in a regular expression, '.' is any one character"));
    }
    if (rest_.size() >= 2 && rest_[0] == '\\' && rest_[1] >= '1' && rest_[1] <= '9') {
      return ReadBackReference();
    }
    ASSIGN_OR_RETURN(const SymbolSet set, ReadSymbol());
    return RegexNode{.kind = Kind::kSymbol, .set = set};
  }

  absl::StatusOr<SymbolSet> ReadSymbol() {
    if (Take(".")) return kAnySymbol;
    if (AtOneOf("[")) return symbols_.ReadClass(rest_, spec_);
    if (AtOneOf("\\")) return symbols_.ReadEscape(rest_, spec_);
    const SymbolSet set = symbols_.Meaning(rest_[0], spec_);
    if (set == 0) return symbols_.NoSymbol(rest_, spec_);
    rest_.remove_prefix(1);
    return set;
  }

  absl::StatusOr<RegexNode> ReadBackReference() {
    const int group = rest_[1] - '0';
    if (!closed_[group]) {
      return absl::InvalidArgumentError(absl::StrCat("uses \\", group, " before the end of group ",
                                                     group, "; put that group before it"));
    }
    rest_.remove_prefix(2);
    return RegexNode{.kind = Kind::kBackReference, .group = group};
  }

  absl::StatusOr<RegexNode> ReadGroup(int depth) {
    if (depth > kMaxRegexDepth) {
      return absl::InvalidArgumentError(
          absl::StrCat("nests groups more than ", kMaxRegexDepth, " deep; flatten it"));
    }
    const bool captures = !Take("?:");
    if (captures && AtOneOf("?")) {
      return absl::InvalidArgumentError(
          "has a look-around or flag, which is not supported; use a class, or -i");
    }
    const int group = captures ? ++groups_ : 0;
    ASSIGN_OR_RETURN(RegexNode inside, ReadChoice(depth));
    if (!Take(")")) return absl::InvalidArgumentError("has a '(' that is never closed; add ')'");
    if (group == 0 || group > kMaxBackReference) return inside;
    closed_[group] = true;
    if (rest_.find(absl::StrCat("\\", group)) == std::string_view::npos) return inside;
    return Wrap({.kind = Kind::kGroup, .group = group}, std::move(inside));
  }

  const PatternSpec& spec_;
  const Symbols& symbols_;
  std::string_view rest_;
  int groups_ = 0;
  std::bitset<kMaxBackReference + 1> closed_;
};

}  // namespace

absl::StatusOr<RegexNode> ParseRegex(const PatternSpec& spec, const Symbols& symbols) {
  return Parser(spec, symbols).Parse();
}

}  // namespace tripfleet
