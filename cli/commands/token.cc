#include "cli/client/client_command.h"
#include "cli/commands/commands.h"
#include "cli/job/job_json.h"
#include "cli/output/console.h"
#include "cli/output/json.h"
#include "cli/output/table.h"
#include "common/access/private_file.h"

namespace tripfleet {
namespace {

class TokenAddCommand : public ClientCommand {
 public:
  TokenAddCommand()
      : ClientCommand("token add", "Make another join token for workers",
                      Client::Need::kCoordinator) {
    Add({Required(Name("NAME", "", name_, "Letters, digits, '.', '_' and '-'")),
         Text("--out", "FILE", out_, "Write a new join file in place of printing the token")});
  }

 private:
  absl::Status RunWith(Client& client) override {
    if (std::error_code ignored; !out_.empty() && std::filesystem::exists(out_, ignored)) {
      return absl::InvalidArgumentError(out_ + " exists already; name a new file.");
    }
    ASSIGN_OR_RETURN(const v1::AddWorkerTokenResponse added, client.AddWorkerToken(name_));
    absl::Status delivered = Deliver(added.join_token());
    // The token is never shown again, so its name is freed for another try.
    if (!delivered.ok()) client.RevokeWorkerToken(name_).IgnoreError();
    return delivered;
  }

  absl::Status Deliver(const std::string& token) const {
    Json line = Json().String("token", name_);
    if (out_.empty()) return PrintLine(json() ? line.String("join_token", token).Text() : token);
    RETURN_IF_ERROR(WritePrivateFile(out_, token + "\n"));
    PrintLine(json() ? line.String("file", out_).Text() : "Wrote " + out_ + ".").IgnoreError();
    return absl::OkStatus();
  }

  std::string name_;
  std::string out_;
};

class TokenListCommand : public ClientCommand {
 public:
  TokenListCommand()
      : ClientCommand("token list", "List the workers' tokens by name", Client::Need::kRecords) {}

 private:
  absl::Status RunWith(Client& client) override {
    ASSIGN_OR_RETURN(const v1::ListWorkerTokensResponse list, client.ListWorkerTokens());
    std::vector<Row> rows = {{"TOKEN", "CREATED"}};
    std::vector<std::string> lines;
    for (const v1::WorkerToken& token : list.tokens()) {
      const std::string created = TimeText(token.create_time());
      rows.push_back({token.name(), created});
      lines.push_back(Json().String("token", token.name()).String("created", created).Text());
    }
    return Print(json() ? lines : AlignColumns(rows));
  }
};

class TokenRevokeCommand : public ClientCommand {
 public:
  TokenRevokeCommand()
      : ClientCommand("token revoke", "Void a token and disconnect its workers",
                      Client::Need::kCoordinator) {
    Add({Required(Name("NAME", "", name_, "The token's name; that of worker.join is default"))});
  }

 private:
  absl::Status RunWith(Client& client) override {
    RETURN_IF_ERROR(client.RevokeWorkerToken(name_));
    return PrintLine(json() ? Json().String("token", name_).Bool("revoked", true).Text()
                            : "The token '" + name_ + "' is revoked.");
  }

  std::string name_;
};

}  // namespace

std::unique_ptr<Command> NewTokenAddCommand() { return std::make_unique<TokenAddCommand>(); }

std::unique_ptr<Command> NewTokenListCommand() { return std::make_unique<TokenListCommand>(); }

std::unique_ptr<Command> NewTokenRevokeCommand() { return std::make_unique<TokenRevokeCommand>(); }

}  // namespace tripfleet
