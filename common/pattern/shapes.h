// The shapes that collectors look for.
#ifndef TRIPFLEET_COMMON_PATTERN_SHAPES_H_
#define TRIPFLEET_COMMON_PATTERN_SHAPES_H_

#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "common/pattern/alternative.h"
#include "common/pattern/symbols.h"

namespace tripfleet {

// The English name of every shape.
std::vector<std::string_view> ShapeNames();

// Appends to `out` the alternatives of the shape with that English or Japanese name.
absl::Status CompileShape(std::string_view name, const Symbols& symbols,
                          std::vector<Alternative>& out);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_PATTERN_SHAPES_H_
