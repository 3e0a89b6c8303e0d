// Who runs what in a state folder. The kernel lets go of a process's locks when it dies.
#ifndef TRIPFLEET_COORDINATOR_STORE_LOCKS_H_
#define TRIPFLEET_COORDINATOR_STORE_LOCKS_H_

#include <cstdint>
#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"

namespace tripfleet {

// A job's lock is the byte at its id in one empty file. Thread-safe. Two objects exclude each other
// even within a process.
class Locks {
 public:
  static constexpr uint64_t kFolder = 0;  // The coordinator's.

  static absl::StatusOr<std::unique_ptr<Locks>> Open(const std::filesystem::path& folder);
  Locks(const Locks&) = delete;
  Locks& operator=(const Locks&) = delete;
  ~Locks();

  // False if another holds it. Taking a lock twice is the same as taking it once.
  absl::StatusOr<bool> TryLock(uint64_t byte);
  void Unlock(uint64_t byte);
  // By this object or any other.
  bool IsHeld(uint64_t byte) const;

 private:
  Locks(int holder, int observer) : holder_(holder), observer_(observer) {}

  const int holder_;
  const int observer_;  // Holds nothing, and so sees every lock.
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_STORE_LOCKS_H_
