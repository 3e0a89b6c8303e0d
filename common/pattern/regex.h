// The compiler of regular expressions. A class stays one set and a back-reference becomes links, so
// only choices and repeats add alternatives.
#ifndef TRIPFLEET_COMMON_PATTERN_REGEX_H_
#define TRIPFLEET_COMMON_PATTERN_REGEX_H_

#include <vector>

#include "absl/status/status.h"
#include "common/pattern/alternative.h"
#include "common/pattern/pattern_spec.h"
#include "common/pattern/symbols.h"
#include "common/pattern/work_budget.h"

namespace tripfleet {

// Fills `out`, which is empty, with at most kMaxAlternativesPerPattern alternatives. Fails if there
// would be none or more, or if the budget runs out.
absl::Status CompileRegex(const PatternSpec& spec, const Symbols& symbols, WorkBudget& budget,
                          std::vector<Alternative>& out);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_PATTERN_REGEX_H_
