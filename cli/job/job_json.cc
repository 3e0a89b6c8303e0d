#include "cli/job/job_json.h"

#include "absl/time/time.h"
#include "cli/job/job_view.h"
#include "cli/output/console.h"
#include "cli/output/json.h"

namespace tripfleet {
namespace {

void AddDefinition(const v1::Job& job, Json& line) {
  const v1::JobOptions& options = job.options();
  line.String("created", TimeText(job.create_time()))
      .String("scheme", options.scheme())
      .Bool("long_keys", options.long_keys())
      .Integer("count", options.count())
      .Number("time_limit_seconds",
              If(options.time_limit_seconds() > 0, options.time_limit_seconds()))
      .Number("max_cost", If(options.max_cost() > 0, options.max_cost()))
      .Integer("pattern_count", job.pattern_count())
      .Strings("first_patterns", {job.first_patterns().begin(), job.first_patterns().end()});
}

void AddOdds(const v1::Odds& odds, Json& line) {
  line.Number("probability", odds.probability())
      .Number("hits_expected", odds.hits_expected())
      .Number("chance_by_now", odds.chance_by_now())
      .Number("seconds_to_next_hit", If(odds.has_seconds_to_next_hit(), odds.seconds_to_next_hit()))
      .Number("seconds_to_50_percent",
              If(odds.has_seconds_to_50_percent(), odds.seconds_to_50_percent()))
      .Number("seconds_to_95_percent",
              If(odds.has_seconds_to_95_percent(), odds.seconds_to_95_percent()))
      .Number("seconds_to_finish", If(odds.has_seconds_to_finish(), odds.seconds_to_finish()));
}

void AddCost(const v1::Cost& cost, Json& line) {
  line.Number("cost", cost.so_far())
      .Number("cost_per_hour", cost.per_hour())
      .Number("expected_cost", If(cost.has_expected(), cost.expected()))
      .Integer("paid_worker_count", cost.paid_worker_count())
      .Number("paid_per_hour", cost.paid_per_hour())
      .Integer("unpriced_worker_count", cost.unpriced_worker_count())
      .Strings("unpriced_workers",
               {cost.unpriced_workers().begin(), cost.unpriced_workers().end()});
}

}  // namespace

std::string JobJson(const v1::Job& job) {
  const bool ended = job.end_reason() != v1::END_REASON_UNSPECIFIED;
  Json line;
  line.String("type", "status")
      .String("job", job.id())
      .String("state", EnumWord(JobState_Name(job.state())))
      .StringOrNull("end_reason", ended ? EnumWord(EndReason_Name(job.end_reason())) : "")
      .String("keys_tried", job.keys_tried())
      .Number("keys_per_second", job.keys_per_second())
      .Integer("hit_count", job.hit_count())
      .Number("running_seconds", job.running_seconds())
      .Number("mean_keys_per_second", KeysTried(job) / job.running_seconds())
      .Integer("retired_pattern_count", job.retired_pattern_count())
      .Integer("worker_count", job.worker_count())
      .StringOrNull("closest_miss", job.closest_miss().tripcode())
      .Integer("closest_miss_length", job.closest_miss().length())
      .Bool("throttled_by_storage", job.throttled_by_storage())
      .StringOrNull("storage_error", job.storage_error())
      .String("keys_unverified", job.keys_unverified())
      .StringOrNull("keyspace_keys", job.keyspace_keys());
  AddDefinition(job, line);
  AddOdds(job.odds(), line);
  AddCost(job.cost(), line);
  return line.Text();
}

absl::Status PrintJobState(const v1::Job& job, bool json) {
  return PrintLine(json ? JobJson(job) : "Job " + job.id() + " is " + StateText(job) + ".");
}

std::string TimeText(const google::protobuf::Timestamp& time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::FromUnixSeconds(time.seconds()),
                          absl::UTCTimeZone());
}

std::string EnumWord(const std::string& name) {
  // The name of each of these enums is two words.
  return name.substr(name.find('_', name.find('_') + 1) + 1);
}

}  // namespace tripfleet
