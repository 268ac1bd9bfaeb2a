// Where in a Shader the instructions of each op stand.
#pragma once

#include "ir/op.h"

namespace sheen {

enum class Placement : uint8_t {
  Preamble,
  EntryPoints,
  ExecutionModes,
  SourceNotes,
  Annotations,
  Functions,
  Globals,
  Code,
  GlobalsOrCode,
  Nowhere,  // only SPIR-V has it: the reader turns it into something else
};

inline Placement placement_of(Op op) {
  switch (op) {
    case Op::Capability:
    case Op::Extension:
    case Op::MemoryModel:
    case Op::SamplerImageAddressingModeNV: return Placement::Preamble;
    case Op::EntryPoint: return Placement::EntryPoints;
    case Op::ExecutionMode:
    case Op::ExecutionModeId: return Placement::ExecutionModes;
    case Op::Source:
    case Op::SourceContinued:
    case Op::SourceExtension:
    case Op::ModuleProcessed: return Placement::SourceNotes;
    case Op::Name:
    case Op::MemberName:
    case Op::Decorate:
    case Op::DecorateId:
    case Op::DecorateString:
    case Op::MemberDecorate:
    case Op::MemberDecorateString:
    case Op::MemberDecorateIdEXT: return Placement::Annotations;
    case Op::DecorationGroup:
    case Op::GroupDecorate:
    case Op::GroupMemberDecorate:
    case Op::TypeForwardPointer:
    case Op::Nop:
    case Op::Line:
    case Op::NoLine:
    case Op::FunctionParameter:
    case Op::FunctionEnd: return Placement::Nowhere;
    case Op::Function: return Placement::Functions;
    case Op::String:
    case Op::ExtInstImport: return Placement::Globals;
    case Op::Variable:
    case Op::UntypedVariableKHR:
    case Op::ExtInst:
    case Op::ExtInstWithForwardRefsKHR:
    case Op::PoisonKHR: return Placement::GlobalsOrCode;
    default:
      if (has_trait(op, Trait::Weak)) return Placement::GlobalsOrCode;
      return has_trait(op, Trait::Type | Trait::Constant) ? Placement::Globals : Placement::Code;
  }
}

// Whether a global of this op may name one that comes after it.
inline bool may_refer_forward(Op op) { return op == Op::TypePointer || is_ext_inst(op) || has_trait(op, Trait::Weak); }

// Whether types or constants of this op are interned, unless they are decorated.
inline bool is_interned_op(Op op) {
  if (has_trait(op, Trait::Type)) return op != Op::TypeStruct && op != Op::TypeOpaque;
  return op == Op::Constant || op == Op::ConstantTrue || op == Op::ConstantFalse || op == Op::ConstantComposite ||
         op == Op::ConstantNull || op == Op::Undef;
}

}  // namespace sheen
