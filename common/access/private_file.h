// Files and folders that only their owner may read. Every failure names the path.
#ifndef TRIPFLEET_COMMON_ACCESS_PRIVATE_FILE_H_
#define TRIPFLEET_COMMON_ACCESS_PRIVATE_FILE_H_

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace tripfleet {

// Creates the folder with mode 0700, and its parents. One that exists is left as it is.
absl::Status MakePrivateFolder(const std::filesystem::path& path);

// Creates or replaces a regular file with mode 0600. Readers, and a crash, see all of the old
// contents or all of the new.
absl::Status WritePrivateFile(const std::filesystem::path& path, std::string_view contents);

// The first `max_bytes` of a file or pipe. NotFound if there is none.
absl::StatusOr<std::string> ReadFileStart(const std::filesystem::path& path, size_t max_bytes);

// The same for a file that is already open, such as standard input. `name` is for messages.
absl::StatusOr<std::string> ReadFileStart(int file, const std::string& name, size_t max_bytes);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_ACCESS_PRIVATE_FILE_H_
