#include "coordinator/store/schema.h"

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

// The records are the messages of records.proto. Unsigned numbers are stored by their bits.
constexpr char kTables[] = R"sql(
  CREATE TABLE jobs (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id INTEGER NOT NULL UNIQUE,
    request_id BLOB UNIQUE,
    for_fleet INTEGER NOT NULL,  -- A coordinator takes it up when it starts.
    record BLOB NOT NULL);
  CREATE TABLE patterns (
    job INTEGER, first_pattern INTEGER, chunk BLOB NOT NULL,
    PRIMARY KEY (job, first_pattern));
  CREATE TABLE ranges (
    job INTEGER, end_tile INTEGER, first_tile INTEGER,
    lease INTEGER, worker INTEGER, device INTEGER, evidence_threshold INTEGER,
    PRIMARY KEY (job, end_tile)) WITHOUT ROWID;
  CREATE TABLE progress (
    job INTEGER, pattern INTEGER, hits INTEGER, retired INTEGER,
    shown_pattern INTEGER, shown_text BLOB, near_length INTEGER,
    PRIMARY KEY (job, pattern)) WITHOUT ROWID;
  CREATE TABLE hits (
    job INTEGER, near INTEGER, seq INTEGER, pattern INTEGER, tripcode BLOB, key BLOB, time REAL,
    PRIMARY KEY (job, near, seq)) WITHOUT ROWID;
  CREATE TABLE hit_tiles (
    job INTEGER, epoch INTEGER, tile INTEGER,
    PRIMARY KEY (job, epoch, tile)) WITHOUT ROWID;
  CREATE TABLE trash (job INTEGER PRIMARY KEY);  -- Deleted jobs that still have rows.
  CREATE TABLE workers (id INTEGER PRIMARY KEY, record BLOB NOT NULL);
  CREATE TABLE tokens (
    admin INTEGER, name BLOB, secret BLOB NOT NULL, time REAL,
    PRIMARY KEY (admin, name)) WITHOUT ROWID;
  CREATE TABLE history (time INTEGER PRIMARY KEY, keys_per_second REAL, workers INTEGER);
)sql";

constexpr char kSettings[] = R"sql(
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  PRAGMA secure_delete = ON;
  PRAGMA cache_size = -16384;
  PRAGMA journal_size_limit = 67108864;
)sql";

// Two processes that switch a new file to WAL at once do not wait for each other; one fails.
absl::Status ApplySettings(Database& database) {
  constexpr int kAttempts = 10;
  absl::Status status = database.RunScript(kSettings);
  for (int attempt = 1; attempt < kAttempts && absl::IsAborted(status); ++attempt) {
    absl::SleepFor(attempt * absl::Milliseconds(20));
    status = database.RunScript(kSettings);
  }
  return status;
}

absl::Status CreateTables(Database& database) {
  return database.Transact([&]() -> absl::Status {
    ASSIGN_OR_RETURN(const uint64_t version, database.QueryInt("PRAGMA user_version"));
    if (version != 0) return absl::OkStatus();  // Another process came first.
    return database.RunScript(
        absl::StrCat(kTables, "PRAGMA user_version = ", kSchemaVersion).c_str());
  });
}

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> OpenStoreDatabase(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / kStoreFile;
  std::error_code ignored;
  const bool had_log = std::filesystem::exists(path.string() + "-wal", ignored);
  ASSIGN_OR_RETURN(std::unique_ptr<Database> database, Database::Open(path));
  ASSIGN_OR_RETURN(const uint64_t version, database->QueryInt("PRAGMA user_version"));
  if (version > kSchemaVersion) {
    if (had_log) database->KeepLogOnClose();
    return absl::FailedPreconditionError(absl::StrCat(
        "The store ", path.string(), " is from a newer version of tripfleet (schema ", version,
        ", not ", kSchemaVersion, "); upgrade, or use another --state folder."));
  }
  RETURN_IF_ERROR(ApplySettings(*database));
  if (version == 0) RETURN_IF_ERROR(CreateTables(*database));
  return database;
}

}  // namespace tripfleet
