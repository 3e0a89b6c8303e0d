// A join token. So that the fuzzer gets past the certificate, '@' stands for a good one.
#include "common/access/join_token.h"

#include "absl/strings/str_replace.h"
#include "common/access/identity.h"
#include "tests/fuzz/fuzzing.h"

namespace tripfleet {
namespace {

std::string EncodedCertificate() {
  const std::string line = FormatJoinToken({.certificate = NewIdentity().value().certificate});
  return line.substr(line.rfind('/') + 1);
}

}  // namespace

void Fuzz(std::string_view input) {
  static const std::string kCertificate = EncodedCertificate();
  const auto token = ParseJoinToken(absl::StrReplaceAll(std::string(input), {{"@", kCertificate}}));
  if (!token.ok()) return RequireClearRefusal(token.status());
  const auto again = ParseJoinToken(FormatJoinToken(*token));
  Require(again.ok() && *again == *token, "a token survives being written and read");
}

}  // namespace tripfleet
