// The versions that the two ends of a call compare.
#ifndef TRIPFLEET_COMMON_ACCESS_VERSION_H_
#define TRIPFLEET_COMMON_ACCESS_VERSION_H_

#include <string_view>

namespace tripfleet {

// Rises with each change that a peer built before it would misunderstand.
inline constexpr int kProtocolVersion = 1;

// The release, such as "0.1.0".
std::string_view Version();

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_ACCESS_VERSION_H_
