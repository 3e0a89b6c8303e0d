#include "common/pattern/pattern_set.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "common/user_text.h"
#include "tests/common/pattern/pattern_testing.h"

namespace tripfleet {
namespace {

using ::testing::HasSubstr;

// The message, which is empty if the patterns compile.
std::string Refusal(std::vector<PatternSpec> specs, const Scheme& scheme = kSha1Scheme) {
  const absl::Status status = PatternSet::Compile(std::move(specs), scheme).status();
  EXPECT_TRUE(status.ok() || absl::IsInvalidArgument(status)) << status;
  return std::string(status.message());
}

std::vector<Alternative> Compiled(const PatternSpec& spec) {
  const auto set = MustCompile({spec});
  return {set->alternatives(0).begin(), set->alternatives(0).end()};
}

std::string Times(int count, const std::string& text) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

TEST(PatternSet, SaysWhyAPatternIsRefused) {
  const std::vector<std::pair<PatternSpec, std::string>> cases = {
      {{""}, "is empty"},
      {{"a||b"}, "empty word"},
      {{"ok|no_good"}, "'_' is not among the symbols ./0-9A-Za-z"},
      {{"ok|thirteenchars"}, "number 2, that can never match"},
      {Regex("Tokyo|"), "every tripcode"},
      {Regex("^a*"), "every tripcode"},
      {{"a*"}, "add --regex"},
      {{"a^b"}, "put '^' first"},
      {{"thirteenchars"}, "only 12 characters"},
      {{"^short$"}, "anchored at both ends"},
      {{"Ｔｏｋｙｏ"}, "full-width"},
      {{"\x82\x73\x82\x8F"}, "full-width"},
      {{"[ａ-ｚ]"}, "full-width"},
      {{"東京"}, "'東' is not among"},
      {{"[ab"}, "never closed"},
      {{"[z-a]"}, "backward range"},
      {{"[_]"}, "allows no tripcode symbol"},
      {{"[^!-z]"}, "allows no tripcode symbol"},
      {{"a?", Syntax::kLiteral}, "#regex line"},
      {Regex("(a"), "never closed"},
      {Regex("a)"), "with no '('"},
      {Regex("*a"), "nothing to repeat"},
      {Regex("a{3,2}"), "bad count"},
      {Regex("a{"), "bad count"},
      {Regex("a\\"), "ends in a backslash"},
      {Regex("\\q"), "unknown escape"},
      {Regex("(a\\1)"), "before the end of group 1"},
      {Regex("(?=a)"), "look-around"},
      {Regex("[[:kana:]]"), "unknown named class"},
      {Regex("a^b"), "before '^'"},
      {Regex("^$"), "anchored at both ends"},
      {Regex("a{13}"), "only 12 characters"},
      {Shape("round"), "two-symbols"},
      {Shape("echo:4"), "is not known"},
      {Shape("run:13"), "from 2 to 12"},
      {Shape("run:"), "from 2 to 12"},
      {{"a", static_cast<Syntax>(9)}, "syntax"},
  };
  for (const auto& [spec, reason] : cases) EXPECT_THAT(Refusal({spec}), HasSubstr(reason));
  EXPECT_THAT(Refusal({}), HasSubstr("no pattern"));
}

TEST(PatternSet, KnowsEachSchemesSymbols) {
  EXPECT_THAT(Refusal({{"Osaka$"}}, kDesScheme), HasSubstr("one of .26AEIMQUYcgkosw"));
  EXPECT_THAT(Refusal({Regex(R"(^(b).*\1$)")}, kDesScheme), HasSubstr("last character"));
  EXPECT_EQ(Refusal({{.text = "Osaka$", .ignore_case = true}}, kDesScheme), "");
  EXPECT_EQ(Refusal({{"Yes!"}}, kSc15Scheme), "");
  EXPECT_THAT(Refusal({{"a/b"}}, kSc15Scheme), HasSubstr("!.0-9A-Za-z"));
}

TEST(PatternSet, MessagesHoldNoControlCodes) {
  EXPECT_THAT(Refusal({{"a\x1b[2J\n"}}), HasSubstr(R"('a\x1b[2J\x0a')"));
  EXPECT_EQ(Escape("東\xC2\x9B\xFF\xE2\x80\xA8\xC0\x9B"), R"(東\xc2\x9b\xff\xe2\x80\xa8\xc0\x9b)");
  EXPECT_LT(Refusal({{Times(1000, "_")}}).size(), 200);
}

TEST(PatternSet, EqualMeaningsCompileAlike) {
  EXPECT_EQ(Compiled(Regex("[[:upper:]][[:digit:]x]")), Compiled({"[A-Z][0-9x]"}));
  EXPECT_EQ(Compiled(Regex("[:lower:]{2}")), Compiled({"[a-z][a-z]"}));
  EXPECT_EQ(Compiled(Regex(".*(T|t)okyo+.*")), Compiled({"[Tt]okyo"}));
  EXPECT_EQ(Compiled(Regex("a*.")), Compiled({"?"}));
  EXPECT_EQ(Compiled({.text = "Leet", .leet = true}), Compiled({"[L1][e3][e3][t7]"}));
  EXPECT_EQ(Compiled({"a.b", Syntax::kLiteral, true}), Compiled({"^a.b"}));
  EXPECT_EQ(Compiled(Regex(R"(^(.{6})\1$)")), Compiled(Shape("山彦")));
  EXPECT_EQ(Compiled(Regex(R"((.)\1{8,})")), Compiled(Shape("純連:9")));
}

TEST(PatternSet, NearMissesStandWhereTheWordCould) {
  const auto set = MustCompile({{"neko"}, Regex("Osaka1"), {"Tokyo20"}});
  ASSERT_EQ(set->size(), 3 + 3);
  for (uint32_t pattern = 3; pattern < 6; ++pattern) {
    EXPECT_EQ(set->near_miss(pattern).of, 2);
    EXPECT_EQ(set->near_miss(pattern).length, pattern + 1);
  }
  EXPECT_DOUBLE_EQ(set->probability(3), 6.0 / (1 << 24));
  const MatchIndex index(*set, {2, 3, 4, 5});
  EXPECT_THAT(index.Matches(kSha1Scheme.Parse("xxxxxTokyoxx")), testing::ElementsAre(3, 4));
  EXPECT_THAT(index.Matches(kSha1Scheme.Parse("xxxxxxTokyo2")), testing::IsEmpty());
  EXPECT_GT(MustCompile(std::vector<PatternSpec>(16, {"Tokyo"}))->size(), 16);
  EXPECT_EQ(MustCompile(std::vector<PatternSpec>(17, {"Tokyo"}))->size(), 17);
}

TEST(PatternSet, RefusesWhatIsPastALimit) {
  const std::string longest = "[" + Times(kMaxPatternBytes - 2, "a") + "]";
  EXPECT_EQ(Refusal({{longest}}), "");
  EXPECT_THAT(Refusal({{longest + "a"}}), HasSubstr("longer than 1024 bytes"));
  EXPECT_THAT(Refusal(std::vector<PatternSpec>(kMaxPatternsPerJob + 1)),
              HasSubstr("more than 1000000 patterns"));
  EXPECT_THAT(Refusal(std::vector<PatternSpec>((64 << 10) + 1, {longest})), HasSubstr("64 MiB"));
}

// Without the bounds on work, these would outlast the test's time limit or the stack.
TEST(PatternSet, CompilesOrRefusesExplosivePatterns) {
  EXPECT_THAT(Refusal({Regex(R"((.*)*(.*)*\1\2)")}), HasSubstr("every tripcode"));
  EXPECT_EQ(MustCompile({Regex(R"((.*)*(.*)*\1\2.)")})->probability(0), 1);
  EXPECT_EQ(Compiled(Regex("(a?){999999999999}b{1,999999999999}c")).size(), 1);
  EXPECT_EQ(Refusal({Regex(Times(300, "a?") + "b")}), "");
  EXPECT_THAT(Refusal({Regex("a{999999999999}")}), HasSubstr("only 12"));
  EXPECT_THAT(Refusal({Regex(Times(500, "(") + "a" + Times(500, ")"))}), HasSubstr("64 deep"));
  for (const std::string& text : {
           Times(60, "(") + "a?" + Times(60, "){99}"),
           Times(9, "(.*)") + R"(\1\2\3\4\5\6\7\8\9)",
           std::string("^(a|bc|de|fg|hi|jk|lm|no|pq)*$"),
       }) {
    EXPECT_THAT(Refusal({Regex(text)}, kSc15Scheme), HasSubstr("too many ways"));
  }
}

TEST(PatternSet, RefusesAListOfCostlyPatterns) {
  EXPECT_THAT(Refusal(std::vector<PatternSpec>(100'000, Regex("^(a|bc|de)*$"))),
              HasSubstr("costly to compile"));
}

}  // namespace
}  // namespace tripfleet
