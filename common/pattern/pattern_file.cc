#include "common/pattern/pattern_file.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/types/span.h"

namespace tripfleet {
namespace {

constexpr std::array<std::string_view, 12> kBlanks = {
    " ",
    "\t",
    "\r",
    "\n",
    "\f",
    "\v",
    "\x1A",          // The end of a DOS file.
    "\xEF\xBB\xBF",  // A byte-order mark, also in mid-file where two were joined.
    "\xC2\xA0",      // A no-break space, and
    "\xE2\x80\x8B",  // a zero-width space, as copied from web pages.
    "\xE3\x80\x80",  // A full-width space, in UTF-8 and
    "\x81\x40",      // in Shift_JIS.
};

// The diamond in UTF-8 and in Shift_JIS.
constexpr std::array<std::string_view, 2> kMarks = {"\xE2\x97\x86", "\x81\x9F"};

constexpr std::array<std::string_view, 2> kWideHashes = {"\xEF\xBC\x83", "\x81\x94"};

size_t LeadingBytes(std::string_view text, absl::Span<const std::string_view> choices) {
  if (text.empty() || absl::ascii_isgraph(text[0])) return 0;
  for (const std::string_view choice : choices) {
    if (text.starts_with(choice)) return choice.size();
  }
  return 0;
}

std::string_view TakeLine(std::string_view& rest) {
  const auto is_line_end = [](char c) { return c == '\n' || c == '\r'; };
  const std::string_view line =
      rest.substr(0, std::ranges::find_if(rest, is_line_end) - rest.begin());
  rest.remove_prefix(line.size());
  if (!rest.empty()) rest.remove_prefix(rest.starts_with("\r\n") ? 2 : 1);
  return line;
}

// The next stretch between blanks; empty only if there is none.
std::string_view TakeToken(std::string_view& rest) {
  while (const size_t blank = LeadingBytes(rest, kBlanks)) rest.remove_prefix(blank);
  size_t size = 0;
  while (size < rest.size() && LeadingBytes(rest.substr(size), kBlanks) == 0) ++size;
  const std::string_view token = rest.substr(0, size);
  rest.remove_prefix(size);
  return token;
}

std::string_view Directive(std::string_view line) {
  return line.find('#') == std::string_view::npos ? std::string_view() : TakeToken(line);
}

bool HasMerikenLine(std::string_view rest) {
  if (rest.find('#') == std::string_view::npos) return false;
  while (!rest.empty()) {
    const std::string_view directive = Directive(TakeLine(rest));
    if (directive == "#regex" || directive == "#noregex") return true;
  }
  return false;
}

}  // namespace

std::string_view CleanPattern(std::string_view text, const Scheme& scheme) {
  for (;;) {
    size_t bytes = LeadingBytes(text, kBlanks) + LeadingBytes(text, kMarks);
    if (text.starts_with('!') && scheme.alphabet.find('!') == std::string_view::npos) bytes = 1;
    if (bytes == 0) break;
    text.remove_prefix(bytes);
  }
  std::string_view rest = text;
  size_t size = 0;
  while (!TakeToken(rest).empty()) size = text.size() - rest.size();
  return text.substr(0, size);
}

PatternFileReader::PatternFileReader(std::string_view contents, FileFormat format,
                                     const Scheme& scheme)
    : scheme_(scheme),
      rest_(contents),
      reading_(format == FileFormat::kMeriken || HasMerikenLine(contents)
                   ? Reading::kLiteralPrefix
                   : Reading::kAsOptionsSay) {}

void PatternFileReader::StartLine() {
  const std::string_view line = TakeLine(rest_);
  ++line_;
  const std::string_view directive = Directive(line);
  if (ignoring_since_ != 0) {
    if (directive == "#endignore") ignoring_since_ = 0;
    return;
  }
  if (directive == "#ignore") ignoring_since_ = line_;
  if (directive == "#regex") reading_ = Reading::kRegex;
  if (directive == "#noregex") reading_ = Reading::kLiteralPrefix;
  rest_of_line_ = line.substr(0, line.find('#'));
}

std::optional<PatternFileReader::Entry> PatternFileReader::Next() {
  for (;;) {
    while (rest_of_line_.empty()) {
      if (rest_.empty()) return std::nullopt;
      StartLine();
    }
    const std::string_view text = CleanPattern(TakeToken(rest_of_line_), scheme_);
    if (text.empty()) continue;
    // A full-width '#' is reported as a pattern, and what follows was meant as a comment.
    if (reading_ != Reading::kAsOptionsSay || LeadingBytes(text, kWideHashes) != 0) {
      rest_of_line_ = {};
    }
    return Entry{text, reading_, line_};
  }
}

}  // namespace tripfleet
