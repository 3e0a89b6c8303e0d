#include "common/pattern/shapes.h"

#include <array>
#include <string>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "common/pattern/placement.h"

namespace tripfleet {
namespace {

constexpr int kDefaultRunLength = 8;
// The neighbouring positions that a filter sees together.
constexpr int kWindow = 5;

// Runs without starts: each stands wherever it fits.
using Runs = std::vector<Alternative>;

// A run in which each offset holds the same symbol as offset `first(offset)`.
template <class First>
Alternative LinkedRun(int length, First first) {
  Alternative run = UnlinkedRun(length);
  for (int offset = 0; offset < length; ++offset) Link(run, first(offset), offset);
  return run;
}

Runs Repeated(int length) {
  return {LinkedRun(length, [](int) { return 0; })};
}

// Groups of equal symbols. What is left over may stand before or after them.
Runs Groups(int size, int length) {
  return {LinkedRun(length - length % size, [&](int offset) { return offset - offset % size; })};
}

Runs Only(std::string_view characters, const Symbols& symbols, int length) {
  return {UnlinkedRun(length, symbols.Of(characters))};
}

// Each way to split the first window between two symbols.
Runs TwoSymbols(const Symbols& /*symbols*/, int length) {
  Runs runs;
  for (int second = 0; second < 1 << kWindow; second += 2) {
    Alternative& run = runs.emplace_back(UnlinkedRun(length));
    run.predicate = Predicate::kTwoSymbols;
    for (int a = 0; a < kWindow; ++a) {
      for (int b = 0; b < a; ++b) {
        if ((second >> a & 1) == (second >> b & 1)) Link(run, a, b);
      }
    }
  }
  return runs;
}

// Each of the two innermost pairs is one symmetric symbol twice, or a symbol and its image.
Runs Mirror(const Symbols& symbols, int length) {
  std::string symmetric;
  std::string handed;
  for (const char c : symbols.scheme().alphabet) {
    if (MirrorImage(c) != '\0') (MirrorImage(c) == c ? symmetric : handed) += c;
  }
  Alternative whole = UnlinkedRun(length, symbols.Of(symmetric + handed));
  whole.predicate = Predicate::kMirror;
  if (length % 2 == 1) whole.sets[length / 2] = symbols.Of(symmetric);
  Runs runs = {whole};
  for (const int left : {length / 2 - 1, length / 2 - 2}) {
    const int right = length - 1 - left;
    for (Alternative run : std::exchange(runs, {})) {
      for (const char c : handed) {
        run.sets[left] = symbols.Of(std::string(1, c));
        run.sets[right] = symbols.Of(std::string(1, MirrorImage(c)));
        runs.push_back(run);
      }
      run.sets[left] = run.sets[right] = symbols.Of(symmetric);
      Link(run, left, right);
      runs.push_back(run);
    }
  }
  return runs;
}

Runs Palindrome(const Symbols& /*symbols*/, int length) {
  return {LinkedRun(length, [&](int offset) { return length - 1 - offset; })};
}

// The middle symbol of an odd length belongs to neither half.
Runs Echo(const Symbols& /*symbols*/, int length) {
  return {LinkedRun(length, [&](int offset) { return offset % ((length + 1) / 2); })};
}

Runs Stones(const Symbols& symbols, int length) {
  Runs runs;
  // Where a scheme has '!', it stands for '/'.
  for (const SymbolSet stone : {symbols.Of("."), symbols.Of("/!")}) {
    for (const int first : {0, 1}) {
      Alternative& run = runs.emplace_back(UnlinkedRun(length));
      for (int offset = first; offset < length; offset += 2) run.sets[offset] = stone;
    }
  }
  return runs;
}

Runs Alternating(const Symbols& /*symbols*/, int length) {
  return {LinkedRun(length, [](int offset) { return offset % 2 == 0 ? 0 : offset; }),
          LinkedRun(length, [](int offset) { return offset % 2 == 1 ? 1 : offset; })};
}

struct Shape {
  std::string_view name;
  std::string_view japanese_name;
  Runs (*runs)(const Symbols& symbols, int length);
  bool takes_length = false;  // Otherwise it fills the tripcode.
};

constexpr std::array<Shape, 12> kShapes = {{
    {"run", "純連", [](const Symbols&, int length) { return Repeated(length); }, true},
    {"two-symbols", "二構", TwoSymbols},
    {"digits", "全数", [](const Symbols& s, int length) { return Only("0123456789", s, length); }},
    {"palindrome", "回文", Palindrome},
    {"mirror", "鏡", Mirror},
    {"echo", "山彦", Echo},
    {"pairs", "双連", [](const Symbols&, int length) { return Groups(2, length); }},
    {"triples", "八雲", [](const Symbols&, int length) { return Groups(3, length); }},
    {"stones", "飛石", Stones},
    {"alternating", "拡飛", Alternating},
    {"widest", "最長", [](const Symbols& s, int length) { return Only("MWm", s, length); }},
    {"narrowest", "最短", [](const Symbols& s, int length) { return Only(".il", s, length); }},
}};

absl::Status NoSuchShape() {
  std::string names;
  for (const Shape& shape : kShapes) absl::StrAppend(&names, std::string(shape.name), ", ");
  return absl::InvalidArgumentError(absl::StrCat("is not known; use ", names, "or run:N"));
}

}  // namespace

std::vector<std::string_view> ShapeNames() {
  std::vector<std::string_view> names;
  names.reserve(kShapes.size());
  for (const Shape& shape : kShapes) names.push_back(shape.name);
  return names;
}

absl::Status CompileShape(std::string_view name, const Symbols& symbols,
                          std::vector<Alternative>& out) {
  const size_t colon = name.find(':');
  const std::string_view stem = name.substr(0, colon);
  for (const Shape& shape : kShapes) {
    if (stem != shape.name && stem != shape.japanese_name) continue;
    const int longest = symbols.scheme().length;
    int length = shape.takes_length ? kDefaultRunLength : longest;
    if (colon != std::string_view::npos) {
      if (!shape.takes_length) break;
      const std::string digits(name.substr(colon + 1));
      if (digits.find_first_not_of("0123456789") != std::string::npos ||
          !absl::SimpleAtoi(digits, &length) || length < 2 || length > longest) {
        return absl::InvalidArgumentError(
            absl::StrCat("has no possible length; give one from 2 to ", longest));
      }
    }
    for (Alternative& run : shape.runs(symbols, length)) {
      run.starts = symbols.Starts(run, false, false);
      if (run.starts != 0) out.push_back(run);
    }
    return absl::OkStatus();
  }
  return NoSuchShape();
}

}  // namespace tripfleet
