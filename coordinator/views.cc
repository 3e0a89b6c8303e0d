#include "coordinator/views.h"

#include <algorithm>
#include <limits>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

constexpr uint32_t kDefaultPageSize = 100;
constexpr uint32_t kMaxPageSize = 500;
constexpr size_t kMaxPageBytes = 2 << 20;  // Clients take 4 MiB unless told otherwise.

size_t PageSize(uint32_t asked) {
  return asked == 0 ? kDefaultPageSize : std::min(asked, kMaxPageSize);
}

absl::StatusOr<uint64_t> ParsePageToken(const std::string& token, uint64_t if_empty) {
  uint64_t number = if_empty;
  if (token.empty() || absl::SimpleAtoi(token, &number)) return number;
  return absl::InvalidArgumentError(
      "The page token is not ours; pass on next_page_token as it is.");
}

// For a row that says more is going on than can be.
void ShowAsStopped(v1::Job& job) {
  job.set_keys_per_second(0);
  job.set_worker_count(0);
  job.set_throttled_by_storage(false);
  job.mutable_cost()->set_per_hour(0);
  job.mutable_cost()->clear_expected();
  v1::Odds& odds = *job.mutable_odds();
  odds.clear_seconds_to_next_hit();
  odds.clear_seconds_to_50_percent();
  odds.clear_seconds_to_95_percent();
  odds.clear_seconds_to_finish();
}

void ShowAsDisconnected(v1::Worker& worker) {
  if (worker.state() != v1::WORKER_STATE_SET_ASIDE) worker.set_state(v1::WORKER_STATE_DISCONNECTED);
  worker.set_claimed_keys_per_second(0);
  worker.set_verified_keys_per_second(0);
  for (v1::Device& device : *worker.mutable_devices()) device.set_keys_per_second(0);
}

}  // namespace

absl::StatusOr<v1::Job> Views::ViewJob(JobId id) const {
  ASSIGN_OR_RETURN(JobRecord record, reader_.ReadJob(id));
  return Correct(std::move(record), thread_.fleet());
}

absl::StatusOr<Page<v1::Job>> Views::ViewJobs(uint32_t page_size,
                                              const std::string& page_token) const {
  ASSIGN_OR_RETURN(const uint64_t below,
                   ParsePageToken(page_token, std::numeric_limits<uint64_t>::max()));
  ASSIGN_OR_RETURN(auto rows, reader_.ReadJobs(below, PageSize(page_size) + 1));
  const v1::Fleet fleet = thread_.fleet();
  Page<v1::Job> page;
  for (auto& [number, record] : rows) {
    if (page.items.size() == PageSize(page_size)) {
      page.next_token = absl::StrCat(number + 1);
      break;
    }
    absl::StatusOr<v1::Job> job = Correct(std::move(record), fleet);
    if (absl::IsNotFound(job.status())) continue;
    RETURN_IF_ERROR(job.status());
    page.items.push_back(*std::move(job));
  }
  return page;
}

absl::StatusOr<Page<v1::Worker>> Views::ViewWorkers(uint32_t page_size,
                                                    const std::string& page_token) const {
  ASSIGN_OR_RETURN(const WorkerId first, ParsePageToken(page_token, 0));
  ASSIGN_OR_RETURN(auto rows, reader_.ReadWorkers(first, PageSize(page_size) + 1));
  const bool served = locks_.IsHeld(Locks::kFolder);
  Page<v1::Worker> page;
  size_t bytes = 0;
  for (auto& [id, record] : rows) {
    if (page.items.size() == PageSize(page_size) || bytes > kMaxPageBytes) {
      page.next_token = absl::StrCat(id);
      break;
    }
    v1::Worker& worker = page.items.emplace_back(std::move(*record.mutable_worker()));
    if (!served) ShowAsDisconnected(worker);
    bytes += worker.ByteSizeLong();
  }
  return page;
}

absl::StatusOr<v1::Job> Views::Correct(JobRecord record, const v1::Fleet& fleet) const {
  ASSIGN_OR_RETURN(const JobId id, ParseJobName(record.job().id()));
  if (record.job().state() == v1::JOB_STATE_RUNNING && !locks_.IsHeld(id)) {
    // Either its process has died, or the job ended just now; only the row can tell.
    ASSIGN_OR_RETURN(record, reader_.ReadJob(id));
    ShowAsStopped(*record.mutable_job());
    if (record.local() && record.job().state() == v1::JOB_STATE_RUNNING) {
      record.mutable_job()->set_state(v1::JOB_STATE_PAUSED);
    }
  }
  v1::Job job = std::move(*record.mutable_job());
  if (!fleet.storage_error().empty()) ShowAsStopped(job);
  job.set_storage_error(fleet.storage_error());
  v1::Cost& cost = *job.mutable_cost();
  cost.set_unpriced_worker_count(fleet.unpriced_worker_count());
  *cost.mutable_unpriced_workers() = fleet.unpriced_workers();
  cost.set_paid_worker_count(fleet.paid_worker_count());
  cost.set_paid_per_hour(fleet.paid_per_hour());
  return job;
}

}  // namespace tripfleet
