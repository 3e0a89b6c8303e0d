// A worker's stream, driven message by message.
#ifndef TRIPFLEET_TESTS_COORDINATOR_RAW_WORKER_H_
#define TRIPFLEET_TESTS_COORDINATOR_RAW_WORKER_H_

#include <memory>
#include <optional>

#include "proto/limits.h"
#include "tests/rig/rig.h"
#include "tripfleet/v1/worker_service.grpc.pb.h"

namespace tripfleet {

// Every key matches it, so any position is a hit.
inline constexpr char kAnything[] = "?";

inline v1::Hello RawHello(char instance = 'a') {
  v1::Hello hello;
  hello.set_instance(std::string(kInstanceBytes, instance));
  hello.set_name("raw");
  hello.add_devices()->set_state(v1::DEVICE_STATE_READY);
  for (const Layout* layout : ToyLayouts()) hello.add_layouts(std::string(layout->name));
  return hello;
}

// Claims the lease's first tiles, and key `index` of each as a hit.
inline v1::Report HitReport(const v1::Lease& lease, uint64_t tiles, uint32_t index = 0) {
  v1::Report report;
  v1::LeaseReport& progress = *report.add_leases();
  progress.set_job(lease.job());
  progress.set_lease(lease.id());
  progress.set_layout(lease.layout());
  progress.set_first_tile(lease.first_tile());
  progress.set_end_tile(lease.first_tile() + tiles);
  for (uint64_t tile = progress.first_tile(); tile < progress.end_tile(); ++tile) {
    v1::KeyPosition& hit = *progress.add_hits();
    hit.set_tile(tile);
    hit.set_index(index);
  }
  return report;
}

class RawWorker {
 public:
  explicit RawWorker(const JoinToken& token)
      : client_(token),
        context_(client_.NewContext()),
        stream_(v1::WorkerService::NewStub(client_.channel())->Work(context_.get())) {}
  ~RawWorker() { context_->TryCancel(); }

  // These return the answer, or none if the stream has ended.
  std::optional<v1::WorkResponse> Read() {
    v1::WorkResponse response;
    if (!stream_->Read(&response)) return std::nullopt;
    return response;
  }
  std::optional<v1::WorkResponse> Greet(const v1::Hello& hello = RawHello()) {
    v1::WorkRequest request;
    *request.mutable_hello() = hello;
    stream_->Write(request);
    return Read();
  }
  std::optional<v1::WorkResponse> Report(const v1::Report& report) {
    Post(report);
    std::optional<v1::WorkResponse> response = Read();
    while (response && response->acknowledged() != sequence_) response = Read();
    return response;
  }

  // Does not wait for the answer.
  bool Post(const v1::Report& report) {
    v1::WorkRequest request;
    *request.mutable_report() = report;
    request.mutable_report()->set_sequence(++sequence_);
    return stream_->Write(request);
  }

  // Greets a coordinator that has a job.
  v1::Lease FirstLease(const v1::Hello& hello = RawHello()) {
    const v1::WorkResponse response = Greet(hello).value();
    return response.leases().empty() ? v1::Lease() : response.leases(0);
  }

  // Waits for the coordinator to end the stream.
  grpc::Status Finish() {
    while (Read()) {
    }
    return stream_->Finish();
  }

 private:
  Client client_;
  std::unique_ptr<grpc::ClientContext> context_;
  std::unique_ptr<grpc::ClientReaderWriter<v1::WorkRequest, v1::WorkResponse>> stream_;
  uint64_t sequence_ = 0;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_TESTS_COORDINATOR_RAW_WORKER_H_
