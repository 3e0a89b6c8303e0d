#include "coordinator/dashboard/page_data.h"

#include <google/protobuf/util/json_util.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/status_macros.h"
#include "coordinator/dashboard/census.h"
#include "tripfleet/v1/client_service.pb.h"

namespace tripfleet {
namespace {

constexpr uint64_t kJobsPerPage = 6;
constexpr uint64_t kHitsPerPage = 10;
constexpr uint64_t kWorkersPerPage = 25;

absl::StatusOr<std::string> ToJson(const google::protobuf::Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  std::string json;
  if (google::protobuf::util::MessageToJsonString(message, &json, options).ok()) return json;
  return absl::InternalError("A stored record cannot be shown; restore the store from a backup.");
}

// The part of a list that a request asks for.
struct Window {
  uint64_t total;
  uint64_t page;
  uint64_t page_size;

  uint64_t begin() const { return page * page_size; }
  uint64_t end() const { return std::min(total, begin() + page_size); }
};

absl::StatusOr<Window> ReadWindow(const HttpRequest& request, uint64_t total, uint64_t page_size) {
  const std::string text = request.Parameter("page");
  uint64_t page = 0;
  if (!text.empty() && !absl::SimpleAtoi(text, &page)) {
    return absl::InvalidArgumentError("The page is not a whole number; count from 0.");
  }
  return Window{total, std::min(page, total == 0 ? 0 : (total - 1) / page_size), page_size};
}

// `item` gives the message at a place in the whole list.
absl::StatusOr<std::string> ListJson(const Window& window, const auto& item) {
  std::vector<std::string> items;
  for (uint64_t place = window.begin(); place < window.end(); ++place) {
    ASSIGN_OR_RETURN(items.emplace_back(), ToJson(item(place)));
  }
  return absl::StrCat(R"({"total":)", window.total, R"(,"page":)", window.page, R"(,"page_size":)",
                      window.page_size, R"(,"items":[)", absl::StrJoin(items, ","), "]}");
}

// Copies what may be shown, so that a secret that is added to Hit stays behind too.
v1::Hit WithoutKey(const v1::Hit& hit) {
  v1::Hit shown;
  shown.set_seq(hit.seq());
  shown.set_tripcode(hit.tripcode());
  shown.set_pattern(hit.pattern());
  *shown.mutable_find_time() = hit.find_time();
  return shown;
}

bool Holds(const std::string& text, const std::string& part) {
  return !std::ranges::search(text, part, {}, absl::ascii_tolower, absl::ascii_tolower).empty();
}

bool Matches(const v1::Worker& worker, const std::string& filter) {
  return filter.empty() || Holds(worker.name(), filter) || Holds(worker.id(), filter) ||
         std::ranges::any_of(worker.devices(), [&](const v1::Device& device) {
           return Holds(device.name(), filter);
         });
}

// Trouble first, and workers that have left last.
double Urgency(const v1::Worker& worker) {
  if (worker.state() == v1::WORKER_STATE_SET_ASIDE) return 4;
  if (worker.state() == v1::WORKER_STATE_DISCONNECTED) return 0;
  const auto ailing = [](const v1::Device& device) { return !device.problem().empty(); };
  if (std::ranges::any_of(worker.devices(), ailing)) return 3;
  return worker.state() == v1::WORKER_STATE_WORKING ? 2 : 1;
}

// Workers are listed from the highest rank down, and then by name.
using Rank = double (*)(const v1::Worker&);

absl::StatusOr<Rank> RankNamed(const std::string& name) {
  using v1::Worker;
  constexpr std::pair<const char*, Rank> kRanks[] = {
      {"", Urgency},
      {"state", Urgency},
      {"name", [](const Worker&) { return 0.0; }},
      {"claimed", [](const Worker& worker) { return worker.claimed_keys_per_second(); }},
      {"verified", [](const Worker& worker) { return worker.verified_keys_per_second(); }},
      {"temperature", [](const Worker& worker) { return TemperatureCelsius(worker).value_or(0); }},
      {"price", [](const Worker& worker) { return worker.price_per_hour(); }},
  };
  for (const auto& [known, rank] : kRanks) {
    if (name == known) return rank;
  }
  return absl::InvalidArgumentError(
      "There is no such order; sort by state, name, claimed, verified, temperature or price.");
}

struct RankedWorker {
  double rank;
  const v1::Worker* worker;

  bool operator<(const RankedWorker& other) const {
    return std::tie(other.rank, worker->name(), worker->id()) <
           std::tie(rank, other.worker->name(), other.worker->id());
  }
};

}  // namespace

absl::StatusOr<std::string> FleetJson(const Backend& backend, const HttpRequest& request) {
  v1::GetFleetResponse response;
  *response.mutable_fleet() = backend.thread.fleet();
  if (!request.Parameter("history").empty()) {
    ASSIGN_OR_RETURN(const std::vector<v1::RateSample> history, backend.reader.ReadHistory());
    response.mutable_history()->Add(history.begin(), history.end());
  }
  return ToJson(response);
}

absl::StatusOr<std::string> JobsJson(const std::vector<v1::Job>& jobs, const HttpRequest& request) {
  ASSIGN_OR_RETURN(const Window window, ReadWindow(request, jobs.size(), kJobsPerPage));
  return ListJson(window, [&](uint64_t place) { return jobs[place]; });
}

absl::StatusOr<std::string> WorkersJson(const std::vector<v1::Worker>& workers,
                                        const HttpRequest& request) {
  ASSIGN_OR_RETURN(const Rank rank, RankNamed(request.Parameter("sort")));
  const std::string filter = request.Parameter("filter");
  std::vector<RankedWorker> ranked;
  for (const v1::Worker& worker : workers) {
    if (!Matches(worker, filter)) continue;
    const double value = rank(worker);
    ranked.push_back({std::isnan(value) ? 0 : value, &worker});
  }
  ASSIGN_OR_RETURN(const Window window, ReadWindow(request, ranked.size(), kWorkersPerPage));
  std::partial_sort(ranked.begin(), ranked.begin() + window.end(), ranked.end());
  return ListJson(window, [&](uint64_t place) { return *ranked[place].worker; });
}

absl::StatusOr<std::string> JobJson(const Backend& backend, const HttpRequest& request) {
  ASSIGN_OR_RETURN(const JobId id, ParseJobName(request.Parameter("id")));
  ASSIGN_OR_RETURN(const v1::Job job, backend.views.ViewJob(id));
  ASSIGN_OR_RETURN(const Window window, ReadWindow(request, job.hit_count(), kHitsPerPage));
  // The hits of a job are numbered without gaps, so a page is one seek however many there are.
  Hits hits;
  RETURN_IF_ERROR(backend.reader.ReadHits(id, /*near=*/false, window.total - window.end(), hits));
  if (static_cast<uint64_t>(hits.size()) < window.end() - window.begin()) {
    return NoSuchJob(job.id());  // It was deleted in between.
  }
  const auto hit = [&](uint64_t place) { return WithoutKey(hits[window.end() - 1 - place]); };
  ASSIGN_OR_RETURN(const std::string hits_json, ListJson(window, hit));
  ASSIGN_OR_RETURN(const std::string job_json, ToJson(job));
  return absl::StrCat(R"({"job":)", job_json, R"(,"hits":)", hits_json, "}");
}

}  // namespace tripfleet
