#include "common/pattern/pattern_list.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace tripfleet {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using namespace std::string_literals;

std::vector<PatternSpec> Read(std::string_view contents, const PatternOptions& options = {},
                              const Scheme& scheme = kSha1Scheme) {
  PatternList list(scheme, options);
  EXPECT_TRUE(list.AddFile("f", contents).ok());
  EXPECT_EQ(list.problem_count(), 0) << contents;
  return list.Finish().value()->specs();
}

std::string Message(const absl::Status& status) { return std::string(status.message()); }

TEST(PatternList, ReadsAFileHoweverItWasSaved) {
  for (const std::string_view contents : {
           "Tokyo\nneko\n",
           "Tokyo\r\nneko",
           "Tokyo\rneko\r",
           "\xEF\xBB\xBFTokyo\n\xEF\xBB\xBFneko\n\x1A",
           "\n\n  Tokyo \t neko  \n\n",
           "Tokyo　neko\xC2\xA0\n",
           "Tokyo\x81\x40neko",
           "# \x93\x8C\x8B\x9E\x95\x5C\nTokyo # \x94\x4C\nneko#cat",
           "◆Tokyo #key\n\x81\x9Fneko",
           "!Tokyo\n◆ neko\n",
           "Tokyo\n#ignore\nOsaka\n_\n #endignore\nneko",
           "Tokyo\nneko\n◆Tokyo\n#regexes go elsewhere",
       }) {
    EXPECT_THAT(Read(contents), ElementsAre(PatternSpec{"Tokyo"}, PatternSpec{"neko"})) << contents;
  }
}

TEST(PatternList, ReadsMerikensFormatFromTheFirstLine) {
  const PatternSpec literal = {"TEST/", Syntax::kLiteral, true};
  EXPECT_THAT(Read("TEST/ a remark\r\n#regex\r\n^[:upper:]{8} more\r\n#noregex\r\na.b.c\r\n"),
              ElementsAre(literal, PatternSpec{"^[:upper:]{8}", Syntax::kRegex},
                          PatternSpec{"a.b.c", Syntax::kLiteral, true}));
  EXPECT_THAT(Read("\xEF\xBB\xBF#noregex\nTEST/"), ElementsAre(literal));
  EXPECT_THAT(Read("#ignore\n#regex\n#endignore\nTEST/"), ElementsAre(literal));
  EXPECT_THAT(Read("TEST/ x", {.file_format = FileFormat::kMeriken}), ElementsAre(literal));
}

TEST(PatternList, AppliesOptionsToFilesAndArgumentsAlike) {
  const PatternOptions options = {.regex = true, .prefix = true, .ignore_case = true, .leet = true};
  const PatternSpec expected = {"a+b", Syntax::kRegex, true, true, true};
  EXPECT_THAT(Read("a+b", options), ElementsAre(expected));

  PatternList list(kSha1Scheme, options);
  EXPECT_TRUE(list.AddArgument(" ◆a+b　\r").ok());
  EXPECT_TRUE(list.AddArgument("a+b").ok());
  EXPECT_TRUE(list.AddShape("echo").ok());
  EXPECT_THAT(Message(list.AddArgument("a b")), HasSubstr("' ' is not among"));
  EXPECT_THAT(Message(list.AddArgument("◆")), HasSubstr("is empty"));
  EXPECT_EQ(list.duplicate_count(), 1);
  EXPECT_THAT(list.Finish().value()->specs(),
              ElementsAre(expected, PatternSpec{"echo", Syntax::kShape}));
}

TEST(PatternList, KeepsAnExclamationMarkWhereItIsASymbol) {
  EXPECT_THAT(Read("◆!Tokyo", {}, kSc15Scheme), ElementsAre(PatternSpec{"!Tokyo"}));
}

TEST(PatternList, ReportsBadLinesAndKeepsTheOthers) {
  PatternList list(kSha1Scheme, {});
  const std::string contents =
      "good\r\nno_good\r\rｗｉｄｅ fine\n" + std::string(5000, 'a') + "\n#ignore\nlost";
  ASSERT_TRUE(list.AddFile("w\x1b.txt", contents).ok());
  EXPECT_EQ(list.Finish().value()->wanted(), 2);
  std::vector<std::string> problems;
  for (const PatternProblem& problem : list.problems()) problems.push_back(problem.ToString());
  EXPECT_THAT(problems,
              ElementsAre(StartsWith(R"(w\x1b.txt:2: The pattern 'no_good' can never match)"),
                          HasSubstr(":4: The pattern 'ｗｉｄｅ' has full-width"),
                          HasSubstr("longer than 1024"), HasSubstr(":6: This #ignore")));
}

TEST(PatternList, ReportsAFullWidthCommentAndSearchesNoneOfIt) {
  PatternList list(kSha1Scheme, {});
  ASSERT_TRUE(list.AddFile("f", "Tokyo ＃note neko\n").ok());
  EXPECT_THAT(list.Finish().value()->specs(), ElementsAre(PatternSpec{"Tokyo"}));
  EXPECT_EQ(list.problem_count(), 1);
}

TEST(PatternList, RefusesAFileWithNothingToUse) {
  PatternList list(kSha1Scheme, {});
  EXPECT_THAT(Message(list.AddFile("f", "\xFF\xFEn\0e\0k\0o\0"s)), HasSubstr("UTF-16"));
  std::string contents;
  for (int i = 0; i < 500; ++i) contents += "_\n";
  ASSERT_TRUE(list.AddFile("f", contents).ok());
  EXPECT_EQ(list.problem_count(), 500);
  EXPECT_EQ(list.problems().size(), kMaxListedProblems);
  EXPECT_THAT(Message(list.Finish().status()), HasSubstr("f:1:"));
}

TEST(PatternList, TakesAMillionPatternsAndNoMore) {
  std::string contents;
  for (size_t i = 0; i < kMaxPatternsPerJob; ++i) contents += "^No" + std::to_string(i) + "\n";
  PatternList list(kSha1Scheme, {});
  EXPECT_TRUE(list.AddFile("f", contents).ok());
  EXPECT_THAT(Message(list.AddFile("g", "more")), HasSubstr("more than 1000000 patterns"));
}

}  // namespace
}  // namespace tripfleet
