// Shell completion, generated from the options that the parser reads.
#ifndef TRIPFLEET_CLI_PARSER_COMPLETION_H_
#define TRIPFLEET_CLI_PARSER_COMPLETION_H_

#include <string>
#include <vector>

#include "cli/parser/command.h"

namespace tripfleet {

// Each returns the lines of a script.
std::vector<std::string> BashCompletion(const Commands& commands);
std::vector<std::string> ZshCompletion(const Commands& commands);
std::vector<std::string> FishCompletion(const Commands& commands);

}  // namespace tripfleet

#endif  // TRIPFLEET_CLI_PARSER_COMPLETION_H_
