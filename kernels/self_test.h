// The known-answer test that a device passes before it gets work.
#ifndef TRIPFLEET_KERNELS_SELF_TEST_H_
#define TRIPFLEET_KERNELS_SELF_TEST_H_

#include "absl/status/status.h"
#include "common/keys/layout.h"
#include "kernels/engine.h"

namespace tripfleet {

// Has an idle engine look for tripcodes that the scheme's reference computed, with each kind of
// gate. DataLoss if it misses one or returns a wrong one. Takes a few milliseconds.
absl::Status SelfTest(Engine& engine, const Layout& layout);

}  // namespace tripfleet

#endif  // TRIPFLEET_KERNELS_SELF_TEST_H_
