// Copies code, and all that it needs, from one shader into another.
#pragma once

#include <map>
#include <vector>

#include "ir/shader.h"

namespace sheen {

// What several shaders declare alike, types and resources above all, it declares once.
class Importer {
 public:
  explicit Importer(Shader& target) : target_(target) {}

  // Returns the copy of the entry point's function. Capabilities, extensions and execution modes join the target's, and
  // so does the memory model, which has to be the same. It adds no entry point, and no debug information.
  Id add(Shader& source, Id entry_point, bool keep_lines = false);
  // Copies everything, entry points and debug information included. Shaders of one `interface_group` share the inputs
  // and outputs that they declare alike.
  void add_whole(Shader& source, uint32_t interface_group);

 private:
  Shader& target_;
  std::map<std::vector<uint32_t>, Id> shared_;
};

}  // namespace sheen
