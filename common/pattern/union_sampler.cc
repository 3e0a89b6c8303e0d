#include "common/pattern/union_sampler.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <random>
#include <utility>

namespace tripfleet {
namespace {

constexpr double kStandardError = 0.01;
// Until the shares add up to this, a part of the union that few placements cover may not have been
// drawn, and the variance seen so far cannot be trusted.
constexpr double kMinShareSum = 256;

using Sample = std::array<uint8_t, kMaxTripLength>;

// Tests a tripcode against 64 placements at a time.
class Coverage {
 public:
  explicit Coverage(const std::vector<Placement>& placements)
      : size_(placements.size()),
        length_(placements[0].length),
        refusing_(length_ * kSymbols, Bits((size_ + 63) / 64)) {
    for (size_t i = 0; i < size_; ++i) {
      const uint64_t bit = uint64_t{1} << i % 64;
      for (int position = 0; position < length_; ++position) {
        for (SymbolSet out = ~placements[i].sets[position]; out != 0; out &= out - 1) {
          refusing_[position * kSymbols + std::countr_zero(out)][i / 64] |= bit;
        }
        const int earlier = placements[i].same_as[position];
        if (earlier == position) continue;
        linking_.try_emplace({earlier, position}, words()).first->second[i / 64] |= bit;
      }
    }
  }

  int64_t StepsPerSample() const { return 20 + (length_ + linking_.size()) * (words() + 4) / 12; }

  // The number of placements that hold the sample.
  size_t Count(const Sample& sample) {
    refused_.assign(words(), 0);
    for (int position = 0; position < length_; ++position) {
      Refuse(refusing_[position * kSymbols + sample[position]]);
    }
    for (const auto& [link, placements] : linking_) {
      if (sample[link.first] != sample[link.second]) Refuse(placements);
    }
    size_t count = size_;
    for (const uint64_t word : refused_) count -= CountSymbols(word);
    return count;
  }

 private:
  using Bits = std::vector<uint64_t>;  // One for each placement.

  size_t words() const { return refusing_[0].size(); }

  void Refuse(const Bits& placements) {
    for (size_t i = 0; i < placements.size(); ++i) refused_[i] |= placements[i];
  }

  size_t size_;
  int length_;
  std::vector<Bits> refusing_;  // By position and symbol.
  std::map<std::pair<int, int>, Bits> linking_;
  Bits refused_;
};

uint8_t DrawSymbol(SymbolSet set, std::mt19937_64& random) {
  int skip = (random() >> 32) * CountSymbols(set) >> 32;
  int symbol = 0;
  for (int width = kSymbols / 2; width > 0; width /= 2) {
    const int below = CountSymbols(set >> symbol & ((SymbolSet{1} << width) - 1));
    const bool above = skip >= below;
    skip -= above ? below : 0;
    symbol += above ? width : 0;
  }
  return symbol;
}

Sample Draw(const Placement& placement, std::mt19937_64& random) {
  Sample sample{};
  for (int i = 0; i < placement.length; ++i) {
    const SymbolSet set = placement.sets[i];
    if (placement.same_as[i] != i) {
      sample[i] = sample[placement.same_as[i]];
    } else {
      const uint8_t guess = random() % kSymbols;
      sample[i] = (set >> guess & 1) != 0 ? guess : DrawSymbol(set, random);
    }
  }
  return sample;
}

// The narrowest placement without links that holds all of them.
Placement Hull(const std::vector<Placement>& placements) {
  Placement hull = placements[0];
  for (int i = 0; i < hull.length; ++i) {
    hull.same_as[i] = i;
    for (const Placement& placement : placements) hull.sets[i] |= placement.sets[i];
  }
  return hull;
}

}  // namespace

std::optional<double> SampleUnion(const std::vector<Placement>& placements, WorkBudget& budget) {
  if (!budget.Spend(4000 + 60 * placements.size())) return std::nullopt;
  std::vector<double> running_sizes;
  running_sizes.reserve(placements.size());
  double total = 0;
  for (const Placement& placement : placements) running_sizes.push_back(total += placement.Count());

  // Draws from the hull count as 0 or 1, which varies more, so it must be much the smaller.
  const Placement hull = Hull(placements);
  const bool from_hull = 16 * hull.Count() < total;
  if (from_hull) total = hull.Count();

  Coverage coverage(placements);
  std::mt19937_64 random;  // The standard fixes its sequence.
  const auto draw_share = [&] {
    if (from_hull) return coverage.Count(Draw(hull, random)) > 0 ? 1.0 : 0.0;
    const double point = std::ldexp(random() >> 11, -53) * total;
    const size_t drawn = std::ranges::lower_bound(running_sizes, point) - running_sizes.begin();
    return 1.0 / coverage.Count(Draw(placements[drawn], random));
  };
  double sum = 0;
  double sum_of_squares = 0;
  for (int64_t samples = 1; budget.Spend(coverage.StepsPerSample()); ++samples) {
    const double share = draw_share();
    sum += share;
    sum_of_squares += share * share;
    if (sum < kMinShareSum) continue;
    const double relative_variance = sum_of_squares / (sum * sum) - 1.0 / samples;
    if (relative_variance <= kStandardError * kStandardError) {
      return total * sum / samples;
    }
  }
  return std::nullopt;
}

}  // namespace tripfleet
