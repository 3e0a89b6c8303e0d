#include "common/pattern/odds.h"

#include <gtest/gtest.h>

#include <cmath>

#include "common/pattern/placement.h"
#include "common/pattern/union_sampler.h"
#include "tests/common/pattern/pattern_testing.h"

namespace tripfleet {
namespace {

double Probability(const PatternSpec& spec, const Scheme& scheme = kSha1Scheme) {
  return MustCompile({spec}, scheme)->probability(0);
}

Trip RandomTrip(const Scheme& scheme, Dice& dice) {
  Trip trip;
  for (uint32_t& word : trip.words) word = dice.Below(size_t{1} << 32);
  trip.SetSymbol(scheme.length - 1, dice.Symbol(scheme.last_symbols));
  return trip;
}

TEST(Probability, IsWithinFivePercentOfCountedFrequency) {
  const std::vector<PatternSpec> specs = {
      {"A"},
      {"[a-z]"},
      {"[a-m][a-m][a-m]"},
      {"[0-9][0-9]$"},
      {"[A-F]$|^[a-f]"},
      {"a|a?|?a|[ab]"},
      {.text = "to|ot|oo", .ignore_case = true, .leet = true},
      Regex(R"((.)\1)"),
      Regex(R"((.).*\1$)"),
      Regex(R"(([a-z]).*\1)"),
      Regex(R"(\d.*\d.*\d)"),
      Regex("[A-Z]{3,}|[A-Za-c]{4}"),
      Regex("^([a-z]|[A-Z0-9]{2})*$"),
      Regex("[^a-z].*[^a-z].*[^a-z].*[^a-z].{6}"),
      Shape("run:2"),
  };
  constexpr int kMatches = 8000;  // The count's standard error is then about 1%.
  Dice dice;
  for (const Scheme* scheme : {&kSha1Scheme, &kDesScheme, &kSc15Scheme}) {
    for (const PatternSpec& spec : specs) {
      const auto set = MustCompile({spec}, *scheme);
      const MatchIndex index = IndexOfWanted(*set);
      int trips = 0;
      for (int matches = 0; matches < kMatches; ++trips) {
        matches += index.Matches(RandomTrip(*scheme, dice)).size();
      }
      EXPECT_NEAR(set->probability(0) * trips / kMatches, 1, 0.05)
          << spec.text << " in " << scheme->name;
    }
  }
}

TEST(Probability, OfRarePatternsFollowsTheirFormulas) {
  const auto expect = [](const PatternSpec& spec, const Scheme& scheme, double count, int symbols) {
    EXPECT_NEAR(Probability(spec, scheme) * std::pow(64, symbols) / count, 1, 0.005) << spec.text;
  };
  expect({"^Tokyo"}, kSha1Scheme, 1, 5);
  expect({"Tokyo"}, kSha1Scheme, 8, 5);
  expect({.text = "Tokyo", .ignore_case = true}, kSc15Scheme, 11 * 32, 5);
  expect({"Tokyo"}, kDesScheme, 5 + 4, 5);
  expect({"Osaka"}, kDesScheme, 5, 5);
  expect({"Tokyo|Tokyo2|^Tokyo"}, kSha1Scheme, 8, 5);
  expect({"aaaaaaaa"}, kSha1Scheme, 1 + 4 * 63.0 / 64, 8);
  expect(Regex(R"(^([A-Z]{6})\1$)"), kSha1Scheme, std::pow(26, 6), 12);
  expect(Regex("Tok.*yo20"), kSha1Scheme, 21, 7);
  expect(Shape("run"), kSha1Scheme, 1 + 4 * 63.0 / 64, 7);
  expect(Shape("palindrome"), kDesScheme, 1, 5);
  expect(Shape("palindrome"), kSc15Scheme, 1, 7);
  expect(Shape("two-symbols"), kSha1Scheme, 64 + 2016 * (4096.0 - 2), 12);
  expect(Shape("mirror"), kSha1Scheme, std::pow(24, 6), 12);
  expect(Shape("mirror"), kSc15Scheme, 20 * std::pow(24, 7), 15);
  expect(Shape("mirror"), kDesScheme, 4 * 8 * std::pow(24, 4), 10);
  expect(Shape("stones"), kDesScheme, 1 + 1 + 4, 5);
}

// Tripcodes of few symbols can all be counted, however rare they are among the rest.
TEST(Probability, OfManyOverlapsAgreesWithAFullCount) {
  const auto set = MustCompile({Regex(R"(^[ab]*([ab]{3})[ab]*\1[ab]*$)")});
  const MatchIndex index = IndexOfWanted(*set);
  int count = 0;
  for (int bits = 0; bits < 1 << 12; ++bits) {
    std::string text;
    for (int i = 0; i < 12; ++i) text += "ab"[bits >> i & 1];
    count += index.Matches(kSha1Scheme.Parse(text)).size();
  }
  EXPECT_NEAR(set->probability(0) * std::pow(64, 12) / count, 1, 0.03);
}

TEST(Probability, OfThousandsOfPlacementsIsBinomial) {
  const double p = 38.0 / 64;
  double at_least_eight = 0;
  for (int k = 8; k <= 15; ++k) {
    at_least_eight += std::tgamma(16) / std::tgamma(k + 1) / std::tgamma(16 - k) * std::pow(p, k) *
                      std::pow(1 - p, 15 - k);
  }
  EXPECT_NEAR(Probability(Regex("([^a-z].*){8}"), kSc15Scheme) / at_least_eight, 1, 0.03);
}

TEST(Probability, SamplingFindsAPartThatOnePlacementCovers) {
  const auto set = MustCompile({{"^aaaaaa"}, {"^bcdefg"}});
  std::vector<Placement> placements(200, Placement(set->alternatives(0)[0], 0, kSha1Scheme));
  placements.emplace_back(set->alternatives(1)[0], 0, kSha1Scheme);
  WorkBudget budget;
  EXPECT_NEAR(SampleUnion(placements, budget).value() / CountTripcodes(kSha1Scheme) * 0x1p35, 1,
              0.03);
}

TEST(Odds, ATileYieldsOneHit) {
  EXPECT_NEAR(HitsPerKey(1e-30, 4096) * 1e30, 1, 1e-9);
  EXPECT_DOUBLE_EQ(HitsPerKey(1, 4096), 1.0 / 4096);
  EXPECT_DOUBLE_EQ(HitsPerKey(3, 4096), 1.0 / 4096);
  EXPECT_DOUBLE_EQ(HitsPerKey(0.5, 2), 0.375);
  EXPECT_DOUBLE_EQ(HitsPerKey(0.5, 2, 0.5), 0.375 / 4);
}

TEST(Odds, HitsFollowPoisson) {
  EXPECT_EQ(ChanceOfHits(0), 0);
  EXPECT_EQ(ChanceOfHits(0, 0), 1);
  EXPECT_NEAR(ChanceOfHits(1e-25) * 1e25, 1, 1e-9);
  EXPECT_NEAR(ChanceOfHits(1e-10, 2) * 2e20, 1, 1e-6);
  EXPECT_NEAR(ChanceOfHits(2, 3), 1 - 5 * std::exp(-2), 1e-12);
  EXPECT_NEAR(ChanceOfHits(4, 3), 1 - 13 * std::exp(-4), 1e-12);
  EXPECT_EQ(ChanceOfHits(1e30, 5), 1);
  // Where the sum gives way to the approximation, the two differ by the one term between them.
  EXPECT_NEAR(ChanceOfHits(1000, 999) - ChanceOfHits(1000, 1000), 0.012615, 2e-5);
}

TEST(Odds, KeysForAChanceGiveThatChance) {
  for (const uint64_t count : {1, 2, 30, 999, 5'000'000}) {
    for (const double chance : {0.5, 0.95}) {
      EXPECT_NEAR(ChanceOfHits(KeysForChance(1e-20, chance, count) * 1e-20, count), chance, 1e-6);
    }
  }
  EXPECT_TRUE(std::isinf(KeysForChance(0, 0.5)));
}

TEST(Odds, ASmallSpaceMayHoldNoKey) {
  const Layout layout = {
      .keys_per_tile = 1 << 10, .tiles_per_segment = 1 << 20, .segments = 1 << 20};
  EXPECT_NEAR(ChanceKeyExists(0x1p-50, layout), 1 - std::exp(-1), 1e-12);
  EXPECT_NEAR(ChanceKeyExists(0x1p-58, layout), 1 / 256.0, 1e-4);
}

}  // namespace
}  // namespace tripfleet
