#include "sample.h"

#include <algorithm>
#include <limits>

#include "ir/check/verify.h"
#include "ir/constants.h"
#include "ir/types.h"
#include "passes/opt/rules/match.h"
#include "passes/opt/rules/typing.h"
#include "support/bits.h"
#include "support/error.h"

namespace sheen::rules {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// Commuting may put a use of a name before its definition.
const Node* definition(const Rule& rule, const Node* use) {
  const std::span<const Node> pattern(&nodes[rule.pattern], nodes[rule.pattern].size);
  const auto found = std::ranges::find_if(
      pattern, [&](const Node& node) { return node.slot == use->slot && node.kind != NodeKind::Variable; });
  return found == pattern.end() ? use : &*found;
}

}  // namespace

uint64_t Dice::edge_integer(uint32_t width) {
  const uint64_t base = pick<uint64_t>({0, 0, sign_bit(width), uint64_t{1} << below(width), below(width), bits()});
  return (base + below(3) - 1) & low_mask(width);
}

uint64_t Dice::edge_float(uint32_t width, bool tame) {
  const uint64_t sign = one_in(3) ? sign_bit(width) : 0;
  if (one_in(8)) return sign | from_double(pick({0.0, 0.0, infinity, std::numeric_limits<double>::quiet_NaN()}), width);
  if (tame || one_in(2)) return sign | from_double(pick({0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 2.5, 3.0}), width);
  const uint64_t least_normal = uint64_t{1} << mantissa_width(width);
  return sign | pick<uint64_t>({1, least_normal, infinity_bits(width) - 1, from_double(1, width) + 1,
                                magnitude_bits(bits(), width)});
}

bool may_round_differently(const Rule& rule) { return rule.is_inexact && (rule.forbidden & keep_rounding.bits()) != 0; }

Shader capable_shader() {
  using spv::Capability;
  Shader shader;
  shader.version = spirv_version(1, 4);
  for (const Capability capability : {Capability::Int8, Capability::Int16, Capability::Float16})
    shader.preamble.push_back(shader.create(Op::Capability, {}, {}, {static_cast<uint32_t>(capability)}));
  return shader;
}

bool is_valid(const Shader& shader, Id id) {
  try {
    check_instruction(shader, id);
    return true;
  } catch (const CompileError&) {
    return false;
  }
}

std::span<const Rule> rule_forms() { return {all_rules, first_rule[op_count]}; }

Sample::Sample(Shader& shader, uint64_t type_seed, Dice& dice)
    : shader_(shader),
      types_(type_seed),
      dice_(dice),
      block_(shader.create(Op::Block)),
      builder_(shader, block_),
      lanes_(2 + types_.below(3)),
      offset_(dice.below(dice.one_in(2) ? 8 : 33)),
      count_(dice.below(dice.one_in(2) ? 8 : 33)) {}

Id Sample::build(const Rule& rule, int depth) {
  Scope scope{rule, depth};
  root_type_ = any_type();
  return value(scope, nodes[rule.pattern], root_type_);
}

// The recursion is as deep as a few patterns.
Id Sample::value(Scope& scope, const Node& use, Id type) {
  if (use.kind == NodeKind::Literal) {
    const Id scalar = scalar_type(shader_, type);
    return is_scalar(shader_, scalar) ? constant_of(shader_, type, literal_bits(shader_, scalar, literals[use.code]))
                                      : Id{};
  }
  if (use.slot == Node::unnamed) return instruction(scope, use, type);
  Id& named = scope.named[use.slot];
  if (named) return named;
  const Node& node = *definition(scope.rule, &use);
  if (node.kind == NodeKind::Op) return named = instruction(scope, node, type);
  return named = node.kind == NodeKind::Constant ? constant(scope, type) : variable(scope, type);
}

Id Sample::instruction(Scope& scope, const Node& node, Id type) {
  if (node.op() == Op::Undef) return undef(shader_, type);
  const bool by_scalar = node.op() == Op::FMul && is_vector(shader_, type) && types_.one_in(2);
  const Op op = by_scalar ? Op::VectorTimesScalar : node.op();
  std::vector<Id> operands;
  for (size_t index = 0; index < node.arity; ++index) {
    const Id previous = operands.empty() ? Id{} : shader_.type_of(operands.back());
    operands.push_back(value(scope, node.child(index), operand_type(op, index, node.arity, type, previous)));
    if (!operands.back()) return {};
  }
  if (op == Op::CompositeConstruct) {
    if (!is_vector(shader_, type)) return {};
    operands.resize(lane_count(shader_, type), Id{operands[0]});
  }
  const Id id = emit(op, type, operands);
  if (is_valid(shader_, id)) return matched_.emplace_back(id);
  shader_.remove(id);
  return {};
}

Id Sample::variable(const Scope& scope, Id type) {
  if (scope.depth > 0) {
    for (int attempt = 0; attempt < 4; ++attempt) {
      Scope inner{rule_forms()[dice_.below(rule_forms().size())], scope.depth - 1};
      if (const Id id = value(inner, nodes[inner.rule.pattern], type)) return id;
    }
  }
  const Id earlier = inputs_.empty() ? Id{} : inputs_[dice_.below(inputs_.size())];
  if (earlier && shader_.type_of(earlier) == type && dice_.one_in(10)) return earlier;
  inputs_.push_back(builder_.param(type));
  return scope.rule.condition_count > 0 && !dice_.one_in(3) ? bounded(scope, inputs_.back()) : inputs_.back();
}

