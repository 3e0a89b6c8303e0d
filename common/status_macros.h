// Early returns for absl::Status and absl::StatusOr.
#ifndef TRIPFLEET_COMMON_STATUS_MACROS_H_
#define TRIPFLEET_COMMON_STATUS_MACROS_H_

#include <utility>

#include "absl/status/status.h"

#define RETURN_IF_ERROR(expression)                                            \
  do {                                                                         \
    if (absl::Status failure_ = (expression); !failure_.ok()) return failure_; \
  } while (false)

#define TF_JOIN_TOKENS(a, b) a##b
#define TF_JOIN(a, b) TF_JOIN_TOKENS(a, b)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define ASSIGN_OR_RETURN(target, expression)                                        \
  auto TF_JOIN(result_, __LINE__) = (expression);                                   \
  if (!TF_JOIN(result_, __LINE__).ok()) return TF_JOIN(result_, __LINE__).status(); \
  target = *std::move(TF_JOIN(result_, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)

#endif  // TRIPFLEET_COMMON_STATUS_MACROS_H_
