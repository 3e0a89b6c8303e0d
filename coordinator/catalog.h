// What is fixed about jobs: the layouts that they may use, and the keys and patterns of those that
// are scheduled. Thread-safe, so that rehashing and compiling stay off the scheduler's thread.
#ifndef TRIPFLEET_COORDINATOR_CATALOG_H_
#define TRIPFLEET_COORDINATOR_CATALOG_H_

#include <map>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/types/span.h"
#include "coordinator/scheduler/check.h"
#include "coordinator/store/reader.h"

namespace tripfleet {

class Catalog {
 public:
  explicit Catalog(absl::Span<const Layout* const> layouts) : layouts_(layouts) {}

  // Null if this version has none by that name.
  const Layout* LayoutNamed(std::string_view name) const;
  // The one that a new job gets. InvalidArgument if there is none.
  absl::StatusOr<const Layout*> LayoutFor(const v1::JobOptions& options) const;

  // Takes seconds for a long list. InvalidArgument for a bad pattern.
  absl::StatusOr<std::shared_ptr<const JobPatterns>> Compile(std::vector<PatternSpec> specs,
                                                             const v1::JobOptions& options) const;
  // Those of a stored job, compiled unless it is scheduled.
  absl::StatusOr<std::shared_ptr<const JobPatterns>> PatternsOf(JobId id, Reader& reader) const;

  // Null if the job is not scheduled.
  std::shared_ptr<const JobKeys> Find(JobId id) const;
  std::map<JobId, std::shared_ptr<const JobKeys>> All() const;
  void Put(JobId id, std::shared_ptr<const JobKeys> keys);
  void Erase(JobId id);

 private:
  const absl::Span<const Layout* const> layouts_;
  mutable absl::Mutex mutex_;
  std::map<JobId, std::shared_ptr<const JobKeys>> jobs_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_CATALOG_H_
