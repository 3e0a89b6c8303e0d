// Every engine against the reference: Layout::key, Scheme::hash and the exact match, key by key.
#include <gmock/gmock.h>

#include <map>
#include <random>
#include <set>

#include "kernels/filter.h"
#include "kernels/pipeline.h"
#include "kernels/self_test.h"
#include "tests/kernels/engines.h"
#include "tests/kernels/random_patterns.h"

namespace tripfleet {
namespace {

constexpr JobSecret kSecret = {7, 1, 9};

// The keys of a few tiles of one segment.
struct Piece {
  Batch batch;
  std::vector<Candidate> keys;
};

Piece HashAll(const Layout& layout, uint64_t first_tile, uint32_t tiles) {
  Piece piece{{.layout = &layout,
               .seed = layout.segment_seed(kSecret, first_tile / layout.tiles_per_segment),
               .first_tile = static_cast<uint32_t>(first_tile % layout.tiles_per_segment),
               .tiles = tiles}};
  for (uint32_t tile = piece.batch.first_tile; tile < piece.batch.first_tile + tiles; ++tile) {
    for (uint32_t index = 0; index < layout.keys_per_tile; ++index) {
      piece.keys.push_back(
          {tile, index, layout.scheme->hash(layout.key(piece.batch.seed, tile, index))});
    }
  }
  return piece;
}

std::shared_ptr<const Filter> FilterFor(std::vector<PatternSpec> specs, const Layout& layout) {
  const auto patterns = PatternSet::Compile(std::move(specs), *layout.scheme);
  EXPECT_TRUE(patterns.ok()) << patterns.status();
  return Filter::ForWanted(*patterns.value());
}

class EngineTest : public EachEngine {
 protected:
  std::vector<Candidate> Search(Batch work) {
    Pipeline pipeline(*engine_, /*gentle=*/false);
    std::vector<Candidate> found;
    while (work.tiles > 0 || !pipeline.Empty()) {
      while (work.tiles > 0 && pipeline.HasRoom()) {
        const uint32_t taken = pipeline.Submit(work).value();
        work.first_tile += taken;
        work.tiles -= taken;
      }
      const auto finished = pipeline.Collect().value();
      found.insert(found.end(), finished.candidates.begin(), finished.candidates.end());
    }
    return found;
  }

