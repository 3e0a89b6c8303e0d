#include "coordinator/scheduler/keyspace.h"

#include <algorithm>
#include <iterator>

namespace tripfleet {

Keyspace::Keyspace(JobId job, const std::vector<Range>& ranges, Changes& changes)
    : job_(job), changes_(changes) {
  for (const Range& range : ranges) {
    if (range.lease != 0) {
      leases_[range.lease] = range;
    } else {
      unissued_[range.end_tile] = range.first_tile;
      unissued_tiles_ += range.Tiles();
    }
  }
}

const Range& Keyspace::Grant(Range lease, uint64_t tiles, bool scraps_will_do) {
  const auto source = scraps_will_do ? unissued_.begin() : std::prev(unissued_.end());
  const auto [end_tile, first_tile] = *source;
  lease.first_tile = first_tile;
  lease.end_tile = first_tile + std::min(tiles, end_tile - first_tile);
  unissued_tiles_ -= lease.Tiles();
  if (lease.end_tile == end_tile) {
    unissued_.erase(source);
  } else {
    PutUnissued(lease.end_tile, end_tile);
  }
  changes_.ranges[{job_, lease.end_tile}] = lease;
  return leases_[lease.lease] = lease;
}

void Keyspace::Advance(LeaseId id, uint64_t tile) {
  Range& lease = leases_.at(id);
  lease.first_tile = tile;
  if (lease.Tiles() > 0) {
    changes_.ranges[{job_, lease.end_tile}] = lease;
  } else {
    changes_.ranges[{job_, lease.end_tile}] = std::nullopt;
    leases_.erase(id);
  }
}

void Keyspace::Revoke(LeaseId id) {
  Range freed = leases_.extract(id).mapped();
  unissued_tiles_ += freed.Tiles();
  if (const auto below = unissued_.find(freed.first_tile); below != unissued_.end()) {
    changes_.ranges[{job_, freed.first_tile}] = std::nullopt;
    freed.first_tile = below->second;
    unissued_.erase(below);
  }
  if (const auto above = unissued_.upper_bound(freed.end_tile);
      above != unissued_.end() && above->second == freed.end_tile) {
    changes_.ranges[{job_, freed.end_tile}] = std::nullopt;
    freed.end_tile = above->first;
  }
  PutUnissued(freed.first_tile, freed.end_tile);
}

void Keyspace::PutUnissued(uint64_t first_tile, uint64_t end_tile) {
  unissued_[end_tile] = first_tile;
  changes_.ranges[{job_, end_tile}] = Range{.first_tile = first_tile, .end_tile = end_tile};
}

}  // namespace tripfleet
