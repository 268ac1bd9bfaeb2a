// Runs scripts in child processes, so that one that crashes or hangs a driver fails alone.
#pragma once

#include <functional>

#include "sheen/execute.h"

namespace sheen::cli {

struct TestPlan {
  std::vector<std::string> scripts;
  DeviceOptions device;
  Options options;
  unsigned workers = 1;          // 0 for one for each core
  unsigned timeout_seconds = 0;  // for each script; 0 for none
};

// Reports each result in the order of the scripts. Throws if the device cannot be opened.
void test_in_workers(const TestPlan& plan, const std::function<void(TestResult)>& report);

}  // namespace sheen::cli
