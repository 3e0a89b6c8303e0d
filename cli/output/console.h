// Standard output and standard error, and the live display that shares a terminal with them. All
// functions are thread-safe, and every line passes through Escape.
#ifndef TRIPFLEET_CLI_OUTPUT_CONSOLE_H_
#define TRIPFLEET_CLI_OUTPUT_CONSOLE_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace tripfleet {

// Writes lines to standard output at once. SIGPIPE must be ignored.
absl::Status Print(const std::vector<std::string>& lines);
absl::Status PrintLine(std::string line);

// Fails as Print would if the reader of standard output has gone, without writing.
absl::Status CheckOutputOpen();

// Whether Print failed because its reader, such as `head`, has had enough. That is no error.
bool IsOutputClosed(const absl::Status& status);

// Writes a line to standard error.
void Say(std::string_view line);

// Whether standard error is a terminal that can redraw lines.
bool HasLiveDisplay();

// Replaces the lines that stay below all other output, after a blank one. None removes the display.
void ShowLive(const std::vector<std::string>& lines);

}  // namespace tripfleet

#endif  // TRIPFLEET_CLI_OUTPUT_CONSOLE_H_
