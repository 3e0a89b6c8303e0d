// Reads a command line.
#ifndef TRIPFLEET_CLI_PARSER_PARSER_H_
#define TRIPFLEET_CLI_PARSER_PARSER_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/parser/command.h"

namespace tripfleet {

struct Invocation {
  Command* command = nullptr;  // With its options set. Null if the user asked only for `text`.
  std::string text;            // Help, or the version.
};

// `words` are the arguments after the program's name. Every failure is InvalidArgument.
absl::StatusOr<Invocation> ParseCommandLine(const Commands& commands,
                                            std::vector<std::string> words);

}  // namespace tripfleet

#endif  // TRIPFLEET_CLI_PARSER_PARSER_H_
