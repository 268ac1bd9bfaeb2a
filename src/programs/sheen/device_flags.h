#pragma once

#include "programs/common/arguments.h"
#include "sheen/execute.h"

namespace sheen::cli {

// The flags of every command that runs shaders.
class DeviceFlags {
 public:
  explicit DeviceFlags(Arguments& arguments);
  DeviceFlags(const DeviceFlags&) = delete;
  DeviceFlags& operator=(const DeviceFlags&) = delete;
  ~DeviceFlags() = default;

  // Call it after parsing. Throws Exit for flags that make no sense.
  DeviceOptions options() const;

 private:
  std::string device_ = "cpu";
  std::string subgroup_size_;
  std::string step_limit_;
  bool no_checks_ = false;
};

}  // namespace sheen::cli
