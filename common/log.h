// The log of long-running commands, on standard error. Thread-safe. Never pass it a key or a token.
#ifndef TRIPFLEET_COMMON_LOG_H_
#define TRIPFLEET_COMMON_LOG_H_

#include <functional>
#include <string_view>

namespace tripfleet {

enum class LogLevel { kInfo, kWarning };

// Drops messages below `level`. It starts as kInfo.
void SetLogLevel(LogLevel level);

// Gives each message, without time or line end, to `sink` in place of standard error, one at a
// time. For a live display. An empty function undoes it.
void SetLogSink(std::function<void(std::string_view)> sink);

void LogInfo(std::string_view message);
void LogWarning(std::string_view message);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_LOG_H_
