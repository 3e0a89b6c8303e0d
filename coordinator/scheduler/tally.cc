#include "coordinator/scheduler/tally.h"

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "common/pattern/odds.h"

namespace tripfleet {
namespace {

// Patterns with about the same odds that need about as many more hits.
struct Group {
  double hits_per_key = 0;
  uint64_t hits_needed = 0;
  int patterns = 0;
};

// The area under the chance that some pattern is still short of hits.
double MeanKeysUntilAll(const std::vector<Group>& groups) {
  constexpr int kSteps = 200;
  double last_keys = 0;
  for (const Group& group : groups) {
    const double nearly_certain = 1 - 1e-3 / group.patterns;
    last_keys =
        std::max(last_keys, KeysForChance(group.hits_per_key, nearly_certain, group.hits_needed));
  }
  const double step_keys = last_keys / kSteps;
  double keys = last_keys;
  for (int step = kSteps - 1; step >= 0; --step) {
    double all_found = 1;
    for (const Group& group : groups) {
      const double expected = group.hits_per_key * step_keys * (step + 0.5);
      all_found *= std::pow(ChanceOfHits(expected, group.hits_needed), group.patterns);
    }
    if (all_found < 1e-6) break;
    keys -= all_found * step_keys;
  }
  return keys;
}

}  // namespace

Tally::Tally(const StoredJob& job, const PatternSet& patterns, uint64_t count, Changes& changes)
    : job_(job.id),
      patterns_(patterns),
      count_(count),
      changes_(changes),
      hits_(patterns.size()),
      is_retired_(patterns.size()) {
  for (const PatternProgress& progress : job.progress) {
    if (progress.pattern >= patterns.size()) continue;
    hits_[progress.pattern] = progress.hits;
    is_retired_[progress.pattern] = progress.retired;
    if (progress.retired) retired_.push_back(progress.pattern);
  }
  for (uint32_t pattern = 0; pattern < patterns.wanted(); ++pattern) {
    if (!is_retired_[pattern]) Weigh(pattern, +1);
  }
}

std::vector<uint32_t> Tally::Count(const std::vector<uint32_t>& matches) {
  const auto length = [this](uint32_t pattern) {
    return pattern < patterns_.wanted() ? kMaxTripLength : patterns_.near_miss(pattern).length;
  };
  // Longest first, so that each retires the shorter ones before they are counted.
  std::vector<uint32_t> ordered = matches;
  std::ranges::sort(ordered, {},
                    [&](uint32_t pattern) { return std::pair(-length(pattern), pattern); });
  std::vector<uint32_t> kept;
  for (const uint32_t pattern : ordered) {
    if (is_retired_[pattern]) continue;
    kept.push_back(pattern);
    ++hits_[pattern];
    const bool wanted = pattern < patterns_.wanted();
    if (wanted && hits_[pattern] == count_) {
      Weigh(pattern, -1);
      Retire(pattern);
    } else if (wanted) {
      Note(pattern);
    }
    if (hits_[pattern] == 1) {
      RetireNearMisses(wanted ? pattern : patterns_.near_miss(pattern).of, length(pattern));
    }
  }
  return kept;
}

double Tally::LiveProbability() const {
  double probability = 0;
  for (const auto& [exponent, band] : live_bands_) probability += band.probability;
  return std::min(probability, 1.0);
}

double Tally::KeysToFinish(const Layout& layout) const {
  const auto grade = [](double value) { return std::lround(std::log2(value) * 16); };
  absl::flat_hash_map<std::pair<int64_t, int64_t>, size_t> places;
  std::vector<Group> groups;
  for (uint32_t pattern = 0; pattern < patterns_.wanted(); ++pattern) {
    if (is_retired_[pattern]) continue;
    const double probability = patterns_.probability(pattern);
    const uint64_t needed = count_ - hits_[pattern];
    const auto [place, is_new] =
        places.try_emplace({grade(probability), grade(needed)}, groups.size());
    if (is_new) groups.push_back({HitsPerKey(probability, layout.keys_per_tile), needed});
    ++groups[place->second].patterns;
  }
  return MeanKeysUntilAll(groups);
}

void Tally::Retire(uint32_t pattern) {
  is_retired_[pattern] = true;
  retired_.push_back(pattern);
  Note(pattern);
}

void Tally::RetireNearMisses(uint32_t word, int longest) {
  for (uint32_t pattern = patterns_.wanted(); pattern < patterns_.size(); ++pattern) {
    const NearMiss& near = patterns_.near_miss(pattern);
    if (near.of == word && near.length <= longest && !is_retired_[pattern]) Retire(pattern);
  }
}

void Tally::Weigh(uint32_t pattern, int sign) {
  const double probability = patterns_.probability(pattern);
  const int exponent = std::ilogb(probability);
  Band& band = live_bands_[exponent];
  band.probability += sign * probability;
  band.patterns += sign;
  live_wanted_ += sign;
  if (band.patterns == 0) live_bands_.erase(exponent);
}

void Tally::Note(uint32_t pattern) {
  const NearMiss shown =
      pattern < patterns_.wanted() ? NearMiss{pattern, 0} : patterns_.near_miss(pattern);
  changes_.progress[{job_, pattern}] = {.pattern = pattern,
                                        .hits = hits_[pattern],
                                        .retired = is_retired_[pattern],
                                        .shown_pattern = shown.of,
                                        .shown_text = patterns_.specs()[shown.of].text,
                                        .near_length = static_cast<uint32_t>(shown.length)};
}

}  // namespace tripfleet
