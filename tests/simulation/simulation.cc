// Runs the real scheduler and the workers' real lease queues through crashes, restarts, partitions,
// repeated and late messages and lying workers. CheckedStore and Machine hold the rules.
//
//   simulation [--seeds N] [--first SEED]
#include <algorithm>
#include <cstdio>
#include <list>
#include <variant>

#include "absl/strings/numbers.h"
#include "coordinator/scheduler/scheduler.h"
#include "tests/simulation/machine.h"

namespace tripfleet {
namespace {

constexpr double kStormSeconds = 500;
constexpr double kCalmSeconds = 4000;  // By the end of which every job must have ended.
constexpr double kNoticeSeconds = 40;  // Until keepalive finds a dead connection.

// A place in the fleet, which one machine after another fills.
struct Slot {
  std::unique_ptr<Machine> machine;
  bool has_stream = false;
  double frozen_until = 0;  // It does nothing at all, like a suspended instance.
  double cut_until = 0;     // It runs, but nothing gets through.
  double notice_time = 0;   // When it learns that its stream is dead, if it is.
};

struct Packet {
  double due_time;
  WorkerId worker;
  std::variant<v1::Report, v1::WorkResponse> message;
};

class Simulation {
 public:
  Simulation(uint64_t seed, Events& events) : world_(seed, events), store_(world_) {
    world_.step_seconds = world_.Between(0.5, 5);
    slots_.resize(2 + world_.Below(3));
    jobs_to_come_ = 1 + world_.Below(3);
  }

  // Returns the first rule that was broken, or nothing.
  std::string Run() {
    const double calm_time = world_.now + kStormSeconds;
    const double start_time = world_.now;
    while (world_.violation.empty() && !Finished()) {
      world_.now += world_.step_seconds;
      world_.calm = world_.now > calm_time;
      world_.Require(world_.now < calm_time + kCalmSeconds, "a job has not ended");
      StepCoordinator();
      for (Slot& slot : slots_) StepSlot(slot);
      DeliverPackets();
      Commit();
    }
    world_.events["simulated seconds"] += world_.now - start_time;
    for (const auto& [id, rows] : store_.jobs()) {
      ++world_.events[v1::EndReason_Name(rows.record.job().end_reason())];
    }
    for (const auto& [id, record] : store_.workers()) {
      const std::string& reason = record.worker().set_aside_reason();
      if (!reason.empty()) ++world_.events["set aside: " + reason];
    }
    return world_.violation;
  }

 private:
  // It goes on through the storm, as late messages must not harm jobs that have ended.
  bool Finished() const {
    return world_.calm && jobs_to_come_ == 0 &&
           std::ranges::all_of(store_.jobs(),
                               [](const auto& job) { return HasEnded(job.second.record.job()); });
  }

  void StepCoordinator() {
    if (!scheduler_ && world_.now >= restart_time_) {
      scheduler_.emplace(store_.workers(), world_.now);
      for (const auto& [id, rows] : store_.jobs()) {
        if (!rows.settled) scheduler_->AddJob(store_.Load(id), rows.keys, world_.now);
      }
    }
    if (!scheduler_) return;
    if (jobs_to_come_ > 0 && (store_.jobs().empty() || world_.Below(20) == 0)) {
      const JobId id = jobs_to_come_--;
      store_.CreateJob(id, world_.Below(3) == 0 ? 20 + world_.Below(100) : 0);
      scheduler_->AddJob(store_.Load(id), store_.jobs().at(id).keys, world_.now);
    }
    for (const auto& [id, rows] : store_.jobs()) {
      Job* job = scheduler_->FindJob(id);
      if (job == nullptr) continue;
      if (world_.Strikes("pauses", 300)) job->Pause(world_.now);
      if (rows.record.job().state() == v1::JOB_STATE_PAUSED && world_.Below(5) == 0) {
        job->Resume({}, /*local=*/false, world_.now).IgnoreError();
      }
    }
  }

  void StepSlot(Slot& slot) {
    if (world_.now < slot.frozen_until) return;
    const bool liar = slot.machine && slot.machine->character() != Character::kHonest;
    if (!slot.machine || slot.machine->has_left() || world_.Strikes("workers killed", 400) ||
        (liar && world_.calm)) {
      Replace(slot);
    }
    if (world_.Strikes("workers stopped", 800)) slot.machine->Leave();
    if (world_.Strikes("workers frozen", 800)) {
      slot.frozen_until = world_.now + world_.Between(10, 300);
      return CutStream(slot);
    }
    if (world_.Strikes("partitions", 300)) {
      slot.cut_until = world_.now + world_.Between(1, 200);
      CutStream(slot);
    }
    if (slot.notice_time > 0 && world_.now >= slot.notice_time) DropStream(slot);
    if (!slot.has_stream && scheduler_ && world_.now >= slot.cut_until) {
      const absl::Status status = scheduler_->Connect(
          slot.machine->id(), CheckHello(slot.machine->Hello()).value(), "token", world_.now);
      slot.has_stream = status.ok();
    }
    slot.machine->Search();
    if (std::optional<v1::Report> report = slot.machine->ReportIfDue()) {
      Send(slot, {world_.now, slot.machine->id(), *std::move(report)});
    }
  }

