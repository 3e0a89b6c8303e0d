#include "common/pattern/pattern_set.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/pattern/probability.h"
#include "common/pattern/regex.h"
#include "common/pattern/shapes.h"
#include "common/pattern/word.h"
#include "common/pattern/work_budget.h"
#include "common/status_macros.h"
#include "common/user_text.h"

namespace tripfleet {
namespace {

constexpr uint32_t kMaxWantedWithNearMisses = 16;
constexpr int kShortestNearMiss = 4;

// A job may take about a second to compile, and a little more for each pattern and byte. So the
// time is linear in the input, and a list of costly patterns is refused early.
constexpr int64_t kStepsPerJob = 80'000'000;
constexpr int64_t kStepsPerPattern = 600;
constexpr int64_t kStepsPerByte = 50;

absl::Status CompileSyntax(const PatternSpec& spec, const Symbols& symbols, WorkBudget& budget,
                           std::vector<Alternative>& out) {
  switch (spec.syntax) {
    case Syntax::kWord:
    case Syntax::kLiteral:
      return CompileWord(spec, symbols, out);
    case Syntax::kRegex:
      return CompileRegex(spec, symbols, budget, out);
    case Syntax::kShape:
      return CompileShape(spec.text, symbols, out);
  }
  return absl::InvalidArgumentError("has a syntax that this version does not know; update it");
}

// Fills `out` and returns its probability.
absl::StatusOr<double> CompilePattern(const PatternSpec& spec, const Symbols& symbols,
                                      WorkBudget& budget, std::vector<Alternative>& out) {
  out.clear();
  if (spec.text.empty()) return absl::InvalidArgumentError("is empty; give the text to look for");
  if (spec.text.size() > kMaxPatternBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("is longer than ", kMaxPatternBytes, " bytes; split it into several"));
  }
  RETURN_IF_ERROR(CompileSyntax(spec, symbols, budget, out));
  return MatchProbability(out, symbols.scheme(), budget);
}

absl::Status PastLimit(const std::string& limit) {
  return absl::InvalidArgumentError(
      absl::StrCat("The job has ", limit, "; split the patterns among several jobs."));
}

absl::Status CheckSize(size_t patterns, size_t bytes) {
  if (patterns > kMaxPatternsPerJob) {
    return PastLimit(absl::StrCat("more than ", kMaxPatternsPerJob, " patterns"));
  }
  if (bytes > kMaxPatternBytesPerJob) {
    return PastLimit(absl::StrCat("more than ", kMaxPatternBytesPerJob >> 20, " MiB of patterns"));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::shared_ptr<const PatternSet>> PatternSet::Compile(
    std::vector<PatternSpec> specs, const Scheme& scheme) {
  size_t bytes = 0;
  for (const PatternSpec& spec : specs) bytes += spec.text.size();
  RETURN_IF_ERROR(CheckSize(specs.size(), bytes));
  Builder builder(scheme);
  builder.Reserve(specs.size());
  for (PatternSpec& spec : specs) RETURN_IF_ERROR(builder.Add(std::move(spec)));
  return builder.Finish();
}

PatternSet::Builder::Builder(const Scheme& scheme)
    : symbols_(scheme), set_(new PatternSet(scheme)), steps_left_(kStepsPerJob) {}

void PatternSet::Builder::Reserve(size_t patterns) {
  const size_t total = std::min(set_->specs_.size() + patterns, kMaxPatternsPerJob);
  if (total <= 2 * set_->specs_.capacity()) return;  // Growth by doubling does as well.
  set_->specs_.reserve(total);
  set_->alternatives_.reserve(total);
}

absl::Status PatternSet::Builder::Add(PatternSpec spec) {
  WorkBudget budget;
  const absl::StatusOr<double> probability = CompilePattern(spec, symbols_, budget, compiled_);
  steps_left_ -= budget.spent();
  if (probability.ok()) {
    // What cheap patterns leave unused is not saved up, or it would put off a refusal.
    const int64_t allowance = kStepsPerPattern + kStepsPerByte * std::ssize(spec.text);
    steps_left_ = std::min(steps_left_ + allowance, kStepsPerJob);
    bytes_ += spec.text.size();
  } else {
    compiled_.clear();
  }
  if (absl::Status status = CheckJobLimits(); !status.ok()) {
    past_limit_ = true;
    return status;
  }
  if (!probability.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat(spec.syntax == Syntax::kShape ? "The shape " : "The pattern ",
                     Quote(spec.text), " ", probability.status().message(), "."));
  }
  set_->specs_.push_back(std::move(spec));
  AppendCompiled(*probability);
  return absl::OkStatus();
}

absl::Status PatternSet::Builder::CheckJobLimits() {
  if (steps_left_ < 0) return PastLimit("too many patterns that are costly to compile");
  if (set_->alternatives_.size() + compiled_.size() > kMaxAlternativesPerJob) {
    return PastLimit(absl::StrCat("more than ", kMaxAlternativesPerJob, " alternatives"));
  }
  return CheckSize(set_->wanted() + (compiled_.empty() ? 0 : 1), bytes_);
}

void PatternSet::Builder::AppendCompiled(double probability) {
  set_->alternatives_.insert(set_->alternatives_.end(), compiled_.begin(), compiled_.end());
  set_->first_alternative_.push_back(set_->alternatives_.size());
  set_->probabilities_.push_back(probability);
}

void PatternSet::Builder::AddNearMisses(uint32_t pattern) {
  const Syntax syntax = set_->specs_[pattern].syntax;
  if (syntax != Syntax::kWord && syntax != Syntax::kLiteral) return;
  WorkBudget budget;
  for (int length = kShortestNearMiss; length < symbols_.scheme().length; ++length) {
    compiled_.clear();
    for (const Alternative& word : set_->alternatives(pattern)) {
      // A beginning that ends in '?' is no closer than the one before it.
      if (word.length <= length || word.sets[length - 1] == kAnySymbol) continue;
      Alternative& beginning = compiled_.emplace_back(UnlinkedRun(length));
      std::copy_n(word.sets.begin(), length, beginning.sets.begin());
      beginning.starts = word.starts;
    }
    if (compiled_.empty()) continue;
    const absl::StatusOr<double> probability =
        MatchProbability(compiled_, symbols_.scheme(), budget);
    if (!probability.ok()) return;  // The job can do without.
    set_->near_misses_.push_back({pattern, length});
    AppendCompiled(*probability);
  }
}

absl::StatusOr<std::shared_ptr<const PatternSet>> PatternSet::Builder::Finish() {
  const uint32_t wanted = set_->wanted();
  if (wanted == 0) {
    return absl::InvalidArgumentError(
        "There is no pattern to search for; give a word, -f FILE or --shape NAME.");
  }
  if (wanted <= kMaxWantedWithNearMisses) {
    for (uint32_t pattern = 0; pattern < wanted; ++pattern) AddNearMisses(pattern);
  }
  return std::shared_ptr<const PatternSet>(std::move(set_));
}

}  // namespace tripfleet
