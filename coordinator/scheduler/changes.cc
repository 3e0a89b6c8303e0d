#include "coordinator/scheduler/changes.h"

#include <cmath>

namespace tripfleet {

google::protobuf::Timestamp ToTimestamp(double time) {
  google::protobuf::Timestamp timestamp;
  timestamp.set_seconds(std::floor(time));
  timestamp.set_nanos(static_cast<int32_t>((time - std::floor(time)) * 1000) * 1'000'000);
  return timestamp;
}

}  // namespace tripfleet
