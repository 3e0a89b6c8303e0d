// The common part of the commands that call a coordinator.
#ifndef TRIPFLEET_CLI_CLIENT_CLIENT_COMMAND_H_
#define TRIPFLEET_CLI_CLIENT_CLIENT_COMMAND_H_

#include <string>
#include <utility>

#include "cli/client/client.h"
#include "cli/parser/command.h"
#include "common/status_macros.h"

namespace tripfleet {

class ClientCommand : public Command {
 public:
  Outcome Run() override {
    ASSIGN_OR_RETURN(Client client, Client::Open(join_, need_));
    RETURN_IF_ERROR(RunWith(client));
    return exit_;
  }

 protected:
  ClientCommand(std::string name, std::string summary, Client::Need need)
      : Command(std::move(name), std::move(summary)), need_(need) {
    Add(join_.Options(), kJoinHeading);
  }

  virtual absl::Status RunWith(Client& client) = 0;

  const JoinOptions& join() const { return join_; }
  // For a command that can end well in more than one way.
  void set_exit(Exit exit) { exit_ = exit; }

 private:
  const Client::Need need_;
  JoinOptions join_;
  Exit exit_ = Exit::kDone;
};

// A command on one job, which past searches have too.
class JobCommand : public ClientCommand {
 protected:
  JobCommand(std::string name, std::string summary)
      : ClientCommand(std::move(name), std::move(summary), Client::Need::kRecords) {
    Add({Required(Name("JOB", "", job_id_, "The job's id, as `tripfleet jobs` lists it"))});
  }

  const std::string& job_id() const { return job_id_; }

 private:
  std::string job_id_;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_CLI_CLIENT_CLIENT_COMMAND_H_
