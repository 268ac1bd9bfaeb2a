#include "passes/edit/math.h"

#include "ir/walk.h"
#include "support/bits.h"

namespace sheen {
namespace {

// Structs are nominal, so this interns one of its own.
Id pair_type(Shader& shader, Id first, Id second) { return shader.intern(Op::TypeStruct, {}, {first, second}); }

}  // namespace

void Math::require_exact_steps() {
  flags = (flags - Flag::RelaxedPrecision) | exact_float;
  if (!flags.any(Flag::FastMathMode)) flags |= Flag::NoContraction;
}

Id Math::operator()(Op op, Ids operands) {
  Id type = type_of(operands[op == Op::Select ? 1 : 0]);
  if (op == Op::Dot) type = scalar_type(shader(), type);
  if (is_comparison(op) || in_family(op, Family::FloatTest))
    type = vector_type(shader(), bool_type(shader()), lane_count(shader(), type));
  return typed(op, type, operands);
}

Id Math::typed(Op op, Id type, Ids operands) {
  if (flags.empty()) return emit(op, type, operands);
  const bool gives_float = is_float(shader(), type);
  Flags kept = gives_float || is_float(shader(), type_of(operands[0])) ? flags & float_flags : Flags{};
  if (gives_float) kept |= flags & Flag::RelaxedPrecision;
  return emit(op, type, operands, {}, kept);
}

Id Math::real(Id like, double value) const {
  return integer(like, from_double(value, bit_width(shader(), type_of(like))));
}

Id Math::bitcast(Id type, Id value) {
  if (type_of(value) == type) return value;
  const std::optional<uint64_t> bits = scalar_bits(shader(), value);
  return bits && is_scalar(shader(), type) ? constant_of(shader(), type, *bits) : emit(Op::Bitcast, type, {value});
}

Id Math::resize(Id type, Id value, bool with_sign) {
  const uint32_t from = bit_width(shader(), type_of(value));
  const uint32_t to = bit_width(shader(), type);
  if (from == to) return bitcast(type, value);
  if (const std::optional<uint64_t> bits = scalar_bits(shader(), value))
    return constant_of(shader(), type, with_sign ? static_cast<uint64_t>(sign_extend(*bits, from)) : *bits);
  if (with_sign) return emit(Op::SConvert, type, {value});
  const Id unsigned_type = vector_type(shader(), int_type(shader(), to, false), lane_count(shader(), type));
  return bitcast(type, emit(Op::UConvert, unsigned_type, {value}));
}

Id Math::plus(Id first, Id second) {
  if (!first || scalar_bits(shader(), first) == 0U) return second ? second : first;
  if (!second || scalar_bits(shader(), second) == 0U) return first;
  const std::optional<uint64_t> left = scalar_bits(shader(), first);
  const std::optional<uint64_t> right = scalar_bits(shader(), second);
  return left && right ? integer(first, *left + *right) : emit(Op::IAdd, type_of(first), {first, second});
}

Id Math::times(Id value, Id factor) {
  if (!value) return {};
  const std::optional<uint64_t> left = scalar_bits(shader(), value);
  const std::optional<uint64_t> right = scalar_bits(shader(), factor);
  if (left && right) return integer(factor, *left * *right);
  if (right == 1U) return bitcast(type_of(factor), value);
  return emit(Op::IMul, type_of(factor), {value, factor});
}

bool has_known_elements(const Shader& shader, Id composite) {
  const Inst& inst = shader[composite];
  const bool is_made = inst.op == Op::CompositeConstruct || inst.op == Op::SpecConstantComposite ||
                       inst.op == Op::ConstantComposite || inst.op == Op::ConstantNull || inst.op == Op::Undef;
  return is_made && !inst.flags.any(Flag::Pinned) && element_count(shader, inst.type) != 0;
}

Id Math::element(Id composite, uint32_t index) {
  composite = shader().resolve(composite);
  while (has_known_elements(shader(), composite)) {
    if (const Id constant = constant_element(shader(), composite, index)) return constant;
    const Inst& inst = shader()[composite];
    if (inst.operands().size() == element_count(shader(), inst.type)) return shader().resolve(inst.operand(index));
    if (shader().contents(type_of(inst.operand(0))).any(Content::Exotic)) break;
    for (const Id part : inst.operands()) {
      composite = shader().resolve(part);
      const uint32_t lanes = lane_count(shader(), type_of(composite));
      if (index < lanes) break;
      index -= lanes;
    }
  }
  if (is_scalar(shader(), type_of(composite))) return composite;
  return extract(composite, {index}, shader()[composite].flags & Flag::RelaxedPrecision);
}

Id Math::construct(Id type, Ids elements) {
  if (is_scalar(shader(), type)) return elements[0];
  return emit(Op::CompositeConstruct, type, elements, {}, flags & Flag::RelaxedPrecision);
}

Id Math::splat(Id type, Id scalar) {
  return tabulate(type, [&](uint32_t /*lane*/) { return scalar; });
}

Id Math::choose(Id condition, Id if_true, Id if_false) {
  const Id type = vector_type(shader(), type_of(condition), lane_count(shader(), type_of(if_true)));
  return (*this)(Op::Select, {splat(type, condition), if_true, if_false});
}

Id Math::in_subgroup(Op op, Id type, Ids operands) {
  SmallVector<Id> all{word(static_cast<uint32_t>(spv::Scope::Subgroup))};
  all.append(operands);
  return emit(op, type, all);
}

std::pair<Id, Id> Math::both(Op op, Id first, Id second) {
  const Id results = emit(op, pair_type(shader(), type_of(first), type_of(first)), {first, second});
  return {extract(results, {0}), extract(results, {1})};
}

Id lane_by_lane(Math& math, const Inst& inst) {
  Shader& shader = math.shader();
  const auto one_lane = [&](Id type, uint32_t lane) {
    SmallVector<Id> operands;
    for (const Id operand : inst.operands())
      operands.push_back(is_vector(shader, shader.type_of(operand)) ? math.element(operand, lane) : operand);
    return math.emit(inst.op == Op::VectorTimesScalar ? Op::FMul : inst.op, type, operands, inst.literals(),
                     inst.flags);
  };
  if (is_vector(shader, inst.type))
    return math.tabulate(inst.type, [&](uint32_t lane) { return one_lane(scalar_type(shader, inst.type), lane); });

  const std::span<const Id> halves = shader[inst.type].operands();
  const Id type = pair_type(shader, scalar_type(shader, halves[0]), scalar_type(shader, halves[1]));
  SmallVector<Id> pairs;
  for (uint32_t lane = 0; lane < lane_count(shader, halves[0]); ++lane) pairs.push_back(one_lane(type, lane));
  return math.tabulate(inst.type, [&](uint32_t half) {
    return math.tabulate(halves[half], [&](uint32_t lane) { return math.extract(pairs[lane], {half}); });
  });
}

bool rewrite_instructions(Shader& shader, Id function, const std::function<Id(Math&, const Inst&)>& rewrite) {
  return change_each(shader, function, [&](Id id) {
    const Inst& inst = shader[id];
    if (!inst.type || inst.op == Op::Param || inst.flags.any(Flag::Pinned) || inst.has(Trait::Weak)) return false;
    Math math(shader, id);
    math.flags = inst.flags;
    const Id value = rewrite(math, inst);
    if (value) shader.replace(id, value);
    return static_cast<bool>(value);
  });
}

}  // namespace sheen
