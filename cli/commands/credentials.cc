#include "absl/strings/str_cat.h"
#include "cli/client/join_options.h"
#include "cli/commands/commands.h"
#include "cli/output/console.h"
#include "cli/output/format.h"
#include "cli/output/json.h"
#include "common/access/identity.h"
#include "common/access/private_file.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

class CredentialsCommand : public Command {
 public:
  CredentialsCommand() : Command("credentials", "Write what grpcurl or another client needs") {
    Add({Required(Text("--out", "DIR", out_, "The folder for ca.pem, token and address"))});
    Add(join_.Options(), kJoinHeading);
  }

  Outcome Run() override {
    ASSIGN_OR_RETURN(const JoinToken token, join_.Token(kAdminJoinFile));
    const std::filesystem::path out = out_;
    const std::string address = token.addresses.front().Text();
    const std::string certificate_file = out / "ca.pem";
    const std::string token_file = out / "token";
    RETURN_IF_ERROR(MakePrivateFolder(out));
    RETURN_IF_ERROR(WritePrivateFile(certificate_file, CertificatePem(token.certificate)));
    RETURN_IF_ERROR(WritePrivateFile(token_file, token.secret + "\n"));
    RETURN_IF_ERROR(WritePrivateFile(out / "address", address + "\n"));
    if (json()) {
      RETURN_IF_ERROR(PrintLine(Json()
                                    .String("address", address)
                                    .String("server_name", kServerName)
                                    .String("certificate_file", certificate_file)
                                    .String("token_file", token_file)
                                    .Text()));
      return Exit::kDone;
    }
    Say("Wrote ca.pem, token and address in " + out_ + ". To try them:");
    // grpcurl expands the variable itself, which keeps the token off its command line.
    RETURN_IF_ERROR(PrintLine(absl::StrCat(
        "TOKEN=$(cat ", ShellWord(token_file), ") grpcurl -cacert ", ShellWord(certificate_file),
        " -authority ", kServerName, " -expand-headers -H 'authorization: Bearer ${TOKEN}' ",
        ShellWord(address), " tripfleet.v1.ClientService/Ping")));
    return Exit::kDone;
  }

 private:
  std::string out_;
  JoinOptions join_;
};

}  // namespace

std::unique_ptr<Command> NewCredentialsCommand() { return std::make_unique<CredentialsCommand>(); }

}  // namespace tripfleet
