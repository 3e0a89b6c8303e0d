// A byte of options, then a pattern.
#include <bit>

#include "common/pattern/match_index.h"
#include "common/pattern/pattern_set.h"
#include "common/pattern/placement.h"
#include "tests/fuzz/fuzzing.h"

namespace tripfleet {
namespace {

void CheckForm(const Alternative& run, const Scheme& scheme) {
  Require(run.length > 0 && run.starts != 0, "a run has symbols and a start");
  Require(run.starts >> (scheme.length - run.length) <= 1, "a run fits at each start");
  for (int offset = 0; offset < run.length; ++offset) {
    const int first = run.same_as[offset];
    Require(first <= offset && run.same_as[first] == first, "a link names the first of its kind");
    Require(run.sets[offset] != 0 && run.sets[offset] == run.sets[first], "linked sets are equal");
  }
}

void CheckPattern(const PatternSet& set, uint32_t pattern) {
  const Scheme& scheme = set.scheme();
  const double probability = set.probability(pattern);
  Require(probability > 0 && probability <= 1, "the probability is one");
  for (const Alternative& run : set.alternatives(pattern)) CheckForm(run, scheme);

  const Alternative& run = set.alternatives(pattern).back();
  if (run.predicate != Predicate::kNone) return;
  const Placement placement(run, std::bit_width(run.starts) - 1, scheme);
  Require(placement.Count() / CountTripcodes(scheme) < 1.05 * probability, "a part is no likelier");
  Trip trip;
  for (int i = 0; i < scheme.length; ++i) trip.SetSymbol(i, std::countr_zero(placement.sets[i]));
  Require(!MatchIndex(set, {pattern}).Matches(trip).empty(), "a planted tripcode matches");
}

}  // namespace

void Fuzz(std::string_view input) {
  if (input.empty()) return;
  const auto options = static_cast<uint8_t>(input[0]);
  const PatternSpec spec = {std::string(input.substr(1)), static_cast<Syntax>(options & 3),
                            (options & 4) != 0, (options & 8) != 0, (options & 16) != 0};
  const auto set = PatternSet::Compile({spec}, *AllSchemes()[(options >> 5) % AllSchemes().size()]);
  if (!set.ok()) return RequireClearRefusal(set.status());
  CheckPattern(**set, 0);
  if ((*set)->size() > 1) CheckPattern(**set, (*set)->size() - 1);
}

}  // namespace tripfleet
