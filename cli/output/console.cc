#include "cli/output/console.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "common/user_text.h"

namespace tripfleet {
namespace {

constexpr char kClosed[] = "Standard output was closed.";

ABSL_CONST_INIT absl::Mutex mutex(absl::kConstInit);
// The display as drawn. The cursor rests at its top, where it can be erased from even after the
// terminal has been resized.
std::string live ABSL_GUARDED_BY(mutex);

bool Write(std::FILE* stream, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
         std::fflush(stream) == 0;
}

std::string EraseLive() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) {
  return live.empty() ? "" : "\r\x1b[J";
}

// Lines that scroll off the top could not be erased.
size_t RoomForLines() {
  winsize size{};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0;
  return (known ? size.ws_row : 24) - 1;
}

}  // namespace

absl::Status Print(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text.append(Escape(line)).push_back('\n');
  if (text.empty()) return absl::OkStatus();
  static const bool on_terminal = isatty(STDOUT_FILENO) == 1;
  // A pipe may block for as long as its reader likes, which must not hold up other threads.
  const absl::MutexLockMaybe lock(on_terminal ? &mutex : nullptr);
  if (on_terminal) Write(stderr, EraseLive());
  const bool written = Write(stdout, text);
  const int error = errno;
  if (on_terminal) Write(stderr, live);
  if (written) return absl::OkStatus();
  if (error == EPIPE) return absl::AbortedError(kClosed);
  return absl::DataLossError("Cannot write to standard output (" +
                             std::generic_category().message(error) + "); send it elsewhere.");
}

absl::Status PrintLine(std::string line) { return Print({std::move(line)}); }

absl::Status CheckOutputOpen() {
  pollfd output{.fd = STDOUT_FILENO};
  const bool closed = poll(&output, 1, 0) == 1 && (output.revents & POLLERR) != 0;
  return closed ? absl::AbortedError(kClosed) : absl::OkStatus();
}

bool IsOutputClosed(const absl::Status& status) { return status == absl::AbortedError(kClosed); }

void Say(std::string_view line) {
  const absl::MutexLock lock(&mutex);
  Write(stderr, EraseLive() + Escape(line) + "\n" + live);
}

bool HasLiveDisplay() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 && terminal != nullptr && std::string_view(terminal) != "dumb";
}

void ShowLive(const std::vector<std::string>& lines) {
  const absl::MutexLock lock(&mutex);
  const std::string erase = EraseLive();
  live.clear();
  const size_t rows = std::min(lines.size(), RoomForLines());
  for (size_t i = 0; i < rows; ++i) {
    // With wrapping off a line takes one row, and what is too much piles up in the last column.
    absl::StrAppend(&live, "\n\x1b[?7l", Escape(lines[i]), "\x1b[K\x1b[?7h");
  }
  if (rows > 0) absl::StrAppend(&live, "\r\x1b[", rows, "A");
  Write(stderr, erase + live);
}

}  // namespace tripfleet
