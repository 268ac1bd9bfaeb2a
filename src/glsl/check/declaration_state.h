// What earlier declarations mean for later ones.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "glsl/check/types.h"

namespace sheen::glsl {

struct Variable;

// From a `precision` statement.
struct PrecisionRule {
  const Type* type = nullptr;  // float, int or an opaque type
  Precision precision = Precision::None;
  uint32_t depth = 0;  // of its scope
};

// The components that inputs or outputs occupy.
struct LocationUse {
  uint8_t components = 0;  // a mask
  Base base = Base::None;
  QualifierSet interpolation;
  const Variable* owner = nullptr;
};

struct FeedbackBuffer {
  LayoutValue stride;
  uint32_t end = 0;  // of what is captured
  uint32_t alignment = 1;
  Location location{};
  std::map<uint32_t, uint32_t> captured;  // from the first byte of each range to its end
};

struct DeclarationState {
  // From `layout(...) uniform;` and the like.
  LayoutQualifiers uniform_defaults;
  LayoutQualifiers buffer_defaults;
  LayoutQualifiers shared_defaults;
  LayoutQualifiers output_defaults;

  std::vector<PrecisionRule> precisions;   // the last that applies wins
  std::vector<const Type*> keyword_types;  // by name: what it is as a type's keyword, once that has been looked up
  std::map<std::pair<Storage, uint32_t>, const Variable*> block_names;
  std::map<uint32_t, const Variable*> constant_ids;
  std::map<uint32_t, FeedbackBuffer> feedback;
  // Inputs and outputs that hold one element for each vertex or primitive, and wait for a layout to say how many.
  std::vector<Variable*> arrayed_interfaces;
  std::vector<std::pair<const Type*, Location>> forward_references;
  std::map<const Variable*, const Expression*> specialized_lengths;  // one node for each, so that array types agree
  Variable* workgroup_size = nullptr;
};

}  // namespace sheen::glsl
