#include "coordinator/scheduler/job.h"

#include <algorithm>
#include <sstream>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "common/pattern/odds.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

constexpr double kRowSeconds = 1;  // A running job's row is never older.
constexpr double kThrottledSeconds = 3;
constexpr double kOutlookSecondsPerPattern = 1e-5;

std::string Decimal(absl::uint128 number) {
  std::ostringstream text;
  text << number;
  return text.str();
}

absl::uint128 FromDecimal(const std::string& text) {
  absl::uint128 number;
  return absl::SimpleAtoi(text, &number) ? number : 0;
}

const char* WhatHappened(v1::JobState state, v1::EndReason reason) {
  switch (reason) {
    case v1::END_REASON_FOUND:
      return "has all its hits";
    case v1::END_REASON_TIME_LIMIT:
      return "has reached its time limit";
    case v1::END_REASON_MAX_COST:
      return "has reached its cost cap";
    case v1::END_REASON_EXHAUSTED:
      return "has tried every key";
    case v1::END_REASON_CANCELLED:
      return "was cancelled";
    default:
      return state == v1::JOB_STATE_RUNNING ? "was resumed" : "was paused";
  }
}

}  // namespace

bool HasEnded(const v1::Job& job) {
  return job.state() == v1::JOB_STATE_DONE || job.state() == v1::JOB_STATE_CANCELLED;
}

absl::Status CheckResumable(const v1::Job& job, const NewLimits& limits) {
  if (HasEnded(job) && job.end_reason() != v1::END_REASON_TIME_LIMIT) {
    return absl::FailedPreconditionError(
        absl::StrCat("Job ", job.id(), " ", WhatHappened(job.state(), job.end_reason()),
                     ", so it cannot be resumed; start a new one."));
  }
  const double cap = limits.max_cost.value_or(job.options().max_cost());
  if (cap > 0 && job.cost().so_far() >= cap) {
    return absl::FailedPreconditionError(absl::StrCat("Job ", job.id(), " has already cost ",
                                                      job.cost().so_far(),
                                                      "; resume it with a higher --max-cost."));
  }
  return absl::OkStatus();
}

Job::Job(const StoredJob& stored, std::shared_ptr<const JobKeys> keys, double now, Changes& changes)
    : id_(stored.id),
      keys_(std::move(keys)),
      changes_(changes),
      record_(stored.record),
      keyspace_(id_, stored.ranges, changes),
      tally_(stored, *keys_->patterns->set, job().options().count(), changes),
      keys_tried_(FromDecimal(job().keys_tried())),
      keys_unverified_(FromDecimal(job().keys_unverified())),
      counted_until_(now) {
  job().set_keyspace_keys(layout().exhaustible ? Decimal(layout().Keys(layout().Tiles())) : "");
}

bool Job::Settled(double now) const {
  const bool wants_hits =
      tally_.live_wanted() > 0 && record_.job().state() != v1::JOB_STATE_CANCELLED;
  return HasEnded(record_.job()) && keyspace_.leases().empty() &&
         !(wants_hits && now < record_.stragglers_until());
}

void Job::Pause(double now) {
  if (running()) SetState(v1::JOB_STATE_PAUSED, v1::END_REASON_UNSPECIFIED, now);
}

absl::Status Job::Resume(const NewLimits& limits, bool local, double now) {
  RETURN_IF_ERROR(CheckResumable(job(), limits));
  CountTime(now);
  v1::JobOptions& options = *job().mutable_options();
  if (limits.max_cost) options.set_max_cost(*limits.max_cost);
  if (limits.time_limit_seconds || job().end_reason() == v1::END_REASON_TIME_LIMIT) {
    const double more = limits.time_limit_seconds.value_or(0);
    options.set_time_limit_seconds(more > 0 ? job().running_seconds() + more : 0);
  }
  record_.set_local(local);
  SetState(v1::JOB_STATE_RUNNING, v1::END_REASON_UNSPECIFIED, now);
  return absl::OkStatus();
}