// Gives the analyses something to find.
Id Sample::bounded(const Scope& scope, Id input) {
  const Id type = shader_.type_of(input);
  if (is_int(shader_, type)) {
    const Op op = dice_.pick({Op::BitwiseAnd, Op::BitwiseAnd, Op::BitwiseOr, Op::ShiftLeftLogical, Op::UMin});
    return emit(op, type, {input, constant(scope, type)});
  }
  if (!is_float(shader_, type)) return input;
  if (dice_.one_in(2)) return emit(Op::NClamp, type, {input, constant(scope, type), constant(scope, type)});
  return emit(Op::FAbs, type, {input});
}

Id Sample::constant(const Scope& scope, Id type) {
  const Id scalar = scalar_type(shader_, type);
  if (!is_scalar(shader_, scalar)) return {};
  const uint32_t width = bit_width(shader_, type);
  const auto draw = [&] {
    return is_float(shader_, type) ? dice_.edge_float(width, may_round_differently(scope.rule))
                                   : related_integer(width);
  };
  if (type == scalar || !dice_.one_in(3)) return constant_of(shader_, type, draw());
  std::vector<Id> lanes(lane_count(shader_, type));
  for (Id& lane : lanes) lane = constant_of(shader_, scalar, draw());
  return composite_constant(shader_, type, lanes);
}

uint64_t Sample::related_integer(uint32_t width) {
  const uint64_t offset = offset_ % width;
  const uint64_t field = low_mask(count_) << offset;
  return dice_.pick<uint64_t>({offset, offset, count_, offset + 1, width - offset, uint64_t{1} << offset,
                               low_mask(count_), low_mask(offset), ~low_mask(offset), low_mask(width - offset), field,
                               ~field, dice_.edge_integer(width), dice_.edge_integer(width)});
}

Id Sample::emit(Op op, Id type, Ids operands) {
  for (const Id operand : operands) ++use_counts_[operand];
  return builder_.emit(op, type, operands);
}

Id Sample::any_integer() {
  return int_type(shader_, bytes_ ? 8 : types_.pick({8U, 16U, 32U, 32U, 64U}), types_.one_in(3));
}

Id Sample::any_scalar() {
  if (types_.one_in(4)) return bool_type(shader_);
  return types_.one_in(2) ? any_integer() : float_type(shader_, types_.pick({16U, 32U, 32U, 64U}));
}

Id Sample::any_matrix(Id real) {
  const auto size = [&] { return types_.one_in(3) ? 2 + types_.below(3) : lanes_; };
  const Id column = vector_type(shader_, real, size());
  return shader_.intern(Op::TypeMatrix, {}, {column}, {size()});
}

Id Sample::any_type() {
  const Id scalar = any_scalar();
  if (is_float(shader_, scalar) && types_.one_in(6)) return any_matrix(scalar);
  return vector_type(shader_, scalar, bytes_ || types_.one_in(2) ? 1 : lanes_);
}

Id Sample::with_any_sign(Id type) {
  if (!is_int(shader_, type) || !types_.one_in(4)) return type;
  return vector_type(shader_, int_type(shader_, bit_width(shader_, type), types_.one_in(2)), lane_count(shader_, type));
}

// Only a likely guess: check_instruction has the last word.
Id Sample::operand_type(Op op, size_t index, size_t arity, Id result, Id previous) {
  const bool of_matrix = shader_.op(result) == Op::TypeMatrix;
  const Id scalar = scalar_type(shader_, of_matrix ? shader_[result].operand(0) : result);
  const uint32_t lanes = lane_count(shader_, result);
  const bool is_factor = index == 1 && (op == Op::VectorTimesScalar || op == Op::MatrixTimesScalar);
  if (op == Op::CompositeConstruct || is_factor) return scalar;
  if (op == Op::VectorTimesScalar) return result;
  const Typing typing = typing_of(op);
  if (typing == Typing::Reduce) return vector_type(shader_, scalar, lanes_);
  if (follows_result(typing, index, arity)) return with_any_sign(result);
  switch (typing) {
    case Typing::Select: return vector_type(shader_, bool_type(shader_), types_.one_in(2) ? 1 : lanes);
    case Typing::Field: return any_integer();
    case Typing::Shift:
      return is_int(shader_, result) && types_.one_in(2) ? result : vector_type(shader_, any_integer(), lanes);
    case Typing::Matrix: {
      const bool is_vector =
          op == Op::OuterProduct || op == (index == 0 ? Op::VectorTimesMatrix : Op::MatrixTimesVector);
      return is_vector || !is_float(shader_, scalar) ? vector_type(shader_, scalar, lanes_) : any_matrix(scalar);
    }
    case Typing::Recast:
      if (types_.one_in(2)) return root_type_;
      return vector_type(shader_, any_scalar(), types_.pick({1U, 2U, lanes}));
    default: return previous ? with_any_sign(previous) : vector_type(shader_, any_scalar(), lanes);
  }
}

}  // namespace sheen::rules
