#include "kernels/gate/plan.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <tuple>

#include "absl/container/flat_hash_map.h"

namespace tripfleet {
namespace {

// Costs are in issue slots a key on a GPU, where SHA-1 itself takes about 520. A CPU's are in
// about the same proportion.
constexpr double kPlainWindowCost = 16;
constexpr double kWindowCost = 24;
constexpr double kFoldCost = 10;
constexpr double kPartnerCost = 6;
constexpr double kFarTestCost = 14;
constexpr double kFarLoadCost = 40;
constexpr double kSurvivorCost = 2500;    // Hashed again, and matched exactly.
constexpr double kKeysPerRangePass = 64;  // The GPU checks a range once for all steps of a lane.
constexpr double kNearBits = 1 << 18;     // What most cards have room for.
constexpr double kFarBits = 32 << kMaxFarWordsLog2;

constexpr double kFarCollisions = 0.005;  // With a word for each entry.

constexpr size_t kMaxKinds = 256;
constexpr int kLastFirstPosition = 10;  // A window is read from two neighbouring words.

// One placement that stands for `count` of the same shape, such as all 8-letter words in either
// case at position 2.
struct Sample {
  Placement placement;
  double count;
};

std::vector<Sample> TakeSamples(absl::Span<const Alternative* const> alternatives) {
  struct Kind {
    const Alternative* first;
    double count;
    double share;  // Of tripcodes, for one alternative at one start and ignoring links.
  };
  absl::flat_hash_map<std::tuple<uint16_t, uint32_t, uint64_t, int>, size_t> numbers;
  std::vector<Kind> kinds;
  for (const Alternative* alternative : alternatives) {
    uint32_t restricted = 0;
    uint64_t links = 0;
    double share = 1;
    for (int i = 0; i < alternative->length; ++i) {
      restricted |= (alternative->sets[i] != kAnySymbol ? 1 : 0) << i;
      links = links << 4 | alternative->same_as[i];
      share *= std::popcount(alternative->sets[i]) / double{kSymbols};
    }
    const auto [entry, added] = numbers.try_emplace(
        {alternative->starts, restricted, links, std::ilogb(share)}, kinds.size());
    if (added) kinds.push_back({alternative, 0, share});
    ++kinds[entry->second].count;
  }
  std::ranges::sort(kinds, std::greater{}, [](const Kind& k) { return k.count * k.share; });
  const size_t stride = (kinds.size() + kMaxKinds - 1) / kMaxKinds;
  std::vector<Sample> samples;
  for (size_t i = 0; i < kinds.size(); i += stride) {
    for (uint32_t starts = kinds[i].first->starts; starts != 0; starts &= starts - 1) {
      samples.push_back({{kinds[i].first, std::countr_zero(starts)}, kinds[i].count * stride});
    }
  }
  return samples;
}

// Bit d is set if some sample links two positions that are d apart.
uint32_t LinkDistances(const std::vector<Sample>& samples) {
  uint32_t distances = 0;
  for (const Sample& sample : samples) {
    const Alternative& alternative = *sample.placement.alternative;
    for (int i = 0; i < alternative.length; ++i) {
      for (int j = 0; j < i; ++j) {
        if (alternative.same_as[i] == alternative.same_as[j]) distances |= 1U << (i - j);
      }
    }
  }
  return distances;
}

std::vector<Window> PossibleWindows(uint32_t link_distances, int length) {
  std::vector<Window> windows;
  for (int distance = 0; distance <= kLastFirstPosition; ++distance) {
    if (distance != 0 && (link_distances >> distance & 1) == 0) continue;
    const int last_first = kLastFirstPosition - distance;
    for (int first = 0; first <= last_first; ++first) {
      for (uint32_t symbols = 1; symbols < 1 << kWindowSymbols; ++symbols) {
        // One that skips its first symbol is the same as a later one.
        if (symbols % 2 == 0 && first != last_first) continue;
        if (first + distance + static_cast<int>(std::bit_width(symbols)) > length) continue;
        Window window{.first_bit = static_cast<uint32_t>(kSymbolBits * first)};
        if (distance != 0) window.partner_bit = window.first_bit + kSymbolBits * distance;
        for (int i = 0; i < kWindowSymbols; ++i) {
          window.mask |= (symbols >> i & 1) * (kSymbols - 1) * WindowUnit(i);
        }
        windows.push_back(window);
        window.fold = 1;
        if (distance == 0) windows.push_back(window);
      }
    }
  }
  return windows;
}

double CostOf(const Window& window, bool far) {
  return kWindowCost + (window.fold != 0 ? kFoldCost : 0) +
         (window.partner_bit != 0 ? kPartnerCost : 0) + (far ? kFarTestCost : 0);
}

// Adds one window after another, and each time swaps windows while that lowers the cost.
class WindowSearch {
 public:
  WindowSearch(const std::vector<Sample>& samples, const Scheme& scheme)
      : samples_(samples), windows_(PossibleWindows(LinkDistances(samples), scheme.length)) {
    const uint32_t first_small_letter = scheme.alphabet.find('a');
    coverages_.reserve(windows_.size() * samples.size());
    for (const Window& window : windows_) {
      for (const Sample& sample : samples) {
        coverages_.emplace_back(sample.placement, window, first_small_letter);
      }
    }
  }

