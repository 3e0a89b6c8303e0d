// Hits on standard output.
#ifndef TRIPFLEET_CLI_JOB_HIT_PRINTER_H_
#define TRIPFLEET_CLI_JOB_HIT_PRINTER_H_

#include <string>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "tripfleet/v1/job.pb.h"

namespace tripfleet {

using Hits = google::protobuf::RepeatedPtrField<v1::Hit>;

enum class HitFormat { kText, kJson, kCsv, kMeriken };

inline constexpr char kCsvHeader[] = "seq,tripcode,key,pattern,job,found";

// Prints a job's hits in the order given. The formats that do not name the pattern show a key once,
// however many patterns it matches.
class HitPrinter {
 public:
  explicit HitPrinter(HitFormat format) : format_(format) {}

  absl::Status Print(absl::Span<const v1::Hit* const> hits);
  absl::Status Print(const Hits& hits) { return Print(absl::MakeSpan(hits.data(), hits.size())); }

 private:
  const HitFormat format_;
  std::string last_key_;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_CLI_JOB_HIT_PRINTER_H_
