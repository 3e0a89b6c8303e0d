// Tells from a worker's evidence whether it searches what it claims to.
//
// An honest worker's evidence arrives at the rate that its thresholds predict; that of one which
// skips half of its work, at half that rate. `suspicion` is the log of how much likelier the second
// is than the first, since the time that looks worst for the worker (a CUSUM test).
// docs/protocol.md derives the error rates.
#ifndef TRIPFLEET_PROTO_EVIDENCE_H_
#define TRIPFLEET_PROTO_EVIDENCE_H_

#include <algorithm>
#include <cstdint>
#include <numbers>

namespace tripfleet {

inline constexpr double kEvidencePerSecond = 2;  // For a worker, however many devices and jobs.
inline constexpr double kSuspicionLimit = 30;

// The suspicion after work that should have given `expected` pieces of evidence gave `found`. A
// worker passes whenever it is 0, and fails once it is above kSuspicionLimit.
constexpr double NextSuspicion(double suspicion, double expected, uint64_t found) {
  return std::max(0.0, suspicion + expected / 2 - found * std::numbers::ln2);
}

}  // namespace tripfleet

#endif  // TRIPFLEET_PROTO_EVIDENCE_H_