void Job::Cancel(double now) {
  if (!HasEnded(job())) SetState(v1::JOB_STATE_CANCELLED, v1::END_REASON_CANCELLED, now);
}

void Job::StopIfDue(double now) {
  CountTime(now);
  const v1::JobOptions& options = job().options();
  if (tally_.live_wanted() == 0) {
    // The last hit may come in just after a pause or the time limit.
    if (job().end_reason() != v1::END_REASON_FOUND && job().state() != v1::JOB_STATE_CANCELLED) {
      SetState(v1::JOB_STATE_DONE, v1::END_REASON_FOUND, now);
    }
  } else if (!HasEnded(job()) && keyspace_.AllDone()) {
    SetState(v1::JOB_STATE_DONE, v1::END_REASON_EXHAUSTED, now);
  } else if (running() && options.time_limit_seconds() > 0 &&
             job().running_seconds() >= options.time_limit_seconds()) {
    SetState(v1::JOB_STATE_DONE, v1::END_REASON_TIME_LIMIT, now);
  } else if (running() && has_cost_cap() && job().cost().so_far() >= options.max_cost()) {
    SetState(v1::JOB_STATE_PAUSED, v1::END_REASON_MAX_COST, now);
  }
}

void Job::AddHit(const CheckedHit& hit, double now) {
  if (changes_.hit_tiles.contains(hit.place)) return;
  for (const uint32_t pattern : tally_.Count(hit.matches)) {
    const bool near = pattern >= keys_->patterns->set->wanted();
    if (near) {
      record_.set_near_miss_count(record_.near_miss_count() + 1);
      NoteNearMiss(pattern, hit.tripcode);
    } else {
      job().set_hit_count(job().hit_count() + 1);
      record_.set_hits_expected_since_last(0);
      if (job().closest_miss().pattern() == keys_->patterns->set->specs()[pattern].text) {
        job().clear_closest_miss();
      }
    }
    const uint64_t seq = near ? record_.near_miss_count() : job().hit_count();
    changes_.hits.push_back({id_, near, seq, pattern, hit.tripcode, hit.key, now});
    changes_.hit_tiles.insert(hit.place);
    dirty_ = true;
  }
}

void Job::Credit(uint64_t tiles) {
  keys_tried_ += layout().Keys(tiles);
  const double expected = HitsPerKeyNow() * static_cast<double>(layout().Keys(tiles));
  job().mutable_odds()->set_hits_expected(job().odds().hits_expected() + expected);
  record_.set_hits_expected_since_last(record_.hits_expected_since_last() + expected);
  dirty_ = true;
}

void Job::Discredit(uint64_t tiles) {
  const absl::uint128 keys = std::min(layout().Keys(tiles), keys_tried_);
  keys_tried_ -= keys;
  keys_unverified_ += keys;
  const double expected = HitsPerKeyNow() * static_cast<double>(keys);
  job().mutable_odds()->set_hits_expected(std::max(0.0, job().odds().hits_expected() - expected));
  record_.set_hits_expected_since_last(
      std::max(0.0, record_.hits_expected_since_last() - expected));
  dirty_ = true;
}

void Job::Charge(double cost) {
  job().mutable_cost()->set_so_far(job().cost().so_far() + cost);
  dirty_ = true;
}

void Job::NoteThrottled(double now) { throttled_until_ = now + kThrottledSeconds; }

void Job::NoteStraggler(double now) {
  record_.set_stragglers_until(now + kRememberedSeconds);
  dirty_ = true;
}

void Job::SetActivity(const JobActivity& activity) {
  dirty_ |= activity != activity_;
  activity_ = activity;
}

