#pragma once

#include <ankerl/unordered_dense.h>

#include <string>

#include "ir/shader.h"

namespace sheen::text {

// Symbols that last from one printing of a changing shader to the next, so that the texts differ only where it changed.
class LastingNames {
 public:
  // What stands for `symbol`, which Symbols gave to `id`.
  const std::string& of(Id id, std::string_view symbol);

 private:
  SideTable<std::string> names_;
  ankerl::unordered_dense::map<std::string, uint32_t> uses_;  // by sigil and name
};

}  // namespace sheen::text
