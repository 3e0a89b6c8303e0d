// Jobs and workers as clients see them: the stored rows, corrected for what has happened since they
// were written. Holds no keys. Thread-safe.
#ifndef TRIPFLEET_COORDINATOR_VIEWS_H_
#define TRIPFLEET_COORDINATOR_VIEWS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/scheduler_thread.h"
#include "coordinator/store/locks.h"
#include "coordinator/store/reader.h"

namespace tripfleet {

template <typename Item>
struct Page {
  std::vector<Item> items;
  std::string next_token;  // Empty on the last page.
};

class Views {
 public:
  // The references must outlive it.
  Views(Reader& reader, const Locks& locks, const SchedulerThread& thread)
      : reader_(reader), locks_(locks), thread_(thread) {}

  // NotFound if there is no such job.
  absl::StatusOr<v1::Job> ViewJob(JobId id) const;
  // Sizes and tokens are as in the API.
  absl::StatusOr<Page<v1::Job>> ViewJobs(uint32_t page_size, const std::string& page_token) const;
  absl::StatusOr<Page<v1::Worker>> ViewWorkers(uint32_t page_size,
                                               const std::string& page_token) const;

 private:
  absl::StatusOr<v1::Job> Correct(JobRecord record, const v1::Fleet& fleet) const;

  Reader& reader_;
  const Locks& locks_;
  const SchedulerThread& thread_;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_VIEWS_H_
