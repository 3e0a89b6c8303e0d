#include "common/pattern/regex.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "common/pattern/placement.h"
#include "common/pattern/regex_parser.h"
#include "common/pattern/simplify.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

using Kind = RegexNode::Kind;

// Bounds the memory. Many partial matches die or merge, so there may be more than alternatives.
constexpr size_t kMaxPartials = 4 * kMaxAlternativesPerPattern;

constexpr int kStepsPerNode = 4;
constexpr int kStepsPerVisit = 3;
constexpr int kStepsPerInsertion = 25;

// One way to match the expression up to some point.
struct Partial {
  struct Capture {
    int8_t begin = 0;
    int8_t end = -1;  // Until the group has matched.

    bool operator==(const Capture&) const = default;
  };

  Alternative run;
  bool at_start = false;
  bool at_end = false;
  std::array<Capture, kMaxBackReference + 1> captures;

  bool operator==(const Partial&) const = default;

  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const Partial& partial) {
    hash = Hash::combine_contiguous(std::move(hash),
                                    reinterpret_cast<const char*>(partial.captures.data()),
                                    sizeof partial.captures);
    return Hash::combine(std::move(hash), partial.run, partial.at_start, partial.at_end);
  }
};

using Partials = std::vector<Partial>;

// Takes all partial matches through the tree together. Equal ones merge on the way, which is what
// keeps `(.*)*` from trying every way to split a tripcode.
class Expander {
 public:
  Expander(int max_length, WorkBudget& budget) : max_length_(max_length), budget_(budget) {}

  bool dropped_a_long_one() const { return dropped_a_long_one_; }

  // Leaves nothing if the budget runs out.
  void Advance(const RegexNode& node, Partials& partials) {
    if (!budget_.Spend(kStepsPerNode + kStepsPerVisit * partials.size())) partials.clear();
    if (partials.empty()) return;
    switch (node.kind) {
      case Kind::kSequence:
        for (const RegexNode& child : node.children) Advance(child, partials);
        return;
      case Kind::kChoice:
        return Choose(node, partials);
      case Kind::kRepeat:
        return Repeat(node, partials);
      case Kind::kGroup:
        for (Partial& partial : partials) partial.captures[node.group].begin = partial.run.length;
        Advance(node.children[0], partials);
        for (Partial& partial : partials) partial.captures[node.group].end = partial.run.length;
        return;
      default:
        size_t kept = 0;
        for (Partial& partial : partials) {
          if (AdvanceOverLeaf(node, partial)) partials[kept++] = partial;
        }
        partials.resize(kept);
    }
  }

 private:
  bool Append(SymbolSet set, Partial& partial) {
    Alternative& run = partial.run;
    if (partial.at_end) return false;
    if (run.length == max_length_) {
      dropped_a_long_one_ = true;
      return false;
    }
    run.same_as[run.length] = run.length;
    run.sets[run.length++] = set;
    return true;
  }

  bool AdvanceOverLeaf(const RegexNode& node, Partial& partial) {
    switch (node.kind) {
      case Kind::kSymbol:
        return Append(node.set, partial);
      case Kind::kStart:
        partial.at_start = true;
        return partial.run.length == 0;
      case Kind::kEnd:
        partial.at_end = true;
        return true;
      default:
        const auto [begin, end] = partial.captures[node.group];
        for (uint8_t offset = begin; offset < end; ++offset) {
          budget_.Spend(1);
          if (!Append(kAnySymbol, partial)) return false;
          Link(partial.run, offset, partial.run.length - 1);
        }
        return end >= 0;
    }
  }

  // Drops from `partials` those already seen, and appends the others to `all`.
  void KeepNew(Partials& partials, absl::flat_hash_set<Partial>& seen, Partials& all) {
    budget_.Spend(kStepsPerInsertion * partials.size());
    std::erase_if(partials, [&](const Partial& partial) { return !seen.insert(partial).second; });
    all.insert(all.end(), partials.begin(), partials.end());
    if (all.size() > kMaxPartials) budget_.Abandon();
  }

  void Choose(const RegexNode& node, Partials& partials) {
    absl::flat_hash_set<Partial> seen;
    const Partials before = std::exchange(partials, {});
    for (const RegexNode& child : node.children) {
      if (budget_.exhausted()) return;
      Partials branch = before;
      Advance(child, branch);
      KeepNew(branch, seen, partials);
    }
  }

  void Repeat(const RegexNode& node, Partials& partials) {
    for (int count = 0; count < node.min && !partials.empty(); ++count) {
      Advance(node.children[0], partials);
    }
    if (node.min == node.max) return;
    absl::flat_hash_set<Partial> seen;
    Partials latest = std::exchange(partials, {});
    KeepNew(latest, seen, partials);
    for (int count = node.min; count < node.max && !latest.empty(); ++count) {
      Advance(node.children[0], latest);
      KeepNew(latest, seen, partials);
    }
  }

  int max_length_;
  WorkBudget& budget_;
  bool dropped_a_long_one_ = false;
};

}  // namespace

absl::Status CompileRegex(const PatternSpec& spec, const Symbols& symbols, WorkBudget& budget,
                          std::vector<Alternative>& out) {
  ASSIGN_OR_RETURN(const RegexNode root, ParseRegex(spec, symbols));
  Partials matches = {{.at_start = spec.prefix}};
  Expander expander(symbols.scheme().length, budget);
  expander.Advance(root, matches);
  if (budget.exhausted()) return WorkBudget::Refusal();
  if (matches.empty()) {
    if (expander.dropped_a_long_one()) return symbols.TooLong();
    return absl::InvalidArgumentError(
        "can never match, because something stands before '^' or after '$', or a back-reference "
        "names a group that was skipped; move or remove it");
  }
  for (Partial& match : matches) {
    if (match.run.length == 0) {
      if (!match.at_start || !match.at_end) {
        return absl::InvalidArgumentError(
            "matches even an empty text, and so every tripcode; remove a stray '|', or use '+' "
            "for '*'");
      }
      match.run = UnlinkedRun(1);  // Like "^$", it then has no start.
    }
    match.run.starts = symbols.Starts(match.run, match.at_start, match.at_end);
    if (match.run.starts != 0) out.push_back(match.run);
  }
  if (out.empty()) {
    const Partial& last = matches.back();
    return symbols.WhyNoStart(last.run, last.at_start, last.at_end);
  }
  Simplify(out, budget);
  return out.size() > kMaxAlternativesPerPattern ? WorkBudget::Refusal() : absl::OkStatus();
}

}  // namespace tripfleet
