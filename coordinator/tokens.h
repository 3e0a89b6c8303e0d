// Who may call. Thread-safe.
#ifndef TRIPFLEET_COORDINATOR_TOKENS_H_
#define TRIPFLEET_COORDINATOR_TOKENS_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "coordinator/store/store.h"

namespace tripfleet {

// The name of the tokens in admin.join and worker.join.
inline constexpr char kDefaultTokenName[] = "default";

class Tokens {
 public:
  // Unauthenticated if no token has that secret.
  absl::StatusOr<Token> Authenticate(std::string_view secret) const;
  std::optional<Token> Find(bool admin, std::string_view name) const;
  // By name.
  std::vector<Token> WorkerTokens() const;

  // Accepts a token without storing it.
  void Accept(const Token& token);

  // These are for the thread that owns `store`.
  absl::StatusOr<Token> Create(Store& store, bool admin, const std::string& name, double now);
  absl::Status RevokeWorkerToken(Store& store, const std::string& name);

 private:
  mutable absl::Mutex mutex_;
  absl::flat_hash_map<std::string, Token> by_digest_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_TOKENS_H_
