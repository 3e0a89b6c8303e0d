#include "cli/client/join_options.h"

#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "cli/output/format.h"
#include "cli/system/files.h"
#include "cli/system/process.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

std::string_view TokenInEnvironment() {
  const char* token = std::getenv(kJoinVariable);
  return token == nullptr ? "" : token;
}

absl::StatusOr<JoinToken> FindToken(const JoinOptions& options, const char* file_name) {
  if (!options.join_file.empty() && !options.state.empty()) {
    return absl::InvalidArgumentError(
        "--join-file and --state each name a coordinator; give only one of them.");
  }
  // The error for a missing file would put the secret in a log.
  if (ParseJoinToken(options.join_file).ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("--join-file takes the name of a file, not a token; put the token in ",
                     kJoinVariable, "."));
  }
  if (!options.join_file.empty()) return ReadJoinFile(options.join_file);
  if (options.HasToken()) return ParseJoinToken(TokenInEnvironment());

  ASSIGN_OR_RETURN(const std::filesystem::path folder, StateFolder(options.state));
  if (std::error_code error; !std::filesystem::exists(folder / file_name, error) && !error) {
    return absl::UnavailableError(absl::StrCat(
        "No coordinator is running on ", folder.string(),
        "; start `tripfleet coordinator`, or name one with --join-file or ", kJoinVariable, "."));
  }
  return ReadJoinFile(folder / file_name);
}

}  // namespace

std::vector<Option> JoinOptions::Options() {
  return {
      Text("--join-file", "FILE", join_file,
           absl::StrCat("A coordinator's join file (default: the token in ", kJoinVariable, ")")),
      Value("--address", "HOST:PORT", address, ParseDialAddress,
            "Dial this in place of the token's addresses"),
      StateOption(state),
  };
}

bool JoinOptions::HasToken() const {
  return !join_file.empty() || (state.empty() && !TokenInEnvironment().empty());
}

absl::StatusOr<JoinToken> JoinOptions::Token(const char* file_name) const {
  ASSIGN_OR_RETURN(JoinToken token, FindToken(*this, file_name));
  if (address) token.addresses = {*address};
  return token;
}

std::string JoinOptions::Arguments() const {
  std::string arguments;
  if (!join_file.empty()) arguments += " --join-file " + ShellWord(join_file);
  if (!state.empty()) arguments += " --state " + ShellWord(state);
  if (address) arguments += " --address " + ShellWord(address->Text());
  return arguments;
}

absl::StatusOr<Address> ParseDialAddress(const std::string& text) {
  absl::StatusOr<Address> address = ParseAddress(text);
  if (address.ok() && address->port != 0) return address;
  return absl::InvalidArgumentError("a host and a port, such as my.host:7420 or [::1]:7420");
}

}  // namespace tripfleet
