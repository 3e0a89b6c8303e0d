// A small HTTP server for GET and HEAD, on libevent. A connection carries one request. The size of
// a request, the life of a connection and the number of connections are all bounded.
#ifndef TRIPFLEET_COORDINATOR_DASHBOARD_HTTP_SERVER_H_
#define TRIPFLEET_COORDINATOR_DASHBOARD_HTTP_SERVER_H_

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "common/access/address.h"

namespace tripfleet {

// Whatever the request lacks is empty.
struct HttpRequest {
  std::string path;
  std::string host;
  std::string authorization;
  std::map<std::string, std::string> query;  // Decoded.

  std::string Parameter(const std::string& name) const;
};

struct HttpResponse {
  int code = 200;
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";
  std::vector<std::pair<const char*, const char*>> headers;
};

class HttpServer {
 public:
  // Called on the server's own thread, for one request at a time.
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  // Unavailable if the address cannot be had.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(const Address& address, Handler handler);
  // Waits for the handler, and drops every connection.
  virtual ~HttpServer() = default;

  // With the port that was bound.
  virtual const Address& address() const = 0;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_DASHBOARD_HTTP_SERVER_H_