  void Replace(Slot& slot) {
    // The coordinator may or may not hear of a machine's death.
    if (slot.machine && scheduler_ && world_.Below(2) == 0) {
      scheduler_->Disconnect(slot.machine->id());
    }
    const bool honest = world_.calm || world_.Below(4) != 0;
    const auto character = static_cast<Character>(honest ? 0 : 1 + world_.Below(4));
    slot = {.machine = std::make_unique<Machine>(world_, store_, character)};
  }

  // From now on the stream loses everything, and in a while the worker finds out.
  void CutStream(Slot& slot) {
    if (!slot.has_stream || slot.notice_time > 0) return;
    slot.notice_time = world_.now + world_.Between(0, kNoticeSeconds);
  }

  void DropStream(Slot& slot) {
    if (scheduler_ && world_.Below(2) == 0) scheduler_->Disconnect(slot.machine->id());
    slot.machine->StreamLost();
    slot.has_stream = false;
    slot.notice_time = 0;
  }

  static bool Works(const Slot& slot) { return slot.has_stream && slot.notice_time == 0; }

  Slot* SlotOf(WorkerId id) {
    const auto slot = std::ranges::find(slots_, id, [](const Slot& s) { return s.machine->id(); });
    return slot == slots_.end() ? nullptr : &*slot;
  }

  void Send(const Slot& slot, Packet packet) {
    if (!Works(slot)) return;
    if (world_.Strikes("messages repeated", 30)) {
      packets_.push_back(packet);
      packets_.back().due_time += world_.Below(2) * world_.Between(0, 300);
    }
    if (world_.Strikes("messages delayed", 100)) packet.due_time += world_.Between(0, 20);
    packets_.push_back(std::move(packet));
  }

  // A late report arrives even after its stream or its machine has gone. An answer that cannot be
  // delivered takes its stream with it.
  void DeliverPackets() {
    packets_.remove_if([this](Packet& packet) {
      if (packet.due_time > world_.now) return false;
      Slot* slot = SlotOf(packet.worker);
      if (auto* report = std::get_if<v1::Report>(&packet.message)) {
        if (scheduler_) TakeReport(packet.worker, std::move(*report));
      } else if (slot != nullptr && Works(*slot)) {
        slot->machine->Receive(std::get<v1::WorkResponse>(packet.message));
      }
      return true;
    });
  }

  void TakeReport(WorkerId worker, v1::Report report) {
    CheckedReport checked = CheckReport(std::move(report), [this](JobId id) {
                              const CheckedStore::JobRows& rows = store_.jobs().at(id);
                              return rows.settled ? nullptr : rows.keys;
                            }).value();
    for (CheckedLease& lease : checked.leases) {
      std::erase_if(lease.hits, [this](const CheckedHit& hit) {
        return store_.HasHit(hit.place.job, hit.place.tile);
      });
    }
    scheduler_->Report(worker, checked, world_.now);
  }

  void Commit() {
    if (!scheduler_) return;
    Changes changes = scheduler_->TakeChanges(world_.now);
    if (world_.Strikes("crashes before a commit", 400)) return Crash();
    store_.Commit(changes);
    if (world_.Strikes("crashes after a commit", 400)) return Crash();
    for (auto& [worker, message] : changes.messages) {
      if (const Slot* slot = SlotOf(worker)) Send(*slot, {world_.now, worker, std::move(message)});
    }
    for (const WorkerId worker : changes.silent_workers) {
      if (Slot* slot = SlotOf(worker)) CutStream(*slot);
    }
  }

  void Crash() {
    scheduler_.reset();
    restart_time_ = world_.now + world_.Below(2) * world_.Between(0, 150);
    for (Slot& slot : slots_) CutStream(slot);
  }

  World world_;
  CheckedStore store_;
  std::optional<Scheduler> scheduler_;
  double restart_time_ = 0;
  std::vector<Slot> slots_;
  std::list<Packet> packets_;
  int jobs_to_come_ = 0;
};

int Main(uint64_t first_seed, uint64_t seeds) {
  Events events;
  for (uint64_t seed = first_seed; seed < first_seed + seeds; ++seed) {
    const std::string violation = Simulation(seed, events).Run();
    if (violation.empty()) continue;
    std::puts(
        absl::StrCat("Seed ", seed, ": ", violation, ". Replay it with --first ", seed).c_str());
    return 1;
  }
  for (const auto& [what, count] : events) std::puts(absl::StrCat(count, "\t", what).c_str());
  std::puts(absl::StrCat("No rule was broken in ", seeds, " seeds.").c_str());
  return 0;
}

}  // namespace
}  // namespace tripfleet

int main(int argc, char** argv) {
  std::map<std::string, uint64_t> flags = {{"--first", 1}, {"--seeds", 1}};
  for (int i = 1; i < argc; i += 2) {
    if (!flags.contains(argv[i]) || i + 1 == argc ||
        !absl::SimpleAtoi(argv[i + 1], &flags[argv[i]])) {
      std::fputs("Usage: simulation [--seeds N] [--first SEED]\n", stderr);
      return 2;
    }
  }
  return tripfleet::Main(flags["--first"], flags["--seeds"]);
}
