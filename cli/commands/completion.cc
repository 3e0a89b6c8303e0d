#include "cli/parser/completion.h"

#include "cli/commands/commands.h"
#include "cli/output/console.h"
#include "cli/output/json.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

class CompletionCommand : public Command {
 public:
  CompletionCommand() : Command("completion", "Print a shell's completion script") {
    Add({Required(OneOf({"bash", "zsh", "fish"}, Text("SHELL", "", shell_, "The shell")))});
  }

  Outcome Run() override {
    const auto generate = shell_ == "bash"  ? BashCompletion
                          : shell_ == "zsh" ? ZshCompletion
                                            : FishCompletion;
    const std::vector<std::string> lines = generate(AllCommands());
    RETURN_IF_ERROR(json() ? PrintLine(Json().Strings("lines", lines).Text()) : Print(lines));
    return Exit::kDone;
  }

 private:
  std::string shell_;
};

}  // namespace

std::unique_ptr<Command> NewCompletionCommand() { return std::make_unique<CompletionCommand>(); }

}  // namespace tripfleet
