#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "cli/client/client_command.h"
#include "cli/commands/commands.h"
#include "cli/output/console.h"
#include "cli/output/format.h"
#include "cli/output/json.h"

namespace tripfleet {
namespace {

class PingCommand : public ClientCommand {
 public:
  PingCommand()
      : ClientCommand("ping", "Test a join file's address, certificate and secret",
                      Client::Need::kCoordinator) {}

 private:
  absl::Status RunWith(Client& client) override {
    const absl::Time start = absl::Now();
    ASSIGN_OR_RETURN(const v1::PingResponse pong, client.Ping());
    const double seconds = absl::ToDoubleSeconds(absl::Now() - start);
    const bool admin = pong.role() == v1::ROLE_ADMIN;
    if (json()) {
      return PrintLine(Json()
                           .String("address", client.address().Text())
                           .String("version", pong.version())
                           .String("role", admin ? "ADMIN" : "WORKER")
                           .String("token", pong.token_name())
                           .Number("round_trip_seconds", seconds)
                           .Text());
    }
    return PrintLine(
        absl::StrCat("tripfleet ", pong.version(), " at ", client.address().Text(), " accepts ",
                     admin ? "the admin token" : "the worker token '" + pong.token_name() + "'",
                     "; a round trip takes ", FormatSeconds(seconds), "."));
  }
};

}  // namespace

std::unique_ptr<Command> NewPingCommand() { return std::make_unique<PingCommand>(); }

}  // namespace tripfleet
