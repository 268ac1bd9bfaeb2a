#include "glsl/emit/narrow_arithmetic.h"

#include <algorithm>

#include "glsl/emit/emitter.h"
#include "ir/types.h"
#include "ir/walk.h"

namespace sheen::glsl {
namespace {

constexpr Contents narrow_contents = Content::Int8 | Content::Int16 | Content::Float16;

bool has_narrow_storage(const Emitter& emitter, Mode mode) {
  switch (mode) {
    case Mode::Uniform:
    case Mode::StorageBuffer:
    case Mode::PhysicalStorageBuffer:
    case Mode::PushConstant:
    case Mode::Input:
    case Mode::Output: return true;
    case Mode::Workgroup: return emitter.checker.dialect.enabled(Extension::EXT_shared_memory_block);
    default: return false;
  }
}

// The narrow types on which an instruction needs arithmetic.
Contents arithmetic_of(const Emitter& emitter, const Inst& inst) {
  const Shader& shader = emitter.shader;
  const auto held_by = [&](Id type) { return type ? shader.contents(type) : Contents{}; };
  const auto unless_plain = [&](Id type) {
    return is_scalar(shader, scalar_type(shader, type)) ? Contents{} : held_by(type);
  };
  switch (inst.op) {
    case Op::Variable: {
      const Mode mode = mode_of_type(shader, inst.type);
      const Contents held = held_by(pointee_type(shader, inst.type));
      if (mode == Mode::Input || mode == Mode::Output) return held & Content::Int8;
      return has_narrow_storage(emitter, mode) ? Contents{} : held;
    }
    case Op::Load: return unless_plain(inst.type);
    case Op::Store: return unless_plain(shader.type_of(inst.operand(1)));
    case Op::FConvert:
    case Op::SConvert:
    case Op::UConvert: return unless_plain(inst.type) | unless_plain(shader.type_of(inst.operand(0)));
    case Op::CopyObject: return unless_plain(inst.type);
    case Op::TypeCooperativeMatrixKHR:
    case Op::TypeCooperativeMatrixNV: return held_by(inst.operand(0));
    default: {
      Contents contents = held_by(inst.type);
      for (const Id operand : inst.operands()) contents |= held_by(shader.type_of(operand));
      return contents;
    }
  }
}

}  // namespace

void require_narrow_arithmetic(Emitter& emitter) {
  Shader& shader = emitter.shader;
  if (std::ranges::none_of(shader.globals, [&](Id id) { return shader.contents(id).any(narrow_contents); })) return;
  Contents needed;
  for (const Id id : shader.globals) needed |= arithmetic_of(emitter, shader[id]);
  for_each_in_shader(shader, [&](Id id) { needed |= arithmetic_of(emitter, shader[id]); });
  if (needed.any(Content::Int8)) require_capability(emitter, spv::Capability::Int8);
  if (needed.any(Content::Int16)) require_capability(emitter, spv::Capability::Int16);
  if (needed.any(Content::Float16)) require_capability(emitter, spv::Capability::Float16);
}

}  // namespace sheen::glsl
