#include "kernels/filter.h"

#include <algorithm>
#include <numeric>

namespace tripfleet {
namespace {

std::vector<const Alternative*> AlternativesOf(const PatternSet& patterns,
                                               const std::vector<uint32_t>& live) {
  std::vector<const Alternative*> alternatives;
  for (const uint32_t pattern : live) {
    for (const Alternative& alternative : patterns.alternatives(pattern)) {
      alternatives.push_back(&alternative);
    }
  }
  return alternatives;
}

}  // namespace

Filter::Filter(const PatternSet& patterns, const std::vector<uint32_t>& live)
    : gate_(AlternativesOf(patterns, live), patterns.scheme()), index_(patterns, live) {
  for (const uint32_t pattern : live) match_rate_ += patterns.probability(pattern);
  match_rate_ = std::min(match_rate_, 1.0);
}

std::shared_ptr<const Filter> Filter::Build(const PatternSet& patterns,
                                            const std::vector<uint32_t>& live) {
  return std::shared_ptr<const Filter>(new Filter(patterns, live));
}

std::shared_ptr<const Filter> Filter::ForWanted(const PatternSet& patterns) {
  std::vector<uint32_t> wanted(patterns.wanted());
  std::iota(wanted.begin(), wanted.end(), 0);
  return Build(patterns, wanted);
}

}  // namespace tripfleet
