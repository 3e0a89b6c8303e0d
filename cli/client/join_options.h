// The options that say which coordinator to use.
#ifndef TRIPFLEET_CLI_CLIENT_JOIN_OPTIONS_H_
#define TRIPFLEET_CLI_CLIENT_JOIN_OPTIONS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/parser/option.h"
#include "common/access/join_token.h"

namespace tripfleet {

inline constexpr char kJoinHeading[] = "Coordinator options";

struct JoinOptions {
  std::string join_file;
  std::optional<Address> address;
  std::string state;

  std::vector<Option> Options();

  // Whether the user gave a token, rather than a state folder or nothing. --state goes before the
  // environment.
  bool HasToken() const;

  // The token given, or else that in `file_name` of the state folder, with --address applied.
  absl::StatusOr<JoinToken> Token(const char* file_name) const;

  // These options, with a leading blank, for a command that the user is told to run next.
  std::string Arguments() const;
};

// For Value: an address that can be dialled.
absl::StatusOr<Address> ParseDialAddress(const std::string& text);

}  // namespace tripfleet

#endif  // TRIPFLEET_CLI_CLIENT_JOIN_OPTIONS_H_
