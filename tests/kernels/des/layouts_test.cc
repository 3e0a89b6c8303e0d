#include <gtest/gtest.h>

#include <random>
#include <set>
#include <string>
#include <vector>

#include "common/des_crypt.h"
#include "common/keys/des_key_map.h"
#include "common/keys/des_layouts.h"

namespace tripfleet {
namespace {

constexpr JobSecret kSecret = {3, 1, 4};

struct Case {
  const Layout* layout;
  DesKeyMap map;
};
constexpr std::array kCases = {Case{&kDesLayout, kDesKeyMap}, Case{&kDesRawLayout, kDesRawKeyMap}};

// The bytes and the salt that a board reads from a key.
RawKey Read(const Layout& layout, const std::string& key) {
  return &layout == &kDesLayout ? RawKey{key, DesSalt(key)} : ParseRawKey(key).value();
}

// What a segment fixes.
std::string Identity(const Layout& layout, const JobSecret& secret, uint64_t segment) {
  const RawKey key = Read(layout, layout.key(layout.segment_seed(secret, segment), 0, 0));
  return key.bytes.substr(1, 2) + key.salt;
}

absl::uint128 EighthPower(uint64_t n) { return absl::uint128{n * n * n * n} * (n * n * n * n); }

TEST(DesLayoutsTest, HaveAsManyPositionsAsThereAreKeys) {
  EXPECT_EQ(kDesLayout.Keys(kDesLayout.Tiles()), EighthPower(77));
  EXPECT_EQ(kDesRawLayout.Keys(kDesRawLayout.Tiles()), EighthPower(127) * 4096);
}

// For raw keys this is the rule that no byte is 0x00 or 0x80, and that no two differ only in the
// top bit, which DES ignores.
TEST(DesLayoutsTest, UseEveryAllowedByteInEveryPlaceAndNoOther) {
  std::mt19937_64 random(1);
  for (const auto& [layout, map] : kCases) {
    std::set<int> allowed;
    for (int byte = map.raw ? 0x01 : 0x2e; byte <= (map.raw ? 0x7f : 0x7d); ++byte) {
      if (map.raw || (byte != '<' && byte != '>' && byte != '\\')) allowed.insert(byte);
    }
    std::vector<std::set<int>> seen(8);
    for (int i = 0; i < 3000; ++i) {
      const uint64_t tile = random() % layout->Tiles();
      const std::string key = layout->JobKey(kSecret, tile, random() % layout->keys_per_tile);
      const std::string bytes = Read(*layout, key).bytes;
      ASSERT_EQ(bytes.size(), 8);
      for (int place = 0; place < 8; ++place) seen[place].insert(bytes[place] & 0xff);
    }
    for (const std::set<int>& bytes : seen) EXPECT_EQ(bytes, allowed) << layout->name;
  }
}

// The next three tests show one-to-one in parts: segments, the rows of one, the keys of a tile.
TEST(DesLayoutsTest, SegmentsAreDistinct) {
  for (const auto& [layout, map] : kCases) {
    // Of raw segments, a map that was merely random would repeat about seven in this many.
    const uint64_t count = std::min<uint64_t>(layout->segments, 30'000);
    std::set<std::string> seen;
    for (uint64_t i = 0; i < count; ++i) {
      seen.insert(Identity(*layout, kSecret, i * (layout->segments / count)));
    }
    EXPECT_EQ(seen.size(), count) << layout->name;
  }
}

TEST(DesLayoutsTest, RowsOfASegmentAreDistinct) {
  for (const auto& [layout, map] : kCases) {
    const DesSeed seed = ToDesSeed(layout->segment_seed(kSecret, 9));
    std::vector<bool> groups(1 << 21);
    for (uint32_t group = 0; group < map.Rows() / map.radix; ++group) {
      const uint64_t key = map.RowBytes(seed, group * map.radix);
      auto seen = groups[(key >> 56) << 14 | (key >> 32 & 0xff) << 7 | (key >> 24 & 0xff)];
      ASSERT_FALSE(seen) << layout->name;
      seen = true;
    }
    const uint32_t last_group = map.Rows() - map.radix;
    std::set<uint64_t> rows;
    for (uint32_t row = last_group; row < map.Rows(); ++row) {
      const uint64_t difference = map.RowBytes(seed, row) ^ map.RowBytes(seed, last_group);
      EXPECT_EQ(difference & ~uint64_t{0xff0000}, 0);
      rows.insert(difference);
    }
    EXPECT_EQ(rows.size(), map.radix);
  }
}

TEST(DesLayoutsTest, KeysOfNeighbouringTilesAreDistinctAndShareTheirSalt) {
  for (const auto& [layout, map] : kCases) {
    const Seed seed = layout->segment_seed(kSecret, 9);
    std::set<std::string> keys;
    std::set<std::string> salts;
    for (const uint32_t tile : {0U, 1U, layout->tiles_per_segment - 1}) {
      for (uint32_t index = 0; index < layout->keys_per_tile; ++index) {
        const RawKey key = Read(*layout, layout->key(seed, tile, index));
        keys.insert(key.bytes);
        salts.insert(key.salt);
      }
    }
    EXPECT_EQ(keys.size(), 3 * layout->keys_per_tile) << layout->name;
    EXPECT_EQ(salts.size(), 1) << layout->name;
  }
}

// Else a short search could be replayed without its secret.
TEST(DesLayoutsTest, EveryByteOfAJobsFirstKeyDependsOnTheSecret) {
  for (const auto& [layout, map] : kCases) {
    std::vector<std::set<char>> seen(8);
    for (int job = 0; job < 256; ++job) {
      const RawKey key = Read(*layout, layout->JobKey({static_cast<uint8_t>(job)}, 0, 0));
      for (int place = 0; place < 8; ++place) seen[place].insert(key.bytes[place]);
    }
    for (const std::set<char>& bytes : seen) EXPECT_GT(bytes.size(), map.radix * 3 / 4);
  }
}

}  // namespace
}  // namespace tripfleet
