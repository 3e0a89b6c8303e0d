#include "cli/job/job_options.h"

#include <limits>

#include "absl/strings/str_cat.h"
#include "cli/output/console.h"
#include "cli/output/format.h"
#include "cli/system/files.h"
#include "common/boards.h"
#include "common/pattern/pattern_list.h"
#include "common/pattern/shapes.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

absl::StatusOr<const Scheme*> ChooseScheme(const JobOptions& options) {
  ASSIGN_OR_RETURN(const Board board, FindBoard(options.board.empty() ? "5ch" : options.board));
  if (options.scheme.empty()) return &DefaultScheme(board);
  ASSIGN_OR_RETURN(const Scheme* scheme, FindScheme(options.scheme));
  if (!options.board.empty() && !BoardAccepts(board, *scheme)) {
    return absl::InvalidArgumentError(absl::StrCat("Keys of the scheme ", options.scheme,
                                                   " do not work on ", options.board,
                                                   "; leave out --scheme to get keys that do."));
  }
  return scheme;
}

absl::Status AddPatterns(const JobOptions& options, PatternList& list) {
  if (options.patterns.empty() && options.files.empty() && options.shapes.empty()) {
    return absl::InvalidArgumentError(
        "No pattern was given; name a word such as Tokyo, a file with -f, or a --shape.");
  }
  for (const std::string& pattern : options.patterns) RETURN_IF_ERROR(list.AddArgument(pattern));
  for (const std::string& shape : options.shapes) RETURN_IF_ERROR(list.AddShape(shape));
  for (const std::string& file : options.files) {
    ASSIGN_OR_RETURN(const std::string contents, ReadInput(file, kMaxPatternFileBytes + 1));
    RETURN_IF_ERROR(list.AddFile(InputName(file), contents));
  }
  return absl::OkStatus();
}

// A limit of 0 would be easy to misread, so lifting one has a word.
auto OrNone(absl::StatusOr<double> (*parse)(const std::string&)) {
  return [parse](const std::string& text) { return text == "none" ? 0.0 : parse(text); };
}

void SayLeftOut(const PatternList& list) {
  for (const PatternProblem& problem : list.problems()) Say(problem.ToString());
  if (list.problem_count() > 0) {
    Say("Left out " + FormatCount(list.problem_count(), "bad pattern") + ".");
  }
  if (list.duplicate_count() > 0) {
    Say("Left out " + FormatCount(list.duplicate_count(), "repeated pattern") + ".");
  }
}

}  // namespace

std::vector<Option> JobOptions::Options() {
  const std::vector<std::string_view> shape_names = ShapeNames();
  return {
      Texts("PATTERN", "", patterns, "A word, perhaps with ^ $ ? | and [classes]"),
      Texts("-f,--file", "FILE", files,
            "Patterns from a file, or - for standard input; repeatable"),
      OneOf({"auto", "meriken"},
            Text("--file-format", "FORMAT", file_format, "How to read the files")),
      Flag("-i,--ignore-case", ignore_case, "Let either case match"),
      Flag("--leet", leet, "Let look-alike digits stand for letters"),
      Flag("--prefix", prefix, "Anchor every word at the start"),
      Flag("--regex", regex, "Read patterns as regular expressions"),
      Suggest({shape_names.begin(), shape_names.end()},
              Texts("--shape", "NAME", shapes, "A shape, such as run:9 or palindrome; repeatable")),
      BoardOption(board, "Where the key will be used (default: 5ch)"),
      OneOf(SchemeNames(), Text("--scheme", "NAME", scheme, "The scheme by name")),
      LongKeysOption(long_keys),
      Value("--count", "N", count, WholeNumber(0, std::numeric_limits<uint32_t>::max()),
            "Hits wanted for each pattern, or 0 for no limit (default: 1)"),
      TimeLimitOption(time_limit_seconds),
      MaxCostOption(max_cost),
  };
}

absl::StatusOr<JobPlan> JobOptions::Plan() const {
  ASSIGN_OR_RETURN(const Scheme* chosen, ChooseScheme(*this));
  ASSIGN_OR_RETURN(const Layout* layout, ChooseLayout(*chosen, long_keys));
  PatternList list(*chosen, {.regex = regex,
                             .prefix = prefix,
                             .ignore_case = ignore_case,
                             .leet = leet,
                             .file_format = file_format == "meriken" ? FileFormat::kMeriken
                                                                     : FileFormat::kDetect});
  RETURN_IF_ERROR(AddPatterns(*this, list));
  SayLeftOut(list);
  ASSIGN_OR_RETURN(auto compiled, list.Finish());
  return JobPlan{.layout = layout,
                 .board_chosen = !board.empty() || !scheme.empty(),
                 .patterns = std::move(compiled),
                 .count = count.value_or(1),
                 .time_limit_seconds = time_limit_seconds.value_or(0),
                 .max_cost = max_cost.value_or(0)};
}

Option BoardOption(std::string& board, std::string help) {
  return OneOf({"5ch", "4chan", "2ch.sc"}, Text("--board", "BOARD", board, std::move(help)));
}

Option LongKeysOption(bool& long_keys) {
  return Flag("--long-keys", long_keys, "55-byte keys, which are searched faster");
}

Option MaxCostOption(std::optional<double>& max_cost) {
  return Value("--max-cost", "AMOUNT", max_cost, OrNone(ParseBudget),
               "Pause the job when it has cost this, or none");
}

Option TimeLimitOption(std::optional<double>& seconds) {
  return Value("--time-limit", "TIME", seconds, OrNone(ParseSeconds),
               "Stop after this long, such as 90m, or none");
}

std::vector<std::string> SchemeNames() {
  std::vector<std::string> names;
  for (const Scheme* scheme : AllSchemes()) names.emplace_back(scheme->name);
  return names;
}

}  // namespace tripfleet
