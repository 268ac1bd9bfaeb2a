#include "glsl/emit/depth_textures.h"

#include <algorithm>

#include "ir/types.h"
#include "ir/walk.h"

namespace sheen::glsl {

void note_sampled_texture(Emitter& emitter, const Expression& constructor) {
  const Expression& texture = constructor.operand(0);
  if (constructor.operands.size() != 2 || !constructor.operand(1).type->image.shadow) return;
  if (texture.kind != ExpressionKind::Variable || texture.variable->storage() != Storage::Uniform) return;
  const uint32_t number = texture.variable->number;
  if (number < emitter.variables.size() && emitter.variables[number]) return;

  // The variable's final type has to come before it.
  ImageShape shape = texture.type->image;
  shape.shadow = true;
  const Id depth = ir_type(emitter, emitter.checker.types.opaque(TypeKind::Texture, texture.type->base, shape));
  const Id pointer = pointer_type(emitter.shader, Mode::UniformConstant, depth);
  emitter.depth_textures.emplace_back(variable_pointer(emitter, *texture.variable), pointer);
}

void mark_depth_textures(Emitter& emitter) {
  if (emitter.depth_textures.empty()) return;
  Shader& shader = emitter.shader;
  SideTable<bool> is_retyped;
  for (const auto& [variable, type] : emitter.depth_textures) {
    shader[variable].type = type;
    is_retyped[variable] = true;
  }
  for_each_in_shader(shader, [&](Id id) {
    Inst& inst = shader[id];
    if (std::ranges::none_of(inst.operands(), [&](Id operand) { return is_retyped.get(operand); })) return;
    if (inst.op == Op::Load) inst.type = pointee_type(shader, shader.type_of(inst.operand(0)));
    emitter.code.passes_other_formats |= inst.op == Op::FunctionCall;
  });
}

}  // namespace sheen::glsl
