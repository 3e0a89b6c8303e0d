// Keeps an engine busy: sizes its batches from their measured time, and completes those that
// filled a buffer.
#ifndef TRIPFLEET_KERNELS_PIPELINE_H_
#define TRIPFLEET_KERNELS_PIPELINE_H_

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "kernels/engine.h"

namespace tripfleet {

// Used by the engine's thread:
//
//   while (pipeline.HasRoom() && work is left) advance by pipeline.Submit(the rest of a segment);
//   handle pipeline.Collect();
class Pipeline {
 public:
  // `engine` must outlive the pipeline. A gentle pipeline runs one short batch at a time with a
  // pause after each, so that the GPU can also drive a display.
  Pipeline(Engine& engine, bool gentle) : engine_(engine), gentle_(gentle) {}

  bool HasRoom() const;
  bool Empty() const { return pending_.empty(); }

  // Starts the first tiles of `work`, at least one, and returns how many.
  absl::StatusOr<uint32_t> Submit(Batch work);

  struct Finished {
    Batch batch;
    std::vector<Candidate> candidates;  // Of the whole batch, as in BatchResult.
  };
  // Waits for the oldest batch.
  absl::StatusOr<Finished> Collect();

 private:
  struct Pending {
    Batch batch;
    std::optional<BatchResult> result;  // Set if it had to be collected ahead of its turn.
  };

  // The size of the next batch. The time of a tile depends on the layout and the filter.
  struct Pace {
    const Layout* layout;
    std::weak_ptr<const Filter> filter;
    double tiles = 0;
  };

  Pace& PaceOf(const Batch& batch);
  // Searches what `result` left of `batch`, in smaller batches. The engine must be idle.
  absl::Status Complete(const Batch& batch, BatchResult& result);

  Engine& engine_;
  const bool gentle_;
  std::deque<Pending> pending_;
  std::vector<Pace> paces_;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_KERNELS_PIPELINE_H_
