// The gate never rejects a true match, and rejects nearly everything else.
#include "kernels/gate/gate.h"

#include <gtest/gtest.h>

#include <random>

#include "kernels/benchmark.h"
#include "kernels/filter.h"
#include "tests/kernels/random_patterns.h"

namespace tripfleet {
namespace {

uint32_t DrawSymbol(SymbolSet set, std::mt19937& random) {
  while (true) {
    const uint32_t symbol = random() % kSymbols;
    if ((set >> symbol & 1) != 0) return symbol;
  }
}

// With few distinct symbols, so that some repeat.
std::string DrawTripcode(const Scheme& scheme, std::mt19937& random) {
  Trip trip;
  for (int position = 0; position < scheme.length; ++position) {
    const bool last = position == scheme.length - 1;
    const bool repeat = !last && position > 0 && random() % 4 == 0;
    trip.SetSymbol(position, repeat ? trip.Symbol(random() % position)
                                    : DrawSymbol(last ? scheme.last_symbols : kAnySymbol, random));
  }
  return scheme.Text(trip);
}

// A tripcode that meets the sets and links of the alternative at `start`.
Trip Plant(const Alternative& alternative, int start, const Scheme& scheme, std::mt19937& random) {
  Trip trip = scheme.Parse(DrawTripcode(scheme, random));
  for (int i = 0; i < alternative.length; ++i) {
    trip.SetSymbol(start + i, alternative.same_as[i] == i
                                  ? DrawSymbol(alternative.sets[i], random)
                                  : trip.Symbol(start + alternative.same_as[i]));
  }
  return trip;
}

void ExpectEveryPlacementPasses(const PatternSet& patterns, const Gate& gate,
                                std::mt19937& random) {
  const Gate halved(gate, /*max_near_bytes=*/1024);
  const uint32_t stride = patterns.wanted() / 300 + 1;
  for (uint32_t pattern = 0; pattern < patterns.wanted(); pattern += stride) {
    for (const Alternative& alternative : patterns.alternatives(pattern)) {
      for (int start = 0; start < kMaxTripLength; ++start) {
        if ((alternative.starts >> start & 1) == 0) continue;
        const Trip trip = Plant(alternative, start, patterns.scheme(), random);
        ASSERT_TRUE(PassesGate(gate.view(), trip) && PassesGate(halved.view(), trip))
            << patterns.specs()[pattern].text << " in " << patterns.scheme().Text(trip);
      }
    }
  }
}

TEST(GateTest, PassesPlantedMatchesOfRandomJobs) {
  std::mt19937 random(2);
  for (const Scheme* scheme : AllSchemes()) {
    for (int job = 0; job < 60; ++job) {
      std::vector<PatternSpec> specs;
      std::vector<std::string> trips(1 << random() % 6);
      const size_t shortest = 1 + random() % 9;
      for (std::string& trip : trips) {
        trip = DrawTripcode(*scheme, random);
        specs.push_back(job % 4 == 0 ? LinksFor(trip) : WordFor(trip, shortest, random));
      }
      const auto patterns = PatternSet::Compile(specs, *scheme).value();
      const auto filter = Filter::ForWanted(*patterns);
      for (const std::string& trip : trips) {
        ASSERT_TRUE(PassesGate(filter->gate().view(), scheme->Parse(trip))) << trip;
      }
      ExpectEveryPlacementPasses(*patterns, filter->gate(), random);
    }
  }
}

TEST(GateTest, IsTightAndCompleteForEveryBenchmarkCase) {
  std::mt19937 random(3);
  for (const Scheme* scheme : {&kSha1Scheme, &kDesScheme, &kSc15Scheme}) {
    for (const std::string& name : BenchmarkCaseNames()) {
      SCOPED_TRACE(std::string(scheme->name) + " " + name);
      const auto patterns =
          PatternSet::Compile(MakeBenchmarkCase(name, *scheme, 1).value().patterns, *scheme);
      // Some shapes cannot occur at the other lengths.
      ASSERT_TRUE(patterns.ok() || scheme != &kSha1Scheme) << patterns.status();
      if (!patterns.ok()) continue;
      const auto filter = Filter::ForWanted(**patterns);
      EXPECT_LT(filter->gate().pass_rate(), (*patterns)->wanted() > 1000 ? 0.04 : 0.01);
      ExpectEveryPlacementPasses(**patterns, filter->gate(), random);
    }
  }
}

TEST(GateTest, ChoosesAgainWhenAnEasyWordRetires) {
  const auto patterns = PatternSet::Compile({{"^Tokyo2027"}, {"ab"}}, kSha1Scheme).value();
  EXPECT_GT(Filter::Build(*patterns, {0, 1})->gate().pass_rate(), 1e-3);
  const auto filter = Filter::Build(*patterns, {0});
  EXPECT_EQ(KindOf(filter->gate().view()), GateKind::kRange);
  EXPECT_LT(filter->gate().pass_rate(), 1e-9);
}

TEST(GateTest, OneLongWordNeedsOnePlainWindow) {
  for (const bool ignore_case : {false, true}) {
    const auto patterns =
        PatternSet::Compile({{.text = "Yokohama", .ignore_case = ignore_case}}, kSha1Scheme);
    EXPECT_EQ(KindOf(Filter::ForWanted(*patterns.value())->gate().view()), GateKind::kPlainWindow);
  }
}

TEST(GateTest, FoldsEachSymbolAlone) {
  for (const Scheme* scheme : AllSchemes()) {
    const auto fold = [&](const char* text) {
      return FoldCase(scheme->Parse(text).words[0], scheme->alphabet.find('a'));
    };
    EXPECT_EQ(fold("azZAm"), scheme->Parse("AZZAM").words[0]);
    EXPECT_EQ(fold("z9z.z"), fold("Z9Z.Z"));
  }
}

}  // namespace
}  // namespace tripfleet
