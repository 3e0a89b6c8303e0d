// The exact match against matchers that share no code with it.
#include <gtest/gtest.h>

#include <algorithm>
#include <cctype>
#include <functional>
#include <map>
#include <regex>
#include <set>

#include "common/pattern/match_table.h"
#include "common/pattern/shapes.h"
#include "tests/common/pattern/pattern_testing.h"

namespace tripfleet {
namespace {

// So few that random tripcodes of them often match, or miss narrowly.
constexpr std::string_view kFew = "aAeE34.";

// A piece of a pattern: as we write it, as std::regex does, and a text that is likely to match.
struct Piece {
  std::string ours;
  std::string theirs;
  std::string example;

  void operator+=(const Piece& next) {
    ours += next.ours;
    theirs += next.theirs;
    example += next.example;
  }
};

class RandomPattern {
 public:
  RandomPattern(Dice& dice, Syntax syntax)
      : dice_(dice), spec_{"", syntax, dice.OneIn(5), dice.OneIn(2), dice.OneIn(3)} {
    piece_ = Choice(0);
    spec_.text = piece_.ours;
  }

  const PatternSpec& spec() const { return spec_; }
  const std::string& example() const { return piece_.example; }
  std::regex Reference() const {
    return std::regex((spec_.prefix ? "^(?:" : "(?:") + piece_.theirs + ")");
  }

 private:
  bool regex() const { return spec_.syntax == Syntax::kRegex; }

  std::string Widened(const std::string& characters) const {
    std::string all = characters;
    for (const char c : characters) {
      if (spec_.ignore_case) all += {static_cast<char>(tolower(c)), static_cast<char>(toupper(c))};
      if (spec_.leet && tolower(c) == 'a') all += '4';
      if (spec_.leet && tolower(c) == 'e') all += '3';
    }
    return all;
  }

  Piece Symbol() {
    const std::string some = dice_.Text(1 + dice_.Below(3), kFew);
    const std::string one = some.substr(0, 1);
    switch (dice_.Below(8)) {
      case 0:
        return {regex() ? "." : "?", ".", one};
      case 1:
        return {"[" + some + "]", "[" + Widened(some) + "]", one};
      case 2:
        return {"[^" + some + "]", "[^" + Widened(some) + "]", "w"};
      case 3:
        return {regex() ? "\\d" : "[0-9]", "[0-9]", "4"};
      default:
        return {regex() && one == "." ? "\\." : one, "[" + Widened(one) + "]",
                dice_.Text(1, Widened(one))};
    }
  }

  Piece Repeated(const Piece& atom) {
    const std::vector<std::pair<std::string, int>> repeats = {
        {"?", 0}, {"*", 2}, {"+", 1}, {"{2}", 2}, {"{1,3}", 3}, {"{2,}", 2}, {"+?", 2}};
    const auto& [text, count] = repeats[dice_.Below(repeats.size())];
    Piece piece = {atom.ours + text, atom.theirs + text, ""};
    for (int i = 0; i < count; ++i) piece.example += atom.example;
    return piece;
  }

  // Engines differ on groups that did not take part, so only the top level captures.
  Piece Atom(int depth) {
    if (!captured_.empty() && dice_.OneIn(3)) {
      const auto& [number, example] = captured_[dice_.Below(captured_.size())];
      return {"\\" + std::to_string(number), "(?:\\" + std::to_string(number) + ")", example};
    }
    if (depth == 2 || !dice_.OneIn(3)) return dice_.OneIn(4) ? Repeated(Symbol()) : Symbol();
    const bool captures = depth == 0 && groups_ < 9 && !dice_.OneIn(3);
    const Piece inside = Choice(depth + 1);
    const std::string open = captures ? "(" : "(?:";
    const Piece group = {open + inside.ours + ")", open + inside.theirs + ")", inside.example};
    if (captures) captured_.emplace_back(++groups_, inside.example);
    return captures ? group : Repeated(group);
  }

  Piece Sequence(int depth) {
    Piece sequence;
    if (depth == 0) captured_.clear();
    if (dice_.OneIn(depth == 0 ? 3 : 20)) sequence += {"^", "^", ""};
    // A symbol first keeps std::regex from looping over nothing, which takes it very long.
    if (depth > 0) sequence += Symbol();
    const int atoms = depth > 0 ? dice_.Below(2) : 1 + dice_.Below(regex() ? 5 : 12);
    for (int i = 0; i < atoms; ++i) sequence += regex() ? Atom(depth) : Symbol();
    if (dice_.OneIn(depth == 0 ? 3 : 20)) sequence += {"$", "$", ""};
    return sequence;
  }

