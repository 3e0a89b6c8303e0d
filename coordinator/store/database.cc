#include "coordinator/store/database.h"

#include <fcntl.h>
#include <google/protobuf/message_lite.h>
#include <sqlite3.h>
#include <unistd.h>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

constexpr int kBusyTimeoutMs = 30'000;

struct Binder {
  sqlite3_stmt* statement;
  int place;

  int operator()(int64_t number) const { return sqlite3_bind_int64(statement, place, number); }
  int operator()(double number) const { return sqlite3_bind_double(statement, place, number); }
  int operator()(std::string_view bytes) const {
    return sqlite3_bind_blob64(statement, place, bytes.data(), bytes.size(), SQLITE_STATIC);
  }
  int operator()(const google::protobuf::MessageLite* message) const {
    const std::string bytes = message->SerializeAsString();
    // NOLINTNEXTLINE(performance-no-int-to-ptr): SQLite's own constant.
    return sqlite3_bind_blob64(statement, place, bytes.data(), bytes.size(), SQLITE_TRANSIENT);
  }
};

}  // namespace

uint64_t SqlRow::Int(int column) const { return sqlite3_column_int64(statement_, column); }

double SqlRow::Real(int column) const { return sqlite3_column_double(statement_, column); }

std::string SqlRow::Bytes(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return bytes == nullptr ? "" : std::string(bytes, sqlite3_column_bytes(statement_, column));
}

void SqlRow::Parse(int column, google::protobuf::MessageLite& message) {
  damaged_ |= !message.ParseFromString(Bytes(column));
}

void Database::Closer::operator()(sqlite3* connection) const { sqlite3_close(connection); }
void Database::Closer::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

absl::StatusOr<std::unique_ptr<Database>> Database::Open(const std::filesystem::path& path) {
  // SQLite gives its log the mode of this file. Closing an existing one would drop this process's
  // locks on it, hence O_EXCL.
  if (const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
      file >= 0) {
    close(file);
  }
  std::unique_ptr<Database> database(new Database(path));
  sqlite3* connection = nullptr;
  // An absolute path is never taken for a URI.
  std::error_code ignored;
  const int code = sqlite3_open_v2(std::filesystem::absolute(path, ignored).c_str(), &connection,
                                   SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  database->connection_.reset(connection);
  RETURN_IF_ERROR(database->Check(code));
  sqlite3_busy_timeout(connection, kBusyTimeoutMs);
  return database;
}

absl::Status Database::Run(const char* sql, Arguments arguments) {
  return Query(sql, arguments, [](SqlRow&) {});
}

absl::Status Database::Query(const char* sql, Arguments arguments,
                             absl::FunctionRef<void(SqlRow&)> on_row) {
  ASSIGN_OR_RETURN(sqlite3_stmt* const statement, Bind(sql, arguments));
  const absl::Cleanup reset = [statement] { sqlite3_reset(statement); };
  SqlRow row(statement);
  int code = SQLITE_ROW;
  while ((code = sqlite3_step(statement)) == SQLITE_ROW) on_row(row);
  return Check(row.damaged_ ? SQLITE_CORRUPT : code);
}

absl::StatusOr<uint64_t> Database::QueryInt(const char* sql, Arguments arguments) {
  uint64_t number = 0;
  RETURN_IF_ERROR(Query(sql, arguments, [&](SqlRow& row) { number = row.Int(0); }));
  return number;
}

absl::Status Database::RunScript(const char* sql) {
  return Check(sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr));
}

int Database::RowsChanged() const { return sqlite3_changes(connection_.get()); }

absl::Status Database::Transact(absl::FunctionRef<absl::Status()> body) {
  RETURN_IF_ERROR(Run("BEGIN IMMEDIATE"));
  absl::Status status = body();
  if (status.ok()) status = Run("COMMIT");
  // After some errors SQLite has already rolled back.
  if (!status.ok()) Run("ROLLBACK").IgnoreError();
  return status;
}

absl::Status Database::CopyTo(Database& target) {
  sqlite3_backup* backup =
      sqlite3_backup_init(target.connection_.get(), "main", connection_.get(), "main");
  if (backup == nullptr) return target.Check(sqlite3_errcode(target.connection_.get()));
  // In one step, as a write between steps would start the copy again.
  const int code = sqlite3_backup_step(backup, -1);
  sqlite3_backup_finish(backup);
  return target.Check(code);
}

void Database::KeepLogOnClose() {
  sqlite3_db_config(connection_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
}

absl::Status Database::Check(int code) const {
  const auto message = [&](const char* remedy) {
    return absl::StrCat("Cannot use the store ", path_.string(), " (", sqlite3_errstr(code), "); ",
                        remedy, ".");
  };
  switch (code) {
    case SQLITE_OK:
    case SQLITE_DONE:
      return absl::OkStatus();
    case SQLITE_BUSY:
      return absl::AbortedError(message("end the other program that is writing to it"));
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      return absl::DataLossError(message("restore a backup, or use another --state folder"));
    case SQLITE_FULL:
    case SQLITE_IOERR:
      return absl::ResourceExhaustedError(message("check the disk, and free some space on it"));
    default:
      return absl::InternalError(message("check the folder's permissions, or use another --state"));
  }
}

absl::StatusOr<sqlite3_stmt*> Database::Bind(const char* sql, Arguments arguments) {
  std::unique_ptr<sqlite3_stmt, Closer>& statement = statements_[sql];
  if (statement == nullptr) {
    sqlite3_stmt* prepared = nullptr;
    RETURN_IF_ERROR(Check(sqlite3_prepare_v2(connection_.get(), sql, -1, &prepared, nullptr)));
    statement.reset(prepared);
  }
  int place = 0;
  for (const SqlValue& argument : arguments) {
    RETURN_IF_ERROR(Check(std::visit(Binder{statement.get(), ++place}, argument.value)));
  }
  return statement.get();
}

}  // namespace tripfleet
