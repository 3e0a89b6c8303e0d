#include "cli/parser/parser.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace tripfleet {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

struct Sample : Command {
  Sample() : Command("try out", "A sample") {
    Add({Texts("WORD", "", words, ""), Texts("-f,--file", "FILE", files, ""), Flag("-i", flag, ""),
         Value("--count", "N", count, WholeNumber(0, 9), "")});
  }
  Outcome Run() override { return Exit::kDone; }

  std::vector<std::string> words;
  std::vector<std::string> files;
  bool flag = false;
  uint64_t count = 1;
};

class ParserTest : public testing::Test {
 protected:
  ParserTest() { commands_.push_back(std::make_unique<Sample>()); }

  absl::Status Parse(std::vector<std::string> words) {
    words.insert(words.begin(), {"try", "out"});
    return ParseCommandLine(commands_, words).status();
  }
  const Sample& sample() const { return static_cast<Sample&>(*commands_[0]); }

  Commands commands_;
};

TEST_F(ParserTest, WordsArriveAsTyped) {
  ASSERT_TRUE(Parse({"[Aa][Bb]", "[a,b]", "[]", "{}", "%%", "try", "++", "--", "-i"}).ok());
  EXPECT_THAT(sample().words,
              ElementsAre("[Aa][Bb]", "[a,b]", "[]", "{}", "%%", "try", "++", "-i"));
  EXPECT_FALSE(sample().flag);
}

TEST_F(ParserTest, RepeatableOptionTakesOneValueEachTime) {
  ASSERT_TRUE(Parse({"-f", "-", "one", "--file=[b]", "two", "-i", "--count", "0", "three"}).ok());
  EXPECT_THAT(sample().files, ElementsAre("-", "[b]"));
  EXPECT_THAT(sample().words, ElementsAre("one", "two", "three"));
  EXPECT_TRUE(sample().flag);
  EXPECT_EQ(sample().count, 0);
}

TEST_F(ParserTest, RefusesWhatItWouldHaveToGuess) {
  EXPECT_THAT(Parse({"--count=1", "--count=2"}).ToString(), HasSubstr("twice"));
  EXPECT_THAT(Parse({"--count", "10"}).ToString(), HasSubstr("from 0 to 9, not '10'"));
  EXPECT_FALSE(Parse({"--count"}).ok());
  EXPECT_FALSE(Parse({"--json=false"}).ok());
  EXPECT_FALSE(Parse({"-f", ""}).ok());
  EXPECT_FALSE(Parse({""}).ok());
}

TEST(ValueTest, Times) {
  EXPECT_EQ(*ParseSeconds("5"), 5);
  EXPECT_EQ(*ParseSeconds("250ms"), 0.25);
  EXPECT_EQ(*ParseSeconds("90m"), 5400);
  EXPECT_EQ(*ParseSeconds("1d1.5h"), 91800);
  for (const char* text :
       {"", "0", "0s", "-5s", "1h30", "1h-5m", "m", "5x", "inf", "nan", "1e30"}) {
    EXPECT_FALSE(ParseSeconds(text).ok()) << text;
  }
}

TEST(ValueTest, RatesAndMoney) {
  EXPECT_EQ(*ParseRate("56G"), 56e9);
  EXPECT_EQ(*ParseRate("5e9"), 5e9);
  EXPECT_FALSE(ParseRate("0").ok());
  EXPECT_EQ(*ParsePrice("0"), 0);
  for (const char* text : {"", "$2", "2,50", "-0", "nan", "1e999"}) {
    EXPECT_FALSE(ParsePrice(text).ok()) << text;
  }
}

}  // namespace
}  // namespace tripfleet
