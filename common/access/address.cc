#include "common/access/address.h"

#include <arpa/inet.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace tripfleet {
namespace {

constexpr size_t kMaxHostBytes = 253;

std::optional<in6_addr> ParseIpv6(const std::string& host) {
  in6_addr address{};
  if (host.find('\0') != std::string::npos || inet_pton(AF_INET6, host.c_str(), &address) != 1) {
    return std::nullopt;
  }
  return address;
}

bool IsName(std::string_view host) {
  return !host.empty() && host.size() <= kMaxHostBytes && std::ranges::all_of(host, [](char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '-' || c == '_';
  });
}

std::optional<Address> Split(std::string_view text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  Address address;
  const auto [end, error] = std::from_chars(text.begin() + colon + 1, text.end(), address.port);
  if (error != std::errc() || end != text.end()) return std::nullopt;

  const std::string_view host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  address.host = bracketed ? host.substr(1, host.size() - 2) : host;
  if (bracketed ? !ParseIpv6(address.host) : !IsName(host)) return std::nullopt;
  return address;
}

}  // namespace

std::string Address::Text() const {
  return absl::StrContains(host, ':') ? absl::StrCat("[", host, "]:", port)
                                      : absl::StrCat(host, ":", port);
}

bool Address::IsLoopback() const {
  if (in_addr ipv4{}; inet_pton(AF_INET, host.c_str(), &ipv4) == 1) {
    return ntohl(ipv4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  }
  if (const auto ipv6 = ParseIpv6(host)) return IN6_IS_ADDR_LOOPBACK(&*ipv6);
  return absl::EqualsIgnoreCase(host, "localhost");
}

bool Address::IsWildcard() const {
  const auto ipv6 = ParseIpv6(host);
  return ipv6 ? IN6_IS_ADDR_UNSPECIFIED(&*ipv6) : host == "0.0.0.0";
}

absl::StatusOr<Address> ParseAddress(std::string_view text) {
  if (std::optional<Address> address = Split(text)) return *address;
  return absl::InvalidArgumentError(
      "An address is a host and a port, such as my.host:7420 or [::1]:7420.");
}

}  // namespace tripfleet
