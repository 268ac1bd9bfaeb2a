// What GL_EXT_spirv_intrinsics adds to declarations: types, storage classes, decorations and execution modes.
#pragma once

#include "glsl/check/checker.h"
#include "ir/op.h"

namespace sheen::glsl {

struct SpirvOperand {
  const Expression* value = nullptr;  // the id of a constant or a global variable, or else
  const Type* type = nullptr;         // another, or else
  uint32_t word = 0;                  // a literal
};

// Also an execution mode. The first operand says which.
struct SpirvDecoration {
  Op op{};
  std::span<const SpirvOperand> operands;
  const SpirvDecoration* next = nullptr;
};

struct SpirvType {
  Op op{};
  std::span<const SpirvOperand> operands;
};

// Makes the module declare what `extensions = [...]` and `capabilities = [...]` name.
void check_spirv_requirements(Checker& checker, const syntax::SpirvArguments& arguments);

const Type* check_spirv_type(Checker& checker, const syntax::SpirvArguments& arguments, Location location);
spv::StorageClass check_spirv_storage_class(Checker& checker, const syntax::Qualifier& qualifier);
void add_spirv_decoration(Checker& checker, const syntax::Qualifier& qualifier, Qualifiers& qualifiers);
void add_spirv_execution_mode(Checker& checker, const syntax::Qualifier& qualifier);

}  // namespace sheen::glsl
