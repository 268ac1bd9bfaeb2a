#include "glsl/emit/operations.h"

#include <algorithm>

#include "glsl/emit/emitter.h"
#include "glsl/emit/expressions.h"
#include "ir/constants.h"
#include "ir/grammar.h"
#include "ir/limits.h"
#include "ir/types.h"
#include "support/error.h"
#include "support/small_vector.h"

namespace sheen::glsl {
namespace {

// Equal ones are shared, so that arrays whose lengths are spelled alike have one type.
Id specialized_operation(Emitter& emitter, Op op, Id type, Ids operands, Words literals) {
  std::vector<uint32_t> key{static_cast<uint32_t>(op), type.index};
  for (const Id operand : operands) key.push_back(operand.index);
  key.insert(key.end(), literals.begin(), literals.end());
  Id& made = emitter.code.specializations[std::move(key)];
  if (made) return made;
  if (op == Op::CompositeConstruct) return made = emitter.shader.add_global(Op::SpecConstantComposite, type, operands);
  SmallVector<uint32_t> words;
  words.push_back(op_info(op).number);
  words.append(literals);
  return made = emitter.shader.add_global(Op::SpecConstantOp, type, operands, words);
}

}  // namespace

Id emit_operation(Emitter& emitter, Op op, Id type, Ids operands, Flags flags, Words literals) {
  if (emitter.code.is_specializing) return specialized_operation(emitter, op, type, operands, literals);
  return emitter.builder.emit(op, type, operands, literals, flags);
}

Id emit_extract(Emitter& emitter, Id composite, Words path, Flags flags) {
  Shader& shader = emitter.shader;
  while (!path.empty() && shader.op(composite) == Op::ConstantComposite &&
         path[0] < shader[composite].operands().size()) {
    composite = shader[composite].operand(path[0]);
    path = path.subspan(1);
  }
  if (path.empty()) return composite;
  return emit_operation(emitter, Op::CompositeExtract, type_at(shader, shader.type_of(composite), path), {composite},
                        flags, path);
}

Id emit_composite(Emitter& emitter, Id type, Ids parts, Flags flags) {
  Shader& shader = emitter.shader;
  const bool is_flat = !is_vector(shader, type) || parts.size() == lane_count(shader, type);
  if (is_flat && std::ranges::all_of(parts, [&](Id part) { return is_known_constant(shader, part); }))
    return composite_constant(shader, type, parts);
  if (emitter.checker.dialect.pragmas.use_replicated_composites && is_flat && !emitter.code.is_specializing &&
      std::ranges::all_of(parts, [&](Id part) { return part == parts[0]; }))
    return emitter.builder.emit(Op::CompositeConstructReplicateEXT, type, {parts[0]}, {}, flags);
  return emit_operation(emitter, Op::CompositeConstruct, type, parts, flags);
}

Id emit_splat(Emitter& emitter, Id value, uint32_t lanes, Flags flags) {
  const Id type = emitter.shader.type_of(value);
  if (lanes == 1 || !is_scalar(emitter.shader, type)) return value;
  SmallVector<Id, 4> copies;
  copies.resize(lanes, value);
  return emit_composite(emitter, vector_type(emitter.shader, type, lanes), copies, flags);
}

Id emit_splat(Emitter& emitter, Id value, const Type* shape, Flags flags) {
  Shader& shader = emitter.shader;
  const Id component = shader.type_of(value);
  if (!shape->is_long_vector() || !is_scalar(shader, component)) return emit_splat(emitter, value, shape->rows, flags);
  const Inst& like = shader[ir_type(emitter, shape)];
  if (like.op == Op::TypeVectorIdEXT) {
    const Id type = shader.intern(like.op, {}, {component, like.operand(1)});
    return emitter.builder.emit(Op::CompositeConstructReplicateEXT, type, {value}, {}, flags);
  }
  return emit_composite(emitter, shader.intern(like.op, {}, {component}, like.literals()),
                        std::vector(shape->components, value), flags);
}

Id emit_swizzle(Emitter& emitter, Id value, std::span<const uint8_t> lanes, Flags flags) {
  Shader& shader = emitter.shader;
  const Id type = shader.type_of(value);
  const auto count = static_cast<uint32_t>(lanes.size());
  if (!is_vector(shader, type)) return emit_splat(emitter, value, count, flags);
  SmallVector<uint32_t, 4> words;
  bool is_identity = count == lane_count(shader, type);
  for (const uint8_t lane : lanes) {
    is_identity &= lane == words.size();
    words.push_back(lane);
  }
  if (is_identity) return value;
  if (count == 1) return emit_extract(emitter, value, words, flags);
  if (shader.op(value) == Op::ConstantComposite) {
    SmallVector<Id, 4> parts;
    for (const uint8_t lane : lanes) parts.push_back(shader[value].operand(lane));
    return composite_constant(shader, vector_type(shader, scalar_type(shader, type), count), parts);
  }
  return emit_operation(emitter, Op::VectorShuffle, vector_type(shader, scalar_type(shader, type), count),
                        {value, value}, flags, words);
}

Id emit_select(Emitter& emitter, Id condition, Id if_true, Id if_false, Flags flags) {
  const Id type = emitter.shader.type_of(if_true);
  // In a function, the writer does this.
  if (emitter.code.is_specializing) condition = emit_splat(emitter, condition, lane_count(emitter.shader, type));
  return emit_operation(emitter, Op::Select, type, {condition, if_true, if_false}, flags);
}

Id emit_filled(Emitter& emitter, const Type* type, Component value) {
  const Id scalar = constant_of(emitter.shader, ir_type(emitter, type->base), stored_bits(value, type->base));
  if (type->is_cooperative_matrix()) return composite_constant(emitter.shader, ir_type(emitter, type), {scalar});
  const Id column = emit_splat(emitter, scalar, type);
  if (!type->is_matrix()) return column;
  SmallVector<Id, 4> columns;
  columns.resize(type->columns, column);
  return composite_constant(emitter.shader, ir_type(emitter, type), columns);
}

NestingLevel::NestingLevel(Emitter& emitter) : depth_(emitter.code.depth) {
  if (depth_ == sheen::limits::nesting_depth)
    fail("control flow nests deeper than the limit of {} levels", sheen::limits::nesting_depth);
  ++depth_;
}

}  // namespace sheen::glsl
