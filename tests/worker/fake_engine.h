// An engine for toy layouts that runs at a set speed and misbehaves on demand.
#ifndef TRIPFLEET_TESTS_WORKER_FAKE_ENGINE_H_
#define TRIPFLEET_TESTS_WORKER_FAKE_ENGINE_H_

#include <atomic>
#include <cstdint>
#include <memory>

#include "kernels/engine.h"

namespace tripfleet {

enum class Fault {
  kNone,
  kErrorOnce,
  kErrorAlways,
  kHang,        // Until the fault is taken away.
  kLazy,        // Finishes at once, with nothing.
  kWrongTrips,  // Gives the right tripcodes for the wrong keys.
};

// The test's handle on a device, across all the engines opened on it.
struct FakeDevice {
  explicit FakeDevice(double keys_per_second) : keys_per_second(keys_per_second) {}

  const double keys_per_second;
  std::atomic<Fault> fault = Fault::kNone;
  std::atomic<int> openings = 0;
  // These leave out the self-test.
  std::atomic<uint64_t> keys = 0;
  std::atomic<int> idle_spells = 0;  // Batches that were submitted with none in flight.
};

std::unique_ptr<Engine> OpenFakeEngine(std::shared_ptr<FakeDevice> device);

}  // namespace tripfleet

#endif  // TRIPFLEET_TESTS_WORKER_FAKE_ENGINE_H_
