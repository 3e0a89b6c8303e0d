#include "cli/job/job_view.h"

#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "cli/output/format.h"

namespace tripfleet {
namespace {

constexpr double kUnluckyChance = 0.9;

double Keys(const std::string& decimal) { return std::strtod(decimal.c_str(), nullptr); }

bool Running(const v1::Job& job) { return job.state() == v1::JOB_STATE_RUNNING; }

bool Unlucky(const v1::Job& job) {
  // The first seconds of an easy job say more about starting up than about luck.
  constexpr double kLeastSeconds = 2;
  return job.end_reason() != v1::END_REASON_FOUND && job.end_reason() != v1::END_REASON_EXHAUSTED &&
         job.running_seconds() > kLeastSeconds && job.hit_count() < job.odds().hits_expected() &&
         job.odds().chance_by_now() > kUnluckyChance;
}

std::string ChanceByNow(const v1::Job& job) {
  return FormatChance(job.odds().chance_by_now()) +
         (job.hit_count() > 0 ? " since the last hit" : "");
}

constexpr char kLuckNote[] = "Only bad luck so far: every key has the same odds.";

std::string Listed(const google::protobuf::RepeatedPtrField<std::string>& first, uint32_t total,
                   const char* separator) {
  const int64_t more = int64_t{total} - first.size();
  return absl::StrCat(absl::StrJoin(first, separator),
                      more > 0 ? " and " + FormatCount(more, "other") : "");
}

std::string MeanRate(const v1::Job& job) {
  return FormatRate(job.running_seconds() > 0 ? KeysTried(job) / job.running_seconds() : 0);
}

std::string CurrentRate(const v1::Job& job) {
  const bool waiting = job.worker_count() == 0 && job.keys_per_second() == 0;
  return waiting ? "waiting for a worker" : FormatRate(job.keys_per_second());
}

std::string MissText(const v1::ClosestMiss& miss) {
  return absl::StrCat("◆", miss.tripcode(), ", ", miss.length(), " characters of ", miss.pattern());
}

std::string ExpectedHits(const v1::Job& job) {
  const double hits = job.odds().hits_expected();
  return (hits > 0 && hits < 0.01 ? "under 0.01" : FormatAmount(hits)) + " expected";
}

std::string HitsText(const v1::Job& job) {
  std::string text = absl::StrCat(job.hit_count(), " found, ", ExpectedHits(job));
  if (job.pattern_count() > 1 && job.options().count() > 0) {
    absl::StrAppend(&text, "; ", job.retired_pattern_count(), " of ",
                    FormatCount(job.pattern_count(), "pattern"), " done");
  }
  return text;
}

std::string CostText(const v1::Job& job) {
  const v1::Cost& cost = job.cost();
  std::string text = FormatMoney(cost.so_far()) + " so far";
  if (cost.per_hour() > 0) absl::StrAppend(&text, ", ", FormatMoney(cost.per_hour()), " an hour");
  if (cost.has_expected() && Running(job)) {
    absl::StrAppend(&text, ", ", FormatMoney(cost.expected()), " expected in all");
  }
  if (job.options().max_cost() > 0) {
    absl::StrAppend(&text, ", capped at ", FormatMoney(job.options().max_cost()));
  }
  return text;
}

bool HasCost(const v1::Job& job) {
  return job.cost().so_far() > 0 || job.cost().per_hour() > 0 || job.options().max_cost() > 0;
}

void AddOddsRows(const v1::Job& job, std::vector<Row>& rows) {
  const v1::Odds& odds = job.odds();
  if (odds.probability() == 0) return;
  rows.push_back({"Chance by now", absl::StrCat(ChanceByNow(job), ", at ",
                                                FormatOdds(odds.probability()), " a key")});
  if (Unlucky(job)) rows.push_back({"", kLuckNote});
  if (!odds.has_seconds_to_next_hit()) return;
  rows.push_back(
      {"Expected wait", absl::StrCat(FormatSeconds(odds.seconds_to_next_hit()), "; 50% in ",
                                     FormatSeconds(odds.seconds_to_50_percent()), ", 95% in ",
                                     FormatSeconds(odds.seconds_to_95_percent()))});
  if (odds.has_seconds_to_finish() && (job.pattern_count() > 1 || job.options().count() > 1)) {
    rows.push_back({"", FormatSeconds(odds.seconds_to_finish()) + " for all wanted hits"});
  }
}

}  // namespace

std::string StateText(const v1::Job& job) {
  switch (job.end_reason()) {
    case v1::END_REASON_FOUND:
      return "done, all found";
    case v1::END_REASON_TIME_LIMIT:
      return "done, out of time";
    case v1::END_REASON_MAX_COST:
      return "paused at its cost cap";
    case v1::END_REASON_EXHAUSTED:
      return "done, no keys left";
    case v1::END_REASON_CANCELLED:
      return "cancelled";
    default:
      return Running(job) ? "running" : "paused";
  }
}

std::string PatternsText(const v1::Job& job) {
  return Listed(job.first_patterns(), job.pattern_count(), " ");
}

double KeysTried(const v1::Job& job) { return Keys(job.keys_tried()); }

std::vector<Row> StatusRows(const v1::Job& job) {
  const v1::JobOptions& options = job.options();
  std::vector<Row> rows = {
      {"Job", job.id()},
      {"State", StateText(job)},
      {"Patterns", PatternsText(job)},
      {"Wanted",
       options.count() == 0 ? "every hit" : FormatCount(options.count(), "hit") + " each"},
      {"Scheme", options.scheme() + (options.long_keys() ? ", long keys" : "")},
  };
  for (Row& row : ProgressRows(job)) rows.push_back(std::move(row));
  if (Keys(job.keys_unverified()) > 0) {
    rows.push_back({"Unverified", FormatAmount(Keys(job.keys_unverified())) +
                                      " keys, claimed by workers that were set aside"});
  }
  for (std::string& obstacle : Obstacles(job)) rows.push_back({"Note", std::move(obstacle)});
  return rows;
}

std::vector<Row> ProgressRows(const v1::Job& job) {
  const double limit = job.options().time_limit_seconds();
  std::vector<Row> rows = {
      {"Rate", Running(job) ? CurrentRate(job) : MeanRate(job) + " on average"},
      {"Keys tried",
       absl::StrCat(FormatAmount(KeysTried(job)), " in ", FormatSeconds(job.running_seconds()),
                    limit > 0 ? "; the limit is " + FormatSeconds(limit) : "")},
      {"Hits", HitsText(job)},
  };
  if (job.worker_count() > 1) rows[0][1] += " on " + FormatCount(job.worker_count(), "worker");
  AddOddsRows(job, rows);
  if (job.has_closest_miss()) rows.push_back({"Closest miss", MissText(job.closest_miss())});
  if (HasCost(job)) rows.push_back({"Cost", CostText(job)});
  return rows;
}

std::string ProgressLine(const v1::Job& job) {
  const v1::Odds& odds = job.odds();
  std::string line = absl::StrCat(FormatSeconds(job.running_seconds()), ": ", CurrentRate(job),
                                  ", ", FormatAmount(KeysTried(job)), " keys tried, ",
                                  FormatCount(job.hit_count(), "hit"), " (", ExpectedHits(job),
                                  "), chance by now ", ChanceByNow(job));
  if (odds.has_seconds_to_next_hit()) {
    absl::StrAppend(&line, ", expected wait ", FormatSeconds(odds.seconds_to_next_hit()),
                    " (50% in ", FormatSeconds(odds.seconds_to_50_percent()), ", 95% in ",
                    FormatSeconds(odds.seconds_to_95_percent()), ")");
  }
  if (HasCost(job)) absl::StrAppend(&line, ", cost ", CostText(job));
  if (job.has_closest_miss())
    absl::StrAppend(&line, ", closest miss ", MissText(job.closest_miss()));
  return absl::StrCat(line, ".", Unlucky(job) ? " " : "", Unlucky(job) ? kLuckNote : "");
}

std::vector<std::string> Obstacles(const v1::Job& job) {
  std::vector<std::string> obstacles;
  if (!job.storage_error().empty()) obstacles.push_back(job.storage_error());
  if (!Running(job)) return obstacles;
  if (job.throttled_by_storage()) {
    obstacles.emplace_back("Hits come faster than they can be stored, which slows the search.");
  }
  const v1::Cost& cost = job.cost();
  if (job.options().max_cost() > 0 && cost.unpriced_worker_count() > 0) {
    obstacles.push_back(
        absl::StrCat("The cost cap keeps out workers without --price-per-hour: ",
                     Listed(cost.unpriced_workers(), cost.unpriced_worker_count(), ", "), "."));
  }
  return obstacles;
}

std::vector<std::string> Summary(const v1::Job& job) {
  std::vector<std::string> lines = {absl::StrCat(
      "Job ", job.id(), " is ", StateText(job), ": ", FormatCount(job.hit_count(), "hit"), " from ",
      FormatAmount(KeysTried(job)), " keys in ", FormatSeconds(job.running_seconds()), " (",
      MeanRate(job), ")", HasCost(job) ? ", for " + FormatMoney(job.cost().so_far()) : "", ".")};
  if (job.end_reason() == v1::END_REASON_EXHAUSTED) {
    const double unverified = Keys(job.keys_unverified());
    lines.push_back(absl::StrCat(
        "The ", job.options().scheme(), " scheme has no more keys to try",
        unverified > 0 ? "; the search of " + FormatAmount(unverified) + " of them is unverified."
                       : "."));
  }
  if (Unlucky(job)) lines.emplace_back(kLuckNote);
  if (job.has_closest_miss() && job.end_reason() != v1::END_REASON_FOUND) {
    lines.push_back("Closest miss: " + MissText(job.closest_miss()) + ".");
  }
  return lines;
}

}  // namespace tripfleet
