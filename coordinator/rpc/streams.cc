#include "coordinator/rpc/streams.h"

#include <algorithm>
#include <fstream>
#include <limits>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "common/status_macros.h"
#include "coordinator/store/schema.h"

namespace tripfleet {
namespace {

// A watch polls the store, and so works as well for a job that another process runs. It looks less
// often the longer nothing has happened.
constexpr double kShortestPollSeconds = 0.005;
constexpr double kLongestPollSeconds = 0.1;
constexpr double kPollShareOfQuiet = 0.1;
constexpr double kStatusSeconds = 1;
// How long a job that was stopped waits for the workers' last reports.
constexpr double kSettleSeconds = 1.5;

constexpr size_t kBackupChunkBytes = 1 << 20;

absl::Status ClientGone() { return absl::CancelledError("The client has gone."); }

class Watch {
 public:
  Watch(const Backend& backend, JobId id, uint64_t after_seq)
      : backend_(backend), id_(id), after_seq_(after_seq) {}

  // Fills in what is new, which may be nothing. Returns whether it is the last.
  absl::StatusOr<bool> Next(v1::WatchJobResponse& response, double now) {
    ASSIGN_OR_RETURN(v1::Job job, backend_.views.ViewJob(id_));
    if (after_seq_ < job.hit_count()) {
      RETURN_IF_ERROR(backend_.reader.ReadHits(id_, false, after_seq_, *response.mutable_hits()));
      // So that the status counts every hit that has been sent.
      while (!response.hits().empty() && response.hits().rbegin()->seq() > job.hit_count()) {
        response.mutable_hits()->RemoveLast();
      }
      after_seq_ = response.hits().empty() ? job.hit_count() : response.hits().rbegin()->seq();
    }
    if (!HasEnded(job)) end_time_ = kNotEnded;
    const bool last = HasEnded(job) && after_seq_ >= job.hit_count() && Settled(job, now);
    // Of an ended job only the last status is sent, so that a client may stop at it.
    const bool due = state_ != job.state() || now >= status_time_ + kStatusSeconds;
    if (last || (due && !HasEnded(job))) {
      state_ = job.state();
      status_time_ = now;
      *response.mutable_job() = std::move(job);
    }
    return last;
  }

 private:
  static constexpr double kNotEnded = std::numeric_limits<double>::infinity();

  bool Settled(const v1::Job& job, double now) {
    end_time_ = std::min(end_time_, now);
    return job.end_reason() == v1::END_REASON_FOUND || job.worker_count() == 0 ||
           now >= end_time_ + kSettleSeconds;
  }

  const Backend& backend_;
  const JobId id_;
  uint64_t after_seq_;
  v1::JobState state_ = v1::JOB_STATE_UNSPECIFIED;
  double status_time_ = 0;
  double end_time_ = kNotEnded;
};

absl::Status StreamFile(const char* name, std::ifstream& file, Writer<v1::BackupResponse> write) {
  v1::BackupResponse response;
  response.set_file_name(name);
  while (file) {
    std::string& data = *response.mutable_data();
    data.resize(kBackupChunkBytes);
    file.read(data.data(), data.size());
    data.resize(file.gcount());
    if (!data.empty() && !write(response)) return ClientGone();
  }
  if (file.eof()) return absl::OkStatus();
  return absl::DataLossError(absl::StrCat("Cannot read ", name, " to its end; check the disk."));
}

}  // namespace

absl::Status StreamHits(const Backend& backend, const v1::ListHitsRequest& request,
                        Writer<v1::ListHitsResponse> write) {
  ASSIGN_OR_RETURN(const JobId id, ParseJobName(request.job_id()));
  ASSIGN_OR_RETURN(const JobRecord record, backend.reader.ReadJob(id));
  // Without an end fixed now, a job with many hits could keep this going for ever.
  const uint64_t last_seq = request.near() ? record.near_miss_count() : record.job().hit_count();
  v1::ListHitsResponse response;
  for (uint64_t seq = request.after_seq(); seq < last_seq; seq = response.hits().rbegin()->seq()) {
    response.Clear();
    RETURN_IF_ERROR(backend.reader.ReadHits(id, request.near(), seq, *response.mutable_hits()));
    if (response.hits().empty()) return NoSuchJob(request.job_id());  // Deleted meanwhile.
    if (!write(response)) return ClientGone();
  }
  return absl::OkStatus();
}

absl::Status StreamWatch(const Backend& backend, const v1::WatchJobRequest& request,
                         Writer<v1::WatchJobResponse> write, absl::FunctionRef<bool()> cancelled) {
  ASSIGN_OR_RETURN(const JobId id, ParseJobName(request.job_id()));
  Watch watch(backend, id, request.after_seq());
  double news_time = CoordinatorTime();
  while (!cancelled()) {
    const double now = CoordinatorTime();
    v1::WatchJobResponse response;
    ASSIGN_OR_RETURN(const bool last, watch.Next(response, now));
    const bool has_hits = !response.hits().empty();
    if ((has_hits || response.has_job()) && !write(response)) break;
    if (last) return absl::OkStatus();
    if (has_hits) {
      news_time = now;
    } else {
      absl::SleepFor(absl::Seconds(std::clamp((now - news_time) * kPollShareOfQuiet,
                                              kShortestPollSeconds, kLongestPollSeconds)));
    }
  }
  return ClientGone();
}

absl::Status StreamBackup(const Backend& backend, Writer<v1::BackupResponse> write) {
  ASSIGN_OR_RETURN(std::ifstream store, backend.reader.Snapshot());
  RETURN_IF_ERROR(StreamFile(kStoreFile, store, write));
  // A folder that has only ever held searches has none.
  constexpr char kIdentityFile[] = "identity.pem";
  std::error_code ignored;
  const std::filesystem::path path = backend.reader.folder() / kIdentityFile;
  if (!std::filesystem::exists(path, ignored)) return absl::OkStatus();
  std::ifstream identity(path, std::ios::binary);
  return StreamFile(kIdentityFile, identity, write);
}

}  // namespace tripfleet
