#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "cli/client/client_command.h"
#include "cli/commands/commands.h"
#include "cli/output/console.h"
#include "cli/output/format.h"
#include "cli/output/json.h"
#include "cli/system/process.h"

namespace tripfleet {
namespace {

namespace fs = std::filesystem;

class BackupCommand : public ClientCommand {
 public:
  BackupCommand()
      : ClientCommand("backup", "Copy a live store into a new state folder",
                      Client::Need::kRecords) {
    Add({Required(Text("--out", "DIR", out_, "A new or empty folder"))});
  }

 private:
  // The copy gets its name only when it is whole, so a broken one never passes for a backup.
  absl::Status RunWith(Client& client) override {
    std::error_code error;
    const fs::path out = fs::weakly_canonical(fs::absolute(out_, error) / "", error).parent_path();
    if (fs::exists(out_, error) && !(fs::is_directory(out_, error) && fs::is_empty(out_, error))) {
      return absl::InvalidArgumentError(out_ + " is in use; name a new or empty folder.");
    }
    const std::stop_token stop = CatchStopSignals();
    fs::create_directories(out.parent_path(), error);
    draft_ = out.string() + ".partial-XXXXXX";
    if (mkdtemp(draft_.data()) == nullptr) return Failure();
    const absl::Cleanup remove_draft = [&] { fs::remove_all(draft_, error); };

    const absl::Status copied =
        client.Backup([this](const v1::BackupResponse& part) { return Append(part); }, stop);
    if (stop.stop_requested()) {
      set_exit(Exit::kInterrupted);
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(copied);
    if (!CloseFile() || rename(draft_.c_str(), out.c_str()) != 0) return Failure();
    return PrintLine(json() ? Json().String("folder", out_).Integer("bytes", bytes_).Text()
                            : "Copied " + FormatCount(bytes_, "byte") + " to " + out_ +
                                  ", which holds keys and secrets.");
  }

  absl::Status Append(const v1::BackupResponse& part) {
    if (file_ == nullptr || part.file_name() != file_name_) {
      file_name_ = part.file_name();
      if (absl::StrContains(file_name_, '/')) {
        return absl::DataLossError("The coordinator sent a path for a file's name; upgrade it.");
      }
      if (!CloseFile()) return Failure();
      const int file = open((fs::path(draft_) / file_name_).c_str(),
                            O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
      if (file < 0) return Failure();
      file_.reset(fdopen(file, "w"));
    }
    const std::string& data = part.data();
    bytes_ += data.size();
    const bool written = std::fwrite(data.data(), 1, data.size(), file_.get()) == data.size();
    return written ? absl::OkStatus() : Failure();
  }

  bool CloseFile() {
    const auto file = std::move(file_);
    return file == nullptr || (std::fflush(file.get()) == 0 && fsync(fileno(file.get())) == 0);
  }

  absl::Status Failure() const {
    const std::string cause = std::generic_category().message(errno);
    return absl::FailedPreconditionError("Cannot write the backup " + out_ + " (" + cause +
                                         "); choose another folder.");
  }

  std::string out_;
  std::string draft_;
  std::string file_name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  uint64_t bytes_ = 0;
};

}  // namespace

std::unique_ptr<Command> NewBackupCommand() { return std::make_unique<BackupCommand>(); }

}  // namespace tripfleet
