#include "common/access/private_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

namespace tripfleet {
namespace {

absl::Status Failure(const char* verb, const std::filesystem::path& path, int error = errno) {
  return {error == ENOENT ? absl::StatusCode::kNotFound : absl::StatusCode::kFailedPrecondition,
          absl::StrCat(
              "Cannot ", verb, " ", path.string(), " (", std::generic_category().message(error),
              "); ", error == ENOSPC ? "free some space." : "check the path and its permissions.")};
}

bool WriteAll(int file, std::string_view contents) {
  while (!contents.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(file, contents.data(), contents.size()));
    if (written < 0) return false;
    contents.remove_prefix(written);
  }
  return true;
}

}  // namespace

absl::Status MakePrivateFolder(const std::filesystem::path& path) {
  const std::filesystem::path folder = path.has_filename() ? path : path.parent_path();
  std::error_code ignored;  // mkdir fails in its turn, and says why.
  std::filesystem::create_directories(folder.parent_path(), ignored);
  if (mkdir(folder.c_str(), S_IRWXU) == 0) return absl::OkStatus();
  const int error = errno;
  return std::filesystem::is_directory(folder, ignored) ? absl::OkStatus()
                                                        : Failure("create the folder", path, error);
}

absl::Status WritePrivateFile(const std::filesystem::path& path, std::string_view contents) {
  // Renaming would replace a device or a link such as /dev/stdout rather than write to it.
  if (struct stat old{}; lstat(path.c_str(), &old) == 0 && !S_ISREG(old.st_mode)) {
    return absl::FailedPreconditionError(
        absl::StrCat(path.string(), " is not a regular file; choose another path."));
  }
  std::string draft = path.string() + ".XXXXXX";
  const int file = mkostemp(draft.data(), O_CLOEXEC);
  if (file < 0) return Failure("write", path);
  const absl::Cleanup close_file = [file] { close(file); };
  if (!WriteAll(file, contents) || fsync(file) != 0 || rename(draft.c_str(), path.c_str()) != 0) {
    const int error = errno;
    unlink(draft.c_str());
    return Failure("write", path, error);
  }
  // The new name lasts only once its folder is on disk. Some file systems cannot be asked.
  const int folder = open((path.parent_path() / ".").c_str(), O_RDONLY | O_CLOEXEC);
  if (folder >= 0) {
    fsync(folder);
    close(folder);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ReadFileStart(const std::filesystem::path& path, size_t max_bytes) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return Failure("read", path);
  const absl::Cleanup close_file = [file] { close(file); };
  return ReadFileStart(file, path, max_bytes);
}

absl::StatusOr<std::string> ReadFileStart(int file, const std::string& name, size_t max_bytes) {
  std::string contents;
  std::array<char, 1 << 16> block;
  while (contents.size() < max_bytes) {
    const size_t wanted = std::min(block.size(), max_bytes - contents.size());
    const ssize_t got = TEMP_FAILURE_RETRY(read(file, block.data(), wanted));
    if (got < 0) return Failure("read", name);
    if (got == 0) break;
    contents.append(block.data(), got);
  }
  return contents;
}

}  // namespace tripfleet
