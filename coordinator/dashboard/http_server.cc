#include "coordinator/dashboard/http_server.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/keyvalq_struct.h>
#include <event2/listener.h>
#include <event2/thread.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <chrono>
#include <csignal>
#include <list>
#include <mutex>
#include <thread>

#include "absl/strings/str_cat.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

using Clock = std::chrono::steady_clock;

// Browsers send the cookies of every other program on localhost, so headers can be long.
constexpr size_t kMaxRequestBytes = 32 << 10;
constexpr size_t kMaxConnections = 128;
constexpr auto kConnectionLife = std::chrono::seconds(10);
constexpr timeval kSweepPeriod = {.tv_sec = 0, .tv_usec = 500'000};

template <auto kFree>
struct Deleter {
  void operator()(auto* object) const { kFree(object); }
};
template <typename Object, auto kFree>
using Owned = std::unique_ptr<Object, Deleter<kFree>>;

// evhttp neither counts connections nor ends one that trickles bytes, so we keep a reference to the
// buffers of each. The socket closes when both have let go.
class Connection {
 public:
  explicit Connection(bufferevent* buffers) : buffers_(buffers) { bufferevent_incref(buffers); }

  // evhttp clears its callbacks when it lets go.
  bool Ended() const {
    bufferevent_event_cb on_event = nullptr;
    bufferevent_getcb(buffers_.get(), nullptr, nullptr, &on_event, nullptr);
    return on_event == nullptr;
  }
  bool Overdue() const { return Clock::now() > deadline_; }
  void End() {
    bufferevent_trigger_event(buffers_.get(), BEV_EVENT_READING | BEV_EVENT_TIMEOUT, 0);
  }

 private:
  Owned<bufferevent, bufferevent_decref> buffers_;
  Clock::time_point deadline_ = Clock::now() + kConnectionLife;
};

std::string OrEmpty(const char* text) { return text == nullptr ? "" : text; }

HttpRequest ReadRequest(evhttp_request* raw) {
  const evkeyvalq* headers = evhttp_request_get_input_headers(raw);
  const evhttp_uri* uri = evhttp_request_get_evhttp_uri(raw);
  HttpRequest request{.path = OrEmpty(evhttp_uri_get_path(uri)),
                      .host = OrEmpty(evhttp_find_header(headers, "Host")),
                      .authorization = OrEmpty(evhttp_find_header(headers, "Authorization"))};
  evkeyvalq query{};
  evhttp_parse_query_str(OrEmpty(evhttp_uri_get_query(uri)).c_str(), &query);
  for (const evkeyval* pair = query.tqh_first; pair != nullptr; pair = pair->next.tqe_next) {
    request.query.emplace(pair->key, pair->value);
  }
  evhttp_clear_headers(&query);
  return request;
}

void Send(evhttp_request* raw, const HttpResponse& response) {
  evkeyvalq* headers = evhttp_request_get_output_headers(raw);
  evhttp_add_header(headers, "Connection", "close");
  evhttp_add_header(headers, "Content-Type", response.content_type.c_str());
  for (const auto& [name, value] : response.headers) evhttp_add_header(headers, name, value);
  if (evhttp_request_get_command(raw) != EVHTTP_REQ_HEAD) {
    evbuffer_add(evhttp_request_get_output_buffer(raw), response.body.data(), response.body.size());
  }
  evhttp_send_reply(raw, response.code, nullptr, nullptr);
}

uint16_t BoundPort(int socket) {
  sockaddr_in6 address{};  // The port lies at the same place for IPv4.
  socklen_t size = sizeof(address);
  getsockname(socket, reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin6_port);
}

class EventServer : public HttpServer {
 public:
  explicit EventServer(Handler handler) : handler_(std::move(handler)) {}

  ~EventServer() override {
    if (!thread_.joinable()) return;
    event_base_loopexit(base_.get(), nullptr);
    thread_.join();
  }

  absl::Status Start(const Address& address) {
    base_.reset(event_base_new());
    if (base_ == nullptr) return absl::ErrnoToStatus(errno, "Cannot start the HTTP server");
    http_.reset(evhttp_new(base_.get()));
    evhttp_set_allowed_methods(http_.get(), EVHTTP_REQ_GET | EVHTTP_REQ_HEAD);
    evhttp_set_max_headers_size(http_.get(), kMaxRequestBytes);
    evhttp_set_max_body_size(http_.get(), 0);
    evhttp_set_bevcb(http_.get(), OnConnection, this);
    evhttp_set_gencb(http_.get(), OnRequest, this);
    RETURN_IF_ERROR(Listen(address));
    sweep_.reset(event_new(base_.get(), -1, EV_PERSIST, OnSweep, this));
    event_add(sweep_.get(), &kSweepPeriod);
    thread_ = std::thread([this] { Run(); });
    return absl::OkStatus();
  }

  const Address& address() const override { return address_; }

 private:
  absl::Status Listen(const Address& address) {
    evhttp_bound_socket* socket =
        evhttp_bind_socket_with_handle(http_.get(), address.host.c_str(), address.port);
    if (socket == nullptr) {
      return absl::UnavailableError(absl::StrCat(
          "Cannot serve the dashboard on ", address.Text(),
          ", as the port is in use or the address is not this machine's; choose another with "
          "--dashboard."));
    }
    address_ = {address.host, BoundPort(evhttp_bound_socket_get_fd(socket))};
    listener_ = evhttp_bound_socket_get_listener(socket);
    // Out of descriptors, the listener would spin. The next sweep wakes it.
    evconnlistener_set_error_cb(
        listener_, [](evconnlistener* listener, void*) { evconnlistener_disable(listener); });
    return absl::OkStatus();
  }

  void Run() {
    // libevent writes with writev, which raises SIGPIPE when a client has gone.
    sigset_t signals;
    sigfillset(&signals);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    event_base_dispatch(base_.get());
  }

  // Leaves at most `keep`. The oldest go first, so idle sockets cannot shut others out.
  void DropConnections(size_t keep) {
    connections_.remove_if([](const Connection& connection) { return connection.Ended(); });
    while (!connections_.empty() &&
           (connections_.size() > keep || connections_.front().Overdue())) {
      connections_.front().End();
      connections_.pop_front();
    }
  }

  static bufferevent* OnConnection(event_base* base, void* self) {
    EventServer& server = *static_cast<EventServer*>(self);
    server.DropConnections(kMaxConnections - 1);
    bufferevent* buffers = bufferevent_socket_new(base, -1, BEV_OPT_CLOSE_ON_FREE);
    // Bytes that follow the request are never parsed, and must not pile up.
    bufferevent_setwatermark(buffers, EV_READ, 0, 2 * kMaxRequestBytes);
    server.connections_.emplace_back(buffers);
    return buffers;
  }

  static void OnRequest(evhttp_request* raw, void* self) {
    Send(raw, static_cast<EventServer*>(self)->handler_(ReadRequest(raw)));
  }

  static void OnSweep(evutil_socket_t, short, void* self) {
    EventServer& server = *static_cast<EventServer*>(self);
    server.DropConnections(kMaxConnections);
    evconnlistener_enable(server.listener_);
  }

  const Handler handler_;
  Address address_;
  Owned<event_base, event_base_free> base_;
  std::list<Connection> connections_;  // Oldest first.
  Owned<evhttp, evhttp_free> http_;
  evconnlistener* listener_ = nullptr;  // Owned by http_.
  Owned<event, event_free> sweep_;
  std::thread thread_;
};

}  // namespace

std::string HttpRequest::Parameter(const std::string& name) const {
  const auto found = query.find(name);
  return found == query.end() ? "" : found->second;
}

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(const Address& address,
                                                              Handler handler) {
  static std::once_flag once;
  std::call_once(once, [] {
    evthread_use_pthreads();
    event_set_log_callback([](int, const char*) {});  // It would write to standard error.
  });
  auto server = std::make_unique<EventServer>(std::move(handler));
  RETURN_IF_ERROR(server->Start(address));
  return server;
}

}  // namespace tripfleet
