// The limits of the workers' protocol, on which both ends must agree.
#ifndef TRIPFLEET_PROTO_LIMITS_H_
#define TRIPFLEET_PROTO_LIMITS_H_

#include <cstddef>

namespace tripfleet {

inline constexpr int kInstanceBytes = 16;
inline constexpr int kMaxDevices = 64;
inline constexpr size_t kMaxNameBytes = 64;
inline constexpr size_t kMaxProblemBytes = 256;
inline constexpr int kMaxKeysPerReport = 8192;  // Hits and evidence together.
inline constexpr int kMaxLeasesPerReport = 16384;
inline constexpr double kMaxPricePerHour = 1e9;
inline constexpr double kShortestReportGapSeconds = 0.02;

}  // namespace tripfleet

#endif  // TRIPFLEET_PROTO_LIMITS_H_
