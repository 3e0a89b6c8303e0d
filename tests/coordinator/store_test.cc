// The state folder: its lock, its version, a full disk and backups.
#include "coordinator/store/store.h"

#include <sys/resource.h>

#include <csignal>
#include <fstream>
#include <map>

#include "absl/cleanup/cleanup.h"
#include "common/access/private_file.h"
#include "coordinator/store/reader.h"
#include "coordinator/store/schema.h"
#include "tests/coordinator/raw_worker.h"

namespace tripfleet {
namespace {

using Stub = Client::Stub;
using testing::HasSubstr;

class StoreTest : public Rig {
 protected:
  StoreTest() { Restart(); }

  static std::string StartError(const CoordinatorOptions& options) {
    return std::string(Coordinator::Start(options).status().message());
  }

  std::map<std::string, std::string> Files() const {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
      files[entry.path()] = ReadFileStart(entry.path(), 1 << 30).value();
    }
    return files;
  }

  uint64_t Rows(const char* count_sql) const {
    return OpenStoreDatabase(folder_).value()->QueryInt(count_sql).value();
  }
};

TEST_F(StoreTest, ASecondCoordinatorIsRefusedTheFolderAndThePort) {
  CoordinatorOptions options = Options();
  EXPECT_THAT(StartError(options), HasSubstr("Another coordinator"));
  options.state_folder = root_ / "other";
  EXPECT_THAT(StartError(options), HasSubstr("Cannot listen"));
}

TEST_F(StoreTest, EveryFileIsPrivate) {
  admin().Submit(ToyJob({"a"}, 1));
  using std::filesystem::perms;
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    EXPECT_EQ(entry.status().permissions(), perms::owner_read | perms::owner_write) << entry.path();
  }
}

TEST_F(StoreTest, ANewerSchemaIsRefusedUntouched) {
  coordinator_.reset();
  ASSERT_TRUE(OpenStoreDatabase(folder_).value()->RunScript("PRAGMA user_version = 2").ok());
  const auto before = Files();
  for (const auto mode :
       {CoordinatorMode::kServe, CoordinatorMode::kSearch, CoordinatorMode::kRecords}) {
    EXPECT_THAT(StartError(Options(mode)), HasSubstr("newer version"));
  }
  EXPECT_TRUE(Files() == before);
}

TEST_F(StoreTest, AStoreOfSchemaOneOpensWholeAndResumes) {
  folder_ = root_ / "old";
  std::filesystem::create_directory(folder_);
  const std::string sql = ReadFileStart(SCHEMA_1_SQL, 1 << 20).value();
  ASSERT_TRUE(Database::Open(folder_ / kStoreFile).value()->RunScript(sql.c_str()).ok());
  CoordinatorOptions options = Options();
  options.layouts = AllLayouts();
  Start(options);
  const v1::Job job = admin().Call(&Stub::ListJobs, v1::ListJobsRequest()).jobs().at(0);
  EXPECT_EQ(job.state(), v1::JOB_STATE_PAUSED);
  EXPECT_EQ(job.closest_miss().pattern(), "^Tokyo2027");
  EXPECT_EQ(admin().Hits(job.id()).size(), 2);
  for (const bool near : {false, true}) {
    const v1::Hit hit = admin().Hits(job.id(), near).at(0);
    EXPECT_EQ(kSha1Scheme.Text(kSha1Scheme.hash(hit.key())), hit.tripcode());
  }
  const v1::Job resumed =
      admin().Call(&Stub::ResumeJob, About<v1::ResumeJobRequest>(job.id())).job();
  EXPECT_EQ(resumed.state(), v1::JOB_STATE_RUNNING);
  EXPECT_EQ(resumed.retired_pattern_count(), 1);
  EXPECT_EQ(resumed.keys_tried(), job.keys_tried());
}

TEST_F(StoreTest, AFileThatIsNoDatabaseIsRefusedUntouched) {
  coordinator_.reset();
  std::ofstream(folder_ / kStoreFile) << std::string(5000, 'x');
  const auto before = Files();
  EXPECT_THAT(StartError(Options()), HasSubstr("restore a backup"));
  EXPECT_TRUE(Files() == before);
}

