#include "cli/job/forecast.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/str_cat.h"
#include "cli/output/format.h"
#include "common/boards.h"
#include "common/pattern/odds.h"

namespace tripfleet {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

uint32_t Rarest(const PatternSet& patterns) {
  uint32_t rarest = 0;
  for (uint32_t i = 1; i < patterns.wanted(); ++i) {
    if (patterns.probability(i) < patterns.probability(rarest)) rarest = i;
  }
  return rarest;
}

std::optional<Saving> Compare(const PatternSet& patterns, uint32_t pattern,
                              const PatternSpec& easier) {
  constexpr double kLeastWorthTelling = 1.05;
  const auto compiled = PatternSet::Compile({easier}, patterns.scheme());
  if (!compiled.ok()) return std::nullopt;
  const double factor = (*compiled)->probability(0) / patterns.probability(pattern);
  return factor < kLeastWorthTelling ? std::nullopt : std::optional(Saving{easier.text, factor});
}

}  // namespace

Goal::Goal(const Layout& layout, uint64_t count)
    : layout_(layout),
      count_(std::max<uint64_t>(count, 1)),
      keyspace_(layout.exhaustible ? static_cast<double>(layout.Keys(layout.Tiles())) : kInfinity) {
}

Goal& Goal::Add(double probability) {
  ++patterns_by_probability_[probability];
  return *this;
}

double Goal::Chance(double keys) const {
  double chance = 1;
  for (const auto& [probability, patterns] : patterns_by_probability_) {
    const double hits = HitsPerKey(probability, layout_.keys_per_tile) * std::min(keys, keyspace_);
    chance *= std::pow(ChanceOfHits(hits, count_), patterns);
  }
  return chance;
}

double Goal::Keys(double chance) const {
  const auto& [rarest, patterns] = *patterns_by_probability_.begin();
  // The rarest patterns alone need this many, and the others only add to it.
  double low = KeysForChance(HitsPerKey(rarest, layout_.keys_per_tile),
                             std::pow(chance, 1.0 / patterns), count_);
  if (patterns_by_probability_.size() > 1) {
    // This is enough for a million patterns that are all as rare.
    double high = low * 64;
    while (high > low * 1.001) {
      const double middle = std::sqrt(low * high);
      (Chance(middle) < chance ? low : high) = middle;
    }
    low = high;
  }
  return low > keyspace_ ? kInfinity : low;
}

Goal AllPatterns(const JobPlan& plan) {
  Goal goal(*plan.layout, plan.count);
  for (uint32_t i = 0; i < plan.patterns->wanted(); ++i) goal.Add(plan.patterns->probability(i));
  return goal;
}

Goal AnyPattern(const JobPlan& plan) {
  double sum = 0;
  for (uint32_t i = 0; i < plan.patterns->wanted(); ++i) sum += plan.patterns->probability(i);
  return Goal(*plan.layout, 1).Add(std::min(sum, 1.0));
}

std::optional<Saving> SavingByIgnoringCase(const PatternSet& patterns, uint32_t pattern) {
  PatternSpec spec = patterns.specs()[pattern];
  spec.ignore_case = true;
  return Compare(patterns, pattern, spec);
}

std::optional<Saving> SavingByOneCharacter(const PatternSet& patterns, uint32_t pattern) {
  PatternSpec spec = patterns.specs()[pattern];
  std::string& text = spec.text;
  if (spec.syntax == Syntax::kShape || text.find_first_of("|\\(){}*+:") != std::string::npos) {
    return std::nullopt;
  }
  // A word keeps the end at which it is anchored.
  if (text.ends_with('$') && !text.starts_with('^') && !spec.prefix) {
    text.erase(0, text.starts_with('[') ? text.find(']') + 1 : 1);
  } else {
    if (text.ends_with('$')) text.pop_back();
    text.erase(text.ends_with(']') ? text.rfind('[') : text.size() - 1);
  }
  return Compare(patterns, pattern, spec);
}

std::string BoardsNote(const Scheme& scheme, bool board_chosen) {
  const bool hint = !board_chosen && !BoardAccepts(Board::k4chan, scheme);
  return absl::StrCat("Keys work on ", std::string(scheme.boards),
                      hint ? "; 4chan needs --board 4chan." : ".");
}

std::optional<std::string> KeyspaceWarning(const JobPlan& plan) {
  const Layout& layout = *plan.layout;
  if (!layout.exhaustible) return std::nullopt;
  const uint32_t rarest = Rarest(*plan.patterns);
  const uint64_t count = std::max<uint64_t>(plan.count, 1);
  const double chance = ChanceKeyExists(plan.patterns->probability(rarest), layout, count);
  if (chance >= 0.95) return std::nullopt;
  return absl::StrCat("Warning: the chance that the ", std::string(layout.scheme->name),
                      " scheme has ", count == 1 ? "any key" : FormatCount(count, "key"), " for '",
                      plan.patterns->specs()[rarest].text, "' is ", FormatChance(chance),
                      layout.larger_scheme.empty()
                          ? "; a shorter pattern or -i helps."
                          : absl::StrCat("; --scheme ", std::string(layout.larger_scheme),
                                         " has far more keys, though fewer boards take them."));
}

std::optional<std::string> YearsWarning(const JobPlan& plan, double keys_per_second) {
  const uint32_t rarest = Rarest(*plan.patterns);
  const double keys =
      Goal(*plan.layout, plan.count).Add(plan.patterns->probability(rarest)).Keys(0.5);
  return YearsWarning("'" + plan.patterns->specs()[rarest].text + "'", keys / keys_per_second,
                      keys_per_second);
}

std::optional<std::string> YearsWarning(const std::string& subject, double seconds,
                                        double keys_per_second) {
  constexpr double kYearSeconds = 365.25 * 86400;
  // A wait without end is for KeyspaceWarning to explain.
  if (seconds < kYearSeconds || std::isinf(seconds)) return std::nullopt;
  return absl::StrCat("Warning: ", subject, " would take about ", FormatSeconds(seconds), " at ",
                      FormatRate(keys_per_second), "; a shorter pattern or -i is much quicker.");
}

}  // namespace tripfleet
