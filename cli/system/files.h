// The files and folders that users name.
#ifndef TRIPFLEET_CLI_SYSTEM_FILES_H_
#define TRIPFLEET_CLI_SYSTEM_FILES_H_

#include <cstddef>
#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "cli/parser/option.h"

namespace tripfleet {

Option StateOption(std::string& folder);

// `folder`, or the default state folder if it is empty.
absl::StatusOr<std::filesystem::path> StateFolder(const std::string& folder);

// The first `max_bytes` of a file, or of standard input for "-". Failures are InvalidArgument.
absl::StatusOr<std::string> ReadInput(const std::string& file, size_t max_bytes);

// What messages call that file.
std::string InputName(const std::string& file);

}  // namespace tripfleet

#endif  // TRIPFLEET_CLI_SYSTEM_FILES_H_
