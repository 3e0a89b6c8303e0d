#include "common/pattern/probability.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <vector>

#include "common/pattern/placement.h"
#include "common/pattern/symbols.h"
#include "common/pattern/union_sampler.h"

namespace tripfleet {
namespace {

constexpr double kTolerance = 0.005;
// Sampling costs about as much as this many intersections.
constexpr int kMaxIntersections = 8192;

// Whatever the last symbol is, the others are all that one, or that one and one other.
double TwoSymbolsProbability(const Scheme& scheme) {
  const int others = scheme.length - 1;
  return (1 + (kSymbols - 1) * (std::ldexp(1, others) - 1)) / std::pow(kSymbols, others);
}

double MirrorProbability(const Scheme& scheme) {
  SymbolSet with_image = 0;
  int symmetric = 0;
  for (int symbol = 0; symbol < kSymbols; ++symbol) {
    const char image = MirrorImage(scheme.alphabet[symbol]);
    if (image != '\0') with_image |= SymbolSet{1} << symbol;
    if (image == scheme.alphabet[symbol]) ++symmetric;
  }
  const int inner_pairs = scheme.length / 2 - 1;
  return CountSymbols(with_image & scheme.last_symbols) *
         std::pow(CountSymbols(with_image), inner_pairs) *
         (scheme.length % 2 == 1 ? symmetric : 1) / CountTripcodes(scheme);
}

// The sum over the starts of a run without links, if the run so seldom stands at two of them that
// the sum will do. Lists of a million words go this way.
std::optional<double> SumOverStarts(const Alternative& run, const Scheme& scheme) {
  double once = 1;
  for (int i = 0; i < run.length; ++i) {
    if (run.same_as[i] != i) return std::nullopt;
    once *= CountSymbols(run.sets[i]) * (1.0 / kSymbols);
  }
  const int last_start = scheme.length - run.length;
  const SymbolSet last_set = run.sets[run.length - 1];
  const double last_weight = 1.0 * CountSymbols(last_set & scheme.last_symbols) * kSymbols /
                             (CountSymbols(last_set) * CountSymbols(scheme.last_symbols));
  // At least the chance, given a match at one start, of another further on.
  double again = 0;
  double beyond = std::max(last_weight, 1.0);
  const int widest_shift = std::bit_width(run.starts) - 1 - std::countr_zero(run.starts);
  for (int shift = 1; shift <= widest_shift; ++shift) {
    if (shift <= run.length)
      beyond *= CountSymbols(run.sets[run.length - shift]) * (1.0 / kSymbols);
    bool fits = true;
    for (int i = shift; fits && i < run.length; ++i) {
      fits = (run.sets[i] & run.sets[i - shift]) != 0;
    }
    if (fits) again += beyond;
  }
  if (again > kTolerance) return std::nullopt;
  const int at_end = run.starts >> last_start;
  return once * (CountSymbols(run.starts) - at_end + at_end * last_weight);
}

// Counts a union by inclusion and exclusion. The terms below an intersection add up to no more than
// it, so a tiny one is not followed and is added to a bound on the error.
class UnionCounter {
 public:
  explicit UnionCounter(const std::vector<Placement>& placements) : placements_(placements) {}

  // Empty if it takes too long or the error may be too large.
  std::optional<double> Count(WorkBudget& budget) {
    const size_t n = placements_.size();
    if (n * (n - 1) / 2 > kMaxIntersections) return std::nullopt;
    for (const Placement& placement : placements_) {
      negligible_ = std::max(negligible_, placement.Count() * kTolerance / 16);
    }
    double total = 0;
    for (size_t i = 0; i < n; ++i) total += CountOutside(placements_[i], i);
    budget.Spend(2 * intersections_ + 6 * terms_);
    if (intersections_ > kMaxIntersections || error_ > total * kTolerance) return std::nullopt;
    return total;
  }

 private:
  // The tripcodes of `event` that are in none of the first `earlier` placements.
  double CountOutside(const Placement& event, size_t earlier) {
    ++terms_;
    double count = event.Count();
    if (earlier > 0 && count < negligible_) {
      error_ += count;
      return count;
    }
    for (size_t i = 0; i < earlier && ++intersections_ <= kMaxIntersections; ++i) {
      Placement both = event;
      if (both.Intersect(placements_[i])) count -= CountOutside(both, i);
    }
    return count;
  }

  const std::vector<Placement>& placements_;
  double negligible_ = 0;
  double error_ = 0;
  int intersections_ = 0;
  int terms_ = 0;
};

}  // namespace

absl::StatusOr<double> MatchProbability(absl::Span<const Alternative> alternatives,
                                        const Scheme& scheme, WorkBudget& budget) {
  if (alternatives[0].predicate == Predicate::kTwoSymbols) return TwoSymbolsProbability(scheme);
  if (alternatives[0].predicate == Predicate::kMirror) return MirrorProbability(scheme);
  if (alternatives.size() == 1) {
    if (const std::optional<double> sum = SumOverStarts(alternatives[0], scheme)) return *sum;
  }
  std::vector<Placement> placements;
  for (const Alternative& alternative : alternatives) {
    for (uint32_t starts = alternative.starts; starts != 0; starts &= starts - 1) {
      placements.emplace_back(alternative, std::countr_zero(starts), scheme);
    }
  }
  budget.Spend(6 * placements.size());
  std::optional<double> count = UnionCounter(placements).Count(budget);
  if (!count) count = SampleUnion(placements, budget);
  if (!count) return WorkBudget::Refusal();
  return std::min(*count / CountTripcodes(scheme), 1.0);
}

}  // namespace tripfleet
