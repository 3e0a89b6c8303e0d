#include <algorithm>
#include <cmath>
#include <future>
#include <limits>
#include <optional>

#include "absl/strings/str_cat.h"
#include "cli/commands/commands.h"
#include "cli/job/forecast.h"
#include "cli/output/console.h"
#include "cli/output/format.h"
#include "cli/output/json.h"
#include "cli/output/table.h"
#include "cli/system/device_options.h"
#include "common/pattern/odds.h"
#include "common/status_macros.h"
#include "kernels/benchmark.h"

namespace tripfleet {
namespace {

constexpr double kMeasureSeconds = 0.3;
// A longer list gets no more rows, and no savings.
constexpr uint32_t kMaxDetailedPatterns = 20;

// All the devices at once, as a search would use them.
absl::StatusOr<double> MeasureRate(const JobPlan& plan, const DeviceOptions& options) {
  ASSIGN_OR_RETURN(const std::vector<Device> devices, options.Choose());
  const auto measure = [&](const Device& device) -> absl::StatusOr<double> {
    ASSIGN_OR_RETURN(const std::unique_ptr<Engine> engine, OpenEngine(device));
    return MeasureKeysPerSecond(*engine, *plan.layout, *plan.patterns, kMeasureSeconds,
                                options.gentle);
  };
  std::vector<std::future<absl::StatusOr<double>>> rates;
  rates.reserve(devices.size());
  for (const Device& device : devices)
    rates.push_back(std::async(std::launch::async, measure, device));
  double total = 0;
  for (auto& pending : rates) {
    ASSIGN_OR_RETURN(const double rate, pending.get());
    total += rate;
  }
  Say("Measured " + FormatRate(total) + " on " + DescribeDevices(devices) + ".");
  return total;
}

// A job's figures on a given fleet.
class Estimate {
 public:
  Estimate(const JobPlan& plan, double keys_per_second, std::optional<double> price_per_hour)
      : plan_(plan), patterns_(*plan.patterns), rate_(keys_per_second), price_(price_per_hour) {
    if (plan.time_limit_seconds > 0) limit_seconds_ = plan.time_limit_seconds;
    if (plan.max_cost > 0 && price_ > 0) {
      limit_seconds_ = std::min(limit_seconds_, plan.max_cost / *price_ * 3600);
    }
  }

  absl::Status PrintJson() const {
    constexpr size_t kLinesPerWrite = 1000;
    std::vector<std::string> lines;
    for (uint32_t pattern = 0; pattern < patterns_.wanted(); ++pattern) {
      lines.push_back(JsonLine(pattern));
      if (lines.size() == kLinesPerWrite) RETURN_IF_ERROR(Print(std::exchange(lines, {})));
    }
    return Print(lines);
  }

  absl::Status PrintText() const {
    const uint32_t listed = std::min(patterns_.wanted(), kMaxDetailedPatterns);
    std::vector<Row> rows = {Heading()};
    for (uint32_t i = 0; i < listed; ++i) {
      rows.push_back(TextRow(Name(i), FormatOdds(patterns_.probability(i)), GoalOf(i)));
    }
    if (listed < patterns_.wanted()) {
      rows.push_back({"(" + FormatCount(patterns_.wanted() - listed, "other") + ": see --json)"});
    }
    if (patterns_.wanted() > 1) {
      rows.push_back(TextRow("(first hit)", "", AnyPattern(plan_)));
      rows.push_back(TextRow("(all)", "", AllPatterns(plan_)));
    }
    std::vector<std::string> lines = AlignColumns(rows);
    lines.push_back(absl::StrCat("Times are for ",
                                 FormatCount(std::max<uint64_t>(plan_.count, 1), "hit"),
                                 " of a pattern at ", FormatRate(rate_),
                                 price_ ? " and " + FormatMoney(*price_) + " an hour." : "."));
    for (uint32_t i = 0; Detailed() && i < listed; ++i) {
      AddSaving(i, "With -i", SavingByIgnoringCase(patterns_, i), lines);
      AddSaving(i, "With one character fewer", SavingByOneCharacter(patterns_, i), lines);
    }
    return Print(lines);
  }

 private:
  bool Detailed() const { return patterns_.wanted() <= kMaxDetailedPatterns; }
  bool Limited() const { return std::isfinite(limit_seconds_); }
  const std::string& Name(uint32_t pattern) const { return patterns_.specs()[pattern].text; }
  double Seconds(const Goal& goal, double chance) const { return goal.Keys(chance) / rate_; }

  Goal GoalOf(uint32_t pattern, double factor = 1) const {
    return Goal(*plan_.layout, plan_.count).Add(patterns_.probability(pattern) * factor);
  }

  std::optional<double> Cost(double seconds) const {
    return price_ && std::isfinite(seconds) ? std::optional(*price_ * seconds / 3600)
                                            : std::nullopt;
  }

