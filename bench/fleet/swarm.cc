#include "bench/fleet/swarm.h"

#include <grpcpp/channel.h>

#include <algorithm>
#include <deque>

#include "absl/strings/str_cat.h"
#include "bench/fleet/setup.h"
#include "common/access/call_metadata.h"
#include "common/access/transport.h"
#include "common/status_macros.h"
#include "tripfleet/v1/worker_service.grpc.pb.h"
#include "worker/hub.h"
#include "worker/lease_queue.h"

namespace tripfleet {
namespace {

constexpr size_t kDiallingAtOnce = 64;
constexpr double kSweepSeconds = 0.02;
constexpr double kLongestRunSeconds = 900;

struct Peer;

struct Tag {
  enum Kind { kStarted, kRead, kWritten };
  Peer* peer;
  Kind kind;
};

struct Peer {
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientAsyncReaderWriter<v1::WorkRequest, v1::WorkResponse>> stream;
  Tag started{this, Tag::kStarted};
  Tag read{this, Tag::kRead};
  Tag written{this, Tag::kWritten};
  v1::WorkRequest request;
  v1::WorkResponse response;
  bool writing = true;
  LeaseQueue queue{1, BenchLayouts()};
  double report_time = std::numeric_limits<double>::infinity();
  double searched_until = 0;
  uint64_t hits_sent = 0;
  bool has_work = false;
};

class RealSwarm : public Swarm {
 public:
  RealSwarm(JoinToken token, const SwarmOptions& options)
      : token_(std::move(token)), options_(options) {}

  ~RealSwarm() override {
    for (Peer& peer : peers_) peer.context.TryCancel();
    events_.Shutdown();
    void* tag = nullptr;
    for (bool ok = false; events_.Next(&tag, &ok);) {
    }
  }

  absl::Status RunUntil(const std::function<bool()>& done) override {
    for (const double end = WorkerTime() + kLongestRunSeconds; !done();) {
      if (WorkerTime() > end) return absl::DeadlineExceededError("The benchmark is stuck.");
      while (peers_.size() < std::min(options_.workers, counts_.connected + kDiallingAtOnce))
        Dial();
      const double now = WorkerTime();
      for (Peer& peer : peers_) {
        if (now >= peer.report_time) SearchAndReport(peer);
      }
      RETURN_IF_ERROR(HandleEvents(absl::Now() + absl::Seconds(kSweepSeconds)));
    }
    return absl::OkStatus();
  }

  const SwarmCounts& counts() const override { return counts_; }

 private:
  void Dial() {
    Peer& peer = peers_.emplace_back();
    v1::Hello& hello = *peer.request.mutable_hello();
    const size_t number = options_.first_number + peers_.size();
    hello.set_instance(absl::StrCat(absl::Dec(number, absl::kZeroPad16)));
    hello.set_name(absl::StrCat("bench-", number));
    hello.set_price_per_hour(2);
    hello.add_layouts(std::string(BenchLayouts()[0]->name));
    *hello.add_devices() = BenchDevice();
    Authorize(peer.context, token_.secret);
    peer.stream = v1::WorkerService::NewStub(OpenChannel(token_, token_.addresses[0]))
                      ->AsyncWork(&peer.context, &events_, &peer.started);
  }

  absl::Status HandleEvents(absl::Time deadline) {
    void* event = nullptr;
    bool ok = false;
    while (absl::Now() < deadline && events_.AsyncNext(&event, &ok, absl::ToChronoTime(deadline)) ==
                                         grpc::CompletionQueue::GOT_EVENT) {
      if (!ok) return absl::UnavailableError("A worker lost its stream.");
      const auto [peer, kind] = *static_cast<Tag*>(event);
      if (kind == Tag::kStarted) peer->stream->Write(peer->request, &peer->written);
      if (kind == Tag::kWritten) peer->writing = false;
      if (kind == Tag::kRead) RETURN_IF_ERROR(Receive(*peer));
      if (kind != Tag::kWritten) peer->stream->Read(&peer->response, &peer->read);
      if (!peer->writing) peer->report_time = peer->queue.NextReportTime();
    }
    return absl::OkStatus();
  }

  absl::Status Receive(Peer& peer) {
    if (!peer.response.set_aside_reason().empty()) {
      return absl::InternalError("A worker was set aside.");
    }
    if (!peer.queue.stream_open()) ++counts_.connected;
    if (peer.response.acknowledged() != 0) {
      counts_.hits_acknowledged += std::exchange(peer.hits_sent, 0);
    }
    peer.queue.Receive(peer.response);
    const bool had_work = std::exchange(peer.has_work, peer.queue.HasWork());
    counts_.with_work += static_cast<int>(peer.has_work) - static_cast<int>(had_work);
    if (!had_work) peer.searched_until = WorkerTime();
    return absl::OkStatus();
  }

  void SearchAndReport(Peer& peer) {
    const double now = WorkerTime();
    Search(peer, now);
    v1::Report& report = *peer.request.mutable_report() = peer.queue.TakeReport(now);
    *report.add_devices() = BenchDevice();
    ++counts_.reports;
    for (const v1::LeaseReport& lease : report.leases()) {
      peer.hits_sent += lease.hits_size();
      counts_.evidence += lease.evidence_size();
    }
    peer.writing = true;
    peer.report_time = peer.queue.NextReportTime();
    peer.stream->Write(peer.request, &peer.written);
  }

  // Catches up on the time since the last report.
  void Search(Peer& peer, double now) const {
    constexpr double kMostAtOnce = 8192;
    const double owed = std::floor((now - peer.searched_until) * options_.keys_per_second);
    peer.searched_until += owed / options_.keys_per_second;
    for (auto left = static_cast<uint32_t>(std::min(owed, kMostAtOnce)); left > 0;) {
      const std::optional<Stretch> next = peer.queue.Next(0, now, [](uint64_t) { return true; });
      if (!next) return;
      const Layout& layout = *next->layout;
      const uint32_t tiles = std::min(left, next->tiles);
      std::vector<Finding> findings;
      for (uint64_t tile = next->first_tile; tile < next->first_tile + tiles; ++tile) {
        const Trip trip =
            layout.scheme->hash(layout.key(next->seed, tile % layout.tiles_per_segment, 0));
        if (options_.every_key_is_a_hit) findings.push_back({tile, 0, /*is_hit=*/true});
        if (IsEvidence(trip, next->evidence_threshold)) findings.push_back({tile, 0, false});
      }
      peer.queue.Started(next->lease, tiles);
      peer.queue.Finished(next->lease, tiles, findings, peer.searched_until);
      left -= tiles;
    }
  }

  static v1::Device BenchDevice() {
    v1::Device device;
    device.set_id("gpu0");
    device.set_name("Simulated GPU for benchmarks");
    device.set_state(v1::DEVICE_STATE_READY);
    device.set_temperature_celsius(60);
    device.set_power_watts(600);
    device.set_clock_mhz(1900);
    return device;
  }

  const JoinToken token_;
  const SwarmOptions options_;
  grpc::CompletionQueue events_;
  std::deque<Peer> peers_;
  SwarmCounts counts_;
};

}  // namespace

std::unique_ptr<Swarm> Swarm::New(const JoinToken& token, const SwarmOptions& options) {
  return std::make_unique<RealSwarm>(token, options);
}

}  // namespace tripfleet
