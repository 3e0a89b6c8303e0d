// What the fuzz targets share.
#ifndef TRIPFLEET_TESTS_FUZZ_FUZZING_H_
#define TRIPFLEET_TESTS_FUZZ_FUZZING_H_

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "common/user_text.h"

namespace tripfleet {

// Each target defines this.
void Fuzz(std::string_view input);

inline void Require(bool holds, const char* property) {
  if (holds) return;
  std::fprintf(stderr, "Broken: %s\n", property);
  std::abort();
}

inline void RequireClearRefusal(const absl::Status& status) {
  const std::string message(status.message());
  Require(absl::IsInvalidArgument(status), "a refusal is InvalidArgument");
  Require(message.ends_with('.') && Escape(message) == message, "a message is a safe sentence");
}

}  // namespace tripfleet

// NOLINTNEXTLINE(misc-definitions-in-headers): a target is one file.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tripfleet::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}

#endif  // TRIPFLEET_TESTS_FUZZ_FUZZING_H_
