// Options that list ops by name.
#pragma once

#include <bitset>

#include "ir/op.h"
#include "sheen/lowering.h"

namespace sheen {

// Throws a CompileError if there is none.
Op op_named(std::string_view name);

class OpFilter {
 public:
  // If `only` is empty, it admits every op but the exceptions.
  OpFilter(const OpNames& only, const OpNames& except);

  bool admits(Op op) const { return admitted_[static_cast<size_t>(op)]; }

 private:
  std::bitset<op_count> admitted_;
};

}  // namespace sheen
