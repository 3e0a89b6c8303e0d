// The store's tables, and their version.
#ifndef TRIPFLEET_COORDINATOR_STORE_SCHEMA_H_
#define TRIPFLEET_COORDINATOR_STORE_SCHEMA_H_

#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"
#include "coordinator/store/database.h"

namespace tripfleet {

inline constexpr char kStoreFile[] = "tripfleet.db";
inline constexpr uint64_t kSchemaVersion = 1;

// A connection to the folder's store, which is created if there is none. Each commit on it reaches
// the disk. FailedPrecondition, with nothing changed, if the store is from a newer version.
absl::StatusOr<std::unique_ptr<Database>> OpenStoreDatabase(const std::filesystem::path& folder);

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_STORE_SCHEMA_H_
