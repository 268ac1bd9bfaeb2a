// What earlier declarations mean for later ones.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "glsl/check/type_keywords.h"

namespace sheen::glsl {

struct Variable;

// The default that a `precision` statement replaced until the end of its scope.
struct ReplacedPrecision {
  const Type* type = nullptr;  // float, int or an opaque type
  Precision precision = Precision::None;
  uint32_t depth = 0;  // of its scope
};

struct FeedbackBuffer {
  LayoutValue stride;
  uint64_t end = 0;  // of what is captured
  uint32_t alignment = 1;
  Location location{};
  std::map<uint64_t, uint64_t> captured;  // from the first byte of each range to its end
};

struct DeclarationState {
  // From `layout(...) uniform;` and the like.
  LayoutQualifiers uniform_defaults{.packing = Packing::Std140, .order = MatrixOrder::ColumnMajor};
  LayoutQualifiers buffer_defaults{.packing = Packing::Std430, .order = MatrixOrder::ColumnMajor};
  LayoutQualifiers shared_defaults = buffer_defaults;
  LayoutQualifiers output_defaults{.xfb_buffer = 0, .stream = 0};

  std::map<const Type*, Precision> precisions;
  std::vector<ReplacedPrecision> replaced_precisions;

  std::vector<uint16_t> keyword_slots;  // by name: 0 until it has been read, then an index into `keywords` plus one
  std::vector<TypeKeyword> keywords{TypeKeyword{}};
  // One node for each specialisation constant expression of a form, so that types which are sized alike are equal.
  std::map<std::vector<uint64_t>, const Expression*> specialized_extents;
  std::map<std::vector<uint64_t>, const SpirvType*> spirv_types;

  std::map<std::pair<Storage, Name>, Location> block_names;
  std::set<const Type*> undefined_references;
  std::vector<const Type*> laid_out_blocks;  // their offsets wait for the implicit sizes of arrays
  std::map<uint32_t, const Variable*> constant_ids;
  std::map<Storage, const Variable*> first_of_storage;
  std::map<std::pair<Storage, uint32_t>, Variable*> payloads;  // by location
  std::vector<const Variable*> tile_images;
  std::map<uint32_t, FeedbackBuffer> feedback;
  // Inputs and outputs with an element for each vertex or primitive, which wait for a layout to say how many.
  std::vector<Variable*> arrayed_interfaces;

  std::map<std::pair<Storage, spv::BuiltIn>, Variable*> builtins;
  Variable* vertex_outputs = nullptr;  // the block gl_PerVertex, where it has no instance name
  Variable* workgroup_size = nullptr;
  Variable* legacy_output = nullptr;  // gl_FragColor or gl_FragData
};

}  // namespace sheen::glsl
