// Debian 12's static libstdc++ and libevent call these two functions, which came with glibc 2.36.
// With its own, the executable also starts on Ubuntu 22.04, which has 2.35.

#include <sys/random.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>

extern "C" void arc4random_buf(void* buffer, size_t size) noexcept {
  for (size_t filled = 0; filled < size;) {
    const ssize_t got =
        TEMP_FAILURE_RETRY(getrandom(static_cast<char*>(buffer) + filled, size - filled, 0));
    if (got <= 0) std::abort();  // The interface cannot report a failure.
    filled += got;
  }
}

extern "C" uint32_t arc4random() noexcept {
  uint32_t value = 0;
  arc4random_buf(&value, sizeof value);
  return value;
}
