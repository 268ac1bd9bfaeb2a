#include "glsl/emit/depth_textures.h"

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
  SideTable<bool> is_passed;
  std::vector<Id> loads;
  for_each_in_shader(shader, [&](Id id) {
    if (shader.op(id) == Op::Load && shader.op(shader.type_of(id)) == Op::TypeImage) loads.push_back(id);
    if (shader.op(id) != Op::FunctionCall) return;
    for (const Id argument : shader[id].operands()) is_passed[argument] = true;
  });
  for (const auto& [variable, type] : emitter.depth_textures) {
    if (!is_passed.get(variable)) shader[variable].type = type;
  }
  for (const Id load : loads) shader[load].type = pointee_type(shader, shader.type_of(shader[load].operand(0)));
}

}  // namespace sheen::glsl