void Job::Flush(double now) {
  if (!dirty_ && !Settled(now) && !(running() && now >= flush_time_ + kRowSeconds)) return;
  dirty_ = false;
  flush_time_ = now;
  CountTime(now);
  job().set_keys_tried(Decimal(keys_tried_));
  job().set_keys_unverified(Decimal(keys_unverified_));
  job().set_retired_pattern_count(keys_->patterns->set->wanted() - tally_.live_wanted());
  job().set_keys_per_second(running() ? activity_.keys_per_second : 0);
  job().set_worker_count(keyspace_.leases().empty() ? 0 : activity_.workers);
  job().set_throttled_by_storage(running() && now < throttled_until_);
  job().mutable_cost()->set_per_hour(running() ? activity_.cost_per_hour : 0);
  UpdateOdds();
  UpdateOutlook(now);
  changes_.jobs[id_] = {record_, Settled(now)};
}

void Job::SetState(v1::JobState state, v1::EndReason reason, double now) {
  CountTime(now);
  job().set_state(state);
  job().set_end_reason(reason);
  dirty_ = state_changed_ = true;
  changes_.news.push_back(absl::StrCat("Job ", job().id(), " ", WhatHappened(state, reason), "."));
}

void Job::CountTime(double now) {
  if (running()) job().set_running_seconds(job().running_seconds() + now - counted_until_);
  counted_until_ = now;
}

double Job::HitsPerKeyNow() const {
  return tally_.live_wanted() == 0 ? 0
                                   : HitsPerKey(tally_.LiveProbability(), layout().keys_per_tile);
}

void Job::NoteNearMiss(uint32_t pattern, const std::string& tripcode) {
  const PatternSet& patterns = *keys_->patterns->set;
  const NearMiss& near = patterns.near_miss(pattern);
  if (static_cast<uint32_t>(near.length) <= job().closest_miss().length()) return;
  v1::ClosestMiss& closest = *job().mutable_closest_miss();
  closest.set_pattern(patterns.specs()[near.of].text);
  closest.set_length(near.length);
  closest.set_tripcode(tripcode);
}

void Job::UpdateOdds() {
  v1::Odds odds;
  odds.set_probability(tally_.LiveProbability());
  odds.set_hits_expected(job().odds().hits_expected());
  odds.set_chance_by_now(ChanceOfHits(record_.hits_expected_since_last()));
  const double hits_per_key = HitsPerKeyNow();
  if (const double rate = job().keys_per_second(); rate > 0 && hits_per_key > 0) {
    odds.set_seconds_to_next_hit(1 / hits_per_key / rate);
    odds.set_seconds_to_50_percent(KeysForChance(hits_per_key, 0.5) / rate);
    odds.set_seconds_to_95_percent(KeysForChance(hits_per_key, 0.95) / rate);
  }
  *job().mutable_odds() = std::move(odds);
}

void Job::UpdateOutlook(double now) {
  const double rate = job().keys_per_second();
  v1::Cost& cost = *job().mutable_cost();
  cost.clear_expected();
  if (rate <= 0) return;
  std::vector<double> ends_in_seconds;
  if (job().options().count() > 0 && tally_.live_wanted() > 0) {
    const double stale_seconds = kRowSeconds + job().pattern_count() * kOutlookSecondsPerPattern;
    if (!outlook_ ||
        (outlook_->hit_count != job().hit_count() && now >= outlook_->time + stale_seconds)) {
      outlook_ = {tally_.KeysToFinish(layout()), job().hit_count(), now};
    }
    job().mutable_odds()->set_seconds_to_finish(outlook_->keys / rate);
    ends_in_seconds.push_back(outlook_->keys / rate);
  }
  if (layout().exhaustible) {
    const absl::uint128 all = layout().Keys(layout().Tiles());
    const absl::uint128 done = std::min(all, keys_tried_ + keys_unverified_);
    ends_in_seconds.push_back(static_cast<double>(all - done) / rate);
  }
  if (const double limit = job().options().time_limit_seconds(); limit > 0) {
    ends_in_seconds.push_back(std::max(0.0, limit - job().running_seconds()));
  }
  if (cost.per_hour() > 0 && !ends_in_seconds.empty()) {
    cost.set_expected(cost.so_far() + cost.per_hour() * std::ranges::min(ends_in_seconds) / 3600);
  }
}

}  // namespace tripfleet
