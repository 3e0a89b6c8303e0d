#include "coordinator/tokens.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/access/secret.h"
#include "common/status_macros.h"
#include "common/user_text.h"
#include "proto/limits.h"

namespace tripfleet {
namespace {

constexpr size_t kMaxWorkerTokens = 1000;

bool IsTokenName(const std::string& name) {
  return !name.empty() && name.size() <= kMaxNameBytes && std::ranges::all_of(name, [](char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '_' || c == '-';
  });
}

}  // namespace

absl::StatusOr<Token> Tokens::Authenticate(std::string_view secret) const {
  const std::string digest = SecretDigest(secret);
  const absl::ReaderMutexLock lock(&mutex_);
  if (const auto found = by_digest_.find(digest); found != by_digest_.end()) return found->second;
  return absl::UnauthenticatedError(
      "The token is missing, revoked or for another coordinator; use a current join file.");
}

std::optional<Token> Tokens::Find(bool admin, std::string_view name) const {
  const absl::ReaderMutexLock lock(&mutex_);
  for (const auto& [digest, token] : by_digest_) {
    if (token.admin == admin && token.name == name) return token;
  }
  return std::nullopt;
}

std::vector<Token> Tokens::WorkerTokens() const {
  std::vector<Token> tokens;
  const absl::ReaderMutexLock lock(&mutex_);
  for (const auto& [digest, token] : by_digest_) {
    if (!token.admin) tokens.push_back(token);
  }
  std::ranges::sort(tokens, {}, &Token::name);
  return tokens;
}

void Tokens::Accept(const Token& token) {
  const absl::MutexLock lock(&mutex_);
  by_digest_[SecretDigest(token.secret)] = token;
}

absl::StatusOr<Token> Tokens::Create(Store& store, bool admin, const std::string& name,
                                     double now) {
  if (!IsTokenName(name)) {
    return absl::InvalidArgumentError(
        "A token's name must be 1 to 64 letters, digits, dots, dashes and underscores.");
  }
  if (Find(admin, name)) {
    return absl::AlreadyExistsError(
        absl::StrCat("There is already a token named '", name, "'; choose another name."));
  }
  if (name != kDefaultTokenName && WorkerTokens().size() >= kMaxWorkerTokens) {
    return absl::FailedPreconditionError(
        absl::StrCat("There are already ", kMaxWorkerTokens, " tokens; revoke some first."));
  }
  Token token{.admin = admin, .name = name, .time = now};
  ASSIGN_OR_RETURN(token.secret, NewSecret());
  RETURN_IF_ERROR(store.AddToken(token));
  Accept(token);
  return token;
}

absl::Status Tokens::RevokeWorkerToken(Store& store, const std::string& name) {
  const std::optional<Token> token = Find(/*admin=*/false, name);
  if (!token) {
    return absl::NotFoundError(absl::StrCat("There is no token named ", Quote(name),
                                            "; list the tokens to see their names."));
  }
  RETURN_IF_ERROR(store.DeleteWorkerToken(name));
  const absl::MutexLock lock(&mutex_);
  by_digest_.erase(SecretDigest(token->secret));
  return absl::OkStatus();
}

}  // namespace tripfleet
