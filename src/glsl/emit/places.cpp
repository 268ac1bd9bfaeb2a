#include "glsl/emit/places.h"

#include <algorithm>

#include "glsl/check/block_layout.h"
#include "glsl/emit/emitter.h"
#include "glsl/emit/expressions.h"
#include "glsl/emit/heaps.h"
#include "glsl/emit/layout_copies.h"
#include "glsl/emit/locals.h"
#include "glsl/emit/memory_operands.h"
#include "glsl/emit/operations.h"
#include "glsl/emit/vulkan_rules.h"
#include "ir/constants.h"
#include "ir/types.h"

namespace sheen::glsl {
namespace {

// All constant indices have one type, so that equal ones are one constant.
Id index_constant(Emitter& emitter, uint64_t index) {
  return constant_of(emitter.shader, ir_type(emitter, Base::Int), index);
}

std::span<const uint8_t> lanes_of(const MemoryPlace& place) { return std::span(place.lanes).first(place.lane_count); }

Flags flags_of_place(const MemoryPlace& place) {
  return precision_flags(place.precision) | (place.is_nonuniform ? Flag::NonUniform : Flags{});
}

MemoryPlace place_at(Id base, const Type* type, bool is_temporary) {
  MemoryPlace place;
  place.base = base;
  place.whole = place.type = type;
  place.is_temporary = is_temporary;
  return place;
}

MemoryPlace place_of_variable(Emitter& emitter, const Expression& use) {
  const Variable& variable = *use.variable;
  const bool is_in_function = variable.storage() == Storage::Local || is_parameter(variable.storage());
  if (!is_in_function) check_global_use(emitter, use);
  MemoryPlace place =
      place_at(is_in_function ? emitter.variables[variable.number] : variable_pointer(emitter, variable), variable.type,
               is_held_as_value(variable));
  // On a variable that holds a reference, they are about what it refers to.
  place.qualifiers = variable.qualifiers.flags & memory_qualifiers;
  if (variable.storage() == Storage::Shared) place.qualifiers |= Qualifier::WorkgroupCoherent;
  return place;
}

// Coherence, once asked for, holds for whatever is reached from there.
MemoryPlace place_behind(Emitter& emitter, const MemoryPlace& reference) {
  MemoryPlace place = place_at(load(emitter, reference), reference.type->element, false);
  place.qualifiers = reference.qualifiers - Qualifier::ReadOnly - Qualifier::WriteOnly;
  if (!reference.is_temporary && mode_of(emitter.shader, reference.base) == Mode::Workgroup) place.qualifiers = {};
  place.alignment = reference_alignment(reference.type);
  return place;
}

void step_to(MemoryPlace& place, Id index, const Type* type) {
  place.indices.push_back(index);
  place.whole = place.type = type;
  place.lane_count = 0;
}

// The swizzle of a scalar repeats it, so it is no longer a place in memory.
void flatten_scalar_swizzle(Emitter& emitter, MemoryPlace& place) {
  if (place.lane_count != 0 && place.whole->is_scalar()) place = place_at(load(emitter, place), place.type, true);
}

void apply_swizzle(Emitter& emitter, MemoryPlace& place, const Expression& swizzle) {
  std::array<uint8_t, 4> lanes = swizzle.lanes;
  const uint8_t count = swizzle.type->rows;
  for (size_t index = 0; index < count && place.lane_count != 0; ++index) lanes[index] = place.lanes[lanes[index]];
  if (count == 1 && place.whole->is_vector()) {
    step_to(place, index_constant(emitter, lanes[0]), swizzle.type);
    return;
  }
  place.lanes = lanes;
  place.lane_count = count == 1 ? 0 : count;
  place.type = swizzle.type;
}

void apply_index(Emitter& emitter, MemoryPlace& place, const Expression& node) {
  flatten_scalar_swizzle(emitter, place);
  const Expression& index = node.operand(1);
  if (const Expression& array = node.operand(0);
      array.kind == ExpressionKind::Variable && array.variable->qualifiers.layout.descriptor_heap) {
    if (index.is_nonuniform) require_indexing_capability(emitter, node);
    place.base = emit_heap_element(emitter, *array.variable, emit_value(emitter, index),
                                   index.is_nonuniform ? Flag::NonUniform : Flags{});
    place.whole = place.type = node.type;
    return;
  }
  if (index.is_constant() && index.values->bits < INT32_MAX) {
    const auto position = static_cast<uint32_t>(index.values->bits);
    step_to(place, index_constant(emitter, place.lane_count != 0 ? place.lanes[position] : position), node.type);
    return;
  }
  Id position = emit_value(emitter, index);
  if (place.lane_count != 0) {
    SmallVector<Component, 4> lanes;
    for (const uint8_t lane : lanes_of(place)) lanes.push_back({lane});
    const Id table = emit_constant(emitter, basic_type(Base::Int, place.lane_count), lanes);
    position = emitter.builder.emit(Op::VectorExtractDynamic, ir_type(emitter, Base::Int), {table, position});
  }
  if (place.whole->is_array()) require_indexing_capability(emitter, node);
  step_to(place, position, node.type);
}

void apply_member(Emitter& emitter, MemoryPlace& place, const Expression& node) {
  if (place.type->is_reference()) place = place_behind(emitter, place);
  const Member& member = place.type->members()[node.member];
  if (place.type->is_block()) note_member_use(emitter, member);
  place.qualifiers |= (member.qualifiers.flags | place.type->structure->qualifiers.flags) & memory_qualifiers;
  step_to(place, index_constant(emitter, node.member), node.type);
}

// A variable that holds a temporary, for an index that is known only at run time.
Id spill(Emitter& emitter, Id value, Precision precision) {
  Shader& shader = emitter.shader;
  const Id type = shader.type_of(value);
  if (!is_known_constant(shader, value) || !is_aggregate(shader, type)) {
    const Id variable = make_local(emitter, type, precision);
    emitter.builder.store(variable, value);
    return variable;
  }
  Id& table = emitter.code.constant_tables[value];
  if (!table)
    table = shader.add_global(Op::Variable, pointer_type(shader, Mode::Private, type), {value},
                              {static_cast<uint32_t>(Mode::Private)});
  return table;
}

// Follows the constant indices at the start of a temporary's path, and leaves the others.
Id extract_constant_prefix(Emitter& emitter, Id value, std::span<const Id>& indices, Flags flags) {
  SmallVector<uint32_t> path;
  for (; !indices.empty(); indices = indices.subspan(1)) {
    const std::optional<uint32_t> index = constant_index(emitter.shader, indices[0]);
    const Id type = type_at(emitter.shader, emitter.shader.type_of(value), path);
    if (!index || *index >= element_count(emitter.shader, type)) break;
    path.push_back(*index);
  }
  return emit_extract(emitter, value, path, flags);
}

Id chain_from(Emitter& emitter, Id base, Ids indices, bool is_nonuniform) {
  if (indices.empty()) return base;
  const Id pointer = emitter.builder.access_chain(base, indices);
  if (is_nonuniform) emitter.shader[pointer].flags |= Flag::NonUniform;
  return pointer;
}

Id load_from_temporary(Emitter& emitter, const MemoryPlace& place) {
  const Flags flags = flags_of_place(place);
  std::span<const Id> rest = place.indices;
  const Id value = extract_constant_prefix(emitter, place.base, rest, flags);
  if (rest.empty()) return value;
  if (is_vector(emitter.shader, emitter.shader.type_of(value)))
    return emitter.builder.emit(Op::VectorExtractDynamic, ir_type(emitter, place.whole), {value, rest[0]}, {}, flags);
  return emitter.builder.load(chain_from(emitter, spill(emitter, value, place.precision), rest, false), flags);
}

Id load_whole(Emitter& emitter, const MemoryPlace& place) {
  if (place.is_temporary) return load_from_temporary(emitter, place);
  check_load(emitter, place);
  const Id pointer = chain_from(emitter, place.base, place.indices, place.is_nonuniform);
  const MemoryOperands memory = memory_operands(emitter, place, Access::Read);
  const Id operands[] = {pointer, memory.scope};
  const Id pointee = pointee_type(emitter.shader, emitter.shader.type_of(pointer));  // none in a heap
  const Id stored = emitter.builder.emit(Op::Load, pointee ? pointee : ir_type(emitter, place.whole),
                                         Ids(operands, memory.scope ? 2 : 1), memory.literals, flags_of_place(place));
  return emit_with_layout(emitter, stored, place.whole, ir_type(emitter, place.whole));
}

void store_whole(Emitter& emitter, const MemoryPlace& place, Id value) {
  const Id pointer = chain_from(emitter, place.base, place.indices, place.is_nonuniform);
  const MemoryOperands memory = memory_operands(emitter, place, Access::Write);
  const Id stored =
      emit_with_layout(emitter, value, place.whole, pointee_type(emitter.shader, emitter.shader.type_of(pointer)));
  const Id operands[] = {pointer, stored, memory.scope};
  emitter.builder.emit(Op::Store, {}, Ids(operands, memory.scope ? 3 : 2), memory.literals);
}

}  // namespace

bool names_a_place(const Expression& expression) {
  using enum ExpressionKind;
  if (expression.is_constant_expression()) return false;
  const ExpressionKind kind = expression.kind;
  if (kind == NonUniform) return !expression.type->is_scalar_or_vector() && names_a_place(expression.operand(0));
  return kind == Variable || kind == Member || kind == Index || kind == Swizzle;
}

MemoryPlace emit_place(Emitter& emitter, const Expression& expression) {
  const bool is_wrapped_place = expression.kind == ExpressionKind::NonUniform && names_a_place(expression.operand(0));
  MemoryPlace place = !names_a_place(expression) && !is_wrapped_place
                          ? place_at(emit_value(emitter, expression), expression.type, true)
                      : expression.kind == ExpressionKind::Variable ? place_of_variable(emitter, expression)
                                                                    : emit_place(emitter, expression.operand(0));
  if (names_a_place(expression)) {
    if (expression.kind == ExpressionKind::Member) apply_member(emitter, place, expression);
    if (expression.kind == ExpressionKind::Index) apply_index(emitter, place, expression);
    if (expression.kind == ExpressionKind::Swizzle) apply_swizzle(emitter, place, expression);
  }
  if (expression.kind == ExpressionKind::NonUniform) require_indexing_capability(emitter, expression);
  place.location = expression.location;
  place.precision = expression.precision;
  place.is_nonuniform = expression.is_nonuniform;
  return place;
}

Id pointer_to(Emitter& emitter, const MemoryPlace& place) {
  if (!place.is_temporary) return chain_from(emitter, place.base, place.indices, place.is_nonuniform);
  const Id variable = make_local(emitter, ir_type(emitter, place.type), place.precision);
  emitter.builder.store(variable, load(emitter, place));
  return variable;
}

Id load(Emitter& emitter, const MemoryPlace& place) {
  const Id whole = load_whole(emitter, place);
  return place.lane_count == 0 ? whole : emit_swizzle(emitter, whole, lanes_of(place), flags_of_place(place));
}

void store(Emitter& emitter, const MemoryPlace& place, Id value) {
  const Flags flags = precision_flags(place.precision);
  if (place.lane_count == 0 || place.lane_count == place.whole->rows) {
    std::array<uint8_t, 4> inverse{};
    for (size_t lane = 0; lane < inverse.size(); ++lane)
      inverse[lane] = static_cast<uint8_t>(std::ranges::find(place.lanes, lane) - place.lanes.begin());
    if (place.lane_count != 0) value = emit_swizzle(emitter, value, std::span(inverse).first(place.lane_count), flags);
    store_whole(emitter, place, value);
    return;
  }
  // Each lane by itself, since other invocations may be writing the others.
  for (uint32_t index = 0; index < place.lane_count; ++index) {
    MemoryPlace lane = place;
    step_to(lane, index_constant(emitter, place.lanes[index]), indexed_type(place.whole));
    store_whole(emitter, lane, emit_extract(emitter, value, {index}, flags));
  }
}

void store_converted(Emitter& emitter, const MemoryPlace& place, Id value, const Type* from) {
  store(emitter, place, emit_conversion(emitter, value, from, place.type, precision_flags(place.precision)));
}

}  // namespace sheen::glsl
