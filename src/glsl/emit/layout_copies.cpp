#include "glsl/emit/layout_copies.h"

#include "glsl/emit/emitter.h"
#include "glsl/emit/locals.h"
#include "glsl/emit/operations.h"
#include "ir/constants.h"
#include "ir/types.h"
#include "support/small_vector.h"

namespace sheen::glsl {
namespace {

// A longer array is copied by a loop.
constexpr uint32_t most_unrolled_elements = 1024;

Id copy_array_by_loop(Emitter& emitter, Id value, const Type* meaning, Id type) {
  Shader& shader = emitter.shader;
  Builder& builder = emitter.builder;
  const Id source = make_local(emitter, shader.type_of(value));
  const Id copy = make_local(emitter, type);
  builder.store(source, value);
  const Id length = shader[type].operand(1);
  const Id counter = shader.type_of(length);
  const NestingLevel level(emitter);
  const Id after = builder.position();
  const Id loop = builder.make_loop({constant_of(shader, counter, 0)}, {0});
  builder.move_to(body_of(shader, loop));
  const Id index = builder.param(counter);
  builder.exit_when(builder.emit(Op::ULessThan, sheen::bool_type(shader), {index, length}), false, loop);
  const Id element = emit_with_layout(emitter, builder.load(builder.access_chain(source, {index})), meaning->element,
                                      shader[type].operand(0));
  builder.store(builder.access_chain(copy, {index}), element);
  builder.exit(body_of(shader, loop), {builder.emit(Op::IAdd, counter, {index, constant_of(shader, counter, 1)})});
  builder.move_to(after);
  return builder.load(copy);
}

}  // namespace

Id emit_with_layout(Emitter& emitter, Id value, const Type* meaning, Id type) {
  Shader& shader = emitter.shader;
  const Id given = shader.type_of(value);
  if (given == type) return value;
  if (is_bool(shader, type)) return emitter.builder.emit(Op::INotEqual, type, {value, constant_of(shader, given, 0)});
  if (is_bool(shader, given))
    return emitter.builder.emit(Op::Select, type, {value, constant_of(shader, type, 1), constant_of(shader, type, 0)});
  if (!is_aggregate(shader, type)) return value;  // an image whose format differs
  if (shader.version >= spirv_version(1, 4) && !meaning->holds.any(Holds::Bool))
    return emitter.builder.emit(Op::CopyLogical, type, {value});
  const uint32_t count = element_count(shader, type);
  if (shader.op(type) == Op::TypeArray && (count == 0 || count > most_unrolled_elements))
    return copy_array_by_loop(emitter, value, meaning, type);
  SmallVector<Id> parts;
  for (uint32_t index = 0; index < count; ++index) {
    const Type* part = meaning->is_array() ? meaning->element : meaning->members()[index].type;
    parts.push_back(
        emit_with_layout(emitter, emit_extract(emitter, value, {index}), part, element_type(shader, type, index)));
  }
  return emit_composite(emitter, type, parts);
}

}  // namespace sheen::glsl
