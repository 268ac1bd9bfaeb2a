#include "api/editing/emitter.h"

#include <cmath>

#include "analysis/layout.h"
#include "analysis/non_uniform.h"
#include "ir/annotations.h"
#include "ir/check/subject.h"
#include "ir/check/verify.h"
#include "ir/constants.h"
#include "ir/preamble.h"
#include "support/bits.h"
#include "support/located_error.h"

namespace sheen::ir {
namespace {

bool holds_plain_numbers(const Shader& shader, Id type) {
  return is_scalar(shader, scalar_type(shader, type)) && !shader.contents(type).any(Content::Exotic);
}

// GLSL converts implicitly only towards a higher rank, and never narrows.
uint32_t rank_of(const Shader& shader, Id type) {
  const uint32_t width = bit_width(shader, type);
  return is_float(shader, type) ? 1000 + width : 2 * width + (is_signed(shader, type) ? 0 : 1);
}

bool converts_implicitly(const Shader& shader, Id from, Id to) {
  return holds_plain_numbers(shader, from) && holds_plain_numbers(shader, to) && !is_bool(shader, from) &&
         !is_bool(shader, to) && lane_count(shader, from) == lane_count(shader, to) &&
         rank_of(shader, from) <= rank_of(shader, to) && bit_width(shader, from) <= bit_width(shader, to);
}

// A module that has only stored a narrow type is about to compute with it.
void allow_narrow_arithmetic(Shader& shader, Id type) {
  if (!type || is_pointer(shader, type)) return;
  const Contents contents = shader.contents(type);
  if (contents.any(Content::Int8)) add_capability(shader, spv::Capability::Int8);
  if (contents.any(Content::Int16)) add_capability(shader, spv::Capability::Int16);
  if (contents.any(Content::Float16)) add_capability(shader, spv::Capability::Float16);
}

}  // namespace

void Emitter::reject(std::string message) const {
  const SourcePlace place = source_place(shader, state.cursor.position ? state.cursor.location : Location::None);
  const Node function = state.cursor.position.function();
  if (!function.name().empty()) message = formatted("in function '{}': {}", function.name(), message);
  throw LocatedError(
      {.file = std::string(place.file), .line = place.line, .column = place.column, .message = std::move(message)});
}

std::string Emitter::name_of_type(Id type) const { return check::describe_type(shader, type); }

Id Emitter::id_of(const Value& value) const {
  const View view(value.node());
  if (!view || view.state != &state) reject("a value is null, was removed or belongs to another module");
  if (!view->type || view.is(Op::Function)) reject(formatted("{} is not a value", describe(shader, view.id)));
  return view.id;
}

Id Emitter::position() const {
  const View view(state.cursor.position);
  if (!view)
    reject("code can be made only inside `build` or `add_function`, and before an instruction that is still there");
  if (!state.cursor.is_reachable) reject("code follows a statement that never goes on");
  return view.id;
}

Id Emitter::emit_unchecked(Op op, Id type, Ids operands, Words literals) const {
  position();
  const Node made =
      Builder(state.cursor.position)
          .emit(op_name(inner(op)), state.node(type), state.nodes(operands), {literals.begin(), literals.end()});
  if (!made) reject("an instruction could not be made");
  const Id id = state.id(made);
  if (!shader.is_global(id)) shader[id].set_location(state.cursor.location);
  if (shader[id].has(Trait::Terminator)) state.cursor.is_reachable = false;
  return id;
}

Id Emitter::emit(Op op, Id type, Ids operands, Words literals) const {
  const Id id = emit_unchecked(op, type, operands, literals);
  const Inst& inst = shader[id];
  if (!is_grammar_op(inst.op)) return id;
  try {
    check_declaration(shader, id);
  } catch (const CompileError& error) {
    reject(error.what());
  }
  if (op != Op::Load && op != Op::Store) {
    allow_narrow_arithmetic(shader, type);
    for (const Id operand : operands) allow_narrow_arithmetic(shader, shader.type_of(operand));
  }
  // An index that is computed from a non-uniform one is non-uniform too.
  if (type && is_int(shader, type) && !shader.is_global(id)) {
    for (const Id operand : operands) {
      if (is_int(shader, shader.type_of(operand))) shader[id].flags |= shader[operand].flags & Flag::NonUniform;
    }
  }
  return id;
}

Id Emitter::number_as(Id type, const Value& number) const {
  if (!is_number(number)) reject("a C++ number is needed here");
  const bool is_real = number.kind_ == Value::Kind::Real;
  const bool is_boolean = number.kind_ == Value::Kind::Boolean;
  bool fits = holds_plain_numbers(shader, type) && is_boolean == is_bool(shader, type);
  const uint32_t width = fits ? bit_width(shader, type) : 0;
  if (fits && is_float(shader, type)) {
    if (std::isinf(rounded(number.real_, width)) == std::isinf(number.real_))
      return constant_of(shader, type, from_double(number.real_, width));
    fits = false;
  }
  // Either signedness will do, as for GLSL's literals.
  const bool is_negative = number.kind_ == Value::Kind::Signed && number.real_ < 0;
  if (fits && width < 64) fits = is_negative ? ~number.bits_ >> (width - 1) == 0 : number.bits_ >> width == 0;
  if (!fits || is_real) reject(formatted("the number {} cannot have the type {}", number.real_, name_of_type(type)));
  return constant_of(shader, type, number.bits_);
}

Id Emitter::plain(const Value& value) const {
  switch (value.kind_) {
    case Value::Kind::OfNode: return id_of(value);
    case Value::Kind::Boolean: return number_as(bool_type(shader), value);
    case Value::Kind::Real: return number_as(float_type(shader, 32), value);
    default: return number_as(int_type(shader, 32, value.real_ < 0), value);
  }
}

Id Emitter::literal_type(const Value& number) const {
  if (number.kind_ == Value::Kind::Boolean) return bool_type(shader);
  if (number.kind_ == Value::Kind::Real) return float_type(shader, 32);
  return int_type(shader, 32, number.kind_ == Value::Kind::Signed && number.real_ <= INT32_MAX);
}

bool Emitter::keeps_value_in(Id scalar, const Value& number) const {
  if (!is_int(shader, scalar)) return true;
  if (number.kind_ == Value::Kind::Real) return false;
  const uint32_t width = bit_width(shader, scalar);
  if (number.real_ < 0) return is_signed(shader, scalar) && ~number.bits_ <= low_mask(width - 1);
  return number.bits_ <= low_mask(is_signed(shader, scalar) ? width - 1 : width);
}

std::vector<uint32_t> Emitter::access_literals(Id pointer) const {
  // In Vulkan's memory model, a barrier orders only the accesses that say so.
  if (mode_of(shader, pointer) == Mode::Workgroup && shader.has_capability(spv::Capability::VulkanMemoryModel))
    return {static_cast<uint32_t>(MemoryAccess::NonPrivatePointer)};
  if (mode_of(shader, pointer) != Mode::PhysicalStorageBuffer) return {};
  return {static_cast<uint32_t>(MemoryAccess::Aligned), first_scalar_size(shader, held_type(shader, pointer))};
}

Id Emitter::read(const Value& value) const {
  const Id id = plain(value);
  const Id held = held_type(shader, id);
  if (!held) return id;
  const Id loaded = emit(Op::Load, held, {id}, access_literals(id));
  if (shader.contents(held).any(Content::Handle)) shader[loaded].flags |= shader[id].flags & Flag::NonUniform;
  return loaded;
}

Id Emitter::read_as(Id type, const Value& value) const {
  if (is_number(value)) return number_as(type, value);
  if (shader.type_of(id_of(value)) == type) return id_of(value);
  const Id id = read(value);
  const Id own = shader.type_of(id);
  if (own == type) return id;
  // The same struct or array, with another layout.
  if (is_aggregate(shader, own) && shader.op(own) == shader.op(type) && element_count(shader, own) != 0 &&
      element_count(shader, own) == element_count(shader, type)) {
    if (shader.version >= spirv_version(1, 4)) return emit(Op::CopyLogical, type, {id});
    std::vector<Id> parts;
    for (uint32_t index = 0; index < element_count(shader, type); ++index)
      parts.push_back(read_as(element_type(shader, type, index), state.node(part(id, uint_constant(shader, index)))));
    return emit(Op::CompositeConstruct, type, parts);
  }
  if (!converts_implicitly(shader, own, type))
    reject(formatted("a value of type {} is given where {} belongs", name_of_type(own), name_of_type(type)));
  return convert(type, id);
}

std::vector<Id> Emitter::read_alike(ListView<Value> values) const {
  std::vector<Id> ids;
  Id scalar;
  uint32_t lanes = 1;
  for (const Value& value : values) {
    ids.push_back(is_number(value) ? Id{} : read(value));
    if (is_number(value)) continue;
    const Id type = shader.type_of(ids.back());
    if (!holds_plain_numbers(shader, type))
      reject(formatted("cannot compute with a value of type {}", name_of_type(type)));
    if (!scalar || rank_of(shader, type) > rank_of(shader, scalar)) scalar = scalar_type(shader, type);
    lanes = std::max(lanes, lane_count(shader, type));
  }
  // A number converts the others, as GLSL's literal would, only if there are no others or their type would change it.
  const Id of_nodes = scalar;
  for (const Value& value : values) {
    if (!is_number(value) || (of_nodes && keeps_value_in(of_nodes, value))) continue;
    const Id own = literal_type(value);
    if (!scalar || rank_of(shader, own) > rank_of(shader, scalar)) scalar = own;
  }
  for (size_t index = 0; index < ids.size(); ++index) {
    Id& id = ids[index];
    const uint32_t own_lanes = id ? lane_count(shader, shader.type_of(id)) : 1;
    if (own_lanes != 1 && own_lanes != lanes)
      reject(formatted("vectors of {} and {} components do not go together", own_lanes, lanes));
    id = read_as(vector_type(shader, scalar, own_lanes), id ? Value(state.node(id)) : values[index]);
    if (own_lanes == 1) id = spread(id, lanes);
  }
  return ids;
}

Id Emitter::spread(Id scalar, uint32_t lanes) const {
  if (lanes == 1) return scalar;
  const Op op = is_known_constant(shader, scalar) ? Op::ConstantComposite : Op::CompositeConstruct;
  return emit(op, vector_type(shader, shader.type_of(scalar), lanes), std::vector<Id>(lanes, scalar));
}

Id Emitter::convert(Id type, Id value) const {
  const Id own = shader.type_of(value);
  if (own == type) return value;
  if (!holds_plain_numbers(shader, own) || !holds_plain_numbers(shader, type) ||
      lane_count(shader, own) != lane_count(shader, type))
    reject(formatted("cannot convert {} to {}", name_of_type(own), name_of_type(type)));
  if (is_bool(shader, own)) return emit(Op::Select, type, {value, number_as(type, 1), number_as(type, 0)});
  const bool from_float = is_float(shader, own);
  if (is_bool(shader, type))
    return emit(from_float ? Op::FUnordNotEqual : Op::INotEqual, type, {value, number_as(own, 0)});
  if (is_float(shader, type))
    return emit(from_float ? Op::FConvert : is_signed(shader, own) ? Op::ConvertSToF : Op::ConvertUToF, type, {value});
  if (from_float) return emit(is_signed(shader, type) ? Op::ConvertFToS : Op::ConvertFToU, type, {value});
  if (const uint32_t width = bit_width(shader, type); width != bit_width(shader, own)) {
    const Id resized = vector_type(shader, int_type(shader, width, is_signed(shader, own)), lane_count(shader, own));
    value = emit(is_signed(shader, own) ? Op::SConvert : Op::UConvert, resized, {value});
  }
  return shader.type_of(value) == type ? value : emit(Op::Bitcast, type, {value});
}

Id Emitter::require_pointer(const Value& value) const {
  const Id id = plain(value);
  if (!held_type(shader, id))
    reject(formatted("a value of type {} is given where a variable belongs", name_of_type(shader.type_of(id))));
  return id;
}

void Emitter::store(Id pointer, const Value& value) const {
  emit(Op::Store, {}, {pointer, read_as(held_type(shader, pointer), value)}, access_literals(pointer));
}

Id Emitter::part(Id whole, Id index) const {
  const Id held = held_type(shader, whole);
  const Id type = held ? held : shader.type_of(whole);
  const std::optional<uint32_t> known = constant_index(shader, index);
  const Id element = element_type(shader, type, known.value_or(0));
  if (!element || (!known && shader.op(type) == sheen::Op::TypeStruct) ||
      (known && element_count(shader, type) != 0 && *known >= element_count(shader, type)))
    reject(formatted("{} has no {}", name_of_type(type),
                     known ? formatted("part {}", *known) : "part with a computed index"));
  if (!held && known) return emit(Op::CompositeExtract, element, {whole}, {*known});
  if (!held && is_vector(shader, type)) return emit(Op::VectorExtractDynamic, element, {whole, index});
  if (!held) reject("only a variable or a vector can have a computed index");
  const Id chain = emit(Op::AccessChain, pointer_type(shader, mode_of(shader, whole), element), {whole, index});
  shader[chain].flags |= shader[whole].flags & Flag::NonUniform;
  if (shader[index].flags.any(Flag::NonUniform) && has_decoration(shader, whole, spv::Decoration::Binding)) {
    shader[chain].flags |= Flag::NonUniform;
    add_capability(shader, non_uniform_capability(shader, whole));
  }
  return chain;
}

}  // namespace sheen::ir
