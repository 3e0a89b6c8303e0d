#include "cli/parser/completion.h"

#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "cli/output/format.h"

namespace tripfleet {
namespace {

using Words = std::vector<std::string>;

Words Names(const Option& option) { return absl::StrSplit(option.names, ','); }
std::string Spaced(const auto& words) { return absl::StrJoin(words, " "); }
bool TakesPath(const Option& option) {
  return option.value_name == "FILE" || option.value_name == "DIR";
}

// The words that can follow each start of a command's name: "token" after "", "add" after "token".
std::map<std::string, std::set<std::string>> NextWords(const Commands& commands) {
  std::map<std::string, std::set<std::string>> next;
  for (const auto& command : commands) {
    const Words words = absl::StrSplit(command->name(), ' ');
    next[""].insert(words[0]);
    if (words.size() > 1) next[words[0]].insert(words[1]);
  }
  return next;
}

// A call of the script's helper, which takes the arguments of compgen.
std::string Reply(const Option& option) {
  if (TakesPath(option))
    return option.value_name == "DIR" ? "_tripfleet_reply -d" : "_tripfleet_reply -f";
  return "_tripfleet_reply -W " + ShellWord(Spaced(option.suggestions));
}

void AppendCase(const Command& command, Words& lines) {
  lines.push_back(absl::StrCat("    '", command.name(), " '*)"));
  lines.emplace_back("      case $previous in");
  Words names = {"--help"};
  std::string argument = ":";
  for (const Option& option : command.options()) {
    if (option.positional()) {
      argument = Reply(option);
      continue;
    }
    names.push_back(Spaced(Names(option)));
    if (option.value_name.empty()) continue;
    lines.push_back(
        absl::StrCat("        ", absl::StrJoin(Names(option), "|"), ") ", Reply(option), " ;;"));
  }
  lines.push_back(absl::StrCat("        *) if [[ $current == -* ]]; then _tripfleet_reply -W '",
                               Spaced(names), "'; else ", argument, "; fi ;;"));
  lines.emplace_back("      esac ;;");
}

std::string FishOption(const Option& option) {
  std::string line;
  if (!option.positional()) {
    for (const std::string& name : Names(option)) {
      line += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
    }
    line += " -d " + ShellWord(option.help);
    if (!option.value_name.empty()) line += " -r";
  }
  if (TakesPath(option)) return line + " -F";
  return line + " -f -a " + ShellWord(Spaced(option.suggestions));
}

// What bash and zsh share: the lines between `head`, which sets $typed, $previous and $current, and
// `tail`, which defines the helper.
Words Script(Words head, const Commands& commands, const Words& tail) {
  Words lines = std::move(head);
  lines.emplace_back("  case $typed in");
  for (const auto& [start, words] : NextWords(commands)) {
    lines.push_back(absl::StrCat("    '", start, start.empty() ? "" : " ",
                                 "') _tripfleet_reply -W '", Spaced(words),
                                 start.empty() ? " --version" : "", " --help' ;;"));
  }
  for (const auto& command : commands) AppendCase(*command, lines);
  lines.insert(lines.end(), {"  esac", "}"});
  lines.insert(lines.end(), tail.begin(), tail.end());
  return lines;
}

}  // namespace

Words BashCompletion(const Commands& commands) {
  return Script(
      {
          "_tripfleet() {",
          "  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} typed= i",
          R"(  for ((i = 1; i < COMP_CWORD; i++)); do typed+="${COMP_WORDS[i]} "; done)",
          "  COMPREPLY=()",
      },
      commands,
      {
          R"(_tripfleet_reply() { mapfile -t COMPREPLY < <(compgen "$@" -- "$current"); })",
          "complete -o filenames -F _tripfleet tripfleet",
      });
}

Words ZshCompletion(const Commands& commands) {
  return Script(
      {
          "_tripfleet() {",
          "  local current=$words[CURRENT] previous=$words[CURRENT-1] typed= i",
          R"(  for ((i = 2; i < CURRENT; i++)); do typed+="$words[i] "; done)",
      },
      commands,
      {
          "_tripfleet_reply() {",
          "  case $1 in -W) compadd -- ${=2} ;; -d) _files -/ ;; -f) _files ;; esac",
          "}",
          "compdef _tripfleet tripfleet",
      });
}

Words FishCompletion(const Commands& commands) {
  Words lines = {
      "function __tripfleet_typed",
      "  string match -q -- \"tripfleet $argv\" (string join -- ' ' tripfleet (commandline "
      "-opc)[2..] '')",
      "end",
      "complete -c tripfleet -f",
  };
  const auto after = [](const std::string& typed) {
    return absl::StrCat("complete -c tripfleet -n '__tripfleet_typed \"", typed, "\"'");
  };
  for (const auto& [start, words] : NextWords(commands)) {
    lines.push_back(after(start.empty() ? "" : start + " ") + " -a " + ShellWord(Spaced(words)));
  }
  for (const auto& command : commands) {
    for (const Option& option : command->options()) {
      lines.push_back(after(command->name() + " *") + FishOption(option));
    }
  }
  return lines;
}

}  // namespace tripfleet
