// The state that all of emit/ shares, and the IR of types and variables. Emission starts only if the checker found no
// mistake. It reports only what vulkan_rules.h lists.
#pragma once

#include <unordered_map>
#include <vector>

#include "glsl/check/block_layout.h"
#include "glsl/check/checker.h"
#include "glsl/emit/code_state.h"
#include "ir/builder.h"

namespace sheen::glsl {

class DebugInfo;

struct Emitter {
  Emitter(Checker& checked, Shader& output) : checker(checked), shader(output), builder(output, Id{}) {}

  Checker& checker;
  Shader& shader;
  Builder builder;  // whoever emits a function moves it
  EmittedCode code;
  DebugInfo* debug = nullptr;  // with -g

  // The pointer of each variable, by Variable::number. Whoever emits a function sets those of its locals and
  // parameters.
  std::vector<Id> variables;
  std::vector<const Variable*> emitted_globals;  // in the order of their first use
  std::unordered_map<uint64_t, Id> types;        // by the type's address and its layout
  std::vector<spv::Capability> capabilities;     // see require_capability()
  std::array<Id, 2> heaps;                       // of resources and of samplers; see heaps.h
  std::unordered_map<const Variable*, Id> heap_views;
  std::vector<std::pair<Id, const Type*>> incomplete_references;  // pointer types, and the blocks that they wait for
  std::vector<std::pair<Id, Id>> depth_textures;                  // variables, and the types that they will get
  uint32_t types_in_progress = 0;
  Id workgroup_size;
};

// The type of a value, with no layout. A Reference is a physical pointer to its block. The types in memory come from
// variable_pointer(): there a struct or array may be another type, with offsets, and a bool in a block is a uint.
Id ir_type(Emitter& emitter, const Type* type);
Id ir_type(Emitter& emitter, Base base);

// A global is declared at its first use, with its name and decorations. For a local, see Emitter::variables.
Id variable_pointer(Emitter& emitter, const Variable& variable);
// Tell this of each member of a block that the code names: some built-in members need a capability.
void note_member_use(Emitter& emitter, const Member& member);

// The constant that a variable with is_specialization_constant stands for, named as the variable is.
Id specialization_constant(Emitter& emitter, const Variable& variable);
// The vector of the local size, with its specialisation constants.
Id workgroup_size_constant(Emitter& emitter);
// A constant of type uint, or else a specialisation constant.
Id extent_constant(Emitter& emitter, const Extent& extent);

// Only for a capability that the writer cannot tell from the module.
void require_capability(Emitter& emitter, spv::Capability capability);

// The whole module.
void emit_translation_unit(Emitter& emitter);

}  // namespace sheen::glsl
