// The parts of a coordinator that the gRPC services, and anything else that serves it, may use.
// All are thread-safe and outlive their users.
#ifndef TRIPFLEET_COORDINATOR_BACKEND_H_
#define TRIPFLEET_COORDINATOR_BACKEND_H_

#include <functional>
#include <string>

#include "coordinator/catalog.h"
#include "coordinator/job_control.h"
#include "coordinator/scheduler_thread.h"
#include "coordinator/store/reader.h"
#include "coordinator/thread_pool.h"
#include "coordinator/tokens.h"
#include "coordinator/views.h"

namespace tripfleet {

struct Backend {
  Tokens& tokens;
  const Catalog& catalog;
  Reader& reader;
  const Views& views;
  JobControl& jobs;
  SchedulerThread& thread;
  ThreadPool& rehash_pool;
  // The line of a join file with that secret. Unset where nothing listens.
  std::function<std::string(const std::string& secret)> join_token;
};

}  // namespace tripfleet

#endif  // TRIPFLEET_COORDINATOR_BACKEND_H_
