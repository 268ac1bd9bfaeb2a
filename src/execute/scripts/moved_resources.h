// Does what a host would with a report of moves (docs/reference/formats.md), so that a script can test the passes that
// change a shader's interface.
#pragma once

#include <deque>

#include "execute/device/device.h"

namespace sheen::script {

class MovedResources {
 public:
  // For each shader of a pipeline. `entry_point` gets its new name.
  void add(const std::string& report, std::string& entry_point);
  // The dispatch may then point into this object, until the next call. Throws Unsupported for moves that it cannot
  // follow, such as a new layout for a buffer that the script reads afterwards.
  void follow(run::Dispatch& work);

 private:
  std::vector<std::string> reports_;
  std::deque<run::Memory> new_buffers_;
};

}  // namespace sheen::script
