// Counts the tripcodes of many overlapping placements by sampling.
#ifndef TRIPFLEET_COMMON_PATTERN_UNION_SAMPLER_H_
#define TRIPFLEET_COMMON_PATTERN_UNION_SAMPLER_H_

#include <optional>
#include <vector>

#include "common/pattern/placement.h"
#include "common/pattern/work_budget.h"

namespace tripfleet {

// Karp and Luby's estimate: draw a placement by its size and then one of its tripcodes, and count
// that as 1/n if n placements hold it. Only matches are drawn, so a rare pattern costs no more than
// a common one. Where the placements cover the same ground many times over, that ground is drawn
// from directly. The same input gives the same result. Empty if the budget runs out.
std::optional<double> SampleUnion(const std::vector<Placement>& placements, WorkBudget& budget);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_PATTERN_UNION_SAMPLER_H_
