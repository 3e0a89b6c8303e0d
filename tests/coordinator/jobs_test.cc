// The life of a job, through the API.
#include <limits>

#include "tests/coordinator/raw_worker.h"
#include "tests/rig/toy.h"

namespace tripfleet {
namespace {

using Stub = Client::Stub;
using testing::ElementsAre;
using testing::HasSubstr;

class JobsTest : public Rig {
 protected:
  JobsTest() { Restart(); }

  grpc::StatusCode Resume(Client& client, const std::string& id) {
    return client.Try(&Stub::ResumeJob, About<v1::ResumeJobRequest>(id)).error_code();
  }
  grpc::StatusCode Delete(const std::string& id) {
    return admin().Try(&Stub::DeleteJob, About<v1::DeleteJobRequest>(id)).error_code();
  }
  int JobCount() { return admin().Call(&Stub::ListJobs, v1::ListJobsRequest()).jobs_size(); }
};

TEST_F(JobsTest, ARequestIdMakesSubmitSafeToRepeat) {
  v1::SubmitJobRequest request = ToyJob({"Tokyo"}, 1);
  request.set_request_id("once");
  const std::string id = admin().Submit(request);
  Restart();
  EXPECT_EQ(admin().Submit(request), id);
  request.clear_request_id();
  EXPECT_NE(admin().Submit(request), admin().Submit(request));
  EXPECT_EQ(JobCount(), 3);
}

TEST_F(JobsTest, BadJobsAreRefusedAndLeaveNothing) {
  std::vector<v1::SubmitJobRequest> bad(6, ToyJob({"Tokyo"}, 1));
  bad[0].mutable_patterns(0)->set_text("To-kyo");
  bad[1].clear_patterns();
  bad[2].mutable_options()->set_scheme("md5");
  bad[3].mutable_options()->set_max_cost(std::numeric_limits<double>::quiet_NaN());
  bad[4].mutable_options()->set_time_limit_seconds(-1);
  bad[5].set_request_id(std::string(129, 'x'));
  for (const v1::SubmitJobRequest& request : bad) {
    EXPECT_EQ(admin().TrySubmit({request}).error_code(), grpc::INVALID_ARGUMENT)
        << request.DebugString();
  }
  const std::vector<v1::SubmitJobRequest> too_large(
      66, ToyJob(std::vector<std::string>(1024, std::string(1024, 'a')), 1));
  EXPECT_THAT(admin().TrySubmit(too_large).error_message(), HasSubstr("64 MiB"));
  v1::SubmitJobRequest cut_short = ToyJob({"Tokyo"}, 1);
  cut_short.set_pattern_count(2);
  EXPECT_EQ(admin().TrySubmit({cut_short}).error_code(), grpc::ABORTED);
  EXPECT_EQ(JobCount(), 0);
}

TEST_F(JobsTest, ALongListReachesAWorkerWholeAfterARestart) {
  std::vector<std::string> words(15'000);
  for (size_t i = 0; i < words.size(); ++i) words[i] = "^word" + std::to_string(i);
  std::string id;
  ASSERT_TRUE(admin().TrySubmit({ToyJob(words, 1), ToyJob({"^last"}, 0)}, &id).ok());
  Restart();
  v1::GetPatternsRequest request;
  request.set_job(RawWorker(Join(kWorkerJoinFile)).FirstLease().job());
  const auto context = admin().NewContext();
  const auto reader =
      v1::WorkerService::NewStub(admin().channel())->GetPatterns(context.get(), request);
  std::vector<std::string> texts;
  for (v1::GetPatternsResponse chunk; reader->Read(&chunk);) {
    for (const v1::Pattern& pattern : chunk.patterns()) texts.push_back(pattern.text());
  }
  words.emplace_back("^last");
  EXPECT_EQ(texts, words);
  EXPECT_EQ(admin().Job(id).options().count(), 1);
}

TEST_F(JobsTest, JobsArePagedNewestFirst) {
  std::vector<std::string> submitted;
  for (int i = 0; i < 5; ++i) submitted.insert(submitted.begin(), admin().Submit(ToyJob({"a"}, 1)));
  std::vector<std::string> listed;
  v1::ListJobsRequest request;
  request.set_page_size(2);
  do {
    const v1::ListJobsResponse page = admin().Call(&Stub::ListJobs, request);
    EXPECT_LE(page.jobs_size(), 2);
    for (const v1::Job& job : page.jobs()) listed.push_back(job.id());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  EXPECT_EQ(listed, submitted);
  request.set_page_token("junk");
  EXPECT_EQ(admin().Try(&Stub::ListJobs, request).error_code(), grpc::INVALID_ARGUMENT);
}

TEST_F(JobsTest, PauseResumeAndCancelReachAWorkerUnasked) {
  const std::string id = admin().Submit(ToyJob({kAnything}, 0));
  RawWorker worker(Join(kWorkerJoinFile));
  const v1::Lease first = worker.FirstLease();
  admin().Call(&Stub::PauseJob, About<v1::PauseJobRequest>(id));
  EXPECT_THAT(worker.Read().value().recalled_leases(), ElementsAre(first.id()));
  EXPECT_EQ(Resume(admin(), id), grpc::OK);
  const v1::Lease second = worker.Read().value().leases(0);
  admin().Call(&Stub::CancelJob, About<v1::CancelJobRequest>(id));
  EXPECT_THAT(worker.Read().value().recalled_leases(), ElementsAre(second.id()));
  EXPECT_EQ(admin().Watch(id).state(), v1::JOB_STATE_CANCELLED);
  EXPECT_EQ(Resume(admin(), id), grpc::FAILED_PRECONDITION);
}

TEST_F(JobsTest, ATileGivesOneKeyHoweverOftenItIsReported) {
  const std::string id = admin().Submit(ToyJob({kAnything, "^?"}, 0));
  const v1::Lease lease = RawWorker(Join(kWorkerJoinFile)).FirstLease();
  for (const uint32_t index : {0, 0, 1}) {
    Restart();
    RawWorker worker(Join(kWorkerJoinFile));
    worker.Greet();
    ASSERT_TRUE(worker.Report(HitReport(lease, 3, index)));
  }
  EXPECT_EQ(admin().Job(id).keys_tried(), "768");
  const std::vector<v1::Hit> hits = admin().Hits(id);
  ASSERT_EQ(hits.size(), 6);  // One for each key and pattern.
  EXPECT_EQ(hits[0].key(), hits[1].key());
  EXPECT_EQ(hits[1].pattern(), "^?");
}

TEST_F(JobsTest, WatchGoesOnFromASeqAndEndsWithTheCount) {
  const std::string id = admin().Submit(ToyJob({kAnything}, 2500));
  RawWorker worker(Join(kWorkerJoinFile));
  worker.Report(HitReport(worker.FirstLease(), 3000));
  std::vector<v1::Hit> hits;
  const v1::Job job = admin().Watch(id, &hits, /*after_seq=*/100);
  EXPECT_EQ(job.end_reason(), v1::END_REASON_FOUND);
  EXPECT_EQ(job.hit_count(), 2500);
  ASSERT_EQ(hits.size(), 2400);
  for (size_t i = 0; i < hits.size(); ++i) ASSERT_EQ(hits[i].seq(), 101 + i);
}

TEST_F(JobsTest, TheStatusSaysForAWhileThatDevicesWaitForStorage) {
  const std::string id = admin().Submit(ToyJob({kAnything}, 0));
  RawWorker worker(Join(kWorkerJoinFile));
  v1::Report report = HitReport(worker.FirstLease(), 10);
  report.set_throttled(true);
  worker.Report(report);
  EXPECT_TRUE(admin().Job(id).throttled_by_storage());
  EXPECT_TRUE(Eventually([&] { return !admin().Job(id).throttled_by_storage(); }));
}

TEST_F(JobsTest, DeleteErasesAJobThatIsNotRunning) {
  const std::string kept = admin().Submit(ToyJob({kAnything}, 2));
  RawWorker worker(Join(kWorkerJoinFile));
  worker.Report(HitReport(worker.FirstLease(), 2));
  const std::string id = admin().Submit(ToyJob({kAnything}, 0));
  const v1::Lease lease = worker.Read().value().leases(0);
  worker.Report(HitReport(lease, 8000));
  EXPECT_EQ(Delete(id), grpc::FAILED_PRECONDITION);
  admin().Call(&Stub::PauseJob, About<v1::PauseJobRequest>(id));
  EXPECT_EQ(Delete(id), grpc::OK);
  EXPECT_TRUE(worker.Report(HitReport(lease, 8001)));
  EXPECT_EQ(Delete(id), grpc::NOT_FOUND);
  EXPECT_EQ(JobCount(), 1);
  EXPECT_EQ(admin().Hits(kept).size(), 2);
}

TEST_F(JobsTest, ACapKeepsUnpricedWorkersOutAndPausesTheJob) {
  v1::SubmitJobRequest request = ToyJob({kAnything}, 0);
  request.mutable_options()->set_max_cost(0.001);
  const std::string id = admin().Submit(request);
  RawWorker unpriced(Join(kWorkerJoinFile));
  EXPECT_TRUE(unpriced.Greet().value().leases().empty());
  v1::Hello hello = RawHello('b');
  hello.set_price_per_hour(3600);
  RawWorker priced(Join(kWorkerJoinFile));
  priced.FirstLease(hello);
  ASSERT_TRUE(Eventually([&] {
    priced.Report({});
    return admin().Job(id).end_reason() == v1::END_REASON_MAX_COST;
  }));
  const v1::Job job = admin().Job(id);
  EXPECT_EQ(job.state(), v1::JOB_STATE_PAUSED);
  EXPECT_THAT(job.cost().unpriced_workers(), ElementsAre("raw"));
  EXPECT_EQ(job.cost().paid_worker_count(), 1);
  EXPECT_EQ(Resume(admin(), id), grpc::FAILED_PRECONDITION);
  auto raise = About<v1::ResumeJobRequest>(id);
  raise.set_max_cost(1000);
  EXPECT_EQ(admin().Call(&Stub::ResumeJob, raise).job().state(), v1::JOB_STATE_RUNNING);
}

TEST_F(JobsTest, AJobWhoseLayoutIsGoneKeepsItsHitsUnderANewSecret) {
  const std::string id = admin().Submit(ToyJob({kAnything}, 0));
  v1::Lease old_lease;
  {
    RawWorker worker(Join(kWorkerJoinFile));
    old_lease = worker.FirstLease();
    worker.Report(HitReport(old_lease, 3));
  }
  static const Layout successor = ToyLayout("toy-large/2", 256, 1 << 12, 1 << 20);
  static const Layout* const layouts[] = {&successor};
  CoordinatorOptions options = Options();
  options.layouts = layouts;
  Start(options);
  v1::Hello hello = RawHello();
  hello.add_layouts("toy-large/2");
  RawWorker worker(Join(kWorkerJoinFile));
  const v1::Lease lease = worker.FirstLease(hello);
  EXPECT_EQ(lease.first_tile(), 0);
  EXPECT_NE(lease.seeds(0), old_lease.seeds(0));
  EXPECT_EQ(worker.Report(HitReport(old_lease, 5)).value().set_aside_reason(), "");
  worker.Report(HitReport(lease, 3));
  EXPECT_EQ(admin().Hits(id).size(), 6);
  EXPECT_EQ(admin().Job(id).keys_tried(), "1536");
}

TEST_F(JobsTest, SearchesShareAFolderAndEachRunsOnlyItsOwnJob) {
  const std::string fleet_job = admin().Submit(ToyJob({"a"}, 1));
  auto first = Coordinator::Start(Options(CoordinatorMode::kSearch)).value();
  const auto second = Coordinator::Start(Options(CoordinatorMode::kSearch)).value();
  Client first_client(first->channel(), first->secret());
  Client second_client(second->channel(), second->secret());
  const std::string id = first_client.Submit(ToyJob({"b"}, 1));
  EXPECT_EQ(second_client.Job(id).state(), v1::JOB_STATE_RUNNING);
  EXPECT_EQ(Resume(second_client, id), grpc::FAILED_PRECONDITION);
  EXPECT_EQ(Resume(second_client, fleet_job), grpc::FAILED_PRECONDITION);
  EXPECT_EQ(Delete(id), grpc::FAILED_PRECONDITION);
  EXPECT_EQ(RawWorker(Join(kWorkerJoinFile)).Greet().value().leases_size(), 1);

  first.reset();
  Restart();
  EXPECT_EQ(admin().Job(id).state(), v1::JOB_STATE_PAUSED);
  EXPECT_EQ(Resume(second_client, id), grpc::OK);
  EXPECT_EQ(admin().Job(id).state(), v1::JOB_STATE_RUNNING);
}

TEST_F(JobsTest, RecordsCanBeReadAndDeletedButNothingRuns) {
  const std::string id = admin().Submit(ToyJob({kAnything}, 0));
  RawWorker worker(Join(kWorkerJoinFile));
  worker.Report(HitReport(worker.FirstLease(), 4));
  Start(Options(CoordinatorMode::kRecords));
  EXPECT_EQ(admin().Hits(id).size(), 4);
  EXPECT_EQ(admin().Workers().at(0).state(), v1::WORKER_STATE_DISCONNECTED);
  EXPECT_THAT(admin().TrySubmit({ToyJob({"a"}, 1)}).error_message(), HasSubstr("No coordinator"));
  admin().Call(&Stub::CancelJob, About<v1::CancelJobRequest>(id));
  EXPECT_EQ(Delete(id), grpc::OK);
}

}  // namespace
}  // namespace tripfleet
