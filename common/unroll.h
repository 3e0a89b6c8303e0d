// A loop whose counter is a compile-time constant.
#ifndef TRIPFLEET_COMMON_UNROLL_H_
#define TRIPFLEET_COMMON_UNROLL_H_

#include <utility>

#include "common/portable.h"

namespace tripfleet {

template <int kValue>
struct Constant {
  // NOLINTNEXTLINE(google-explicit-constructor): it stands in for an int.
  TF_INLINE constexpr operator int() const { return kValue; }
};

template <int kFrom, class Body, int... kOffsets>
TF_INLINE constexpr void UnrollOver(Body& body, std::integer_sequence<int, kOffsets...>) {
  (body(Constant<kFrom + kOffsets>{}), ...);
}

// Calls body(Constant<i>) for each i from kFrom up to, but not including, kTo.
template <int kFrom, int kTo, class Body>
TF_INLINE constexpr void Unroll(Body body) {
  UnrollOver<kFrom>(body, std::make_integer_sequence<int, kTo - kFrom>{});
}

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_UNROLL_H_
