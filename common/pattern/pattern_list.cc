#include "common/pattern/pattern_list.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/status_macros.h"
#include "common/user_text.h"

namespace tripfleet {
namespace {

absl::Status CheckFile(std::string_view name, std::string_view contents) {
  if (contents.size() > kMaxPatternFileBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("The file ", Quote(name), " is far past the ", kMaxPatternBytesPerJob >> 20,
                     " MiB of patterns that a job can have; split it among several jobs."));
  }
  if (contents.find('\0') != std::string_view::npos) {
    return absl::InvalidArgumentError(absl::StrCat(
        "The file ", Quote(name),
        " has zero bytes, so it is UTF-16 or not text; save it as UTF-8 or Shift_JIS text."));
  }
  return absl::OkStatus();
}

}  // namespace

std::string PatternProblem::ToString() const { return absl::StrCat(file, ":", line, ": ", reason); }

PatternList::PatternList(const Scheme& scheme, const PatternOptions& options)
    : scheme_(scheme), options_(options), builder_(scheme) {}

PatternSpec PatternList::SpecFor(std::string_view text, PatternFileReader::Reading reading) const {
  // One byte past the limit is enough to have it refused.
  PatternSpec spec = {.text = std::string(text.substr(0, kMaxPatternBytes + 1)),
                      .prefix = options_.prefix,
                      .ignore_case = options_.ignore_case,
                      .leet = options_.leet};
  if (reading == PatternFileReader::Reading::kLiteralPrefix) {
    spec.syntax = Syntax::kLiteral;
    spec.prefix = true;
  } else if (reading == PatternFileReader::Reading::kRegex || options_.regex) {
    spec.syntax = Syntax::kRegex;
  }
  return spec;
}

absl::Status PatternList::Add(PatternSpec spec) {
  const auto [seen, is_new] = seen_.insert(spec);
  if (!is_new) {
    ++duplicate_count_;
    return absl::OkStatus();
  }
  absl::Status status = builder_.Add(std::move(spec));
  if (!status.ok()) seen_.erase(seen);
  return status;
}

absl::Status PatternList::AddArgument(std::string_view text) {
  return Add(SpecFor(CleanPattern(text, scheme_), PatternFileReader::Reading::kAsOptionsSay));
}

absl::Status PatternList::AddShape(std::string_view name) {
  return Add({.text = std::string(name), .syntax = Syntax::kShape});
}

absl::Status PatternList::Report(std::string_view file, size_t line, std::string reason) {
  if (++problem_count_ <= kMaxListedProblems) {
    problems_.push_back({Escape(file), line, std::move(reason)});
  }
  if (problem_count_ <= kMaxPatternsPerJob) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("More than ", kMaxPatternsPerJob,
                                                 " patterns are unusable; check that ", Quote(file),
                                                 " is the right file."));
}

absl::Status PatternList::AddFile(std::string_view name, std::string_view contents) {
  RETURN_IF_ERROR(CheckFile(name, contents));
  const size_t lines = std::min<size_t>(std::ranges::count(contents, '\n'), kMaxPatternsPerJob);
  builder_.Reserve(lines + 1);
  seen_.reserve(seen_.size() + lines);
  PatternFileReader reader(contents, options_.file_format, scheme_);
  while (const std::optional<PatternFileReader::Entry> entry = reader.Next()) {
    absl::Status status = Add(SpecFor(entry->text, entry->reading));
    if (status.ok()) continue;
    if (builder_.past_limit()) return status;
    RETURN_IF_ERROR(Report(name, entry->line, std::string(status.message())));
  }
  if (reader.ignoring_since() == 0) return absl::OkStatus();
  return Report(name, reader.ignoring_since(),
                "This #ignore hides the rest of the file; end it with an #endignore line.");
}

absl::StatusOr<std::shared_ptr<const PatternSet>> PatternList::Finish() {
  if (seen_.empty() && !problems_.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("No pattern is left to search for, beginning with ", problems_[0].ToString()));
  }
  seen_ = {};
  return builder_.Finish();
}

}  // namespace tripfleet