  Piece Choice(int depth) {
    Piece choice = Sequence(depth);
    while (dice_.OneIn(4)) {
      const Piece other = Sequence(depth);
      choice += {"|" + other.ours, "|" + other.theirs, ""};
      if (dice_.OneIn(2)) choice.example = other.example;
    }
    return choice;
  }

  Dice& dice_;
  PatternSpec spec_;
  Piece piece_;
  int groups_ = 0;
  std::vector<std::pair<int, std::string>> captured_;
};

// A tripcode of the scheme with most of `example` in it.
std::string Planted(const std::string& example, const Scheme& scheme, Dice& dice) {
  std::string text = dice.Text(scheme.length, kFew);
  const int length = std::min<int>(example.size(), scheme.length);
  const int room = scheme.length - length;
  const int start = dice.OneIn(2) ? dice.Below(room + 1) : dice.Below(2) * room;
  text.replace(start, length, example, 0, length);
  if (dice.OneIn(3)) text[dice.Below(scheme.length)] = dice.From(kFew);
  while (!CanEndWith(scheme, text.back())) text.back() = dice.From(kFew);
  return text;
}

class MatchTest : public testing::TestWithParam<const Scheme*> {
 protected:
  // Jobs of several random patterns, so that they share probes.
  void CheckRandomJobs(Syntax syntax) {
    int matches = 0;
    for (int job = 0; job < 40; ++job) {
      PatternSet::Builder builder(scheme_);
      std::vector<std::regex> references;
      std::vector<std::string> examples;
      while (references.size() < 8) {
        const RandomPattern pattern(dice_, syntax);
        if (const absl::Status status = builder.Add(pattern.spec()); !status.ok()) {
          CheckRefusal(pattern, status);
          continue;
        }
        references.push_back(pattern.Reference());
        examples.push_back(pattern.example());
      }
      const auto set = builder.Finish().value();
      const MatchIndex index = IndexOfWanted(*set);
      for (size_t i = 0; i < 80; ++i) {
        const std::string text = Planted(examples[i % examples.size()], scheme_, dice_);
        const std::vector<uint32_t> found = index.Matches(scheme_.Parse(text));
        ASSERT_EQ(MatchesAny(index.table().data(), scheme_.Parse(text)), !found.empty());
        for (uint32_t n = 0; n < set->wanted(); ++n) {
          ASSERT_EQ(std::ranges::binary_search(found, n), std::regex_search(text, references[n]))
              << set->specs()[n].text << " on " << text;
        }
        matches += found.size();
      }
    }
    EXPECT_GT(matches, 1500);
  }

  void CheckRefusal(const RandomPattern& pattern, const absl::Status& status) {
    if (status.message().find("too many ways") != std::string::npos) return;
    const bool always = status.message().find("every tripcode") != std::string::npos;
    ASSERT_TRUE(always || status.message().find("can never match") != std::string::npos) << status;
    if (status.message().find("has a word") != std::string::npos) return;  // Its others may match.
    const std::regex reference = pattern.Reference();
    for (int i = 0; i < 10; ++i) {
      const std::string text = Planted(pattern.example(), scheme_, dice_);
      ASSERT_EQ(std::regex_search(text, reference), always) << status << " on " << text;
    }
  }

