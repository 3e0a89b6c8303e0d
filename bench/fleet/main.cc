// Benchmarks of the coordinator over gRPC with TLS on loopback. The store is made under $TMPDIR.
//
//   fleet_bench workers COUNT SECONDS   memory, load, the latency of status and the time to pause
//   fleet_bench hits COUNT              hits stored a second, then a restart, then listing them
#include <grpcpp/channel.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <future>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/numbers.h"
#include "bench/fleet/setup.h"
#include "bench/fleet/swarm.h"
#include "common/access/call_metadata.h"
#include "common/access/transport.h"
#include "common/status_macros.h"
#include "proto/convert.h"
#include "tripfleet/v1/client_service.grpc.pb.h"
#include "worker/hub.h"

namespace tripfleet {
namespace {

// The calls of an admin, about one job.
class Admin {
 public:
  explicit Admin(const JoinToken& token, std::string job = "")
      : secret_(token.secret),
        job_(std::move(job)),
        stub_(v1::ClientService::NewStub(OpenChannel(token, token.addresses[0]))) {}

  const std::string& job() const { return job_; }

  absl::Status Submit(const char* pattern) {
    v1::SubmitJobRequest request;
    request.mutable_options()->set_count(0);
    request.add_patterns()->set_text(pattern);
    v1::SubmitJobResponse response;
    const auto context = NewContext();
    const auto writer = stub_->SubmitJob(context.get(), &response);
    writer->WriteLast(request, {});
    RETURN_IF_ERROR(FromGrpcStatus(writer->Finish()));
    job_ = response.job().id();
    return absl::OkStatus();
  }

  absl::StatusOr<v1::Job> Status() {
    v1::GetJobResponse response;
    RETURN_IF_ERROR(
        FromGrpcStatus(stub_->GetJob(NewContext().get(), Request<v1::GetJobRequest>(), &response)));
    return response.job();
  }

  absl::Status Pause() {
    v1::PauseJobResponse response;
    return FromGrpcStatus(
        stub_->PauseJob(NewContext().get(), Request<v1::PauseJobRequest>(), &response));
  }

  absl::StatusOr<uint64_t> CountHits() {
    const auto context = NewContext();
    const auto reader = stub_->ListHits(context.get(), Request<v1::ListHitsRequest>());
    uint64_t hits = 0;
    for (v1::ListHitsResponse page; reader->Read(&page);) hits += page.hits_size();
    RETURN_IF_ERROR(FromGrpcStatus(reader->Finish()));
    return hits;
  }

 private:
  template <typename Message>
  Message Request() const {
    Message request;
    request.set_job_id(job_);
    return request;
  }

  std::unique_ptr<grpc::ClientContext> NewContext() const {
    auto context = std::make_unique<grpc::ClientContext>();
    Authorize(*context, secret_);
    return context;
  }

