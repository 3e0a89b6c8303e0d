// Every engine against crypt(3), in the ways that are particular to DES.
#include <gmock/gmock.h>

#include <bit>
#include <set>
#include <string>

#include "common/des_crypt.h"
#include "common/keys/des_key_map.h"
#include "common/keys/des_layouts.h"
#include "kernels/filter.h"
#include "tests/kernels/engines.h"

namespace tripfleet {
namespace {

Candidate Reference(const Batch& batch, uint32_t tile, uint32_t index) {
  return {tile, index, batch.layout->scheme->hash(batch.layout->key(batch.seed, tile, index))};
}

class DesEngineTest : public EachEngine {
 protected:
  // Looks for the tripcodes of `wanted`, and for a few more as evidence.
  void ExpectAgreement(Batch batch, const std::vector<Candidate>& wanted) {
    std::vector<PatternSpec> specs;
    specs.reserve(wanted.size());
    for (const Candidate& key : wanted) specs.push_back({batch.layout->scheme->Text(key.trip)});
    batch.filter = Filter::ForWanted(*PatternSet::Compile(specs, *batch.layout->scheme).value());
    batch.evidence_threshold = uint64_t{1} << 52;
    ASSERT_EQ(engine_->Submit(batch), absl::OkStatus());
    const BatchResult result = engine_->Collect().value();
    for (const Candidate& key : wanted) ASSERT_THAT(result.candidates, testing::Contains(key));
    for (const Candidate& key : result.candidates) {
      ASSERT_LT(key.tile - batch.first_tile, batch.tiles);
      ASSERT_EQ(key, Reference(batch, key.tile, key.index));
    }
  }
};

TEST_P(DesEngineTest, AgreesWithCryptForAll4096Salts) {
  Batch batch{.layout = &kDesRawLayout, .tiles = 1};
  std::set<std::string> salts;
  for (uint32_t salt = 0; salt < kDesSalts; ++salt) {
    DesSeed seed = ToDesSeed(kDesRawLayout.segment_seed({}, salt));
    seed.raw_salt = salt;
    batch.seed = std::bit_cast<Seed>(seed);
    salts.insert(ParseRawKey(kDesRawLayout.key(batch.seed, 0, 0))->salt);
    ASSERT_NO_FATAL_FAILURE(ExpectAgreement(batch, {Reference(batch, 0, salt)})) << salt;
  }
  EXPECT_EQ(salts.size(), 4096);
}

TEST_P(DesEngineTest, TakesTheSaltFromEveryKeyCharacter) {
  Batch batch{.layout = &kDesLayout, .tiles = 1};
  for (uint32_t digit = 0; digit < kDesKeyMap.radix; ++digit) {
    batch.seed = std::bit_cast<Seed>(DesSeed{.digits = {digit, digit + 30}});
    ASSERT_NO_FATAL_FAILURE(ExpectAgreement(batch, {Reference(batch, 0, digit)})) << digit;
  }
}

// A GPU deals each group of rows to blocks of its own, and a batch may begin and end anywhere.
TEST_P(DesEngineTest, CoversBothEndsOfEveryTileAcrossGroupsOfRows) {
  for (const Layout* layout : {&kDesLayout, &kDesRawLayout}) {
    // Without a turn, the first and the last index are the first and the last column.
    Batch batch{.layout = layout, .first_tile = 120, .tiles = 140};
    std::vector<Candidate> ends;
    for (uint32_t tile = batch.first_tile; tile < batch.first_tile + batch.tiles; ++tile) {
      ends.push_back(Reference(batch, tile, 0));
      ends.push_back(Reference(batch, tile, layout->keys_per_tile - 1));
    }
    ExpectAgreement(batch, ends);
  }
}

INSTANTIATE_FOR_EACH_ENGINE(DesEngineTest);

}  // namespace
}  // namespace tripfleet
