#include "coordinator/store/locks.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "absl/strings/str_cat.h"

namespace tripfleet {
namespace {

struct flock ByteLock(int16_t type, uint64_t byte) {
  return {.l_type = type, .l_whence = SEEK_SET, .l_start = static_cast<off_t>(byte), .l_len = 1};
}

}  // namespace

absl::StatusOr<std::unique_ptr<Locks>> Locks::Open(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / "locks";
  const auto open_file = [&path] { return open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600); };
  const int holder = open_file();
  std::unique_ptr<Locks> locks(new Locks(holder, open_file()));
  if (locks->holder_ < 0 || locks->observer_ < 0) {
    return absl::ErrnoToStatus(errno, absl::StrCat("Cannot open ", path.string()));
  }
  return locks;
}

Locks::~Locks() {
  close(holder_);
  close(observer_);
}

absl::StatusOr<bool> Locks::TryLock(uint64_t byte) {
  struct flock lock = ByteLock(F_WRLCK, byte);
  if (fcntl(holder_, F_OFD_SETLK, &lock) == 0) return true;
  if (errno == EAGAIN || errno == EACCES) return false;
  return absl::FailedPreconditionError(
      "The state folder's file system has no locks; use a --state folder on a local disk.");
}

void Locks::Unlock(uint64_t byte) {
  struct flock lock = ByteLock(F_UNLCK, byte);
  fcntl(holder_, F_OFD_SETLK, &lock);
}

bool Locks::IsHeld(uint64_t byte) const {
  struct flock lock = ByteLock(F_WRLCK, byte);
  return fcntl(observer_, F_OFD_GETLK, &lock) != 0 || lock.l_type != F_UNLCK;
}

}  // namespace tripfleet
