#include "coordinator/dashboard/dashboard.h"

#include "absl/strings/str_cat.h"
#include "common/log.h"
#include "common/status_macros.h"
#include "coordinator/dashboard/admission.h"
#include "coordinator/dashboard/assets.h"
#include "coordinator/dashboard/census.h"
#include "coordinator/dashboard/http_server.h"
#include "coordinator/dashboard/metrics.h"
#include "coordinator/dashboard/page_data.h"

namespace tripfleet {
namespace {

// The page can load only its own files, and its scripts cannot turn text into markup.
constexpr std::pair<const char*, const char*> kCommonHeaders[] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'; trusted-types 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "no-referrer"},
    {"Cache-Control", "no-store"},
};

HttpResponse ErrorResponse(const absl::Status& status) {
  const int code = absl::IsInvalidArgument(status) ? 400 : absl::IsNotFound(status) ? 404 : 500;
  return {code, absl::StrCat(status.message(), "\n")};
}

absl::StatusOr<HttpResponse> JsonResponse(absl::StatusOr<std::string> json) {
  RETURN_IF_ERROR(json.status());
  return HttpResponse{200, *std::move(json), "application/json"};
}

absl::StatusOr<HttpResponse> AssetResponse(const std::string& path) {
  for (const Asset& asset : DashboardAssets()) {
    if (asset.path != path) continue;
    return HttpResponse{200, std::string(asset.bytes), std::string(asset.content_type)};
  }
  return absl::NotFoundError("There is no such page; try / or /metrics.");
}

class RunningDashboard : public Dashboard {
 public:
  RunningDashboard(const Backend& backend, Admission admission)
      : backend_(backend), admission_(std::move(admission)), census_(backend) {}

  absl::Status Listen(const Address& address) {
    const auto answer = [this](const HttpRequest& request) { return Answer(request); };
    ASSIGN_OR_RETURN(server_, HttpServer::Start(address, answer));
    return absl::OkStatus();
  }

  // Nobody asked for this port, so it must not keep a second coordinator from starting.
  absl::Status ListenByDefault() {
    if (Listen({"127.0.0.1", kDashboardPort}).ok()) return absl::OkStatus();
    RETURN_IF_ERROR(Listen({"127.0.0.1", 0}));
    LogInfo(absl::StrCat("Port ", kDashboardPort, " is taken, so the dashboard is on port ",
                         address().port, "; --dashboard sets a fixed one."));
    return absl::OkStatus();
  }

  const Address& address() const override { return server_->address(); }

 private:
  HttpResponse Answer(const HttpRequest& request) {
    std::optional<HttpResponse> response = admission_.Refusal(request);
    if (!response) {
      absl::StatusOr<HttpResponse> routed = Route(request);
      response = routed.ok() ? *std::move(routed) : ErrorResponse(routed.status());
    }
    for (const auto& header : kCommonHeaders) response->headers.push_back(header);
    return *std::move(response);
  }

  absl::StatusOr<HttpResponse> Route(const HttpRequest& request) {
    const std::string& path = request.path;
    if (path == "/data/fleet") return JsonResponse(FleetJson(backend_, request));
    if (path == "/data/job") return JsonResponse(JobJson(backend_, request));
    if (path == "/data/jobs") {
      RETURN_IF_ERROR(census_.Refresh());
      return JsonResponse(JobsJson(census_.jobs(), request));
    }
    if (path == "/data/workers") {
      RETURN_IF_ERROR(census_.Refresh());
      return JsonResponse(WorkersJson(census_.workers(), request));
    }
    if (path == "/metrics") {
      RETURN_IF_ERROR(census_.Refresh());
      return HttpResponse{200, Metrics(backend_.thread.fleet(), census_.jobs(), census_.workers()),
                          kMetricsContentType};
    }
    return AssetResponse(path == "/" ? "/index.html" : path);
  }

  const Backend& backend_;
  const Admission admission_;
  Census census_;  // The server thread's own.
  std::unique_ptr<HttpServer> server_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Dashboard>> Dashboard::Start(const DashboardOptions& options,
                                                            const Backend& backend) {
  Admission admission;
  if (options.NeedsToken()) {
    ASSIGN_OR_RETURN(admission, Admission::ByToken(backend.reader.folder() / kDashboardTokenFile));
  }
  auto dashboard = std::make_unique<RunningDashboard>(backend, std::move(admission));
  RETURN_IF_ERROR(options.listen ? dashboard->Listen(*options.listen)
                                 : dashboard->ListenByDefault());
  return dashboard;
}

}  // namespace tripfleet
