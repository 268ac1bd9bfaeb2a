// The device that interprets Sheen's IR.
#pragma once

#include <cstdint>
#include <memory>

#include "execute/device/device.h"

namespace sheen::run {

struct CpuOptions {
  uint32_t subgroup_size = 32;
  bool checks = true;  // for access out of bounds, uninitialised values, divergent barriers and races
  uint64_t step_limit = uint64_t{1} << 28;  // for each workgroup; 0 for none
  uint32_t threads = 0;                     // 0 for one on each core
};

std::unique_ptr<Device> make_cpu_device(const CpuOptions& options = {});

}  // namespace sheen::run
