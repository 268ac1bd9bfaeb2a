// The user-defined inputs or outputs of one stage, and what its code does with each of their scalars.
#pragma once

#include <array>

#include "passes/link/link.h"
#include "passes/link/scalars.h"

namespace sheen::linking {

// The decorations that a part of a variable takes along when it becomes a variable. A set has a bit for each.
inline constexpr std::array qualifier_list{
    spv::Decoration::Flat,      spv::Decoration::NoPerspective,   spv::Decoration::Centroid,
    spv::Decoration::Patch,     spv::Decoration::PerPrimitiveEXT, spv::Decoration::PerVertexKHR,
    spv::Decoration::Invariant, spv::Decoration::RelaxedPrecision};
using Qualifiers = uint32_t;

// 0 for any other decoration.
constexpr Qualifiers qualifier(spv::Decoration decoration) {
  for (size_t index = 0; index < qualifier_list.size(); ++index) {
    if (qualifier_list[index] == decoration) return 1U << index;
  }
  return 0;
}

// A scalar or vector within a varying. Stages match leaf by leaf.
struct Leaf {
  size_t varying = 0;
  Id type;
  uint32_t first = 0;  // among the scalars of the stage
  uint32_t lanes = 0;
  uint32_t location = 0;
  uint32_t component = 0;
  Qualifiers qualifiers = 0;
  std::string name;
};

struct Write {
  uint32_t run = 0;  // the stores of one run happen together, and nothing else sees the outputs between them
  Id vertex;
  Origin value;

  auto operator<=>(const Write&) const = default;
};

struct Scalar {
  size_t leaf = 0;
  bool is_read = false;
  std::vector<Write> writes;  // complete unless the varying is whole
};

// A load, store, copy or interpolation.
struct Access {
  Id instruction;
  uint32_t first = 0;
  Id vertex;
};

struct Varying {
  Id variable;
  Id vertices;  // the length of its array, if it has an element for each vertex or primitive
  uint32_t first = 0;
  uint32_t count = 0;
  bool is_plain = false;   // a scalar or a vector
  bool is_kept = false;    // something other than the next stage may depend on it
  bool is_whole = false;   // it cannot be taken apart, so any read counts for all of it
  bool is_loaded = false;  // even if nothing uses the value
  bool escapes = false;    // a pointer to it is used in a way that depends on its mode
  std::vector<Access> accesses;
  std::vector<Id> chains;
};

// The interface may be valid, but where its parts lie is not known.
class UnknownPlaces : public CompileError {
 public:
  using CompileError::CompileError;
};

struct Varyings {
  Varyings(Stage& owner, Mode of_mode);

  bool is_read(const Varying& varying) const;
  // Such as "output 'uv' (vec2 at location 1)".
  std::string describe(const Leaf& leaf) const;

  Stage& stage;
  Shader& shader;
  Mode mode;
  ScalarNumbers numbers;
  std::vector<Varying> all;
  std::vector<Leaf> leaves;
  std::vector<Scalar> scalars;
};

// Fills in all that comes from the code, once the declarations are known.
void survey_accesses(Varyings& varyings);

}  // namespace sheen::linking
