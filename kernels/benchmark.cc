#include "kernels/benchmark.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/pattern/shapes.h"
#include "common/status_macros.h"
#include "common/user_text.h"
#include "kernels/filter.h"
#include "kernels/pipeline.h"

namespace tripfleet {
namespace {

struct WordCase {
  std::string_view name;
  int words;
  bool prefix;
  bool first_ignores_case;
};

constexpr std::array<WordCase, 7> kWordCases = {{
    {"prefix", 1, true, false},
    {"word", 1, false, false},
    {"word-any-case", 1, false, true},
    {"1000-prefixes", 1000, true, false},
    {"100000-prefixes", 100'000, true, false},
    {"1000-words", 1000, false, false},
    {"100000-words", 100'000, false, false},
}};
constexpr std::string_view kBackReference = "back-reference";

// About two keys a second on an H100.
constexpr uint64_t kEvidenceThreshold = uint64_t{1} << 29;

std::vector<PatternSpec> DrawWords(const WordCase& kind, const Scheme& scheme, uint64_t seed) {
  std::mt19937_64 random(seed);
  // A word that fills a DES tripcode seldom ends in one of its last symbols.
  const int longest = std::min(10, scheme.length - (scheme.last_symbols == kAnySymbol ? 0 : 1));
  std::vector<PatternSpec> words(kind.words);
  for (int i = 0; i < kind.words; ++i) {
    words[i].text.resize(8 + random() % (longest - 7));
    for (char& letter : words[i].text) letter = (random() % 2 == 0 ? 'A' : 'a') + random() % 26;
    words[i].prefix = kind.prefix;
    words[i].ignore_case = (i % 2 == 0) == kind.first_ignores_case;
  }
  return words;
}

}  // namespace

std::vector<std::string> BenchmarkCaseNames() {
  std::vector<std::string> names;
  names.reserve(kWordCases.size());
  for (const WordCase& kind : kWordCases) names.emplace_back(kind.name);
  for (const std::string_view shape : ShapeNames()) names.emplace_back(shape);
  names.emplace_back(kBackReference);
  return names;
}

absl::StatusOr<BenchmarkCase> MakeBenchmarkCase(std::string_view name, const Scheme& scheme,
                                                uint64_t seed) {
  BenchmarkCase made{.name = std::string(name)};
  if (const auto kind = std::ranges::find(kWordCases, name, &WordCase::name);
      kind != kWordCases.end()) {
    made.patterns = DrawWords(*kind, scheme, seed);
  } else if (name == kBackReference) {
    made.patterns = {{absl::StrCat("^([A-Z]{", scheme.length / 2, "})\\1"), Syntax::kRegex}};
  } else if (std::ranges::count(ShapeNames(), name) != 0) {
    made.patterns = {{made.name, Syntax::kShape}};
  } else {
    return absl::InvalidArgumentError(absl::StrCat("There is no benchmark case ", Quote(name),
                                                   "; use one of ",
                                                   absl::StrJoin(BenchmarkCaseNames(), ", "), "."));
  }
  return made;
}

absl::StatusOr<double> MeasureKeysPerSecond(Engine& engine, const Layout& layout,
                                            const PatternSet& patterns, double seconds,
                                            bool gentle) {
  using Clock = std::chrono::steady_clock;
  const auto seconds_since = [](Clock::time_point then) {
    return std::chrono::duration<double>(Clock::now() - then).count();
  };
  ASSIGN_OR_RETURN(const JobSecret secret, NewJobSecret());
  Batch work{.layout = &layout,
             .filter = Filter::ForWanted(patterns),
             .evidence_threshold = kEvidenceThreshold};
  Pipeline pipeline(engine, gentle);
  uint64_t segment = 0;

  // From an idle engine to an idle engine, so that all the work counted lies within the time.
  const auto run = [&](double limit) -> absl::StatusOr<double> {
    const Clock::time_point start = Clock::now();
    double tiles = 0;
    do {
      while (pipeline.HasRoom() && (seconds_since(start) < limit || tiles == 0)) {
        if (work.tiles == 0) {
          work.seed = layout.segment_seed(secret, segment++ % layout.segments);
          work.first_tile = 0;
          work.tiles = layout.tiles_per_segment;
        }
        ASSIGN_OR_RETURN(const uint32_t taken, pipeline.Submit(work));
        work.first_tile += taken;
        work.tiles -= taken;
        tiles += taken;
      }
      if (!pipeline.Empty()) RETURN_IF_ERROR(pipeline.Collect().status());
    } while (!pipeline.Empty() || seconds_since(start) < limit);
    return tiles * layout.keys_per_tile / seconds_since(start);
  };
  RETURN_IF_ERROR(run(std::min(0.1, seconds / 4)).status());
  return run(seconds);
}

}  // namespace tripfleet
