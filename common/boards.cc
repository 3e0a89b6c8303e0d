#include "common/boards.h"

#include <iconv.h>

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "common/des_crypt.h"
#include "common/status_macros.h"
#include "common/user_text.h"

namespace tripfleet {
namespace {

constexpr std::array<std::pair<std::string_view, Board>, 3> kBoardNames = {
    {{"5ch", Board::k5ch}, {"4chan", Board::k4chan}, {"2ch.sc", Board::k2chSc}}};

constexpr size_t kLongKeyBytes = 12;
constexpr char kNoTripcode[] = "???";

// `rest` begins with what could not be converted. The message shows no more of the key than that.
absl::Status NotCp932(std::string_view rest) {
  const std::optional<Utf8Character> character = FirstCharacter(rest);
  if (!character) {
    return absl::InvalidArgumentError("The key is not UTF-8 text; give it in UTF-8.");
  }
  return absl::InvalidArgumentError(absl::StrFormat(
      "The key holds %s (U+%04X), which is not in CP932, so boards disagree on its tripcode; "
      "use another character.",
      Quote(rest.substr(0, character->bytes)), static_cast<uint32_t>(character->code)));
}

absl::StatusOr<std::string> ToCp932(std::string_view key) {
  iconv_t converter = iconv_open("CP932", "UTF-8");
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    return absl::UnavailableError(
        "This system cannot convert text to CP932; install the C library's gconv modules.");
  }
  const absl::Cleanup close = [&] { iconv_close(converter); };
  std::string input(key);
  std::string output(key.size(), '\0');  // No character is longer in CP932.
  char* in = input.data();
  char* out = output.data();
  size_t in_left = input.size();
  size_t out_left = output.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  if (in_left > 0) return NotCp932({in, in_left});
  output.resize(output.size() - out_left);
  return output;
}

// The salt is taken before 5ch cuts the key at 0x80.
std::string CutDesTripcode(Board board, std::string_view key, std::string_view salt) {
  return DesTripcode(board == Board::k5ch ? key.substr(0, key.find('\x80')) : key, salt);
}

// In half-width katakana, U+FF61 on, if the key's second byte is one.
std::string Sc15Tripcode(std::string_view key) {
  std::string text = kSc15Scheme.Text(kSc15Scheme.hash(key));
  const auto second = static_cast<uint8_t>(key[1]);
  if (second < 0xA1 || second > 0xDF) return text;
  constexpr std::string_view kOrder =
      "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz.";
  std::string katakana;
  for (const char c : text) {
    if (c == '!') {
      katakana += c;
    } else {
      const size_t code = 0xFF61 + kOrder.find(c);
      katakana += {'\xEF', static_cast<char>(0x80 | (code >> 6 & 0x3F)),
                   static_cast<char>(0x80 | (code & 0x3F))};
    }
  }
  return katakana;
}

std::string NichanTripcode(Board board, std::string_view key) {
  if (key.size() < kLongKeyBytes) return CutDesTripcode(board, key, DesSalt(key));
  if (const std::optional<RawKey> raw = ParseRawKey(key)) {
    return CutDesTripcode(board, raw->bytes, raw->salt);
  }
  if (key[0] == '$' && board == Board::k2chSc) return Sc15Tripcode(key);
  if (key[0] == '$' || key[0] == '#') return kNoTripcode;
  return kSha1Scheme.Text(kSha1Scheme.hash(key));
}

}  // namespace

absl::StatusOr<Board> FindBoard(std::string_view name) {
  for (const auto& [known, board] : kBoardNames) {
    if (name == known) return board;
  }
  return absl::InvalidArgumentError(
      absl::StrCat("There is no board ", Quote(name), "; use 5ch, 4chan or 2ch.sc."));
}

const Scheme& DefaultScheme(Board board) {
  switch (board) {
    case Board::k4chan:
      return kDesScheme;
    case Board::k2chSc:
      return kSc15Scheme;
    default:
      return kSha1Scheme;
  }
}

bool BoardAccepts(Board board, const Scheme& scheme) {
  if (board == Board::k4chan) return &scheme == &kDesScheme;
  return board == Board::k2chSc || &scheme != &kSc15Scheme;
}

absl::StatusOr<std::string> BoardTripcode(Board board, std::string_view key) {
  if (key.empty()) {
    return absl::InvalidArgumentError("The key is empty; give what follows the first '#'.");
  }
  std::string typed(key);
  if (board == Board::k5ch) absl::StrReplaceAll({{"＃", "#"}}, &typed);
  ASSIGN_OR_RETURN(std::string bytes, ToCp932(typed));
  if (board == Board::k4chan) {
    const std::string escaped = absl::StrReplaceAll(
        bytes, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
    return DesTripcode(escaped, DesSalt(escaped));
  }
  // 2ch.sc replaces the first full-width '#' by its bytes, even if they belong to two characters.
  if (const size_t at = bytes.find("\x81\x94"); board == Board::k2chSc && at != std::string::npos) {
    bytes.replace(at, 2, " #");
  }
  return NichanTripcode(board, bytes);
}

}  // namespace tripfleet
