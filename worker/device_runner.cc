#include "worker/device_runner.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "common/status_macros.h"
#include "kernels/self_test.h"
#include "proto/evidence.h"

namespace tripfleet {
namespace {

// A device is dropped at this many errors in a row; a long spell without one clears its record.
constexpr int kErrorsToDrop = 3;
constexpr double kGoodSpellSeconds = 600;
// A driver may compile kernels when it opens a card, and opens cards one at a time.
constexpr int kOpeningHangLimits = 10;

// The hit and the evidence of each tile. Each is hashed again here, so that a faulty device is
// dropped alone and does not get the whole worker set aside.
absl::StatusOr<std::vector<Finding>> Sift(const Pipeline::Finished& finished,
                                          const Assignment& assignment) {
  const Batch& batch = finished.batch;
  const uint64_t segment_start = assignment.stretch.first_tile - batch.first_tile;
  std::vector<Finding> findings;
  for (absl::Span<const Candidate> rest = finished.candidates; !rest.empty();) {
    const auto end = std::ranges::find_if(
        rest, [&rest](const Candidate& candidate) { return candidate.tile != rest[0].tile; });
    const absl::Span<const Candidate> of_tile = rest.first(end - rest.begin());
    rest.remove_prefix(of_tile.size());
    const Candidate* hit = assignment.job->ChooseHit(of_tile, *batch.filter);
    for (const Candidate& candidate : of_tile) {
      const bool is_evidence = IsEvidence(candidate.trip, batch.evidence_threshold);
      if (&candidate != hit && !is_evidence) continue;
      const Layout& layout = *batch.layout;
      if (candidate.tile - batch.first_tile >= batch.tiles ||
          candidate.index >= layout.keys_per_tile ||
          layout.scheme->hash(layout.key(batch.seed, candidate.tile, candidate.index)) !=
              candidate.trip) {
        return absl::DataLossError(
            "It computed a wrong tripcode; check its cooling and any overclocking.");
      }
      const uint64_t tile = segment_start + candidate.tile;
      if (&candidate == hit) findings.push_back({tile, candidate.index, /*is_hit=*/true});
      if (is_evidence) findings.push_back({tile, candidate.index, /*is_hit=*/false});
    }
  }
  return findings;
}

}  // namespace

void DeviceRunner::Run(const std::stop_token& stop) {
  for (int errors = 0;;) {
    const double start_time = WorkerTime();
    const absl::Status status = OpenAndSearch();
    if (status.ok()) return;
    errors = WorkerTime() - start_time > kGoodSpellSeconds ? 1 : errors + 1;
    if (errors == kErrorsToDrop || hung_ || suspicion_ > kSuspicionLimit) {
      return hub_->SetDeviceState(device_, v1::DEVICE_STATE_DROPPED, status);
    }
    hub_->SetDeviceState(device_, v1::DEVICE_STATE_RECOVERING, status);
    if (!Pause(errors * hub_->options().recovery_pause, stop)) return;
  }
}

void DeviceRunner::CheckForHang(absl::Duration elapsed) {
  const uint64_t edges = call_edges_;
  const bool same_call = std::exchange(seen_edges_, edges) == edges && edges % 2 == 1;
  call_time_ = same_call ? call_time_ + elapsed : absl::ZeroDuration();
  const absl::Duration limit = hub_->options().hang_limit * (opening_ ? kOpeningHangLimits : 1);
  if (call_time_ < limit || hung_.exchange(true)) return;
  hub_->SetDeviceState(device_, v1::DEVICE_STATE_DROPPED,
                       absl::DeadlineExceededError(
                           absl::StrCat("It has not answered for ", absl::FormatDuration(limit),
                                        "; reset the card or restart the machine.")));
}

absl::Status DeviceRunner::OpenAndSearch() {
  const WorkerOptions& options = hub_->options();
  opening_ = true;
  ASSIGN_OR_RETURN(std::unique_ptr<Engine> engine,
                   Watched([&] { return options.open_engine(options.devices[device_]); }));
  absl::Status status = Search(*engine);
  // Closing a card after an error can hang as well.
  return Watched([&] {
    engine.reset();
    return status;
  });
}

absl::Status DeviceRunner::Search(Engine& engine) {
  Session session{engine, Pipeline(engine, hub_->options().gentle)};
  RETURN_IF_ERROR(Test(session, *hub_->options().layouts.front()));
  opening_ = false;
  hub_->SetDeviceState(device_, v1::DEVICE_STATE_READY, absl::OkStatus());
  while (true) {
    std::optional<Assignment> assignment;
    if (session.pipeline.HasRoom()) assignment = hub_->Next(device_, session.pipeline.Empty());
    if (assignment) {
      RETURN_IF_ERROR(Submit(session, *std::move(assignment)));
    } else if (session.pipeline.Empty()) {
      return absl::OkStatus();
    } else {
      RETURN_IF_ERROR(Collect(session));
    }
  }
}

absl::Status DeviceRunner::Test(Session& session, const Layout& layout) {
  if (!session.tested.insert(&layout).second) return absl::OkStatus();
  while (!session.pipeline.Empty()) RETURN_IF_ERROR(Collect(session));
  return Watched([&] { return SelfTest(session.engine, layout); });
}

absl::Status DeviceRunner::Submit(Session& session, Assignment assignment) {
  const Stretch& stretch = assignment.stretch;
  RETURN_IF_ERROR(Test(session, *stretch.layout));
  const Batch work{
      .layout = stretch.layout,
      .filter = assignment.job->filter(),
      .seed = stretch.seed,
      .first_tile = static_cast<uint32_t>(stretch.first_tile % stretch.layout->tiles_per_segment),
      .tiles = stretch.tiles,
      .evidence_threshold = stretch.evidence_threshold};
  ASSIGN_OR_RETURN(const uint32_t tiles, Watched([&] { return session.pipeline.Submit(work); }));
  hub_->Started(stretch.lease, tiles);
  session.in_flight.push_back(std::move(assignment));
  return absl::OkStatus();
}

absl::Status DeviceRunner::Collect(Session& session) {
  ASSIGN_OR_RETURN(const Pipeline::Finished finished,
                   Watched([&] { return session.pipeline.Collect(); }));
  const Assignment assignment = std::move(session.in_flight.front());
  session.in_flight.pop_front();
  ASSIGN_OR_RETURN(const std::vector<Finding> findings, Sift(finished, assignment));
  RETURN_IF_ERROR(Audit(finished.batch, findings));
  hub_->Finished(assignment.stretch.lease, finished.batch.tiles, findings);
  return absl::OkStatus();
}

// The coordinator tests the worker as a whole, where one blind device among many would not show.
absl::Status DeviceRunner::Audit(const Batch& batch, const std::vector<Finding>& findings) {
  if (hub_->options().devices.size() == 1) return absl::OkStatus();
  const double keys = static_cast<double>(batch.layout->Keys(batch.tiles));
  suspicion_ = NextSuspicion(suspicion_, keys * batch.evidence_threshold * 0x1p-64,
                             std::ranges::count(findings, false, &Finding::is_hit));
  if (suspicion_ <= kSuspicionLimit) return absl::OkStatus();
  return absl::DataLossError(
      "It finds too few of the tripcodes that it should; check its cooling and any overclocking.");
}

}  // namespace tripfleet
