#include "cli/system/files.h"

#include <unistd.h>

#include <cstdlib>

#include "common/access/private_file.h"

namespace tripfleet {
namespace {

// The XDG specification says to ignore a relative path.
std::filesystem::path AbsolutePathIn(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && value[0] == '/' ? value : "";
}

}  // namespace

Option StateOption(std::string& folder) {
  return Text("--state", "DIR", folder,
              "Where jobs and hits are kept (default: $XDG_STATE_HOME/tripfleet)");
}

absl::StatusOr<std::filesystem::path> StateFolder(const std::string& folder) {
  if (!folder.empty()) return std::filesystem::path(folder);
  if (const auto state = AbsolutePathIn("XDG_STATE_HOME"); !state.empty()) {
    return state / "tripfleet";
  }
  if (const auto home = AbsolutePathIn("HOME"); !home.empty()) {
    return home / ".local/state/tripfleet";
  }
  return absl::InvalidArgumentError(
      "Neither XDG_STATE_HOME nor HOME is set, so there is no state folder; give --state DIR.");
}

absl::StatusOr<std::string> ReadInput(const std::string& file, size_t max_bytes) {
  absl::StatusOr<std::string> contents =
      file == "-" ? ReadFileStart(STDIN_FILENO, InputName(file), max_bytes)
                  : ReadFileStart(file, max_bytes);
  if (!contents.ok()) return absl::InvalidArgumentError(contents.status().message());
  return contents;
}

std::string InputName(const std::string& file) { return file == "-" ? "standard input" : file; }

}  // namespace tripfleet
