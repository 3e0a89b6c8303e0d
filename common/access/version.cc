#include "common/access/version.h"

namespace tripfleet {

std::string_view Version() { return TRIPFLEET_VERSION; }

}  // namespace tripfleet
