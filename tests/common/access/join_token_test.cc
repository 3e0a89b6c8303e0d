#include "common/access/join_token.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <random>

#include "common/access/identity.h"
#include "common/access/private_file.h"
#include "common/access/secret.h"

namespace tripfleet {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::Not;

JoinToken Example() {
  return {.addresses = {{"my.host", 7420}, {"10.0.0.5", 1}, {"::1", 65535}},
          .secret = *NewSecret(),
          .certificate = NewIdentity()->certificate};
}

TEST(AddressTest, RefusesAllButAHostAndAPort) {
  for (const char* text :
       {"", ":", "host", "host:", ":7420", "host:65536", "host:-1", "host:1x", "::1:7420", "[::1]",
        "[host]:1", "[]:1", "unix:/a:1", "a b:1", "a,b:1"}) {
    EXPECT_TRUE(absl::IsInvalidArgument(ParseAddress(text).status())) << text;
  }
}

TEST(AddressTest, KnowsLoopbackAndWildcards) {
  for (const char* text : {"localhost:1", "127.0.0.1:1", "127.9.9.9:1", "[::1]:1"}) {
    EXPECT_TRUE(ParseAddress(text)->IsLoopback()) << text;
    EXPECT_FALSE(ParseAddress(text)->IsWildcard()) << text;
  }
  EXPECT_FALSE(ParseAddress("127.example:1")->IsLoopback());
  EXPECT_TRUE(ParseAddress("0.0.0.0:1")->IsWildcard());
  EXPECT_TRUE(ParseAddress("[::]:1")->IsWildcard());
}

TEST(JoinTokenTest, IsOneShortLineThatReadsBack) {
  const JoinToken token = Example();
  const std::string line = FormatJoinToken(token);
  EXPECT_LT(line.size(), 600);
  EXPECT_EQ(line.find_first_of(" \n\"'$`\\;&|"), std::string::npos);
  EXPECT_EQ(*ParseJoinToken(line), token);
}

TEST(JoinTokenTest, SurvivesEditorsAndMail) {
  const JoinToken token = Example();
  const std::string line = FormatJoinToken(token);
  for (const std::string& text : {line + "\r\n", "\xEF\xBB\xBF" + line, "\n\t " + line + " \r\r",
                                  line.substr(0, 72) + "\r\n  " + line.substr(72)}) {
    EXPECT_EQ(*ParseJoinToken(text), token);
  }
}

TEST(JoinTokenTest, NoticesEveryCutWithoutQuotingTheSecret) {
  const JoinToken token = Example();
  const std::string line = FormatJoinToken(token);
  for (size_t size = 0; size < line.size(); ++size) {
    const absl::Status status = ParseJoinToken(line.substr(0, size)).status();
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << size;
    EXPECT_THAT(status.ToString(), Not(HasSubstr(token.secret.substr(0, 8))));
  }
  EXPECT_FALSE(ParseJoinToken(line + "\n" + line).ok());
}

TEST(JoinTokenTest, AcceptsOnlyWhatItWouldWrite) {
  const std::string line = FormatJoinToken(Example());
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string changed = line;
    changed[random() % changed.size()] = static_cast<char>(random());
    const absl::StatusOr<JoinToken> token = ParseJoinToken(changed);
    if (token.ok()) {
      EXPECT_EQ(*ParseJoinToken(FormatJoinToken(*token)), *token);
    } else {
      EXPECT_TRUE(absl::IsInvalidArgument(token.status()));
    }
  }
}

TEST(JoinTokenTest, IsBounded) {
  JoinToken token = Example();
  EXPECT_FALSE(ParseJoinToken(FormatJoinToken(token) + std::string(kMaxJoinTokenBytes, ' ')).ok());
  token.addresses.assign(kMaxJoinAddresses, {std::string(253, 'a'), 65535});
  EXPECT_TRUE(ParseJoinToken(FormatJoinToken(token)).ok());
  token.addresses.push_back({"a", 1});
  EXPECT_FALSE(ParseJoinToken(FormatJoinToken(token)).ok());
  EXPECT_THAT(ReadJoinFile("/dev/zero").status().ToString(), HasSubstr("too long"));
}

class StateFolderTest : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = testing::TempDir() + "access.XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder_ = name;
  }
  void TearDown() override { fs::remove_all(folder_); }

  fs::path folder_;
};

TEST_F(StateFolderTest, JoinFileIsPrivateEvenOverAPublicOne) {
  const fs::path path = folder_ / kWorkerJoinFile;
  ASSERT_TRUE(WriteJoinFile(path, Example()).ok());
  fs::permissions(path, fs::perms::all);
  const JoinToken token = Example();
  ASSERT_TRUE(WriteJoinFile(path, token).ok());
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(*ReadJoinFile(path), token);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 1);
}

TEST_F(StateFolderTest, DoesNotReplaceALink) {
  fs::create_symlink("elsewhere", folder_ / "link");
  EXPECT_FALSE(WritePrivateFile(folder_ / "link", "text").ok());
  EXPECT_TRUE(fs::is_symlink(folder_ / "link"));
}

TEST_F(StateFolderTest, NewFolderIsPrivate) {
  ASSERT_TRUE(MakePrivateFolder(folder_ / "a/b/").ok());
  EXPECT_EQ(fs::status(folder_ / "a/b").permissions(), fs::perms::owner_all);
  EXPECT_TRUE(MakePrivateFolder(folder_ / "a/b").ok());
}

TEST_F(StateFolderTest, IdentityLastsAndADamagedOneIsKept) {
  const Identity first = *LoadOrCreateIdentity(folder_);
  const Identity again = *LoadOrCreateIdentity(folder_);
  EXPECT_EQ(again.certificate, first.certificate);
  EXPECT_EQ(again.key_pem, first.key_pem);

  const std::string mismatched = NewIdentity()->key_pem + CertificatePem(first.certificate);
  ASSERT_TRUE(WritePrivateFile(folder_ / "identity.pem", mismatched).ok());
  EXPECT_TRUE(absl::IsDataLoss(LoadOrCreateIdentity(folder_).status()));
  EXPECT_EQ(*ReadFileStart(folder_ / "identity.pem", 1 << 16), mismatched);
}

}  // namespace
}  // namespace tripfleet