  const Scheme& scheme_ = *GetParam();
  Dice dice_;
};

TEST_P(MatchTest, WordsAgreeWithStdRegex) { CheckRandomJobs(Syntax::kWord); }

TEST_P(MatchTest, RegularExpressionsAgreeWithStdRegex) { CheckRandomJobs(Syntax::kRegex); }

TEST_P(MatchTest, FindsEachOfManyWordsAndNoOther) {
  std::vector<PatternSpec> specs;
  std::vector<std::string> words;
  for (int i = 0; i < 20'000; ++i) {
    words.push_back(dice_.Text(6 + dice_.Below(4), "abcdefghijklmnopqrstuvwxyz"));
    PatternSpec& spec = specs.emplace_back(
        PatternSpec{words.back(), Syntax::kWord, dice_.OneIn(2), dice_.OneIn(2), dice_.OneIn(4)});
    if (dice_.OneIn(4)) spec.text[dice_.Below(spec.text.size())] = '?';
    if (dice_.OneIn(8)) spec.text.replace(1, 1, std::string("[./") + words.back()[1] + "]");
  }
  const auto set = MustCompile(specs, scheme_);
  std::vector<uint32_t> even;
  for (uint32_t n = 0; n < set->wanted(); n += 2) even.push_back(n);
  const MatchIndex index(*set, even);
  for (uint32_t n = 0; n < set->wanted(); ++n) {
    std::string text = dice_.Text(scheme_.length, "26AEIM");
    const int start = dice_.OneIn(2) ? 0 : dice_.Below(scheme_.length - words[n].size());
    text.replace(start, words[n].size(), words[n]);
    ASSERT_EQ(std::ranges::count(index.Matches(scheme_.Parse(text)), n),
              n % 2 == 0 && (start == 0 || !specs[n].prefix))
        << specs[n].text << " on " << text;
  }
}

TEST_P(MatchTest, AnIndexOfNothingMatchesNothing) {
  const MatchIndex index(*MustCompile({{"?"}}, scheme_), {});
  EXPECT_FALSE(MatchesAny(index.table().data(), Trip{}));
}

std::string Reflected(std::string text) {
  std::ranges::reverse(text);
  for (char& c : text) {
    if (const size_t at = std::string_view("bdpq").find(c); at != std::string::npos) {
      c = "dbqp"[at];
    } else if (std::string_view(".08AHIMOTUVWXYilovwx").find(c) == std::string::npos) {
      c = '?';
    }
  }
  return text;
}

using Definition = std::function<bool(const std::string&)>;

std::map<std::string, Definition> ShapeDefinitions(int length) {
  const auto by_regex = [](const std::string& regex) -> Definition {
    return [compiled = std::regex(regex)](const std::string& text) {
      return std::regex_search(text, compiled);
    };
  };
  const std::string half = std::to_string(length / 2);
  return {
      {"run", by_regex(R"((.)\1{7})")},
      {"run:3", by_regex(R"((.)\1\1)")},
      {"two-symbols",
       [](const std::string& t) { return std::set(t.begin(), t.end()).size() <= 2; }},
      {"digits", by_regex(R"(^\d*$)")},
      {"palindrome", [](const std::string& t) { return t == std::string(t.rbegin(), t.rend()); }},
      {"mirror", [](const std::string& t) { return t == Reflected(t); }},
      {"echo", by_regex("^(.{" + half + R"(}).?\1$)")},
      {"pairs", by_regex(R"((?:(.)\1){)" + half + "}")},
      {"triples", by_regex(R"((?:(.)\1\1){)" + std::to_string(length / 3) + "}")},
      {"stones", by_regex(R"(^.?([./!])(.\1)*.?$)")},
      {"alternating", by_regex(R"(^.?(.)(.\1)*.?$)")},
      {"widest", by_regex("^[MWm]*$")},
      {"narrowest", by_regex("^[.il]*$")},
  };
}

// A tripcode that has some shape, or nearly.
std::string Shapely(const Scheme& scheme, Dice& dice) {
  const std::vector<std::string> stocks = {
      "MWm", ".il", "0123456789", "bdpqAw.", "Aw", "M", std::string(scheme.alphabet)};
  const std::string& stock = stocks[dice.Below(stocks.size())];
  const int length = scheme.length;
  std::string text = dice.Text(length, stock);
  const std::string reflected = Reflected(text);
  const int kind = dice.Below(8);
  const int first = dice.Below(2);
  const char stone = dice.From(scheme.alphabet.find('!') == std::string::npos ? "./g" : ".!g");
  for (int i = first; i < length; ++i) {
    if (kind == 0 && i >= length / 2) text[i] = text[length - 1 - i];
    if (kind == 1 && i >= length / 2 && reflected[i] != '?') text[i] = reflected[i];
    if (kind == 2) text[i] = text[i % ((length + 1) / 2)];
    if (kind == 3 || kind == 4) text[i] = text[i - (i - first) % (kind - 1)];
    if (kind == 5 && i % 2 == first) text[i] = stone;
  }
  if (dice.OneIn(3)) text[dice.Below(length)] = dice.From(scheme.alphabet);
  return CanEndWith(scheme, text.back()) ? text : Shapely(scheme, dice);
}

TEST_P(MatchTest, ShapesAgreeWithTheirDefinitions) {
  const std::map<std::string, Definition> definitions = ShapeDefinitions(scheme_.length);
  for (const std::string_view name : ShapeNames()) {
    EXPECT_TRUE(definitions.contains(std::string(name))) << name;
  }
  std::vector<std::string> texts(2000);
  for (std::string& text : texts) text = Shapely(scheme_, dice_);
  for (const auto& [name, holds] : definitions) {
    const MatchIndex index = IndexOfWanted(*MustCompile({Shape(name)}, scheme_));
    int matches = 0;
    for (const std::string& text : texts) {
      const bool found = MatchesAny(index.table().data(), scheme_.Parse(text));
      ASSERT_EQ(found, holds(text)) << name << " on " << text;
      matches += found ? 1 : 0;
    }
    EXPECT_GT(matches, 20) << name;
  }
}

INSTANTIATE_TEST_SUITE_P(Schemes, MatchTest,
                         testing::Values(&kSha1Scheme, &kDesScheme, &kSc15Scheme),
                         [](const auto& info) { return std::string(info.param->name); });

}  // namespace
}  // namespace tripfleet
