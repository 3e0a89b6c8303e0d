#include "coordinator/coordinator.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/notification.h"
#include "common/access/private_file.h"
#include "common/access/secret.h"
#include "common/access/transport.h"
#include "common/status_macros.h"
#include "coordinator/backend.h"
#include "coordinator/rpc/services.h"
#include "grpc/health/v1/health.pb.h"

namespace tripfleet {
namespace {

constexpr int kMaxCallThreads = 512;
constexpr size_t kMaxBufferBytes = size_t{4} << 30;
constexpr unsigned kMaxRehashThreads = 8;

// Every worker needs a descriptor, and the usual soft limit is 1,024.
void RaiseFileLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

std::vector<Address> Advertised(std::vector<Address> addresses, const Address& listening) {
  if (addresses.empty()) {
    addresses.push_back(listening);
    std::array<char, HOST_NAME_MAX + 1> name{};
    if (listening.IsWildcard() && gethostname(name.data(), HOST_NAME_MAX) == 0) {
      addresses[0].host = name.data();
    }
  }
  for (Address& address : addresses) {
    if (address.port == 0) address.port = listening.port;
  }
  return addresses;
}

// Its own machine often cannot reach the advertised address, such as that of a tunnel.
std::vector<Address> WithLocal(std::vector<Address> addresses, Address listening) {
  if (listening.IsWildcard()) listening.host = listening.host == "0.0.0.0" ? "127.0.0.1" : "::1";
  if (addresses.size() < kMaxJoinAddresses && std::ranges::count(addresses, listening) == 0) {
    addresses.push_back(std::move(listening));
  }
  return addresses;
}

class RunningCoordinator : public Coordinator {
 public:
  RunningCoordinator(const CoordinatorOptions& options, Store store, std::unique_ptr<Locks> locks)
      : options_(options),
        locks_(std::move(locks)),
        store_(std::move(store)),
        reader_(options.state_folder),
        catalog_(options.layouts),
        ledger_(options.mode, store_, *locks_, catalog_) {}

  ~RunningCoordinator() override {
    if (server_ != nullptr) server_->Shutdown(std::chrono::system_clock::now());
    server_.reset();
    rehash_pool_.reset();
    if (!thread_ || options_.mode != CoordinatorMode::kSearch) return;
    // If this fails the job still shows as paused, as its lock is free.
    thread_
        ->Call([](Ledger& ledger, double now) {
          ledger.PauseAll(now);
          return absl::OkStatus();
        })
        .IgnoreError();
  }

  absl::Status Start() {
    ASSIGN_OR_RETURN(secret_, NewSecret());
    RETURN_IF_ERROR(LoadTokens());
    RETURN_IF_ERROR(ledger_.Load(CoordinatorTime()));
    if (serving()) {
      ASSIGN_OR_RETURN(identity_, LoadOrCreateIdentity(options_.state_folder));
      RETURN_IF_ERROR(ledger_.AdoptFleetJobs(reader_, CoordinatorTime()));
    }
    StartBackend();
    const absl::Status status = StartServer();
    started_.Notify();
    RETURN_IF_ERROR(status);
    if (serving() && options_.dashboard) {
      ASSIGN_OR_RETURN(dashboard_, Dashboard::Start(*options_.dashboard, *backend_));
    }
    return serving() ? WriteJoinFiles() : absl::OkStatus();
  }

  std::shared_ptr<grpc::Channel> channel() override {
    grpc::ChannelArguments arguments;
    arguments.SetMaxReceiveMessageSize(4 * kMaxRequestBytes);
    return server_->InProcessChannel(arguments);
  }
  const std::string& secret() const override { return secret_; }
  const Address& address() const override { return address_; }
  const std::vector<Address>& advertised() const override { return advertised_; }
  std::string dashboard_url() const override {
    return dashboard_ ? "http://" + Advertised({}, dashboard_->address())[0].Text() + "/" : "";
  }

 private:
  bool serving() const { return options_.mode == CoordinatorMode::kServe; }

  absl::Status LoadTokens() {
    tokens_.Accept({.admin = true, .name = "in-process", .secret = secret_});
    ASSIGN_OR_RETURN(const std::vector<Token> stored, store_.LoadTokens());
    for (const Token& token : stored) tokens_.Accept(token);
    for (const bool admin : {false, true}) {
      if (!serving() || tokens_.Find(admin, kDefaultTokenName)) continue;
      RETURN_IF_ERROR(tokens_.Create(store_, admin, kDefaultTokenName, CoordinatorTime()).status());
    }
    return absl::OkStatus();
  }

