// What callers with the wrong token, or bad manners, can and cannot do.
#include <grpcpp/generic/generic_stub.h>

#include <future>

#include "tests/coordinator/raw_worker.h"

namespace tripfleet {
namespace {

using Stub = Client::Stub;
using testing::HasSubstr;

constexpr char kReflection[] = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo";

class AccessTest : public Rig {
 protected:
  AccessTest() {
    Restart();
    id_ = admin().Submit(ToyJob({kAnything}, 0));
  }

  // Calls any method with any bytes.
  grpc::Status CallRaw(grpc::ClientContext& context, const std::string& method,
                       const std::string& bytes = "") {
    const grpc::Slice slice(bytes);
    const grpc::ByteBuffer request(&slice, 1);
    grpc::ByteBuffer response;
    std::promise<grpc::Status> status;
    grpc::GenericStub(admin().channel())
        .UnaryCall(&context, method, {}, &request, &response,
                   [&status](const grpc::Status& result) { status.set_value(result); });
    return status.get_future().get();
  }

  static std::vector<std::string> MethodsOf(const std::string& service_name) {
    const auto* service =
        google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(service_name);
    std::vector<std::string> methods(service->method_count());
    for (size_t i = 0; i < methods.size(); ++i) {
      methods[i] = "/" + service_name + "/" + service->method(i)->name();
    }
    return methods;
  }

