// How many hits each of a job's patterns has, and which have retired.
#ifndef TRIPFLEET_COORDINATOR_SCHEDULER_TALLY_H_
#define TRIPFLEET_COORDINATOR_SCHEDULER_TALLY_H_

#include <cstdint>
#include <map>
#include <vector>

#include "common/keys/layout.h"
#include "common/pattern/pattern_set.h"
#include "coordinator/scheduler/changes.h"

namespace tripfleet {

// Notes every change in `changes`. It and `patterns` must outlive the tally.
class Tally {
 public:
  // `count` hits are wanted for each pattern; 0 for no limit.
  Tally(const StoredJob& job, const PatternSet& patterns, uint64_t count, Changes& changes);

  // Counts a key that matches the patterns numbered in `matches`, and returns those for which it is
  // worth keeping: the wanted ones that were live, and of each word the longest live near miss.
  std::vector<uint32_t> Count(const std::vector<uint32_t>& matches);

  // Near misses included, in the order in which they retired.
  const std::vector<uint32_t>& retired() const { return retired_; }
  uint32_t live_wanted() const { return live_wanted_; }
  // The summed probability of the wanted patterns that are live.
  double LiveProbability() const;
  // The mean number of keys until every pattern has its hits. There must be a limit. Takes time in
  // proportion to the patterns.
  double KeysToFinish(const Layout& layout) const;

 private:
  void Retire(uint32_t pattern);
  void RetireNearMisses(uint32_t word, int longest);
  void Weigh(uint32_t pattern, int sign);
  void Note(uint32_t pattern);

  const JobId job_;
  const PatternSet& patterns_;
  const uint64_t count_;
  Changes& changes_;
  std::vector<uint64_t> hits_;
  std::vector<bool> is_retired_;
  std::vector<uint32_t> retired_;
  uint32_t live_wanted_ = 0;
  // By binary exponent, so that taking an easy pattern away does not drown a hard one in rounding.
  struct Band {
    int patterns = 0;
    double probability = 0;
  };
  std::map<int, Band> live_bands_;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_SCHEDULER_TALLY_H_
