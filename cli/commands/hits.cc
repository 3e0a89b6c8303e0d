#include "cli/client/client_command.h"
#include "cli/commands/commands.h"
#include "cli/job/follower.h"
#include "cli/job/hit_printer.h"
#include "cli/output/console.h"

namespace tripfleet {
namespace {

class HitsCommand : public JobCommand {
 public:
  HitsCommand() : JobCommand("hits", "List a job's tripcodes with their keys") {
    Add({AfterOption(after_seq_), Flag("--near", near_, "The closest misses in place of hits"),
         OneOf({"text", "csv", "meriken"},
               Text("--format", "FORMAT", format_, "How to list them"))});
  }

  Outcome Run() override {
    if (json() && !format_.empty()) {
      return absl::InvalidArgumentError("--json and --format each set the format; give only one.");
    }
    return JobCommand::Run();
  }

 private:
  absl::Status RunWith(Client& client) override {
    const HitFormat format = json()                 ? HitFormat::kJson
                             : format_ == "csv"     ? HitFormat::kCsv
                             : format_ == "meriken" ? HitFormat::kMeriken
                                                    : HitFormat::kText;
    if (format == HitFormat::kCsv) {
      // An unknown job must not leave a file that looks like one without hits.
      RETURN_IF_ERROR(client.GetJob(job_id()).status());
      RETURN_IF_ERROR(PrintLine(kCsvHeader));
    }
    v1::ListHitsRequest request;
    request.set_job_id(job_id());
    request.set_after_seq(after_seq_);
    request.set_near(near_);
    HitPrinter printer(format);
    return client.ListHits(
        request, [&](const v1::ListHitsResponse& page) { return printer.Print(page.hits()); });
  }

  uint64_t after_seq_ = 0;
  bool near_ = false;
  std::string format_;
};

}  // namespace

std::unique_ptr<Command> NewHitsCommand() { return std::make_unique<HitsCommand>(); }

}  // namespace tripfleet