TEST_F(StoreTest, AFullDiskStopsAcknowledgementsAndLosesNothing) {
  const std::string id = admin().Submit(ToyJob({kAnything}, 0));
  RawWorker worker(Join(kWorkerJoinFile));
  const v1::Lease lease = worker.FirstLease();
  ASSERT_TRUE(worker.Report(HitReport(lease, 10)));
  {
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const absl::Cleanup make_room = [&usual] { setrlimit(RLIMIT_FSIZE, &usual); };
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit full{std::filesystem::file_size(folder_ / "tripfleet.db-wal"), usual.rlim_max};
    setrlimit(RLIMIT_FSIZE, &full);

    EXPECT_FALSE(worker.Report(HitReport(lease, 5000)));
    EXPECT_THAT(admin().Job(id).storage_error(), HasSubstr("free some space"));
    EXPECT_EQ(admin().Job(id).keys_tried(), "2560");
    EXPECT_EQ(admin().Hits(id).size(), 10);
    EXPECT_FALSE(admin().TrySubmit({ToyJob({"a"}, 1)}).ok());
  }
  ASSERT_TRUE(Eventually([&] { return admin().Job(id).storage_error().empty(); }));
  RawWorker again(Join(kWorkerJoinFile));
  EXPECT_EQ(again.FirstLease().id(), lease.id());
  ASSERT_TRUE(again.Report(HitReport(lease, 5000)));
  EXPECT_EQ(admin().Hits(id).size(), 5000);
  EXPECT_EQ(admin().Job(id).keys_tried(), "1280000");
}

TEST_F(StoreTest, ABackupOfALiveStoreIsAWorkingStateFolder) {
  const std::string id = admin().Submit(ToyJob({kAnything}, 0));
  const JoinToken token = Join(kWorkerJoinFile);
  RawWorker worker(token);
  const v1::Lease lease = worker.FirstLease();
  worker.Report(HitReport(lease, 100));

  const std::filesystem::path copy = root_ / "copy";
  std::filesystem::create_directory(copy);
  const auto context = admin().NewContext();
  const auto reader = admin().stub().Backup(context.get(), {});
  for (v1::BackupResponse part; reader->Read(&part);) {
    std::ofstream(copy / part.file_name(), std::ios::app) << part.data();
  }
  ASSERT_TRUE(reader->Finish().ok());
  worker.Report(HitReport(lease, 200));

  folder_ = copy;
  Restart();
  EXPECT_EQ(admin().Hits(id).size(), 100);
  // The worker is ahead of the copy, so the tiles whose hits the copy lacks are searched again.
  v1::Lease rest = lease;
  rest.set_first_tile(200);
  RawWorker returning(token);
  returning.Greet();
  EXPECT_EQ(returning.Report(HitReport(rest, 1)).value().leases(0).first_tile(), 100);
  EXPECT_EQ(admin().Job(id).keys_tried(), "25600");
}

TEST_F(StoreTest, DeletingAJobLeavesNoRowAndNoKey) {
  const std::string id = admin().Submit(ToyJob({kAnything}, 3000));
  RawWorker worker(Join(kWorkerJoinFile));
  worker.Report(HitReport(worker.FirstLease(), 3000));
  const std::string key = admin().Hits(id).at(1500).key();
  admin().Call(&Stub::DeleteJob, About<v1::DeleteJobRequest>(id));
  coordinator_.reset();
  EXPECT_EQ(Rows("SELECT count(*) FROM (SELECT id FROM jobs UNION ALL SELECT job FROM hits"
                 " UNION ALL SELECT job FROM hit_tiles UNION ALL SELECT job FROM progress"
                 " UNION ALL SELECT job FROM ranges UNION ALL SELECT job FROM patterns"
                 " UNION ALL SELECT job FROM trash)"),
            0);
  for (const auto& [path, bytes] : Files()) EXPECT_EQ(bytes.find(key), std::string::npos) << path;
}

TEST_F(StoreTest, OldRateSamplesAreThinned) {
  coordinator_.reset();
  Store store = Store::Open(folder_).value();
  constexpr int64_t kNow = int64_t{3600} * 1'000'000;
  const std::vector<int64_t> kept = {29 * 86400, 86400 - 300, 3600 - 10, 0};
  for (const int64_t age : {31 * 86400, 86400 + 300, 3600 + 10}) {
    ASSERT_TRUE(store.AddRateSample(kNow - age, {}).ok());
  }
  for (const int64_t age : kept) ASSERT_TRUE(store.AddRateSample(kNow - age, {}).ok());
  std::vector<int64_t> ages;
  const std::vector<v1::RateSample> history = Reader(folder_).ReadHistory().value();
  ages.reserve(history.size());
  for (const v1::RateSample& sample : history) ages.push_back(kNow - sample.time().seconds());
  EXPECT_EQ(ages, kept);
}

}  // namespace
}  // namespace tripfleet
