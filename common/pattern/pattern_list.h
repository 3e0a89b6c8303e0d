// Gathers a job's patterns from arguments and files.
#ifndef TRIPFLEET_COMMON_PATTERN_PATTERN_LIST_H_
#define TRIPFLEET_COMMON_PATTERN_PATTERN_LIST_H_

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "common/pattern/pattern_file.h"
#include "common/pattern/pattern_set.h"
#include "common/pattern/pattern_spec.h"
#include "common/scheme.h"

namespace tripfleet {

// Room for a full job with its line ends and comments. Read no more than this and one byte.
inline constexpr size_t kMaxPatternFileBytes = 2 * kMaxPatternBytesPerJob;
inline constexpr size_t kMaxListedProblems = 100;

// The job options that apply to every pattern.
struct PatternOptions {
  bool regex = false;
  bool prefix = false;
  bool ignore_case = false;
  bool leet = false;
  FileFormat file_format = FileFormat::kDetect;
};

// A pattern in a file that was left out. The strings are safe to print.
struct PatternProblem {
  std::string file;
  size_t line;
  std::string reason;  // A full sentence.

  // "words.txt:3: The pattern ..."
  std::string ToString() const;
};

// Each pattern is cleaned of pasted marks and compiled once, as it is added; a repeat is dropped.
// Every error is InvalidArgument, and safe to print. Not thread-safe.
class PatternList {
 public:
  PatternList(const Scheme& scheme, const PatternOptions& options);

  // These fail if the pattern is bad or the job is past a limit.
  absl::Status AddArgument(std::string_view text);
  absl::Status AddShape(std::string_view name);

  // A bad pattern becomes a problem, and the others are added. Fails only if the file is not text
  // or the job is past a limit. `name` is for messages.
  absl::Status AddFile(std::string_view name, std::string_view contents);

  // The first kMaxListedProblems, and how many there were.
  const std::vector<PatternProblem>& problems() const { return problems_; }
  size_t problem_count() const { return problem_count_; }
  size_t duplicate_count() const { return duplicate_count_; }

  // Fails if there is no pattern to search for. The result's specs() are what to submit. The three
  // accessors above stay valid; nothing else may be called afterwards.
  absl::StatusOr<std::shared_ptr<const PatternSet>> Finish();

 private:
  absl::Status Add(PatternSpec spec);
  PatternSpec SpecFor(std::string_view text, PatternFileReader::Reading reading) const;
  absl::Status Report(std::string_view file, size_t line, std::string reason);

  const Scheme& scheme_;
  PatternOptions options_;
  PatternSet::Builder builder_;
  absl::flat_hash_set<PatternSpec> seen_;
  std::vector<PatternProblem> problems_;
  size_t problem_count_ = 0;
  size_t duplicate_count_ = 0;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_PATTERN_PATTERN_LIST_H_
