#include "cli/parser/parser.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "common/access/version.h"
#include "common/user_text.h"

namespace tripfleet {
namespace {

// Lists the commands whose names start with `family`.
std::string Overview(const Commands& commands, const std::string& family = "") {
  std::string text =
      "tripfleet finds a key whose tripcode spells what you want.\n\n"
      "Usage: tripfleet COMMAND [OPTIONS], for example: tripfleet search Tokyo\n\n";
  for (const auto& command : commands) {
    if (!command->name().starts_with(family)) continue;
    absl::StrAppendFormat(&text, "  %-14s%s\n", command->name(), command->summary());
  }
  return text +
         "\n`tripfleet COMMAND --help` lists its options, and `tripfleet --version` the version.\n"
         "Exit status: 0 done, 1 stopped before every wanted hit was found, 2 bad usage or input,\n"
         "3 any other failure, 130 interrupted.\n";
}

// CLI11 reads an argument in brackets as a list, which would ruin the pattern [Aa][Bb]. No real
// argument can hold a zero byte, so one at the end hides the bracket.
std::string HideBrackets(const std::string& word) {
  return word.ends_with(']') ? word + '\0' : word;
}
std::string Unhide(const std::string& word) { return word.substr(0, word.find('\0')); }

// Help without CLI11's notes on how many values an option takes.
class PlainFormatter : public CLI::Formatter {
 public:
  PlainFormatter() { column_width(28); }

  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_type_name().empty() ? "" : " " + option->get_type_name();
  }

  std::string make_option_usage(const CLI::Option* option) const override {
    const std::string usage = option->get_name() + (option->get_allow_extra_args() ? "..." : "");
    return option->get_required() ? usage : "[" + usage + "]";
  }
};

const CLI::Option* Declare(const Option& option, CLI::App& app) {
  if (option.value_name.empty() && !option.positional()) {
    return app.add_flag(option.names)
        ->description(option.help)
        ->disable_flag_override()
        ->group(option.heading);
  }
  CLI::Option* declared = app.add_option(option.names)->description(option.help);
  declared->type_name(option.value_name)->required(option.required)->group(option.heading);
  declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  if (option.positional() && option.repeatable) declared->expected(-1)->allow_extra_args();
  return declared;
}

absl::Status Set(const Option& option, const CLI::Option& parsed) {
  if (parsed.count() > 1 && !option.repeatable && !option.value_name.empty()) {
    return absl::InvalidArgumentError(parsed.get_name() + " was given twice; give it once.");
  }
  for (const std::string& value : parsed.results()) {
    if (const absl::Status wanted = option.set(Unhide(value)); !wanted.ok()) {
      return absl::InvalidArgumentError(absl::StrCat(parsed.get_name(), " takes ", wanted.message(),
                                                     ", not ", Quote(Unhide(value)), "."));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Invocation> ParseOptions(Command& command, const std::vector<std::string>& words) {
  CLI::App app(command.summary() + ".", "tripfleet " + command.name());
  app.formatter(std::make_shared<PlainFormatter>())->allow_extras();
  app.set_help_flag("-h,--help", "Print this help");
  const auto misuse = [&app](const std::string& cause) {
    return absl::InvalidArgumentError(cause + "; see `" + app.get_name() + " --help`.");
  };
  std::vector<const CLI::Option*> declared;
  declared.reserve(command.options().size());
  for (const Option& option : command.options()) declared.push_back(Declare(option, app));

  std::vector<std::string> reversed(words.size());
  std::ranges::transform(words, reversed.rbegin(), HideBrackets);
  try {
    app.parse(reversed);
  } catch (const CLI::CallForHelp&) {
    return Invocation{.text = app.help()};
  } catch (const CLI::ParseError& error) {
    return misuse(error.what());
  }
  for (const std::string& extra : app.remaining()) {
    if (extra == "--") continue;
    return misuse(extra.starts_with('-') ? "There is no option " + Unhide(extra)
                                         : "There is one argument too many");
  }
  for (size_t i = 0; i < declared.size(); ++i) {
    if (absl::Status status = Set(command.options()[i], *declared[i]); !status.ok()) return status;
  }
  return Invocation{.command = &command};
}

}  // namespace

absl::StatusOr<Invocation> ParseCommandLine(const Commands& commands,
                                            std::vector<std::string> words) {
  if (words.empty()) {
    return absl::InvalidArgumentError(
        "No command was given; try `tripfleet search Tokyo`, or `tripfleet --help` for the list.");
  }
  if (words[0] == "--version") {
    return Invocation{.text = "tripfleet " + std::string(Version()) + "\n"};
  }
  if (words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const auto is_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
  if (is_help(words[0])) return Invocation{.text = Overview(commands)};

  std::string siblings;
  for (const auto& command : commands) {
    const std::vector<std::string> name = absl::StrSplit(command->name(), ' ');
    const auto [name_end, options] = std::ranges::mismatch(name, words);
    if (name_end == name.end()) return ParseOptions(*command, {options, words.end()});
    if (name_end != name.begin()) absl::StrAppend(&siblings, siblings.empty() ? "" : ", ", name[1]);
  }
  if (siblings.empty()) {
    return absl::InvalidArgumentError("There is no command " + Quote(words[0]) +
                                      "; `tripfleet --help` lists them.");
  }
  if (is_help(words.back())) return Invocation{.text = Overview(commands, words[0])};
  return absl::InvalidArgumentError("Follow `tripfleet " + words[0] + "` with one of " + siblings +
                                    ".");
}

}  // namespace tripfleet
