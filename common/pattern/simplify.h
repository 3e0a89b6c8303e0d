// Shortens a list of alternatives without changing which tripcodes it matches.
#ifndef TRIPFLEET_COMMON_PATTERN_SIMPLIFY_H_
#define TRIPFLEET_COMMON_PATTERN_SIMPLIFY_H_

#include <vector>

#include "common/pattern/alternative.h"
#include "common/pattern/work_budget.h"

namespace tripfleet {

// Turns free symbols at either end of a run into starts, merges equal runs, and drops what another
// alternative covers: `.*a+` becomes `a`. The alternatives have no predicates.
void Simplify(std::vector<Alternative>& alternatives, WorkBudget& budget);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_PATTERN_SIMPLIFY_H_
