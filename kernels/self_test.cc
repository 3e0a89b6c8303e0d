#include "kernels/self_test.h"

#include <algorithm>
#include <string>
#include <vector>

#include "common/status_macros.h"
#include "kernels/filter.h"

namespace tripfleet {
namespace {

constexpr uint32_t kTiles = 2;
constexpr int kKnownKeys = 8;

// Searches for `specs`, and expects the `known` keys among candidates that are all real.
absl::Status Expect(Engine& engine, Batch batch, std::vector<PatternSpec> specs,
                    const std::vector<Candidate>& known) {
  const Layout& layout = *batch.layout;
  ASSIGN_OR_RETURN(const auto patterns, PatternSet::Compile(std::move(specs), *layout.scheme));
  batch.filter = Filter::ForWanted(*patterns);
  RETURN_IF_ERROR(engine.Submit(batch));
  ASSIGN_OR_RETURN(const BatchResult result, engine.Collect());
  const auto is_found = [&](const Candidate& key) {
    return std::ranges::count(result.candidates, key) == 1;
  };
  const auto is_real = [&](const Candidate& key) {
    return key.tile < kTiles && key.index < layout.keys_per_tile &&
           layout.scheme->hash(layout.key(batch.seed, key.tile, key.index)) == key.trip;
  };
  if (std::ranges::all_of(known, is_found) && std::ranges::all_of(result.candidates, is_real)) {
    return absl::OkStatus();
  }
  return absl::DataLossError(
      "The device gave a wrong answer to a known question; check its cooling and its clocks.");
}

}  // namespace

absl::Status SelfTest(Engine& engine, const Layout& layout) {
  Batch batch{.layout = &layout, .seed = layout.segment_seed({}, 0), .tiles = kTiles};
  std::vector<Candidate> known;
  std::vector<PatternSpec> whole;
  std::vector<PatternSpec> ends;
  for (int i = 0; i < kKnownKeys; ++i) {
    const uint32_t tile = i % kTiles;
    const uint32_t index = (layout.keys_per_tile - 1) * i / (kKnownKeys - 1);
    known.push_back({tile, index, layout.scheme->hash(layout.key(batch.seed, tile, index))});
    const std::string text = layout.scheme->Text(known.back().trip);
    whole.push_back({.text = "^" + text});
    ends.push_back(
        {.text = i % 2 == 0 ? "^" + text.substr(0, 5) : text.substr(text.size() - 5) + "$"});
  }
  // These get a range, one window and two windows as their gates.
  RETURN_IF_ERROR(Expect(engine, batch, {whole[0]}, {known[0]}));
  RETURN_IF_ERROR(Expect(engine, batch, whole, known));
  RETURN_IF_ERROR(Expect(engine, batch, ends, known));

  // Of many keys the least is rare enough as evidence that few others qualify.
  Candidate least = known[0];
  for (uint32_t index = 0; index < 128; ++index) {
    const Trip trip = layout.scheme->hash(layout.key(batch.seed, 0, index));
    if (trip.Leading64() < least.trip.Leading64()) least = {0, index, trip};
  }
  batch.tiles = 1;
  batch.evidence_threshold = least.trip.Leading64() + 1;
  return Expect(engine, batch, {whole[1]}, {least});
}

}  // namespace tripfleet