  void ExpectReference(const Piece& piece, std::shared_ptr<const Filter> filter,
                       uint64_t evidence_threshold) {
    Batch batch = piece.batch;
    batch.filter = std::move(filter);
    batch.evidence_threshold = evidence_threshold;
    std::vector<Candidate> expected;
    for (const Candidate& key : piece.keys) {
      if (IsEvidence(key.trip, evidence_threshold) ||
          !batch.filter->index().Matches(key.trip).empty()) {
        expected.push_back(key);
      }
    }
    ASSERT_FALSE(expected.empty());
    const std::vector<Candidate> found = Search(batch);
    EXPECT_TRUE(found == expected) << batch.layout->name << ": " << found.size() << " found, "
                                   << expected.size() << " expected";
  }
};

TEST_P(EngineTest, PassesTheSelfTest) {
  for (const Layout* layout : AllLayouts()) {
    EXPECT_EQ(SelfTest(*engine_, *layout), absl::OkStatus()) << layout->name;
  }
}

TEST_P(EngineTest, AgreesOnBothSidesOfEveryBoundary) {
  for (const Layout* layout : AllLayouts()) {
    const auto filter = FilterFor({{"^A."}, {"zs$"}, {"Tok", Syntax::kWord, false, true}}, *layout);
    // The tiles that hold a new segment, position 2^32 and position 2^64, and the last one.
    for (const absl::uint128 position :
         {layout->Keys(layout->tiles_per_segment), absl::uint128{1} << 32, absl::uint128{1} << 64,
          layout->Keys(layout->Tiles() - 1)}) {
      const auto tile = static_cast<uint64_t>(position / layout->keys_per_tile);
      if (tile >= layout->Tiles()) continue;
      if (tile % layout->tiles_per_segment != 0) {
        ExpectReference(HashAll(*layout, tile - 1, 2), filter, 0);
      } else {
        ExpectReference(HashAll(*layout, tile - 1, 1), filter, 0);
        ExpectReference(HashAll(*layout, tile, 1), filter, 0);
      }
    }
  }
}

TEST_P(EngineTest, FindsPlantedMatchesWithEveryKindOfGate) {
  std::mt19937 random(1);
  for (const Layout* layout : AllLayouts()) {
    const Piece piece = HashAll(*layout, 5, 2);
    const auto any_trip = [&] {
      return layout->scheme->Text(piece.keys[random() % piece.keys.size()].trip);
    };
    std::vector<std::vector<PatternSpec>> jobs = {
        {{"^" + any_trip().substr(0, 5)}},
        {{any_trip().substr(1, 8)}},
        {{"^(..).....\\1", Syntax::kRegex}},
    };
    for (const int words : {1, 1, 3, 30, 1000, 20'000}) {
      for (const size_t shortest : {4, 8}) {
        jobs.emplace_back();
        for (int i = 0; i < words; ++i)
          jobs.back().push_back(WordFor(any_trip(), shortest, random));
      }
    }
    std::set<std::string> seen;
    for (const std::vector<PatternSpec>& job : jobs) {
      const auto filter = FilterFor(job, *layout);
      const GateView& gate = filter->gate().view();
      seen.insert(std::to_string(static_cast<int>(KindOf(gate))));
      if (gate.far_shift != 0) seen.insert("far");
      for (const Window& window : gate.windows) {
        if (window.fold != 0) seen.insert("fold");
        if (window.partner_bit != 0) seen.insert("partner");
      }
      ExpectReference(piece, filter, random() % 2 == 0 ? 0 : uint64_t{1} << 53);
    }
    EXPECT_THAT(seen, testing::ElementsAre("0", "1", "2", "far", "fold", "partner"));
  }
}

TEST_P(EngineTest, FindsKeysThroughoutALargeBatch) {
  for (const Layout* layout : AllLayouts()) {
    Batch batch = HashAll(*layout, layout->tiles_per_segment, 0).batch;
    batch.filter = FilterFor({{"^Tokyo2027"}}, *layout);
    batch.tiles = GetParam() == "gpu" ? engine_->Limits(batch).value().max_tiles : 8;
    batch.first_tile = layout->tiles_per_segment - batch.tiles;
    const absl::uint128 keys = layout->Keys(batch.tiles);
    std::vector<Candidate> planted;
    std::vector<PatternSpec> specs;
    for (int i = 0; i <= 100; ++i) {
      const absl::uint128 key = (keys - 1) * i / 100;
      const uint32_t tile = batch.first_tile + static_cast<uint32_t>(key / layout->keys_per_tile);
      const auto index = static_cast<uint32_t>(key % layout->keys_per_tile);
      planted.push_back({tile, index, layout->scheme->hash(layout->key(batch.seed, tile, index))});
      specs.push_back({layout->scheme->Text(planted.back().trip)});
    }
    batch.filter = FilterFor(specs, *layout);
    ASSERT_EQ(engine_->Submit(batch), absl::OkStatus());
    EXPECT_TRUE(engine_->Collect().value().candidates == planted) << layout->name;
  }
}

TEST_P(EngineTest, ReturnsATileInWhichEveryKeyMatches) {
  for (const Layout* layout : AllLayouts()) {
    ExpectReference(HashAll(*layout, 0, 1), FilterFor({{"?"}}, *layout), 0);
  }
}

TEST_P(EngineTest, SaysHowFarItGotWhenTheBufferFills) {
  const Layout& layout = *AllLayouts().front();
  Batch batch{.layout = &layout, .filter = FilterFor({{"?"}}, layout)};
  // The second is also past the room for keys that pass the gate on a GPU.
  for (const uint32_t tiles : {4 * kMaxCandidates / layout.keys_per_tile, 5000U}) {
    batch.tiles = tiles;
    ASSERT_EQ(engine_->Submit(batch), absl::OkStatus());
    const BatchResult result = engine_->Collect().value();
    EXPECT_LT(result.tiles_done, batch.tiles);
    EXPECT_EQ(result.candidates.size(), result.tiles_done * layout.keys_per_tile);
  }
}

TEST_P(EngineTest, LosesNoHitOfAOneLetterPattern) {
  const Layout& layout = *AllLayouts().front();
  const Piece piece = HashAll(layout, 0, 110);
  const auto filter = FilterFor({{"a"}}, layout);
  ASSERT_GT(filter->match_rate() * piece.keys.size(), kMaxCandidates);
  ExpectReference(piece, filter, 0);
}

INSTANTIATE_FOR_EACH_ENGINE(EngineTest);

}  // namespace
}  // namespace tripfleet
