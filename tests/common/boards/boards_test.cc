#include "common/boards.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "common/keys/layout.h"

namespace tripfleet {
namespace {

using ::testing::HasSubstr;

// The tripcode, or the error's message.
std::string Shown(Board board, std::string_view key) {
  const absl::StatusOr<std::string> tripcode = BoardTripcode(board, key);
  return tripcode.ok() ? *tripcode : std::string(tripcode.status().message());
}

TEST(Boards, AgreeWithPublishedVectors) {
  std::ifstream file(SOURCE_DIR "/../shared/vectors/tripcodes.tsv");
  if (!file) GTEST_SKIP() << "There is no ../shared/vectors/tripcodes.tsv beside the source.";
  std::string line;
  std::getline(file, line);
  int rows = 0;
  for (; std::getline(file, line); ++rows) {
    const std::vector<std::string> row = absl::StrSplit(line, '\t');
    EXPECT_EQ(Shown(*FindBoard(row[0]), row[1]), row[2]) << line;
  }
  EXPECT_GT(rows, 100);
}

TEST(Boards, ShowTheTripcodesOfTheSchemesThatTheyAccept) {
  for (const Layout* layout : AllLayouts()) {
    const Scheme& scheme = *layout->scheme;
    for (uint32_t tile = 0; tile < 50; ++tile) {
      const std::string key =
          layout->JobKey(JobSecret{}, tile * 1009, tile % layout->keys_per_tile);
      for (const Board board : {Board::k5ch, Board::k4chan, Board::k2chSc}) {
        EXPECT_EQ(Shown(board, key) == scheme.Text(scheme.hash(key)), BoardAccepts(board, scheme))
            << layout->name << " " << key;
      }
    }
  }
}

TEST(Boards, ChooseTheHashByBytesOfCp932) {
  EXPECT_EQ(Shown(Board::k5ch, "さくらもちa").size(), 10);
  EXPECT_EQ(Shown(Board::k5ch, "さくらもちab").size(), 12);
  EXPECT_EQ(Shown(Board::k5ch, "$abcdefghijk"), "???");
  EXPECT_EQ(Shown(Board::k2chSc, "$abcdefghijk").size(), 15);
  EXPECT_THAT(Shown(Board::k2chSc, "$ｻbcdefghijk"), HasSubstr("\xEF\xBD"));
}

TEST(Boards, RewriteKeysInTheirOwnWays) {
  EXPECT_EQ(Shown(Board::k5ch, "a＃b"), Shown(Board::k5ch, "a#b"));
  EXPECT_EQ(Shown(Board::k2chSc, "a＃b"), Shown(Board::k5ch, "a #b"));
  EXPECT_EQ(Shown(Board::k4chan, "a\"b"), Shown(Board::k5ch, "a&quot;b"));
  EXPECT_EQ(Shown(Board::k5ch, "#6162638064650000bc"), Shown(Board::k5ch, "abc"));
  EXPECT_NE(Shown(Board::k2chSc, "#6162638064650000bc"), Shown(Board::k2chSc, "abc"));
}

TEST(Boards, SayWhatIsWrongWithAKey) {
  EXPECT_THAT(Shown(Board::k5ch, "sushi🍣"), HasSubstr("'🍣' (U+1F363)"));
  EXPECT_THAT(Shown(Board::k4chan, "한"), HasSubstr("U+D55C"));
  EXPECT_THAT(Shown(Board::k5ch, "\x82\xA0"), HasSubstr("not UTF-8"));
  EXPECT_THAT(Shown(Board::k5ch, "a\xE3\x81"), HasSubstr("not UTF-8"));
  EXPECT_THAT(Shown(Board::k5ch, ""), HasSubstr("empty"));
}

TEST(Boards, AreFoundByName) {
  EXPECT_EQ(&DefaultScheme(*FindBoard("5ch")), &kSha1Scheme);
  EXPECT_EQ(&DefaultScheme(*FindBoard("4chan")), &kDesScheme);
  EXPECT_EQ(&DefaultScheme(*FindBoard("2ch.sc")), &kSc15Scheme);
  EXPECT_THAT(std::string(FindBoard("8\x1b[2J").status().message()), HasSubstr("'8\\x1b[2J'"));
}

}  // namespace
}  // namespace tripfleet
