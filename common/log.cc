#include "common/log.h"

#include <cstdio>
#include <string>
#include <utility>

#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"

namespace tripfleet {
namespace {

struct Log {
  absl::Mutex mutex;
  LogLevel level ABSL_GUARDED_BY(mutex) = LogLevel::kInfo;
  std::function<void(std::string_view)> sink ABSL_GUARDED_BY(mutex);
};

// Never destroyed, as the thread of a hung device may outlive main.
Log& TheLog() {
  static Log& log = *new Log;
  return log;
}

void Write(LogLevel level, std::string_view message) {
  Log& log = TheLog();
  const absl::MutexLock lock(&log.mutex);
  if (level < log.level) return;
  if (log.sink) return log.sink(message);
  std::string line = absl::FormatTime("%Y-%m-%dT%H:%M:%SZ ", absl::Now(), absl::UTCTimeZone());
  line.append(level == LogLevel::kWarning ? "warning: " : "").append(message).append("\n");
  std::fwrite(line.data(), 1, line.size(), stderr);
}

}  // namespace

void SetLogLevel(LogLevel level) {
  const absl::MutexLock lock(&TheLog().mutex);
  TheLog().level = level;
}

void SetLogSink(std::function<void(std::string_view)> sink) {
  const absl::MutexLock lock(&TheLog().mutex);
  TheLog().sink = std::move(sink);
}

void LogInfo(std::string_view message) { Write(LogLevel::kInfo, message); }
void LogWarning(std::string_view message) { Write(LogLevel::kWarning, message); }

}  // namespace tripfleet
