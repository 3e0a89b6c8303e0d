// The chance that a random tripcode matches a pattern.
#ifndef TRIPFLEET_COMMON_PATTERN_PROBABILITY_H_
#define TRIPFLEET_COMMON_PATTERN_PROBABILITY_H_

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "common/pattern/alternative.h"
#include "common/pattern/work_budget.h"
#include "common/scheme.h"

namespace tripfleet {

// A tripcode that matches in several ways counts once. The result is within 0.5% for most patterns;
// where very many placements overlap it is sampled, from a fixed seed, to a standard error of 1%.
// If one alternative has a predicate, all have it and together they cover it. Fails only if the
// budget runs out.
absl::StatusOr<double> MatchProbability(absl::Span<const Alternative> alternatives,
                                        const Scheme& scheme, WorkBudget& budget);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_PATTERN_PROBABILITY_H_
