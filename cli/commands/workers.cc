#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cli/client/client_command.h"
#include "cli/commands/commands.h"
#include "cli/job/job_json.h"
#include "cli/output/console.h"
#include "cli/output/format.h"
#include "cli/output/json.h"
#include "cli/output/table.h"

namespace tripfleet {
namespace {

// "set aside" for "WORKER_STATE_SET_ASIDE".
std::string Spoken(const std::string& enum_name) {
  std::string words = absl::AsciiStrToLower(EnumWord(enum_name));
  std::ranges::replace(words, '_', ' ');
  return words;
}

Json DeviceJson(const v1::Device& device) {
  return Json()
      .String("device", device.id())
      .String("name", device.name())
      .String("state", EnumWord(DeviceState_Name(device.state())))
      .StringOrNull("problem", device.problem())
      .Number("keys_per_second", device.keys_per_second())
      .Number("temperature_celsius",
              If(device.has_temperature_celsius(), device.temperature_celsius()))
      .Number("power_watts", If(device.has_power_watts(), device.power_watts()))
      .Number("clock_mhz", If(device.has_clock_mhz(), device.clock_mhz()));
}

std::string WorkerJson(const v1::Worker& worker) {
  std::vector<Json> devices;
  for (const v1::Device& device : worker.devices()) devices.push_back(DeviceJson(device));
  return Json()
      .String("worker", worker.id())
      .String("name", worker.name())
      .String("version", worker.version())
      .String("state", EnumWord(WorkerState_Name(worker.state())))
      .StringOrNull("set_aside_reason", worker.set_aside_reason())
      .String("token", worker.token_name())
      .Number("price_per_hour", If(worker.has_price_per_hour(), worker.price_per_hour()))
      .Number("claimed_keys_per_second", worker.claimed_keys_per_second())
      .Number("verified_keys_per_second", worker.verified_keys_per_second())
      .String("last_seen", TimeText(worker.last_seen_time()))
      .Objects("devices", devices)
      .Text();
}

Row DeviceRow(const v1::Device& device) {
  std::string details = device.name();
  if (device.has_temperature_celsius()) {
    absl::StrAppendFormat(&details, ", %.0f °C", device.temperature_celsius());
  }
  if (device.has_power_watts()) absl::StrAppendFormat(&details, ", %.0f W", device.power_watts());
  if (device.has_clock_mhz()) absl::StrAppendFormat(&details, ", %.0f MHz", device.clock_mhz());
  if (!device.problem().empty()) absl::StrAppend(&details, ": ", device.problem());
  return {"  " + device.id(),
          Spoken(DeviceState_Name(device.state())),
          FormatAmount(device.keys_per_second()),
          "",
          "",
          details};
}

void AddWorkerRows(const v1::Worker& worker, std::vector<Row>& rows) {
  const bool gone = worker.state() == v1::WORKER_STATE_DISCONNECTED;
  std::string details = "token " + worker.token_name();
  if (gone) absl::StrAppend(&details, ", last seen ", TimeText(worker.last_seen_time()));
  if (!worker.set_aside_reason().empty())
    absl::StrAppend(&details, ": ", worker.set_aside_reason());
  rows.push_back({worker.name(), Spoken(WorkerState_Name(worker.state())),
                  FormatAmount(worker.claimed_keys_per_second()),
                  FormatAmount(worker.verified_keys_per_second()),
                  worker.has_price_per_hour() ? FormatMoney(worker.price_per_hour()) : "-",
                  details});
  if (gone) return;
  for (const v1::Device& device : worker.devices()) rows.push_back(DeviceRow(device));
}

std::string Totals(const v1::Fleet& fleet) {
  return absl::StrCat(FormatCount(fleet.worker_count(), "worker"), " connected, with ",
                      FormatCount(fleet.device_count(), "device"), ": ",
                      FormatRate(fleet.claimed_keys_per_second()), " claimed, ",
                      FormatAmount(fleet.verified_keys_per_second()), " verified",
                      fleet.paid_worker_count() > 0
                          ? ", " + FormatMoney(fleet.paid_per_hour()) + " an hour."
                          : ".");
}

class WorkersCommand : public ClientCommand {
 public:
  WorkersCommand()
      : ClientCommand("workers", "List workers with their claimed and verified rates",
                      Client::Need::kRecords) {}

 private:
  absl::Status RunWith(Client& client) override {
    std::vector<Row> rows = {{"WORKER", "STATE", "CLAIMED/S", "VERIFIED/S", "PRICE/H", "DETAILS"}};
    RETURN_IF_ERROR(client.ListWorkers([&](const v1::ListWorkersResponse& page) {
      for (const v1::Worker& worker : page.workers()) {
        if (json()) {
          RETURN_IF_ERROR(PrintLine(WorkerJson(worker)));
        } else {
          AddWorkerRows(worker, rows);
        }
      }
      return absl::OkStatus();
    }));
    if (json()) return absl::OkStatus();
    if (rows.size() > 1) RETURN_IF_ERROR(Print(AlignColumns(rows)));
    ASSIGN_OR_RETURN(const v1::Fleet fleet, client.GetFleet());
    return PrintLine(client.remote() ? Totals(fleet) : "No coordinator is running.");
  }
};

}  // namespace

std::unique_ptr<Command> NewWorkersCommand() { return std::make_unique<WorkersCommand>(); }

}  // namespace tripfleet
