#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>

#include "cli/output/format.h"
#include "cli/output/json.h"
#include "cli/output/table.h"

namespace tripfleet {
namespace {

using ::testing::ElementsAre;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

TEST(FormatTest, AmountsRoundIntoTheNextUnit) {
  EXPECT_EQ(FormatAmount(0), "0");
  EXPECT_EQ(FormatAmount(0.25), "0.25");
  EXPECT_EQ(FormatAmount(999.6), "1.00 k");
  EXPECT_EQ(FormatAmount(9.996e6), "10.0 M");
  EXPECT_EQ(FormatAmount(999.9e6), "1.00 G");
  EXPECT_EQ(FormatAmount(0x1p72), "4.72e+21");
  EXPECT_EQ(FormatCount(1, "hit"), "1 hit");
  EXPECT_EQ(FormatCount(1'000'000, "hit"), "1,000,000 hits");
}

TEST(FormatTest, TimesRoundIntoTheNextUnit) {
  EXPECT_EQ(FormatSeconds(0.9999), "1.0 s");
  EXPECT_EQ(FormatSeconds(59.7), "1 min");
  EXPECT_EQ(FormatSeconds(200), "3 min 20 s");
  EXPECT_EQ(FormatSeconds(3599.9), "1 h");
  EXPECT_EQ(FormatSeconds(3 * 86400), "3 days");
  EXPECT_EQ(FormatSeconds(1e11), "3,169 years");
  EXPECT_EQ(FormatSeconds(kInfinity), "never");
}

TEST(FormatTest, ChancesPromiseNothing) {
  EXPECT_EQ(FormatChance(1e-9), "under 0.01%");
  EXPECT_EQ(FormatChance(0.632), "63%");
  EXPECT_EQ(FormatChance(0.996), "99.6%");
  EXPECT_EQ(FormatChance(0.99999), "over 99.9%");
}

TEST(FormatTest, CsvFieldsStayText) {
  EXPECT_EQ(CsvField("Tokyo/2027.a"), "Tokyo/2027.a");
  EXPECT_EQ(CsvField("=A1?b;cd"), "\"'=A1?b;cd\"");
  EXPECT_EQ(CsvField("@SUM0123"), "'@SUM0123");
  EXPECT_EQ(CsvField("012345678901"), "'012345678901");
  EXPECT_EQ(CsvField("1234567890e1"), "'1234567890e1");
  EXPECT_EQ(CsvField("a{1,2}\""), "\"a{1,2}\"\"\"");
}

TEST(FormatTest, ShellWordsAreQuotedOnlyIfNeedBe) {
  EXPECT_EQ(ShellWord("/var/lib/a.join"), "/var/lib/a.join");
  EXPECT_EQ(ShellWord("it's $HOME"), R"('it'\''s $HOME')");
  EXPECT_EQ(ShellWord(""), "''");
}

TEST(JsonTest, EscapesTextAndKeepsNumbersExact) {
  EXPECT_EQ(Json()
                .String("text", "\"\\\t◆\xFF")
                .Number("odds", 0x1p-30)
                .Number("wait", kInfinity)
                .StringOrNull("error", "")
                .Objects("list", {Json().Bool("on", true), Json()})
                .Text(),
            R"({"text":"\"\\\u0009◆\ufffd","odds":9.313225746154785e-10,"wait":null,)"
            R"("error":null,"list":[{"on":true},{}]})");
}

TEST(TableTest, AlignsWideCharactersAndLetsLastCellsRun) {
  EXPECT_THAT(AlignColumns({{"純連", "1", "x"}, {"run", "22", ""}, {"a long last cell"}}),
              ElementsAre("純連  1   x", "run   22", "a long last cell"));
}

}  // namespace
}  // namespace tripfleet
