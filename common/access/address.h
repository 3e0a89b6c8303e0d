// Network addresses as people write them: "my.host:7420", "10.0.0.5:7420" or "[::1]:7420".
#ifndef TRIPFLEET_COMMON_ACCESS_ADDRESS_H_
#define TRIPFLEET_COMMON_ACCESS_ADDRESS_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace tripfleet {

struct Address {
  std::string host;   // Without brackets.
  uint16_t port = 0;  // To a listener, 0 means any free port.

  std::string Text() const;
  // Judged from the text alone: no name is looked up.
  bool IsLoopback() const;
  // 0.0.0.0 or ::, which a server can listen on but nobody can dial.
  bool IsWildcard() const;

  bool operator==(const Address&) const = default;
};

// InvalidArgument unless `text` is a host and a port.
absl::StatusOr<Address> ParseAddress(std::string_view text);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_ACCESS_ADDRESS_H_
