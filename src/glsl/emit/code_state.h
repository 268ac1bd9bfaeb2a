#pragma once

#include <map>
#include <vector>

#include "support/id.h"
#include "support/side_table.h"

namespace sheen::glsl {

struct Expression;

// What the decorations of a member say of its place in memory.
struct MemberPlacement {
  uint32_t offset = 0;
  uint32_t matrix_stride = 0;
  bool is_row_major = false;
};

// What the emitter remembers about expressions, statements and functions.
struct EmittedCode {
  std::vector<Id> functions;          // by Function::number
  Id function;                        // the one that is being emitted
  Id last_variable;                   // of those at its top, or else what they follow
  uint32_t depth = 0;                 // of the constructs around the builder's position
  bool is_specializing = false;       // operations become specialisation constants
  bool passes_other_formats = false;  // a call gives an image to a parameter that has no format, or another
  std::map<std::vector<uint32_t>, Id> specializations;                    // by op, type, operands and literals
  std::map<std::pair<const void*, const void*>, Id> aggregate_constants;  // by type and components
  std::map<const Expression*, Id> specialized_values;
  std::map<uint32_t, std::vector<MemberPlacement>> member_placements;  // by the index of a struct type
  uint32_t specialization_depth = 0;
  SideTable<Id> constant_tables;  // the variable that holds a constant, for variable indices
};

}  // namespace sheen::glsl
