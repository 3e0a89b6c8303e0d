#include "cli/client/client_command.h"
#include "cli/commands/commands.h"
#include "cli/job/follower.h"

namespace tripfleet {
namespace {

class WatchCommand : public JobCommand {
 public:
  WatchCommand() : JobCommand("watch", "Follow a job's hits and progress until it ends") {
    Add({AfterOption(follow_.after_seq), OnHitOption(follow_.on_hit)});
  }

 private:
  absl::Status RunWith(Client& client) override {
    follow_.json = json();
    ASSIGN_OR_RETURN(const Exit exit, Watch(client, join(), job_id(), follow_));
    set_exit(exit);
    return absl::OkStatus();
  }

  FollowOptions follow_;
};

}  // namespace

std::unique_ptr<Command> NewWatchCommand() { return std::make_unique<WatchCommand>(); }

}  // namespace tripfleet
