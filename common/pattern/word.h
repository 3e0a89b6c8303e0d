// The compiler of words and literals.
#ifndef TRIPFLEET_COMMON_PATTERN_WORD_H_
#define TRIPFLEET_COMMON_PATTERN_WORD_H_

#include <vector>

#include "absl/status/status.h"
#include "common/pattern/alternative.h"
#include "common/pattern/pattern_spec.h"
#include "common/pattern/symbols.h"

namespace tripfleet {

// Appends to `out` one alternative, without links, for each part between bars that can match.
// Fails if none can.
absl::Status CompileWord(const PatternSpec& spec, const Symbols& symbols,
                         std::vector<Alternative>& out);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_PATTERN_WORD_H_
