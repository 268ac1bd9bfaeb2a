// GLSL's own variables, blocks and constants. Each is declared when the shader first names it.
#pragma once

#include "glsl/check/written_qualifiers.h"

namespace sheen::glsl {

enum class BuiltinBlock : uint8_t { None, PerVertex, MeshVertex, MeshPrimitive };

// A line of builtin_variables.inc.
struct BuiltinVariable {
  struct Shape {
    Base base;
    uint8_t rows = 1;
    uint8_t columns = 1;
    int8_t length = 0;  // of an array; -1 if it is unsized
  };

  char name[40];
  Shape shape;
  Precision es_precision;
  Storage storage;
  StageMask stages;
  spv::BuiltIn built_in;
  Availability availability = in_every_version;
  spv::Capability capability = spv::Capability::Shader;  // where SPIR-V's grammar leaves a choice
  BuiltinBlock block = BuiltinBlock::None;               // that it is a member of
};

// For Variable::builtin and Member::builtin.
const BuiltinVariable& builtin_variable(uint16_t row);
// 0 if this stage has none of the name. It does not find the members of arrays of blocks.
uint16_t find_builtin_variable(Stage stage, std::string_view name);

// Adds it to the outermost scope, and reports what it needs. Gives no symbol for a name that is not built in.
Symbol declare_builtin(Checker& checker, Name name, Location location);
std::vector<std::string_view> builtin_variable_names(Stage stage);

// A built-in block that this stage has.
struct BuiltinBlockUse {
  char name[24];
  char instance[24];
  BuiltinBlock block;
  Storage storage;
  StageMask stages;
};
const BuiltinBlockUse* find_builtin_block(Stage stage, std::string_view name, Storage storage);
std::vector<Member> builtin_members(Checker& checker, const BuiltinBlockUse& use, Location location);
// A redeclaration may list such a member without enabling the extension, and then it is left out.
bool is_member_of_extension(const BuiltinBlockUse& use, std::string_view name);
// `sizes` are those of a redeclared instance.
Variable& declare_builtin_block(Checker& checker, const BuiltinBlockUse& use, const Structure& body,
                                syntax::ArraySizes sizes);

bool holds_primitive_indices(const Variable& variable);

}  // namespace sheen::glsl
