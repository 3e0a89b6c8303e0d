#include "common/keys/sha1_layouts.h"

#include <gtest/gtest.h>
#include <openssl/evp.h>

#include <bit>
#include <cmath>
#include <set>

#include "common/keys/chacha20.h"

namespace tripfleet {
namespace {

constexpr JobSecret kSecret = {1, 2, 3};

class Sha1LayoutTest : public testing::TestWithParam<const Layout*> {
 protected:
  const Layout& layout_ = *GetParam();
  // An sc15 key begins with '$'.
  const size_t first_drawn_ = layout_.scheme == &kSc15Scheme ? 1 : 0;
};

TEST_P(Sha1LayoutTest, KeysOfATileAreDistinctAndSafeOnEveryBoard) {
  for (const uint64_t tile : {uint64_t{0}, uint64_t{77}, layout_.Tiles() - 1}) {
    const Seed seed = layout_.segment_seed(kSecret, tile / layout_.tiles_per_segment);
    std::set<std::string> keys;
    for (uint32_t index = 0; index < layout_.keys_per_tile; ++index) {
      const std::string key = layout_.key(seed, tile % layout_.tiles_per_segment, index);
      ASSERT_EQ(key.find_first_not_of(kDesScheme.alphabet, first_drawn_), std::string::npos) << key;
      keys.insert(key);
    }
    EXPECT_EQ(keys.size(), layout_.keys_per_tile);
  }
}

TEST_P(Sha1LayoutTest, ReachesMoreThanTwoToThe68Keys) {
  std::vector<std::set<char>> seen(layout_.JobKey(kSecret, 0, 0).size());
  for (uint32_t i = 0; i < 5000; ++i) {
    const std::string key = layout_.JobKey(kSecret, i, i * 7919 % layout_.keys_per_tile);
    for (size_t byte = 0; byte < key.size(); ++byte) seen[byte].insert(key[byte]);
  }
  double bits = 0;
  for (const std::set<char>& characters : seen) bits += std::log2(characters.size());
  EXPECT_GT(bits, 71);
}

TEST_P(Sha1LayoutTest, OtherTilesSegmentsAndJobsShareBytesOnlyByChance) {
  const std::string key = layout_.JobKey(kSecret, 0, 0);
  const auto shared = [&](const std::string& other) {
    int count = 0;
    for (size_t i = first_drawn_; i < key.size(); ++i) count += key[i] == other[i] ? 1 : 0;
    return count;
  };
  int total = 0;
  for (uint8_t i = 1; i <= 100; ++i) {
    total += shared(layout_.JobKey(kSecret, i, 1 + i * 163)) +
             shared(layout_.JobKey(kSecret, uint64_t{i} * layout_.tiles_per_segment, 1 + i * 163)) +
             shared(layout_.JobKey({0, i}, 0, 1 + i * 163));
  }
  EXPECT_LT(total, 300 * key.size() / 32);
}

INSTANTIATE_TEST_SUITE_P(Each, Sha1LayoutTest,
                         testing::Values(&kSha1Layout, &kSha1LongLayout, &kSc15Layout),
                         [](const auto& info) { return std::to_string(info.index); });

// Stored jobs depend on these. A map that changes needs a new name.
TEST(LayoutTest, NamedMapsNeverChange) {
  const auto key = [](const char* name) {
    return FindLayout(name).value()->JobKey(kSecret, uint64_t{5} << 40, 12345);
  };
  EXPECT_EQ(key("sha1-12/1"), "qW.DtNkai9om");
  EXPECT_EQ(key("sha1-55/1"), "qW5D0Nkai9DmR7G.vB4N4SJR3TODAMtm3mph0SB8thQwE5qXIraBfUt");
  EXPECT_EQ(key("sc15-55/1"), "$W5D0Nkai9DmR7G.vB4N4SJR3TODAMtm3mph0SB8thQwE5qXIraBfUt");
}

TEST(LayoutTest, SecretsDiffer) { EXPECT_NE(NewJobSecret().value(), NewJobSecret().value()); }

TEST(ChaCha20Test, AgreesWithOpenSsl) {
  const Seed seed = DeriveSeed(kSecret, 9);
  for (const uint32_t counter : {0U, 1U, 0xfffffff0U}) {
    const auto key = std::bit_cast<std::array<uint8_t, 32>>(seed);
    const auto nonce = std::bit_cast<std::array<uint8_t, 16>>(std::array<uint32_t, 4>{counter});
    std::array<uint8_t, 64> stream{};
    int length = 0;
    const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> cipher(EVP_CIPHER_CTX_new(),
                                                                            EVP_CIPHER_CTX_free);
    EVP_EncryptInit(cipher.get(), EVP_chacha20(), key.data(), nonce.data());
    EVP_EncryptUpdate(cipher.get(), stream.data(), &length, stream.data(), stream.size());
    EXPECT_EQ(stream, std::bit_cast<decltype(stream)>(ChaCha20Block(seed, counter)));
  }
}

}  // namespace
}  // namespace tripfleet
