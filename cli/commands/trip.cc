#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "cli/commands/commands.h"
#include "cli/job/job_options.h"
#include "cli/output/console.h"
#include "cli/output/json.h"
#include "cli/system/files.h"
#include "common/boards.h"
#include "common/des_crypt.h"
#include "common/status_macros.h"

namespace tripfleet {
namespace {

constexpr size_t kMaxKeyFileBytes = 64 << 20;

class TripCommand : public Command {
 public:
  TripCommand() : Command("trip", "Print the tripcode of each key") {
    Add({Texts("KEY", "", keys_, "A key, as typed after the first #"),
         Text("-f,--file", "FILE", file_, "A key on each line, or - for standard input"),
         BoardOption(board_, "The board (default: 5ch)")});
  }

  Outcome Run() override {
    ASSIGN_OR_RETURN(const Board board, FindBoard(board_));
    if (!file_.empty()) RETURN_IF_ERROR(ReadKeys());
    if (keys_.empty()) {
      return absl::InvalidArgumentError("No key was given; give it as typed after the first #.");
    }
    // Nothing is printed if a key is bad, so the lines always pair with the keys.
    std::vector<std::string> lines;
    for (const std::string& key : keys_) {
      ASSIGN_OR_RETURN(const std::string tripcode, BoardTripcode(board, key));
      lines.push_back(json() ? Json()
                                   .String("tripcode", tripcode)
                                   .String("key", key)
                                   .String("board", board_)
                                   .Text()
                             : tripcode);
    }
    RETURN_IF_ERROR(Print(lines));
    // A hit is shown as "#key", so that is what people paste.
    if (std::ranges::any_of(keys_, [](const std::string& key) {
          return key.starts_with('#') && !ParseRawKey(key);
        })) {
      Say("A leading # was read as part of the key; leave it out for a key shown as #key.");
    }
    return Exit::kDone;
  }

 private:
  absl::Status ReadKeys() {
    ASSIGN_OR_RETURN(const std::string contents, ReadInput(file_, kMaxKeyFileBytes + 1));
    if (contents.size() > kMaxKeyFileBytes) {
      return absl::InvalidArgumentError(InputName(file_) + " holds over 64 MiB; split it.");
    }
    const size_t given = keys_.size();
    for (const absl::string_view key :
         absl::StrSplit(absl::StripPrefix(contents, "\xEF\xBB\xBF"), absl::ByAnyChar("\r\n"),
                        absl::SkipWhitespace())) {
      // A blank changes the tripcode, and in a file it is more often stray than meant.
      if (absl::StripAsciiWhitespace(key) != key) {
        return absl::InvalidArgumentError(absl::StrCat(
            "Key ", keys_.size() - given + 1, " of ", InputName(file_),
            " starts or ends with a blank; remove it, or give the key as an argument."));
      }
      keys_.emplace_back(key);
    }
    return absl::OkStatus();
  }

  std::vector<std::string> keys_;
  std::string file_;
  std::string board_ = "5ch";
};

}  // namespace

std::unique_ptr<Command> NewTripCommand() { return std::make_unique<TripCommand>(); }

}  // namespace tripfleet
