#include "common/pattern/simplify.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/container/flat_hash_map.h"

namespace tripfleet {
namespace {

// Beyond this, comparing all pairs costs more than it saves.
constexpr size_t kMaxCompared = 1024;

bool IsFree(const Alternative& run, int offset) {
  return run.sets[offset] == kAnySymbol &&
         std::count(run.same_as.begin(), run.same_as.begin() + run.length, offset) == 1;
}

Alternative Trimmed(const Alternative& run) {
  int begin = 0;
  int end = run.length;
  while (end - begin > 1 && IsFree(run, end - 1)) --end;
  while (end - begin > 1 && IsFree(run, begin)) ++begin;
  Alternative trimmed;
  trimmed.length = end - begin;
  trimmed.starts = run.starts << begin;
  for (int offset = begin; offset < end; ++offset) {
    trimmed.sets[offset - begin] = run.sets[offset];
    trimmed.same_as[offset - begin] = run.same_as[offset] - begin;
  }
  return trimmed;
}

void MergeEqualRuns(std::vector<Alternative>& alternatives) {
  absl::flat_hash_map<Alternative, size_t> places;
  for (Alternative run : std::exchange(alternatives, {})) {
    const uint16_t starts = std::exchange(run.starts, 0);
    const auto [place, is_new] = places.try_emplace(run, alternatives.size());
    if (is_new) alternatives.push_back(run);
    alternatives[place->second].starts |= starts;
  }
}

// Whether `wide` matches from offset `shift` of everything that `narrow` matches.
bool Covers(const Alternative& wide, const Alternative& narrow, int shift) {
  for (int offset = 0; offset < wide.length; ++offset) {
    if ((narrow.sets[shift + offset] & ~wide.sets[offset]) != 0 ||
        narrow.same_as[shift + offset] != narrow.same_as[shift + wide.same_as[offset]]) {
      return false;
    }
  }
  return true;
}

void DropCovered(std::vector<Alternative>& alternatives) {
  for (Alternative& narrow : alternatives) {
    for (const Alternative& wide : alternatives) {
      if (&wide == &narrow) continue;
      for (int shift = 0; shift + wide.length <= narrow.length; ++shift) {
        const uint16_t shared = narrow.starts & wide.starts >> shift;
        if (shared != 0 && Covers(wide, narrow, shift)) narrow.starts &= ~shared;
      }
    }
  }
  std::erase_if(alternatives, [](const Alternative& run) { return run.starts == 0; });
}

}  // namespace

void Simplify(std::vector<Alternative>& alternatives, WorkBudget& budget) {
  for (Alternative& run : alternatives) run = Trimmed(run);
  if (alternatives.size() == 1) return;
  budget.Spend(25 * alternatives.size());
  MergeEqualRuns(alternatives);
  if (alternatives.size() > kMaxCompared) return;
  budget.Spend(alternatives.size() * alternatives.size());
  DropCovered(alternatives);
}

}  // namespace tripfleet
