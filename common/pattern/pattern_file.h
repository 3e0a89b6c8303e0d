// Finds the patterns in a file as people save it. Patterns are ASCII and nothing else is decoded:
// in Shift_JIS as in UTF-8, no byte of a longer character is '#', a blank or a line end.
#ifndef TRIPFLEET_COMMON_PATTERN_PATTERN_FILE_H_
#define TRIPFLEET_COMMON_PATTERN_PATTERN_FILE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "common/scheme.h"

namespace tripfleet {

enum class FileFormat : uint8_t {
  kDetect,  // Meriken's if it has a #regex or #noregex line, otherwise words.
  kMeriken,
};

// `text` without the blanks around it and a pasted tripcode mark before it.
std::string_view CleanPattern(std::string_view text, const Scheme& scheme);

// Keeps references to `contents` and `scheme`.
class PatternFileReader {
 public:
  // How the file says that a pattern is to be read.
  enum class Reading : uint8_t { kAsOptionsSay, kLiteralPrefix, kRegex };

  struct Entry {
    std::string_view text;  // Clean, and not empty.
    Reading reading;
    size_t line;  // From 1.
  };

  PatternFileReader(std::string_view contents, FileFormat format, const Scheme& scheme);

  // Empty at the end of the file.
  std::optional<Entry> Next();

  // The line of an #ignore that is still open, or 0.
  size_t ignoring_since() const { return ignoring_since_; }

 private:
  void StartLine();

  const Scheme& scheme_;
  std::string_view rest_;
  std::string_view rest_of_line_;
  size_t line_ = 0;
  size_t ignoring_since_ = 0;
  Reading reading_;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_PATTERN_PATTERN_FILE_H_
