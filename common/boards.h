// The tripcode that a board shows for a typed key. All functions are thread-safe.
#ifndef TRIPFLEET_COMMON_BOARDS_H_
#define TRIPFLEET_COMMON_BOARDS_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "common/scheme.h"

namespace tripfleet {

enum class Board : uint8_t { k5ch, k4chan, k2chSc };

// The board that `--board` names. InvalidArgument, listing the names, if there is none.
absl::StatusOr<Board> FindBoard(std::string_view name);

// The scheme that a search for this board uses unless one is named.
const Scheme& DefaultScheme(Board board);

// Whether the board shows, for the keys that a search in `scheme` finds, the tripcodes found.
bool BoardAccepts(Board board, const Scheme& scheme);

// `key` is UTF-8, as typed after the first '#'. The result is UTF-8 without the leading mark, and
// "???" where the board shows that. InvalidArgument if the key is empty, is not UTF-8, or holds a
// character outside CP932, which the message names.
absl::StatusOr<std::string> BoardTripcode(Board board, std::string_view key);

}  // namespace tripfleet

#endif  // TRIPFLEET_COMMON_BOARDS_H_
