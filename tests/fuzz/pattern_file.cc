// A file of patterns.
#include <tuple>
#include <vector>

#include "absl/strings/str_replace.h"
#include "common/pattern/pattern_list.h"
#include "tests/fuzz/fuzzing.h"

namespace tripfleet {
namespace {

auto Entries(std::string_view contents) {
  std::vector<std::tuple<std::string, PatternFileReader::Reading, size_t>> entries;
  PatternFileReader reader(contents, FileFormat::kDetect, kSha1Scheme);
  while (const auto entry = reader.Next()) {
    entries.emplace_back(entry->text, entry->reading, entry->line);
  }
  return entries;
}

}  // namespace

void Fuzz(std::string_view input) {
  const std::string resaved =
      "\xEF\xBB\xBF" +
      absl::StrReplaceAll(std::string(input), {{"\r\n", "\r"}, {"\r", " \r\n"}, {"\n", " \n"}});
  Require(Entries(resaved) == Entries(input), "marks, line ends and blanks change nothing");

  PatternList list(kSha1Scheme, {});
  if (const absl::Status status = list.AddFile("file", input); !status.ok()) {
    return RequireClearRefusal(status);
  }
  for (const PatternProblem& problem : list.problems()) {
    RequireClearRefusal(absl::InvalidArgumentError(problem.ToString()));
  }
  const auto set = list.Finish();
  if (!set.ok()) return RequireClearRefusal(set.status());
  Require(PatternSet::Compile((*set)->specs(), kSha1Scheme).ok(), "a coordinator takes the list");
}

}  // namespace tripfleet
