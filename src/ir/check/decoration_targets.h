#pragma once

#include <spirv/unified1/spirv.hpp11>

#include "ir/placement.h"

namespace sheen {

// For the decorations that make up interfaces and layouts.
inline bool can_decorate(spv::Decoration decoration, Op target, bool on_member) {
  using spv::Decoration;
  const bool is_variable = target == Op::Variable || target == Op::UntypedVariableKHR;
  switch (decoration) {
    case Decoration::Binding:
    case Decoration::DescriptorSet:
    case Decoration::InputAttachmentIndex:
    case Decoration::Index: return is_variable;
    case Decoration::Location:
    case Decoration::Invariant: return is_variable || on_member;
    case Decoration::Component:
    case Decoration::Flat:
    case Decoration::NoPerspective:
    case Decoration::Centroid:
    case Decoration::Sample:
    case Decoration::Patch: return is_variable || on_member || target == Op::Param;
    case Decoration::BuiltIn: return is_variable || on_member || has_trait(target, Trait::Constant);
    case Decoration::Block:
    case Decoration::BufferBlock: return target == Op::TypeStruct && !on_member;
    case Decoration::RowMajor:
    case Decoration::ColMajor:
    case Decoration::MatrixStride: return on_member;
    case Decoration::ArrayStride:
      return has_trait(target, Trait::Type) && !in_family(target, Family::BasicType) && target != Op::TypeStruct;
    case Decoration::SpecId:  // glslang also puts it on a SpecConstantOp
      return has_trait(target, Trait::Constant) && !is_interned_op(target) && target != Op::SpecConstantComposite;
    default: return true;
  }
}

}  // namespace sheen
