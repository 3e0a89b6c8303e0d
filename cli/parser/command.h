// What the parser, the help and the shell completion know of a command.
#ifndef TRIPFLEET_CLI_PARSER_COMMAND_H_
#define TRIPFLEET_CLI_PARSER_COMMAND_H_

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/parser/option.h"

namespace tripfleet {

enum class Exit {
  kDone = 0,
  kIncomplete = 1,  // Stopped before every wanted hit was found.
  kBadInput = 2,
  kFailure = 3,
  kInterrupted = 130,
};

// A failure is printed as one sentence. InvalidArgument becomes kBadInput, any other kFailure.
using Outcome = absl::StatusOr<Exit>;

// A subclass adds options that point at its own fields, so a command is never copied or moved.
class Command {
 public:
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  // One word, or two for a command in a family: "token add".
  const std::string& name() const { return name_; }
  const std::string& summary() const { return summary_; }
  const std::vector<Option>& options() const { return options_; }

  // Called once, after the options have been set.
  virtual Outcome Run() = 0;

 protected:
  Command(std::string name, std::string summary)
      : name_(std::move(name)), summary_(std::move(summary)) {
    Add({Flag("--json", json_, "Print JSON Lines")});
  }

  // Help lists the options under `heading`.
  void Add(std::vector<Option> options, const std::string& heading = "Options") {
    for (Option& option : options) {
      option.heading = heading;
      options_.push_back(std::move(option));
    }
  }

  bool json() const { return json_; }

 private:
  const std::string name_;
  const std::string summary_;
  std::vector<Option> options_;
  bool json_ = false;
};

using Commands = std::vector<std::unique_ptr<Command>>;

}  // namespace tripfleet

#endif  // TRIPFLEET_CLI_PARSER_COMMAND_H_
