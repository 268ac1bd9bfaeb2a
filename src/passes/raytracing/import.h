// Copies an entry point, and all that it needs, from one shader into another. Debug information stays behind.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "ir/shader.h"

namespace sheen::rt {

struct SpecValue {
  uint32_t id = 0;
  uint64_t bits = 0;
  std::optional<double> number;  // what `bits` means, if the constant's type was not known to whoever gave it
};

struct ImportOptions {
  // If given, specialisation constants become plain ones, with these values or else their defaults.
  std::optional<std::vector<SpecValue>> specialisation;
  bool keep_lines = false;
};

// What several shaders declare alike, types and resources above all, it declares once.
class Importer {
 public:
  explicit Importer(Shader& target) : target_(target) {}

  // Returns the copy of the entry point's function. Capabilities, extensions and execution modes join the target's, and
  // so does the memory model, which has to be the same. It adds no entry point.
  Id add(Shader& source, Id entry_point, bool keep_lines = false);

 private:
  Shader& target_;
  std::map<std::vector<uint32_t>, Id> shared_;
};

// A shader of only that entry point.
Shader extract_entry_point(Shader& source, Id entry_point, const ImportOptions& options);

}  // namespace sheen::rt
