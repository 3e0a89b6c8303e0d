#include "worker/lease_queue.h"

#include <algorithm>
#include <limits>

#include "proto/convert.h"
#include "proto/limits.h"

namespace tripfleet {
namespace {

constexpr double kTurnSeconds = 0.25;
// When a device takes up a job, the coordinator needs its rate before the first lease runs out.
constexpr double kEagerSeconds = 1;
constexpr double kEagerIntervalSeconds = 0.25;

bool IsWhole(const v1::Lease& lease, const Layout& layout) {
  if (lease.first_tile() >= lease.end_tile()) return false;
  const uint64_t segments = (lease.end_tile() - 1) / layout.tiles_per_segment -
                            lease.first_tile() / layout.tiles_per_segment + 1;
  return segments == static_cast<uint64_t>(lease.seeds_size()) &&
         std::ranges::all_of(lease.seeds(),
                             [](const std::string& seed) { return seed.size() == sizeof(Seed); });
}

}  // namespace

void LeaseQueue::Receive(const v1::WorkResponse& message) {
  has_news_ |= !std::exchange(stream_open_, true);
  if (unanswered_ && unanswered_->sequence() == message.acknowledged()) {
    Acknowledge(*std::exchange(unanswered_, std::nullopt));
  }
  for (const v1::Lease& lease : message.leases()) Accept(lease);
  for (const uint64_t id : message.recalled_leases()) {
    if (const auto held = leases_.find(id); held != leases_.end()) held->second.recalled = true;
  }
  if (message.report_interval_seconds() > 0) interval_seconds_ = message.report_interval_seconds();
}

void LeaseQueue::StreamLost() {
  stream_open_ = false;
  unanswered_.reset();
}

double LeaseQueue::NextReportTime() const {
  constexpr double kNever = std::numeric_limits<double>::infinity();
  if (!stream_open_ || unanswered_ || left_) return kNever;
  const auto closed = [](const auto& entry) { return entry.second.Closed(); };
  if (has_news_ || pending_hits_ > 0 || pending_keys_ >= kMaxKeysPerReport ||
      std::ranges::any_of(leases_, closed) || (leaving_ && leases_.empty())) {
    return report_time_ + kShortestReportGapSeconds;
  }
  return report_time_ + (report_time_ < eager_until_ ? kEagerIntervalSeconds : interval_seconds_);
}

v1::Report LeaseQueue::TakeReport(double now) {
  v1::Report report;
  report.set_sequence(++sequence_);
  report.set_throttled(std::exchange(throttled_, false));
  unanswered_ = report;
  // Room is shared out, so that a flood of easy hits cannot keep a rare one waiting.
  size_t room = kMaxKeysPerReport;
  size_t claimants = std::ranges::count_if(
      leases_, [](const auto& entry) { return !entry.second.findings.empty(); });
  bool all_closed = true;
  for (const auto& [id, held] : leases_) {
    v1::LeaseReport& lease = *report.add_leases();
    room -= FillLeaseReport(held, held.findings.empty() ? 0 : room / claimants--, lease);
    all_closed &= lease.closed();
    v1::LeaseReport& sent = *unanswered_->add_leases();
    sent.set_lease(id);
    sent.set_end_tile(lease.end_tile());
    sent.set_closed(lease.closed());
  }
  report.set_leaving(leaving_ && all_closed);
  unanswered_->set_leaving(report.leaving());
  report_time_ = now;
  has_news_ = false;
  return report;
}

std::optional<Stretch> LeaseQueue::Next(size_t device, double now,
                                        absl::FunctionRef<bool(uint64_t)> ready) {
  // The oldest lease of the job whose turn it is; turns go round in the order of the jobs' numbers.
  DeviceTurn& turn = devices_[device];
  const uint64_t first_job = now < turn.end_time ? turn.job : turn.job + 1;
  Held* next = nullptr;
  for (auto& [id, held] : leases_) {
    if (held.lease.device() != device || !held.HasTilesLeft() || !ready(held.lease.job())) continue;
    if (next == nullptr || held.lease.job() - first_job < next->lease.job() - first_job) {
      next = &held;
    }
  }
  if (next == nullptr) return std::nullopt;
  if (pending_keys_ >= kMaxPendingKeys) {
    throttled_ = true;
    return std::nullopt;
  }
  if (next->lease.job() != turn.job || now >= turn.end_time) {
    turn.job = next->lease.job();
    turn.end_time = now + kTurnSeconds;
  }
  ++next->in_progress;
  const v1::Lease& lease = next->lease;
  const uint64_t per_segment = next->layout->tiles_per_segment;
  const uint64_t segment = next->started / per_segment;
  const uint64_t end_tile = std::min(lease.end_tile(), (segment + 1) * per_segment);
  return Stretch{.lease = lease.id(),
                 .job = lease.job(),
                 .layout = next->layout,
                 .seed = SeedFromBytes(lease.seeds(segment - lease.first_tile() / per_segment)),
                 .first_tile = next->started,
                 .tiles = static_cast<uint32_t>(end_tile - next->started),
                 .evidence_threshold = lease.evidence_threshold()};
}

void LeaseQueue::Started(uint64_t lease, uint32_t tiles) {
  const auto found = leases_.find(lease);
  if (found != leases_.end() && found->second.in_progress > 0) found->second.started += tiles;
}

void LeaseQueue::Finished(uint64_t lease, uint32_t tiles, const std::vector<Finding>& findings,
                          double now) {
  const auto found = leases_.find(lease);
  if (found == leases_.end() || found->second.in_progress == 0) return;  // Switched off meanwhile.
  Held& held = found->second;
  --held.in_progress;
  held.done += tiles;
  held.done_time = now;
  held.findings.insert(held.findings.end(), findings.begin(), findings.end());
  pending_keys_ += findings.size();
  pending_hits_ += std::ranges::count(findings, true, &Finding::is_hit);
  if (std::exchange(held.first_of_job, false)) {
    has_news_ = true;
    eager_until_ = now + kEagerSeconds;
  }
}

void LeaseQueue::SwitchDevice(size_t device, bool on) {
  devices_[device].on = on;
  has_news_ = true;
  if (on) return;
  for (auto& [id, held] : leases_) {
    if (held.lease.device() != device) continue;
    held.recalled = true;
    held.in_progress = 0;
  }
}

void LeaseQueue::Leave() {
  leaving_ = true;
  for (auto& [id, held] : leases_) held.recalled = true;
}

bool LeaseQueue::HoldsJob(uint64_t job) const {
  return std::ranges::any_of(leases_,
                             [job](const auto& entry) { return entry.second.lease.job() == job; });
}

bool LeaseQueue::HasWork() const {
  return std::ranges::any_of(leases_, [](const auto& entry) { return !entry.second.Closed(); });
}

void LeaseQueue::Accept(const v1::Lease& lease) {
  if (leases_.contains(lease.id())) return;
  const auto layout = std::ranges::find(layouts_, lease.layout(), &Layout::name);
  const bool usable = layout != layouts_.end() && IsWhole(lease, **layout) &&
                      lease.device() < devices_.size() && devices_[lease.device()].on && !leaving_;
  const bool first_of_job = std::ranges::none_of(leases_, [&lease](const auto& entry) {
    const v1::Lease& other = entry.second.lease;
    return other.job() == lease.job() && other.device() == lease.device() && !entry.second.Closed();
  });
  leases_[lease.id()] = {.lease = lease,
                         .layout = usable ? *layout : nullptr,
                         .acknowledged = lease.first_tile(),
                         .done = lease.first_tile(),
                         .started = lease.first_tile(),
                         .recalled = !usable,
                         .first_of_job = first_of_job};
}

void LeaseQueue::Acknowledge(const v1::Report& report) {
  for (const v1::LeaseReport& lease : report.leases()) {
    Held& held = leases_.at(lease.lease());
    held.acknowledged = lease.end_tile();
    while (!held.findings.empty() && held.findings.front().tile < held.acknowledged) {
      --pending_keys_;
      pending_hits_ -= held.findings.front().is_hit ? 1 : 0;
      held.findings.pop_front();
    }
    if (lease.closed()) leases_.erase(lease.lease());
  }
  left_ = report.leaving();
}

size_t LeaseQueue::FillLeaseReport(const Held& held, size_t max_keys, v1::LeaseReport& report) {
  // Progress stops short of the first key that does not fit, so no tile is done before its hit.
  const uint64_t end_tile =
      held.findings.size() > max_keys ? held.findings[max_keys].tile : held.done;
  report.set_job(held.lease.job());
  report.set_lease(held.lease.id());
  report.set_layout(held.lease.layout());
  report.set_first_tile(held.acknowledged);
  report.set_end_tile(end_tile);
  report.set_clock_seconds(held.done_time);
  report.set_closed(held.Closed() && end_tile == held.done);
  for (const Finding& finding : held.findings) {
    if (finding.tile >= end_tile) break;
    v1::KeyPosition& position = finding.is_hit ? *report.add_hits() : *report.add_evidence();
    position.set_tile(finding.tile);
    position.set_index(finding.index);
  }
  return report.hits_size() + report.evidence_size();
}

}  // namespace tripfleet