  void StartBackend() {
    thread_.emplace(ledger_);
    rehash_pool_.emplace(std::clamp(std::thread::hardware_concurrency(), 1U, kMaxRehashThreads));
    views_.emplace(reader_, *locks_, *thread_);
    jobs_.emplace(options_.mode, catalog_, reader_, *views_, *thread_);
    backend_.emplace(Backend{tokens_, catalog_, reader_, *views_, *jobs_, *thread_, *rehash_pool_});
    if (!serving()) return;
    backend_->join_token = [this](const std::string& secret) {
      started_.WaitForNotification();  // A call can come before the port is known here.
      return FormatJoinToken({advertised_, secret, identity_.certificate});
    };
  }

  absl::Status StartServer() {
    if (serving()) {
      RaiseFileLimit();
      grpc::EnableDefaultHealthCheckService(true);
      grpc::reflection::InitProtoReflectionServerBuilderPlugin();
      grpc::health::v1::HealthCheckRequest::descriptor();  // Links it in, for reflection.
    }
    grpc::ServerBuilder builder;
    builder.SetResourceQuota(
        grpc::ResourceQuota().SetMaxThreads(kMaxCallThreads).Resize(kMaxBufferBytes));
    client_service_ = NewClientService(*backend_);
    worker_service_ = NewWorkerService(*backend_);
    builder.RegisterService(client_service_.get()).RegisterService(worker_service_.get());
    int port = 0;
    if (serving())
      ListenWithTls(builder, options_.listen, identity_, &port, NewDoorkeeper(tokens_));
    server_ = builder.BuildAndStart();
    if (server_ == nullptr || (serving() && port == 0)) {
      return absl::UnavailableError(absl::StrCat(
          "Cannot listen on ", options_.listen.Text(),
          ", as the port is in use or the address is not this machine's; choose another with "
          "--listen."));
    }
    address_ = {options_.listen.host, static_cast<uint16_t>(port)};
    if (serving()) advertised_ = Advertised(options_.advertise, address_);
    return absl::OkStatus();
  }

  // The admin's comes last, so that whoever waits for it finds both.
  absl::Status WriteJoinFiles() {
    for (const bool admin : {false, true}) {
      const std::optional<Token> token = tokens_.Find(admin, kDefaultTokenName);
      if (!token) continue;  // Revoked in the moment since the port opened.
      const auto path = options_.state_folder / (admin ? kAdminJoinFile : kWorkerJoinFile);
      const JoinToken join{admin ? WithLocal(advertised_, address_) : advertised_, token->secret,
                           identity_.certificate};
      // Leaving a good file alone lets a coordinator start on a full disk.
      if (const auto old = ReadJoinFile(path); old.ok() && *old == join) continue;
      RETURN_IF_ERROR(WriteJoinFile(path, join));
    }
    return absl::OkStatus();
  }

  const CoordinatorOptions options_;
  const std::unique_ptr<Locks> locks_;
  Store store_;
  Reader reader_;
  Catalog catalog_;
  Ledger ledger_;
  Tokens tokens_;
  std::string secret_;
  Identity identity_;
  Address address_;
  std::vector<Address> advertised_;
  absl::Notification started_;

  std::optional<SchedulerThread> thread_;
  std::optional<ThreadPool> rehash_pool_;
  std::optional<Views> views_;
  std::optional<JobControl> jobs_;
  std::optional<Backend> backend_;
  std::unique_ptr<grpc::Service> client_service_;
  std::unique_ptr<grpc::Service> worker_service_;
  std::unique_ptr<grpc::Server> server_;
  std::unique_ptr<Dashboard> dashboard_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Coordinator>> Coordinator::Start(const CoordinatorOptions& options) {
  RETURN_IF_ERROR(MakePrivateFolder(options.state_folder));
  ASSIGN_OR_RETURN(Store store, Store::Open(options.state_folder));
  ASSIGN_OR_RETURN(std::unique_ptr<Locks> locks, Locks::Open(options.state_folder));
  if (options.mode == CoordinatorMode::kServe) {
    ASSIGN_OR_RETURN(const bool locked, locks->TryLock(Locks::kFolder));
    if (!locked) {
      return absl::FailedPreconditionError(
          absl::StrCat("Another coordinator is using ", options.state_folder.string(),
                       "; stop it, or use another --state folder."));
    }
  }
  auto coordinator =
      std::make_unique<RunningCoordinator>(options, std::move(store), std::move(locks));
  RETURN_IF_ERROR(coordinator->Start());
  return coordinator;
}

}  // namespace tripfleet
