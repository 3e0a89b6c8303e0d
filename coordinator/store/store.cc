#include "coordinator/store/store.h"

#include <algorithm>
#include <optional>

#include "common/status_macros.h"
#include "coordinator/store/schema.h"
#include "proto/convert.h"

namespace tripfleet {

absl::StatusOr<Store> Store::Open(const std::filesystem::path& folder) {
  ASSIGN_OR_RETURN(std::unique_ptr<Database> database, OpenStoreDatabase(folder));
  return Store(std::move(database));
}

absl::Status Store::CreateJob(const StoredJob& job, const std::vector<PatternSpec>& patterns,
                              const std::string& request_id) {
  return database_->Transact([&]() -> absl::Status {
    RETURN_IF_ERROR(database_->Run(
        "INSERT INTO jobs (id, request_id, for_fleet, record) VALUES (?, NULLIF(?, x''), ?, ?)",
        {job.id, request_id, !job.record.local(), job.record}));
    for (size_t first = 0; first < patterns.size();) {
      v1::GetPatternsResponse chunk;
      const size_t next = FillPatternChunk(patterns, first, *chunk.mutable_patterns());
      RETURN_IF_ERROR(
          database_->Run("INSERT INTO patterns VALUES (?, ?, ?)", {job.id, first, chunk}));
      first = next;
    }
    for (const Range& range : job.ranges) RETURN_IF_ERROR(PutRange(job.id, range));
    return absl::OkStatus();
  });
}

absl::Status Store::ReplaceKeyspace(const StoredJob& job) {
  return database_->Transact([&]() -> absl::Status {
    RETURN_IF_ERROR(database_->Run("DELETE FROM ranges WHERE job = ?", {job.id}));
    for (const Range& range : job.ranges) RETURN_IF_ERROR(PutRange(job.id, range));
    return PutJob(job.id, job.record, /*settled=*/false);
  });
}

absl::Status Store::Write(const Changes& changes) {
  if (!changes.HasRows()) return absl::OkStatus();
  return database_->Transact([&]() -> absl::Status {
    RETURN_IF_ERROR(WriteSchedule(changes));
    RETURN_IF_ERROR(WriteHits(changes));
    for (const JobId id : changes.deleted_jobs) {
      for (const char* sql :
           {"DELETE FROM jobs WHERE id = ?", "DELETE FROM ranges WHERE job = ?",
            "DELETE FROM patterns WHERE job = ?", "INSERT OR IGNORE INTO trash VALUES (?)"}) {
        RETURN_IF_ERROR(database_->Run(sql, {id}));
      }
    }
    return absl::OkStatus();
  });
}

absl::StatusOr<bool> Store::EmptySomeTrash() {
  ASSIGN_OR_RETURN(const JobId job, database_->QueryInt("SELECT job FROM trash LIMIT 1"));
  if (job == 0) return false;
  RETURN_IF_ERROR(database_->Transact([&]() -> absl::Status {
    int rows = 0;
    for (const char* sql : {"DELETE FROM hits WHERE (job, near, seq) IN"
                            " (SELECT job, near, seq FROM hits WHERE job = ? LIMIT 10000)",
                            "DELETE FROM hit_tiles WHERE (job, epoch, tile) IN"
                            " (SELECT job, epoch, tile FROM hit_tiles WHERE job = ? LIMIT 10000)",
                            "DELETE FROM progress WHERE (job, pattern) IN"
                            " (SELECT job, pattern FROM progress WHERE job = ? LIMIT 10000)"}) {
      RETURN_IF_ERROR(database_->Run(sql, {job}));
      rows += database_->RowsChanged();
    }
    return rows > 0 ? absl::OkStatus() : database_->Run("DELETE FROM trash WHERE job = ?", {job});
  }));
  return true;
}

absl::StatusOr<JobId> Store::FindRequest(const std::string& request_id) {
  return database_->QueryInt("SELECT id FROM jobs WHERE request_id = ?", {request_id});
}

absl::StatusOr<std::vector<JobId>> Store::FleetJobs() {
  std::vector<JobId> ids;
  RETURN_IF_ERROR(database_->Query("SELECT id FROM jobs WHERE for_fleet", {},
                                   [&](SqlRow& row) { ids.push_back(row.Int(0)); }));
  return ids;
}

absl::StatusOr<StoredJob> Store::LoadJob(JobId id) {
  StoredJob job{.id = id};
  ASSIGN_OR_RETURN(job.record, ReadJobRecord(*database_, id));
  RETURN_IF_ERROR(database_->Query(
      "SELECT first_tile, end_tile, lease, worker, device, evidence_threshold FROM ranges"
      " WHERE job = ?",
      {id}, [&](SqlRow& row) {
        job.ranges.push_back({row.Int(0), row.Int(1), row.Int(2), row.Int(3),
                              static_cast<uint32_t>(row.Int(4)), row.Int(5)});
      }));
  RETURN_IF_ERROR(database_->Query(
      "SELECT pattern, hits, retired FROM progress WHERE job = ?", {id}, [&](SqlRow& row) {
        job.progress.push_back({static_cast<uint32_t>(row.Int(0)), row.Int(1), row.Int(2) != 0});
      }));
  return job;
}

absl::StatusOr<std::map<WorkerId, WorkerRecord>> Store::LoadWorkers() {
  std::map<WorkerId, WorkerRecord> workers;
  RETURN_IF_ERROR(database_->Query("SELECT id, record FROM workers", {},
                                   [&](SqlRow& row) { row.Parse(1, workers[row.Int(0)]); }));
  return workers;
}

absl::StatusOr<bool> Store::HasHit(const HitTile& place) {
  ASSIGN_OR_RETURN(
      const uint64_t found,
      database_->QueryInt("SELECT 1 FROM hit_tiles WHERE job = ? AND epoch = ? AND tile = ?",
                          {place.job, place.epoch, place.tile}));
  return found != 0;
}

absl::StatusOr<std::vector<Token>> Store::LoadTokens() {
  std::vector<Token> tokens;
  RETURN_IF_ERROR(
      database_->Query("SELECT admin, name, secret, time FROM tokens", {}, [&](SqlRow& row) {
        tokens.push_back({row.Int(0) != 0, row.Bytes(1), row.Bytes(2), row.Real(3)});
      }));
  return tokens;
}

absl::Status Store::AddToken(const Token& token) {
  return database_->Run("INSERT INTO tokens VALUES (?, ?, ?, ?)",
                        {token.admin, token.name, token.secret, token.time});
}

absl::Status Store::DeleteWorkerToken(const std::string& name) {
  return database_->Run("DELETE FROM tokens WHERE NOT admin AND name = ?", {name});
}

absl::Status Store::AddRateSample(int64_t time, const v1::Fleet& fleet) {
  return database_->Transact([&]() -> absl::Status {
    RETURN_IF_ERROR(database_->Run("INSERT OR REPLACE INTO history VALUES (?, ?, ?)",
                                   {time, fleet.claimed_keys_per_second(), fleet.worker_count()}));
    return database_->Run(
        "DELETE FROM history WHERE (time < ?1 - 3600 AND time % 300 != 0)"
        " OR (time < ?1 - 86400 AND time % 3600 != 0) OR time < ?1 - 30 * 86400",
        {time});
  });
}

absl::Status Store::PutJob(JobId id, const JobRecord& record, bool settled) {
  return database_->Run("UPDATE jobs SET for_fleet = ?, record = ? WHERE id = ?",
                        {!record.local() && !settled, record, id});
}

absl::Status Store::PutRange(JobId job, const Range& range) {
  return database_->Run("INSERT OR REPLACE INTO ranges VALUES (?, ?, ?, ?, ?, ?, ?)",
                        {job, range.end_tile, range.first_tile, range.lease, range.worker,
                         range.device, range.evidence_threshold});
}

absl::Status Store::WriteSchedule(const Changes& changes) {
  for (const auto& [id, row] : changes.jobs) RETURN_IF_ERROR(PutJob(id, row.record, row.settled));
  for (const auto& [id, record] : changes.workers) {
    RETURN_IF_ERROR(
        record ? database_->Run("INSERT OR REPLACE INTO workers VALUES (?, ?)", {id, *record})
               : database_->Run("DELETE FROM workers WHERE id = ?", {id}));
  }
  for (const auto& [key, range] : changes.ranges) {
    RETURN_IF_ERROR(range ? PutRange(key.first, *range)
                          : database_->Run("DELETE FROM ranges WHERE job = ? AND end_tile = ?",
                                           {key.first, key.second}));
  }
  return absl::OkStatus();
}

absl::Status Store::WriteHits(const Changes& changes) {
  for (const auto& [key, row] : changes.progress) {
    RETURN_IF_ERROR(database_->Run("INSERT OR REPLACE INTO progress VALUES (?, ?, ?, ?, ?, ?, ?)",
                                   {key.first, row.pattern, row.hits, row.retired,
                                    row.shown_pattern, row.shown_text, row.near_length}));
  }
  for (const HitRow& hit : changes.hits) {
    RETURN_IF_ERROR(
        database_->Run("INSERT INTO hits VALUES (?, ?, ?, ?, ?, ?, ?)",
                       {hit.job, hit.near, hit.seq, hit.pattern, hit.tripcode, hit.key, hit.time}));
  }
  // In order, so that neighbours share a page.
  std::vector<HitTile> places(changes.hit_tiles.begin(), changes.hit_tiles.end());
  std::ranges::sort(places);
  for (const HitTile& place : places) {
    RETURN_IF_ERROR(database_->Run("INSERT INTO hit_tiles VALUES (?, ?, ?)",
                                   {place.job, place.epoch, place.tile}));
  }
  return absl::OkStatus();
}

absl::StatusOr<JobRecord> ReadJobRecord(Database& database, JobId id) {
  std::optional<JobRecord> record;
  RETURN_IF_ERROR(database.Query("SELECT record FROM jobs WHERE id = ?", {id},
                                 [&](SqlRow& row) { row.Parse(0, record.emplace()); }));
  if (!record) return NoSuchJob(JobName(id));
  return *std::move(record);
}

}  // namespace tripfleet