  // Replaces the windows of `plan` if others cost less than `cost`, which it then lowers.
  void Improve(bool far, GatePlan& plan, double& cost) const {
    std::vector<size_t> chosen;
    while (chosen.size() < kMaxWindows && chosen.size() * kWindowCost + kPlainWindowCost < cost) {
      chosen.push_back(0);
      Swap(chosen, chosen.size() - 1, far);
      for (size_t slot = 0, unchanged = 1; unchanged < chosen.size(); ++slot) {
        unchanged = Swap(chosen, slot % chosen.size(), far) ? 1 : unchanged + 1;
      }
      const auto [total, entries] = Evaluate(chosen, far);
      if (total >= cost || entries > kMaxEntries) continue;
      cost = total;
      plan.far = far;
      plan.entries = entries;
      plan.windows.clear();
      for (const size_t window : chosen) {
        plan.windows.push_back(windows_[window]);
        plan.windows.back().salt = 0x6a09e667 * plan.windows.size();
      }
    }
  }

 private:
  const Coverage& At(size_t window, size_t sample) const {
    return coverages_[window * samples_.size() + sample];
  }

  // Puts the best window in `slot`, given the others. True if that is a change.
  bool Swap(std::vector<size_t>& chosen, size_t slot, bool far) const {
    std::vector<double> leaks(samples_.size(), 1);
    for (size_t other = 0; other < chosen.size(); ++other) {
      for (size_t s = 0; s < samples_.size() && other != slot; ++s) {
        leaks[s] = std::min(leaks[s], Leak(At(chosen[other], s), far));
      }
    }
    std::vector<double> costs;
    for (size_t window = 0; window < windows_.size(); ++window) {
      double leak = 0;
      for (size_t s = 0; s < samples_.size(); ++s) {
        leak += samples_[s].count * std::min(leaks[s], Leak(At(window, s), far));
      }
      costs.push_back(CostOf(windows_[window], far) + kSurvivorCost * leak);
    }
    const auto best = std::ranges::min_element(costs);
    // The margin keeps rounding from swapping two windows back and forth.
    if (*best >= costs[chosen[slot]] * (1 - 1e-9)) return false;
    chosen[slot] = best - costs.begin();
    return true;
  }

  // The cost of a choice, allowing for tables that fill up, and its entries.
  std::pair<double, double> Evaluate(const std::vector<size_t>& chosen, bool far) const {
    double entries = 0;
    double passing = 0;
    for (size_t s = 0; s < samples_.size(); ++s) {
      const size_t window =
          std::ranges::min(chosen, {}, [&](size_t w) { return Leak(At(w, s), far); });
      entries += samples_[s].count * At(window, s).entries();
      passing += samples_[s].count * At(window, s).pass_rate();
    }
    const double near_fill = -std::expm1(-entries / kNearBits);
    const double far_fill = kFarCollisions - std::expm1(-entries / kFarBits);
    double cost = 0;
    for (const size_t window : chosen) {
      cost += CostOf(windows_[window], far) + (far ? kFarLoadCost * near_fill : 0);
      passing += near_fill * (far ? far_fill : 1);
    }
    if (cost == kWindowCost) cost = kPlainWindowCost;
    return {cost + kSurvivorCost * std::min(passing, 1.0), entries};
  }

  const std::vector<Sample>& samples_;
  const std::vector<Window> windows_;
  std::vector<Coverage> coverages_;
};

// A plan with the range alone.
GatePlan BoundFirstWord(absl::Span<const Alternative* const> alternatives) {
  uint32_t least = std::numeric_limits<uint32_t>::max();
  uint32_t greatest = 0;
  for (const Alternative* alternative : alternatives) {
    if (alternative->starts != 1) return {.range_first = 0, .range_span = ~0U};
    const Placement placement{alternative, 0};
    uint64_t low = 0;
    uint64_t high = 0;
    constexpr int kPositions = 6;  // The last one lends the word its two lowest bits.
    for (int position = 0; position < kPositions; ++position) {
      low = low * kSymbols + std::countr_zero(placement.SetAt(position));
      high = high * kSymbols + std::bit_width(placement.SetAt(position)) - 1;
    }
    least = std::min<uint32_t>(least, low >> (kPositions * kSymbolBits - 32));
    greatest = std::max<uint32_t>(greatest, high >> (kPositions * kSymbolBits - 32));
  }
  return {.range_first = least, .range_span = alternatives.empty() ? 0 : greatest - least};
}

}  // namespace

double Leak(const Coverage& coverage, bool far) {
  const double collisions =
      far ? 1 / kFarBits + kFarLoadCost / kSurvivorCost / kNearBits : 1 / kNearBits;
  return coverage.pass_rate() + coverage.entries() * collisions;
}

GatePlan PlanGate(absl::Span<const Alternative* const> alternatives, const Scheme& scheme) {
  GatePlan plan = BoundFirstWord(alternatives);
  double cost =
      kSurvivorCost * std::min(1.0, kKeysPerRangePass * std::ldexp(plan.range_span + 1.0, -32));
  if (cost <= kPlainWindowCost) return plan;
  const std::vector<Sample> samples = TakeSamples(alternatives);
  const WindowSearch search(samples, scheme);
  search.Improve(/*far=*/false, plan, cost);
  search.Improve(/*far=*/true, plan, cost);
  return plan;
}

}  // namespace tripfleet
