#include "tests/rig/rig.h"

#include <cstdlib>

#include "absl/time/clock.h"
#include "common/access/transport.h"
#include "common/log.h"
#include "tests/rig/toy.h"

namespace tripfleet {
namespace {

constexpr absl::Duration kPatience = absl::Minutes(1);

}  // namespace

absl::Span<const Layout* const> ToyLayouts() {
  static const Layout large = ToyLayout("toy-large/1", 256, 1 << 12, 1 << 20);
  static const Layout small = [] {
    Layout layout = ToyLayout("toy-small/1", 256, 256, 16);
    layout.long_keys = true;
    return layout;
  }();
  static const Layout* const layouts[] = {&large, &small};
  return layouts;
}

bool Eventually(const std::function<bool()>& condition) {
  for (const absl::Time end = absl::Now() + kPatience; absl::Now() < end;) {
    if (condition()) return true;
    absl::SleepFor(absl::Milliseconds(20));
  }
  return false;
}

v1::SubmitJobRequest ToyJob(const std::vector<std::string>& patterns, uint64_t count) {
  v1::SubmitJobRequest request;
  request.mutable_options()->set_scheme("toy");
  request.mutable_options()->set_count(count);
  for (const std::string& text : patterns) request.add_patterns()->set_text(text);
  return request;
}

Client::Client(std::shared_ptr<grpc::Channel> channel, std::string secret)
    : channel_(std::move(channel)),
      secret_(std::move(secret)),
      stub_(v1::ClientService::NewStub(channel_)) {}

Client::Client(const JoinToken& token)
    : Client(OpenChannel(token, token.addresses[0]), token.secret) {}

std::unique_ptr<grpc::ClientContext> Client::NewContext() const {
  auto context = std::make_unique<grpc::ClientContext>();
  Authorize(*context, secret_);
  context->set_deadline(absl::ToChronoTime(absl::Now() + kPatience));
  return context;
}

grpc::Status Client::TrySubmit(const std::vector<v1::SubmitJobRequest>& messages, std::string* id) {
  const auto context = NewContext();
  v1::SubmitJobResponse response;
  const auto writer = stub_->SubmitJob(context.get(), &response);
  for (const v1::SubmitJobRequest& message : messages) {
    if (!writer->Write(message)) break;
  }
  writer->WritesDone();
  grpc::Status status = writer->Finish();
  if (id != nullptr) *id = response.job().id();
  return status;
}

std::string Client::Submit(const v1::SubmitJobRequest& request) {
  std::string id;
  const grpc::Status status = TrySubmit({request}, &id);
  EXPECT_TRUE(status.ok()) << status.error_message();
  return id;
}

v1::Job Client::Job(const std::string& id) {
  return Call(&Stub::GetJob, About<v1::GetJobRequest>(id)).job();
}

grpc::Status Client::TryHits(const v1::ListHitsRequest& request, std::vector<v1::Hit>& hits) {
  const auto context = NewContext();
  const auto reader = stub_->ListHits(context.get(), request);
  for (v1::ListHitsResponse page; reader->Read(&page);) {
    hits.insert(hits.end(), page.hits().begin(), page.hits().end());
  }
  return reader->Finish();
}

std::vector<v1::Hit> Client::Hits(const std::string& id, bool near) {
  auto request = About<v1::ListHitsRequest>(id);
  request.set_near(near);
  std::vector<v1::Hit> hits;
  const grpc::Status status = TryHits(request, hits);
  EXPECT_TRUE(status.ok()) << status.error_message();
  return hits;
}

v1::Job Client::Watch(const std::string& id, std::vector<v1::Hit>* hits, uint64_t after_seq) {
  auto request = About<v1::WatchJobRequest>(id);
  request.set_after_seq(after_seq);
  const auto context = NewContext();
  const auto reader = stub_->WatchJob(context.get(), request);
  v1::Job job;
  for (v1::WatchJobResponse news; reader->Read(&news);) {
    if (hits != nullptr) hits->insert(hits->end(), news.hits().begin(), news.hits().end());
    if (news.has_job()) job = news.job();
  }
  const grpc::Status status = reader->Finish();
  EXPECT_TRUE(status.ok()) << status.error_message();
  return job;
}

std::vector<v1::Worker> Client::Workers() {
  std::vector<v1::Worker> workers;
  v1::ListWorkersRequest request;
  request.set_page_size(2);
  do {
    const v1::ListWorkersResponse page = Call(&Stub::ListWorkers, request);
    workers.insert(workers.end(), page.workers().begin(), page.workers().end());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return workers;
}

Rig::Rig() {
  SilenceGrpcLog();
  SetLogLevel(LogLevel::kWarning);
  std::string name = testing::TempDir() + "tripfleet-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) std::abort();
  root_ = name;
  folder_ = root_ / "state";
}

Rig::~Rig() {
  coordinator_.reset();
  std::filesystem::remove_all(root_);
}

CoordinatorOptions Rig::Options(CoordinatorMode mode) const {
  return {.mode = mode,
          .state_folder = folder_,
          .listen = {"127.0.0.1", port_},
          .layouts = ToyLayouts()};
}

void Rig::Start(const CoordinatorOptions& options) {
  coordinator_.reset();
  coordinator_ = Coordinator::Start(options).value();
  if (options.mode == CoordinatorMode::kServe) {
    port_ = coordinator_->address().port;
    admin_ = std::make_unique<Client>(Join(kAdminJoinFile));
  } else {
    admin_ = std::make_unique<Client>(coordinator_->channel(), coordinator_->secret());
  }
}

JoinToken Rig::Join(const char* file) const { return ReadJoinFile(folder_ / file).value(); }

}  // namespace tripfleet
