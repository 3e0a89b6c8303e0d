#include "tests/simulation/checked_store.h"

#include <algorithm>

namespace tripfleet {
namespace {

std::shared_ptr<const JobPatterns> SimulatedPatterns() {
  static const auto patterns = std::make_shared<const JobPatterns>(
      PatternSet::Compile({{.text = kSimulatedPattern}}, ToyScheme()).value());
  return patterns;
}

template <typename Map, typename Key, typename Row>
void PutOrErase(Map& map, const Key& key, const std::optional<Row>& row) {
  if (row) {
    map[key] = *row;
  } else {
    map.erase(key);
  }
}

}  // namespace

void CheckedStore::CreateJob(JobId id, uint64_t count) {
  const uint64_t tiles = world_.layout.Tiles();
  JobSecret secret{};
  for (uint8_t& byte : secret) byte = world_.Bits();
  JobRows& rows = jobs_[id];
  rows.keys = std::make_shared<JobKeys>(JobKeys{&world_.layout, secret, 0, SimulatedPatterns()});
  rows.record.mutable_job()->set_state(v1::JOB_STATE_RUNNING);
  rows.record.mutable_job()->mutable_options()->set_count(count);
  rows.ranges[tiles] = {.end_tile = tiles};
  rows.done.resize(tiles);
  world_.claims[id].resize(tiles);
}

void CheckedStore::Commit(const Changes& changes) {
  std::set<JobId> touched;
  for (const auto& [id, row] : changes.jobs) {
    jobs_.at(id).record = row.record;
    jobs_.at(id).settled = row.settled;
    touched.insert(id);
  }
  for (const auto& [id, record] : changes.workers) PutOrErase(workers_, id, record);
  for (const auto& [key, range] : changes.ranges) {
    PutOrErase(jobs_.at(key.first).ranges, key.second, range);
    touched.insert(key.first);
  }
  StoreHits(changes);
  for (const JobId id : touched) CheckJob(id, jobs_.at(id));
}

StoredJob CheckedStore::Load(JobId id) const {
  const JobRows& rows = jobs_.at(id);
  StoredJob job{.id = id, .record = rows.record};
  for (const auto& [end_tile, range] : rows.ranges) job.ranges.push_back(range);
  for (const auto& [pattern, progress] : rows.progress) job.progress.push_back(progress);
  return job;
}

bool CheckedStore::HasEnoughHits(JobId job) const {
  const uint64_t count = jobs_.at(job).record.job().options().count();
  return count > 0 && jobs_.at(job).hit_keys.size() >= count;
}

void CheckedStore::StoreHits(const Changes& changes) {
  for (const auto& [key, row] : changes.progress) jobs_.at(key.first).progress[key.second] = row;
  for (const HitTile& place : changes.hit_tiles) {
    world_.Require(hit_tiles_.insert(place).second, "tile ", place.tile, " gave two keys");
  }
  for (const HitRow& hit : changes.hits) {
    if (hit.near) continue;
    ++world_.events["hits stored"];
    world_.Require(!HasEnoughHits(hit.job), "a job got more hits than its count");
    std::set<std::string>& keys = jobs_.at(hit.job).hit_keys;
    world_.Require(IsSimulatedHit(ToyScheme().hash(hit.key)), "a false hit was stored");
    world_.Require(keys.insert(hit.key).second, "a hit was stored twice");
    world_.Require(hit.seq == keys.size(), "the hits' numbers skip or repeat");
  }
}

void CheckedStore::CheckJob(JobId id, JobRows& rows) {
  uint64_t tile = 0;
  uint64_t done_tiles = 0;
  const auto pass_done_tiles = [&](uint64_t end_tile) {
    for (; tile < end_tile; ++tile, ++done_tiles) {
      if (!rows.done[tile]) CheckNewlyDone(id, rows, tile);
      rows.done[tile] = true;
    }
  };
  for (const auto& [end_tile, range] : rows.ranges) {
    const bool apart =
        tile <= range.first_tile && range.first_tile < end_tile && end_tile <= rows.done.size();
    world_.Require(apart, "ranges overlap, are empty or leave the keyspace at tile ", tile);
    if (!apart) return;
    pass_done_tiles(range.first_tile);
    const auto end = rows.done.begin() + end_tile;
    world_.Require(std::find(rows.done.begin() + tile, end, true) == end,
                   "a done tile was reopened");
    tile = end_tile;
  }
  pass_done_tiles(rows.done.size());

  const v1::Job& job = rows.record.job();
  const uint64_t counted = std::stoull(job.keys_tried()) + std::stoull(job.keys_unverified());
  world_.Require(counted == done_tiles * world_.layout.keys_per_tile, counted,
                 " keys are counted for ", done_tiles, " done tiles");
  world_.Require(job.hit_count() == rows.hit_keys.size(), "hit_count differs from the hits");
  world_.Require(job.end_reason() != v1::END_REASON_EXHAUSTED || rows.ranges.empty(),
                 "a job is exhausted with tiles left");
  world_.Require((job.end_reason() == v1::END_REASON_FOUND) == HasEnoughHits(id),
                 "a job's state and its hits disagree");
}

void CheckedStore::CheckNewlyDone(JobId id, const JobRows& rows, uint64_t tile) {
  const uint8_t claims = world_.claims.at(id)[tile];
  world_.Require(claims != 0, "tile ", tile, " is done, but nobody searched it");
  if ((claims & World::kPretended) != 0 || HasEnoughHits(id) || HasHit(id, tile)) return;
  const Layout& layout = world_.layout;
  const Seed seed = layout.segment_seed(rows.keys->secret, tile / layout.tiles_per_segment);
  for (uint32_t index = 0; index < layout.keys_per_tile; ++index) {
    const Trip trip = ToyTrip(ToyNumber(seed, tile % layout.tiles_per_segment, index));
    world_.Require(!IsSimulatedHit(trip), "tile ", tile, " is done, but its hit is not stored");
  }
}

}  // namespace tripfleet
