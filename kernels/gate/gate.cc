#include "kernels/gate/gate.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "kernels/gate/coverage.h"
#include "kernels/gate/plan.h"

namespace tripfleet {
namespace {

// A table of about `words` words, from 2^6 to 2^max_log2.
std::vector<uint32_t> MakeTable(double words, int max_log2) {
  const double log2 = std::clamp<double>(std::ceil(std::log2(words + 1)), 6, max_log2);
  return std::vector<uint32_t>(size_t{1} << static_cast<int>(log2));
}

uint32_t ShiftFor(const std::vector<uint32_t>& table) {
  return table.empty() ? 0 : 32 - std::countr_zero(table.size());
}

}  // namespace

Gate::Gate(absl::Span<const Alternative* const> alternatives, const Scheme& scheme) {
  view_.first_small_letter = scheme.alphabet.find('a');
  const GatePlan plan = PlanGate(alternatives, scheme);
  if (plan.windows.empty() || !FillTables(plan, alternatives)) {
    near_ = {};
    far_ = {};
    view_.range_first = plan.range_first;
    view_.range_span = plan.range_span;
  }
  Finish();
}

Gate::Gate(const Gate& other, size_t max_near_bytes)
    : view_(other.view_), near_(other.near_), far_(other.far_) {
  while (near_.size() * sizeof(uint32_t) > max_near_bytes) {
    for (size_t i = 0; i < near_.size() / 2; ++i) near_[i] = near_[2 * i] | near_[2 * i + 1];
    near_.resize(near_.size() / 2);
  }
  Finish();
}

bool Gate::FillTables(const GatePlan& plan, absl::Span<const Alternative* const> alternatives) {
  near_ = MakeTable(256 * plan.entries, kMaxNearWordsLog2);
  if (plan.far) far_ = MakeTable(plan.entries, kMaxFarWordsLog2);
  const uint32_t near_shift = ShiftFor(near_);
  const uint32_t far_shift = ShiftFor(far_);
  double entries = 0;
  for (const Alternative* alternative : alternatives) {
    for (uint32_t starts = alternative->starts; starts != 0; starts &= starts - 1) {
      const Placement placement{alternative, std::countr_zero(starts)};
      const Window* window = &plan.windows[0];
      Coverage best(placement, *window, view_.first_small_letter);
      for (size_t i = 1; i < plan.windows.size(); ++i) {
        const Coverage other(placement, plan.windows[i], view_.first_small_letter);
        if (Leak(other, plan.far) >= Leak(best, plan.far)) continue;
        best = other;
        window = &plan.windows[i];
      }
      // The plan looked at a sample, and may have missed a costly alternative.
      entries += best.entries();
      if (entries > 2 * kMaxEntries) return false;
      best.ForEachValue([&](uint32_t value) {
        const uint32_t hash = NearHash(value, window->salt);
        const uint32_t bit = 1U << BitOfHash(hash) % 32;
        near_[hash >> near_shift] |= bit;
        if (!plan.far) return;
        const uint32_t far_hash = FarHash(value, window->salt);
        far_[far_hash >> far_shift] |= bit | 1U << SecondBitOfHash(far_hash) % 32;
      });
    }
  }
  view_.window_count = plan.windows.size();
  std::ranges::copy(plan.windows, view_.windows.begin());
  return true;
}

void Gate::Finish() {
  view_.near = near_.data();
  view_.near_shift = ShiftFor(near_);
  view_.far = far_.data();
  view_.far_shift = ShiftFor(far_);
  if (view_.window_count == 0) {
    pass_rate_ = std::ldexp(view_.range_span + 1.0, -32);
    return;
  }
  constexpr int kSamples = 1 << 14;
  std::mt19937 random(1);
  int passed = 0;
  for (int i = 0; i < kSamples; ++i) {
    Trip trip;
    std::ranges::generate(trip.words, std::ref(random));
    passed += PassesGate(view_, trip) ? 1 : 0;
  }
  pass_rate_ = std::min(1.0, (passed + 4.0) / kSamples);
}

}  // namespace tripfleet