  const std::string secret_;
  std::string job_;
  const std::unique_ptr<v1::ClientService::Stub> stub_;
};

// In a process of its own, as gRPC would have this thread serve the swarm's connections.
absl::Status ProbeStatus(const std::filesystem::path& folder, const std::string& job, int seconds) {
  ASSIGN_OR_RETURN(const JoinToken token, ReadJoinFile(folder / kAdminJoinFile));
  Admin admin(token, job);
  RETURN_IF_ERROR(admin.Status().status());
  std::vector<double> times_ms;
  for (const double end = WorkerTime() + seconds; WorkerTime() < end;) {
    const double start = WorkerTime();
    RETURN_IF_ERROR(admin.Status().status());
    times_ms.push_back(1000 * (WorkerTime() - start));
    absl::SleepFor(absl::Milliseconds(20));
  }
  std::ranges::sort(times_ms);
  std::printf("status: %zu calls, median %.1f ms, p99 %.1f ms, worst %.1f ms\n", times_ms.size(),
              times_ms[times_ms.size() / 2], times_ms[times_ms.size() * 99 / 100], times_ms.back());
  return absl::OkStatus();
}

absl::Status BenchWorkers(const std::filesystem::path& folder, size_t workers, int seconds) {
  ASSIGN_OR_RETURN(const Server server, StartServer(folder));
  Admin admin(server.admin);
  RETURN_IF_ERROR(admin.Submit("^..........."));
  const auto swarm = Swarm::New(server.worker, {.workers = workers, .keys_per_second = 4});
  const SwarmCounts& counts = swarm->counts();
  double start = WorkerTime();
  RETURN_IF_ERROR(swarm->RunUntil([&] { return counts.with_work == workers; }));
  std::printf("connect: %zu workers in %.1f s\n", workers, WorkerTime() - start);
  const double settled = WorkerTime() + seconds / 6.0;
  RETURN_IF_ERROR(swarm->RunUntil([&] { return WorkerTime() > settled; }));

  start = WorkerTime();
  const SwarmCounts before = counts;
  const double cpu_before = server.process->CpuSeconds();
  Child probe({"probe", folder, admin.job(), std::to_string(seconds)});
  RETURN_IF_ERROR(swarm->RunUntil([&] { return probe.Poll().has_value(); }));
  if (!*probe.Poll()) return absl::InternalError("The probe failed.");
  const double elapsed = WorkerTime() - start;
  std::printf("load: %.0f reports/s, %.0f pieces of evidence/s, %.2f cores\n",
              (counts.reports - before.reports) / elapsed,
              (counts.evidence - before.evidence) / elapsed,
              (server.process->CpuSeconds() - cpu_before) / elapsed);

  start = WorkerTime();
  auto paused = std::async(std::launch::async, [&admin] { return admin.Pause(); });
  RETURN_IF_ERROR(swarm->RunUntil([&] { return counts.with_work == 0; }));
  std::printf("pause: reached every worker in %.2f s\n", WorkerTime() - start);
  std::printf("memory: %.0f MiB at the peak\n", server.process->PeakMebibytes());
  return paused.get();
}

absl::Status BenchHits(const std::filesystem::path& folder, uint64_t hits) {
  ASSIGN_OR_RETURN(Server server, StartServer(folder));
  Admin admin(server.admin);
  RETURN_IF_ERROR(admin.Submit("?"));
  auto swarm =
      Swarm::New(server.worker, {.workers = 4, .keys_per_second = 1e6, .every_key_is_a_hit = true});
  double start = WorkerTime();
  RETURN_IF_ERROR(swarm->RunUntil([&] { return swarm->counts().hits_acknowledged >= hits; }));
  hits = swarm->counts().hits_acknowledged;
  std::printf(
      "store: %.0f hits/s, %.0f a second of the coordinator's CPU time, %.0f MiB at the peak\n",
      hits / (WorkerTime() - start), hits / server.process->CpuSeconds(),
      server.process->PeakMebibytes());
  server.process.reset();
  swarm.reset();

  start = WorkerTime();
  ASSIGN_OR_RETURN(server, StartServer(folder));
  Admin restarted(server.admin, admin.job());
  ASSIGN_OR_RETURN(const v1::Job job, restarted.Status());
  std::printf("restart after kill -9: %.2f s to the first status, with %s hits\n",
              WorkerTime() - start, std::to_string(job.hit_count()).c_str());

  const double mebibytes_before = server.process->PeakMebibytes();
  start = WorkerTime();
  ASSIGN_OR_RETURN(const uint64_t listed, restarted.CountHits());
  std::printf("list: %.0f hits/s, peak memory from %.0f to %.0f MiB\n",
              listed / (WorkerTime() - start), mebibytes_before, server.process->PeakMebibytes());
  if (listed < hits || listed != job.hit_count()) return absl::DataLossError("Hits were lost.");
  return absl::OkStatus();
}

// Workers for bench/dashboard.py, which ends them: GPUs, or a few that hit with every key.
absl::Status Crowd(const std::filesystem::path& folder, size_t first_number, size_t workers,
                   bool hitting) {
  ASSIGN_OR_RETURN(const JoinToken token, ReadJoinFile(folder / kWorkerJoinFile));
  const SwarmOptions options{workers, hitting ? 1e6 : 4, hitting, first_number};
  return Swarm::New(token, options)->RunUntil([] { return false; });
}

absl::Status Run(const std::vector<std::string>& words) {
  const auto number = [&words](size_t place) {
    int value = 0;
    return absl::SimpleAtoi(words[place], &value) ? value : 0;
  };
  if (words.size() == 2 && words[0] == "serve") return Serve(words[1]);
  if (words.size() == 4 && words[0] == "probe") return ProbeStatus(words[1], words[2], number(3));
  if (words.size() == 5 && words[0] == "crowd") {
    return Crowd(words[1], number(2), number(3), words[4] == "hitting");
  }
  const bool workers = words.size() == 3 && words[0] == "workers" && number(2) > 0;
  if (!(workers || (words.size() == 2 && words[0] == "hits")) || number(1) <= 0) {
    return absl::InvalidArgumentError("Usage: fleet_bench workers COUNT SECONDS | hits COUNT");
  }
  std::string folder = std::filesystem::temp_directory_path() / "fleet-bench-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) return absl::ErrnoToStatus(errno, folder);
  const absl::Cleanup remove = [&folder] { std::filesystem::remove_all(folder); };
  return workers ? BenchWorkers(folder, number(1), number(2)) : BenchHits(folder, number(1));
}

}  // namespace
}  // namespace tripfleet

int main(int argc, char** argv) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);  // As in tripfleet.
  setvbuf(stdout, nullptr, _IOLBF, 0);
  const absl::Status status = tripfleet::Run({argv + 1, argv + argc});
  if (!status.ok()) std::fprintf(stderr, "%s\n", std::string(status.message()).c_str());
  return status.ok() ? 0 : 1;
}
