#include "coordinator/scheduler/ids.h"

#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/access/secret.h"
#include "common/keys/layout.h"
#include "common/status_macros.h"
#include "common/user_text.h"

namespace tripfleet {
namespace {

// Without i, l, o and u, which are misread.
constexpr std::string_view kDigits = "0123456789abcdefghjkmnpqrstvwxyz";
constexpr int kDigitBits = 5;
constexpr int kNameLength = 8;
constexpr int kIdBits = kDigitBits * kNameLength;

uint64_t Leading64Bits(const void* bytes) {
  uint64_t bits = 0;
  std::memcpy(&bits, bytes, sizeof bits);
  return bits;
}

}  // namespace

absl::StatusOr<JobId> NewJobId() {
  ASSIGN_OR_RETURN(const JobSecret random, NewJobSecret());
  // The top bit makes the name begin with a letter, so that no spreadsheet reads it as a number.
  return Leading64Bits(random.data()) >> (64 - kIdBits) | uint64_t{1} << (kIdBits - 1);
}

std::string JobName(JobId id) {
  std::string name(kNameLength, ' ');
  for (int i = kNameLength - 1; i >= 0; --i, id >>= kDigitBits) {
    name[i] = kDigits[id % kDigits.size()];
  }
  return name;
}

absl::StatusOr<JobId> ParseJobName(std::string_view name) {
  JobId id = 0;
  if (name.size() != kNameLength) return NoSuchJob(name);
  for (const char c : name) {
    const size_t digit = kDigits.find(absl::ascii_tolower(c));
    if (digit == std::string_view::npos) return NoSuchJob(name);
    id = id << kDigitBits | digit;
  }
  if (id == 0) return NoSuchJob(name);
  return id;
}

absl::Status NoSuchJob(std::string_view name) {
  return absl::NotFoundError(
      absl::StrCat("There is no job ", Quote(name), "; `tripfleet jobs` lists those there are."));
}

WorkerId WorkerIdOf(std::string_view instance) {
  return Leading64Bits(SecretDigest(instance).data()) >> 1;
}

std::string WorkerName(WorkerId id) { return absl::StrCat(absl::Hex(id, absl::kZeroPad16)); }

}  // namespace tripfleet
