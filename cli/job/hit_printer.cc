#include "cli/job/hit_printer.h"

#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "cli/job/job_json.h"
#include "cli/output/console.h"
#include "cli/output/format.h"
#include "cli/output/json.h"

namespace tripfleet {
namespace {

std::string JsonLine(const v1::Hit& hit) {
  Json line;
  line.String("type", "hit")
      .String("tripcode", hit.tripcode())
      .String("key", hit.key())
      .String("pattern", hit.pattern())
      .String("job", hit.job_id())
      .Integer("seq", hit.seq())
      .String("found", TimeText(hit.find_time()));
  if (hit.near_length() > 0) line.Integer("near_length", hit.near_length());
  return line.Text();
}

std::string CsvLine(const v1::Hit& hit) {
  return absl::StrCat(hit.seq(), ",", CsvField(hit.tripcode()), ",", CsvField(hit.key()), ",",
                      CsvField(hit.pattern()), ",", CsvField(hit.job_id()), ",",
                      TimeText(hit.find_time()));
}

std::string TextLine(const v1::Hit& hit) {
  return absl::StrCat("◆", hit.tripcode(), " #", hit.key());
}

std::string MerikenLine(const v1::Hit& hit) {
  const auto append_byte = [](std::string* out, char byte) {
    absl::StrAppendFormat(out, "%02X", static_cast<uint8_t>(byte));
  };
  return absl::StrCat(TextLine(hit), " (", absl::StrJoin(hit.key(), " ", append_byte), ")");
}

}  // namespace

absl::Status HitPrinter::Print(absl::Span<const v1::Hit* const> hits) {
  std::vector<std::string> lines;
  for (const v1::Hit* hit : hits) {
    if (format_ == HitFormat::kJson) {
      lines.push_back(JsonLine(*hit));
    } else if (format_ == HitFormat::kCsv) {
      lines.push_back(CsvLine(*hit));
    } else if (std::exchange(last_key_, hit->key()) != hit->key()) {
      lines.push_back(format_ == HitFormat::kText ? TextLine(*hit) : MerikenLine(*hit));
    }
  }
  return tripfleet::Print(lines);
}

}  // namespace tripfleet