  std::string TimeAndCost(double seconds) const {
    const std::optional<double> cost = Cost(seconds);
    return FormatSeconds(seconds) + (cost ? ", costing " + FormatMoney(*cost) : "");
  }

  Row Heading() const {
    Row row = {"PATTERN", "ODDS PER KEY", "50% CHANCE IN", "95% CHANCE IN"};
    if (Limited()) row.push_back("CHANCE IN " + TimeAndCost(limit_seconds_));
    return row;
  }

  Row TextRow(const std::string& name, const std::string& odds, const Goal& goal) const {
    Row row = {name, odds, TimeAndCost(Seconds(goal, 0.5)), TimeAndCost(Seconds(goal, 0.95))};
    if (Limited()) row.push_back(FormatChance(goal.Chance(limit_seconds_ * rate_)));
    return row;
  }

  void AddSaving(uint32_t pattern, const char* change, const std::optional<Saving>& saving,
                 std::vector<std::string>& lines) const {
    if (!saving) return;
    const Goal goal = GoalOf(pattern, saving->factor);
    const double median = Seconds(goal, 0.5);
    lines.push_back(absl::StrCat(
        change, ", ", saving->text, " is ", FormatAmount(saving->factor), " times as likely: ",
        std::isinf(median) ? "the chance that a key exists is " + FormatChance(goal.Chance(median))
                           : "50% in " + TimeAndCost(median),
        "."));
  }

  std::string JsonLine(uint32_t pattern) const {
    const Goal goal = GoalOf(pattern);
    const double median = Seconds(goal, 0.5);
    const double late = Seconds(goal, 0.95);
    Json line;
    line.String("pattern", Name(pattern))
        .Number("probability", patterns_.probability(pattern))
        .Number("keys_per_second", rate_)
        .Number("seconds_to_50_percent", median)
        .Number("seconds_to_95_percent", late);
    if (price_)
      line.Number("cost_to_50_percent", Cost(median)).Number("cost_to_95_percent", Cost(late));
    if (Limited()) line.Number("chance_within_limit", goal.Chance(limit_seconds_ * rate_));
    if (plan_.layout->exhaustible) {
      line.Number("chance_key_exists",
                  ChanceKeyExists(patterns_.probability(pattern), *plan_.layout));
    }
    if (!Detailed()) return line.Text();
    if (const auto saving = SavingByIgnoringCase(patterns_, pattern)) {
      line.Number("ignore_case_factor", saving->factor);
    }
    if (const auto saving = SavingByOneCharacter(patterns_, pattern)) {
      line.String("shorter_pattern", saving->text).Number("shorter_factor", saving->factor);
    }
    return line.Text();
  }

  const JobPlan& plan_;
  const PatternSet& patterns_;
  const double rate_;
  const std::optional<double> price_;
  double limit_seconds_ = std::numeric_limits<double>::infinity();
};

class EstimateCommand : public Command {
 public:
  EstimateCommand() : Command("estimate", "Show the odds, and what a search would take") {
    constexpr uint64_t kMaxWorkers = 1'000'000'000;
    Add({Value("--rate", "RATE", rate_, ParseRate,
               "One worker's keys a second, such as 56G (default: measured here)"),
         Value("--workers", "N", workers_, WholeNumber(1, kMaxWorkers),
               "Such workers (default: 1)"),
         PriceOption(price_per_hour_)});
    Add(job_.Options(), kJobHeading);
    Add(devices_.Options(), kDeviceHeading);
  }

  Outcome Run() override {
    if (job_.max_cost > 0 && !price_per_hour_) {
      return absl::InvalidArgumentError("--max-cost needs a price; give --price-per-hour too.");
    }
    ASSIGN_OR_RETURN(const JobPlan plan, job_.Plan());
    if (!rate_) {
      ASSIGN_OR_RETURN(rate_, MeasureRate(plan, devices_));
    }
    const double rate = *rate_ * workers_;
    if (price_per_hour_) *price_per_hour_ *= workers_;
    const Estimate estimate(plan, rate, price_per_hour_);
    RETURN_IF_ERROR(json() ? estimate.PrintJson() : estimate.PrintText());
    if (!json()) Say(BoardsNote(*plan.layout->scheme, plan.board_chosen));
    if (const auto warning = KeyspaceWarning(plan)) Say(*warning);
    if (const auto warning = YearsWarning(plan, rate)) Say(*warning);
    return Exit::kDone;
  }

 private:
  JobOptions job_;
  DeviceOptions devices_;
  std::optional<double> rate_;
  double workers_ = 1;
  std::optional<double> price_per_hour_;
};

}  // namespace

std::unique_ptr<Command> NewEstimateCommand() { return std::make_unique<EstimateCommand>(); }

}  // namespace tripfleet
