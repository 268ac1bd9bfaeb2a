// Where in a module each op may stand.
#pragma once

#include "ir/op.h"

namespace sheen {

enum class Section : uint8_t {
  Preamble,
  Import,
  EntryPoint,
  ExecutionMode,
  String,
  SourceNote,
  Annotation,
  Declaration,  // types and constants
  Anywhere,     // at module level or in a function
  FunctionFrame,
  Code,
};

inline Section section_of(Op op) {
  switch (op) {
    case Op::Capability:
    case Op::Extension:
    case Op::MemoryModel:
    case Op::SamplerImageAddressingModeNV: return Section::Preamble;
    case Op::ExtInstImport: return Section::Import;
    case Op::EntryPoint: return Section::EntryPoint;
    case Op::ExecutionMode:
    case Op::ExecutionModeId: return Section::ExecutionMode;
    case Op::String: return Section::String;
    case Op::Source:
    case Op::SourceContinued:
    case Op::SourceExtension:
    case Op::ModuleProcessed: return Section::SourceNote;
    case Op::Name:
    case Op::MemberName:
    case Op::Decorate:
    case Op::DecorateId:
    case Op::DecorateString:
    case Op::MemberDecorate:
    case Op::MemberDecorateString:
    case Op::MemberDecorateIdEXT:
    case Op::DecorationGroup:
    case Op::GroupDecorate:
    case Op::GroupMemberDecorate: return Section::Annotation;
    case Op::TypeForwardPointer: return Section::Declaration;
    case Op::Nop:
    case Op::Undef:
    case Op::Line:
    case Op::NoLine:
    case Op::Variable:
    case Op::UntypedVariableKHR:
    case Op::ExtInst:
    case Op::ExtInstWithForwardRefsKHR: return Section::Anywhere;
    case Op::Function:
    case Op::FunctionParameter:
    case Op::FunctionEnd: return Section::FunctionFrame;
    default: return has_trait(op, Trait::Type | Trait::Constant) ? Section::Declaration : Section::Code;
  }
}

inline bool may_stand_in_function(Op op) {
  return section_of(op) == Section::Code || section_of(op) == Section::Anywhere;
}

}  // namespace sheen
