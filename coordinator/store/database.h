// One SQLite connection, with typed arguments and absl::Status. Used by one thread at a time.
#ifndef TRIPFLEET_COORDINATOR_STORE_DATABASE_H_
#define TRIPFLEET_COORDINATOR_STORE_DATABASE_H_

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

struct sqlite3;
struct sqlite3_stmt;

namespace google::protobuf {
class MessageLite;
}  // namespace google::protobuf

namespace tripfleet {

// An argument of a statement. Text is bound as a blob and is not copied; messages are serialised.
struct SqlValue {
  // NOLINTBEGIN(google-explicit-constructor): so that arguments can be listed in braces.
  SqlValue(std::integral auto number) : value(static_cast<int64_t>(number)) {}
  SqlValue(double number) : value(number) {}
  SqlValue(const std::string& bytes) : value(std::string_view(bytes)) {}
  SqlValue(const google::protobuf::MessageLite& message) : value(&message) {}
  // NOLINTEND(google-explicit-constructor)

  std::variant<int64_t, double, std::string_view, const google::protobuf::MessageLite*> value;
};

class SqlRow {
 public:
  uint64_t Int(int column) const;
  double Real(int column) const;
  std::string Bytes(int column) const;
  // Fails the query with DataLoss if the column is no such message.
  void Parse(int column, google::protobuf::MessageLite& message);

 private:
  friend class Database;
  explicit SqlRow(sqlite3_stmt* statement) : statement_(statement) {}

  sqlite3_stmt* statement_;
  bool damaged_ = false;
};

class Database {
 public:
  using Arguments = std::initializer_list<SqlValue>;

  // Creates the file, with mode 0600, if there is none.
  static absl::StatusOr<std::unique_ptr<Database>> Open(const std::filesystem::path& path);

  // `sql` is one statement in a string literal, whose address finds it again once it is prepared.
  absl::Status Run(const char* sql, Arguments arguments = {});
  absl::Status Query(const char* sql, Arguments arguments, absl::FunctionRef<void(SqlRow&)> on_row);
  // The first column of the last row, or 0 if there is no row.
  absl::StatusOr<uint64_t> QueryInt(const char* sql, Arguments arguments = {});
  // Several statements.
  absl::Status RunScript(const char* sql);
  // Of the last statement.
  int RowsChanged() const;

  // Commits what `body` does, or undoes it if it or the commit fails.
  absl::Status Transact(absl::FunctionRef<absl::Status()> body);
  // Writes a consistent copy over `target`, without holding up other connections.
  absl::Status CopyTo(Database& target);
  // Makes closing leave the write-ahead log as it is.
  void KeepLogOnClose();

 private:
  struct Closer {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  explicit Database(std::filesystem::path path) : path_(std::move(path)) {}
  absl::Status Check(int code) const;
  absl::StatusOr<sqlite3_stmt*> Bind(const char* sql, Arguments arguments);

  const std::filesystem::path path_;
  std::unique_ptr<sqlite3, Closer> connection_;
  absl::flat_hash_map<const void*, std::unique_ptr<sqlite3_stmt, Closer>> statements_;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_STORE_DATABASE_H_