  std::string id_;
};

TEST_F(AccessTest, OnlyHealthChecksNeedNoToken) {
  std::vector<std::string> methods = MethodsOf("tripfleet.v1.ClientService");
  for (const std::string& method : MethodsOf("tripfleet.v1.WorkerService"))
    methods.push_back(method);
  methods.emplace_back(kReflection);
  methods.emplace_back("/grpc.health.v1.Health/Watch");
  for (const std::string& method : methods) {
    grpc::ClientContext without;
    EXPECT_EQ(CallRaw(without, method).error_code(), grpc::UNAUTHENTICATED) << method;
    grpc::ClientContext wrong;
    Authorize(wrong, std::string(32, 'A'));
    EXPECT_THAT(CallRaw(wrong, method).error_message(), HasSubstr("join file")) << method;
  }
  grpc::ClientContext context;
  EXPECT_TRUE(CallRaw(context, MethodsOf("grpc.health.v1.Health")[0]).ok());
}

TEST_F(AccessTest, AWorkerTokenCanOnlyPingOnTheClientService) {
  const Client worker(Join(kWorkerJoinFile));
  for (const std::string& method : MethodsOf("tripfleet.v1.ClientService")) {
    EXPECT_EQ(CallRaw(*worker.NewContext(), method).error_code(),
              method.ends_with("/Ping") ? grpc::OK : grpc::PERMISSION_DENIED)
        << method;
  }
  EXPECT_EQ(CallRaw(*worker.NewContext(), kReflection).error_code(), grpc::PERMISSION_DENIED);
}

TEST_F(AccessTest, TokensAreAddedAndRevokedWhileRunningAndForGood) {
  v1::AddWorkerTokenRequest add;
  add.set_name("spot-1");
  const JoinToken token =
      ParseJoinToken(admin().Call(&Stub::AddWorkerToken, add).join_token()).value();
  EXPECT_EQ(admin().Try(&Stub::AddWorkerToken, add).error_code(), grpc::ALREADY_EXISTS);
  add.set_name("\x1b[2J");
  EXPECT_EQ(admin().Try(&Stub::AddWorkerToken, add).error_code(), grpc::INVALID_ARGUMENT);
  const JoinToken usual = Join(kWorkerJoinFile);
  Restart();
  EXPECT_EQ(Join(kWorkerJoinFile), usual);

  RawWorker revoked(token);
  RawWorker other(usual);
  ASSERT_TRUE(revoked.Greet(RawHello('a')) && other.Greet(RawHello('b')));
  v1::RevokeWorkerTokenRequest revoke;
  revoke.set_name("spot-1");
  admin().Call(&Stub::RevokeWorkerToken, revoke);
  EXPECT_FALSE(revoked.Finish().ok());
  EXPECT_TRUE(other.Report({}));
  Restart();
  EXPECT_EQ(RawWorker(token).Finish().error_code(), grpc::UNAUTHENTICATED);
  EXPECT_EQ(admin().Call(&Stub::ListWorkerTokens, v1::ListWorkerTokensRequest()).tokens_size(), 1);
}

TEST_F(AccessTest, AnotherProtocolVersionIsToldWhatToDo) {
  grpc::ClientContext context;
  context.AddMetadata("authorization", "Bearer " + admin().secret());
  context.AddMetadata("tripfleet-protocol", "999");
  const grpc::Status status = CallRaw(context, "/tripfleet.v1.WorkerService/Work");
  EXPECT_EQ(status.error_code(), grpc::FAILED_PRECONDITION);
  EXPECT_THAT(status.error_message(), HasSubstr("on both machines"));
}

TEST_F(AccessTest, OversizedAndGarbledMessagesAreRefused) {
  const std::string method = "/tripfleet.v1.ClientService/GetJob";
  EXPECT_EQ(CallRaw(*admin().NewContext(), method, std::string(5 << 20, 'x')).error_code(),
            grpc::RESOURCE_EXHAUSTED);
  EXPECT_FALSE(CallRaw(*admin().NewContext(), method, "\xff\xff\xff").ok());
  EXPECT_EQ(admin().Job(id_).state(), v1::JOB_STATE_RUNNING);
}

TEST_F(AccessTest, AMalformedReportEndsTheStreamAndCountsForNothing) {
  const v1::Lease lease = RawWorker(Join(kWorkerJoinFile)).FirstLease();
  std::vector<v1::Report> bad(4, HitReport(lease, 3));
  bad[0].mutable_leases(0)->mutable_hits()->SwapElements(0, 1);
  bad[1].mutable_leases(0)->set_end_tile(lease.first_tile() + 1);
  bad[2].mutable_leases(0)->set_clock_seconds(std::nan(""));
  bad[3] = HitReport(lease, kMaxKeysPerReport + 1);
  for (const v1::Report& report : bad) {
    RawWorker worker(Join(kWorkerJoinFile));
    worker.Greet();
    worker.Post(report);
    EXPECT_EQ(worker.Finish().error_code(), grpc::INVALID_ARGUMENT);
  }
  RawWorker without_hello(Join(kWorkerJoinFile));
  without_hello.Post(HitReport(lease, 3));
  EXPECT_EQ(without_hello.Finish().error_code(), grpc::INVALID_ARGUMENT);
  EXPECT_EQ(admin().Job(id_).keys_tried(), "0");
}

TEST_F(AccessTest, AWrongHitSetsAWorkerAsideEvenAcrossARestart) {
  admin().Call(&Stub::CancelJob, About<v1::CancelJobRequest>(id_));
  const std::string id = admin().Submit(ToyJob({"^Tokyo2027|^Kyoto2027"}, 1));
  RawWorker liar(Join(kWorkerJoinFile));
  const v1::WorkResponse answer = liar.Report(HitReport(liar.FirstLease(), 1)).value();
  EXPECT_THAT(answer.set_aside_reason(), HasSubstr("no hit"));
  Restart();
  EXPECT_TRUE(RawWorker(Join(kWorkerJoinFile)).Greet().value().leases().empty());
  EXPECT_EQ(admin().Job(id).hit_count(), 0);
  EXPECT_EQ(admin().Job(id).keys_tried(), "0");
}

TEST_F(AccessTest, AWorkerCannotReportOnAnothersLease) {
  const v1::Lease lease = RawWorker(Join(kWorkerJoinFile)).FirstLease(RawHello('a'));
  RawWorker other(Join(kWorkerJoinFile));
  other.Greet(RawHello('b'));
  other.Report(HitReport(lease, 3));
  EXPECT_EQ(admin().Job(id_).keys_tried(), "0");
}

TEST_F(AccessTest, AWorkersTextCannotCarryEscapeCodes) {
  v1::Hello hello = RawHello();
  hello.set_name("\x1b]0;x\a\xc2\x9b" + std::string(1000, 'n'));
  hello.mutable_devices(0)->set_name("gpu\r\n\x1b[2J");
  RawWorker(Join(kWorkerJoinFile)).Greet(hello);
  const v1::Worker worker = admin().Workers().at(0);
  EXPECT_EQ(worker.name(), "?]0;x???" + std::string(56, 'n'));
  EXPECT_EQ(worker.devices(0).name(), "gpu???[2J");
}

TEST_F(AccessTest, AFloodingWorkerIsCutOffOrSlowedAndOthersAreServed) {
  constexpr int kReports = 1000;
  RawWorker flooder(Join(kWorkerJoinFile));
  flooder.Greet(RawHello('a'));
  const absl::Time start = absl::Now();
  for (int i = 0; i < kReports; ++i) flooder.Post({});
  RawWorker other(Join(kWorkerJoinFile));
  EXPECT_TRUE(other.Report(HitReport(other.FirstLease(RawHello('b')), 1)));
  int answers = 0;
  while (answers < kReports && flooder.Read()) ++answers;
  // On a slow disk the commits alone keep it within its allowance.
  EXPECT_LE(answers, 200 + 100 * absl::ToDoubleSeconds(absl::Now() - start));
}

TEST_F(AccessTest, AWatchThatDoesNotReadHoldsNobodyUp) {
  admin().Call(&Stub::CancelJob, About<v1::CancelJobRequest>(id_));
  const std::string long_pattern = "?|[" + std::string(1000, 'a') + "]";
  constexpr int kHits = 64'000;  // 64 MB, far more than a connection buffers.
  const std::string id = admin().Submit(ToyJob({long_pattern}, kHits));
  Client slow(Join(kAdminJoinFile));
  const auto context = slow.NewContext();
  const auto reader = slow.stub().WatchJob(context.get(), About<v1::WatchJobRequest>(id));
  for (int part = 0; part < 8; ++part) {
    RawWorker worker(Join(kWorkerJoinFile));
    ASSERT_TRUE(worker.Report(HitReport(worker.FirstLease(RawHello('a' + part)), kHits / 8)));
  }
  EXPECT_EQ(admin().Watch(id, nullptr, kHits - 1).hit_count(), kHits);
  int hits = 0;
  for (v1::WatchJobResponse news; reader->Read(&news);) hits += news.hits_size();
  EXPECT_EQ(hits, kHits);
}

}  // namespace
}  // namespace tripfleet
