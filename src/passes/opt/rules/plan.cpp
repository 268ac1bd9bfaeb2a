#include "passes/opt/rules/plan.h"

#include <algorithm>

#include "ir/constants.h"
#include "ir/types.h"
#include "passes/opt/rules/typing.h"

namespace sheen::rules {
namespace {

bool changes_width(Op op) { return op == Op::UConvert || op == Op::SConvert || op == Op::FConvert; }

// Vulkan, or GLSL.std.450, has these for 32 bits only.
bool needs_32_bits(Op op) { return in_family(op, Family::BitField | Family::BitScan); }

uint8_t widest(std::span<const Term> terms, uint8_t Term::* count) { return std::ranges::max(terms, {}, count).*count; }

}  // namespace

Term Plan::apply(Op op, Id element, uint32_t lanes, std::span<Term> operands) {
  switch (typing_of(op)) {
    case Typing::Reduce:
    case Typing::Vector: return apply_to_vectors(op, element, operands);
    case Typing::Matrix: return apply_to_whole(op, matrix_result_type(op, operands), operands);
    case Typing::Recast: return apply_to_whole(op, vector_type(shader_, element, lanes), operands);
    default: return apply_to_lanes(op, element, lanes, operands);
  }
}

Term Plan::apply_to_lanes(Op op, Id element, uint32_t wanted_lanes, std::span<Term> operands) {
  const Typing typing = typing_of(op);
  for (size_t index = 0; index < operands.size(); ++index) {
    if (follows_result(typing, index, operands.size()) && !is_alike(operands[index].element, element)) return {};
  }
  if (typing == Typing::Compare && !is_alike(operands.front().element, operands.back().element)) return {};
  if (std::ranges::all_of(operands, &Term::is_constant)) return fold_terms(shader_, op, element, operands);
  if (changes_width(op) && is_alike(element, operands[0].element)) return operands[0];
  if (needs_32_bits(op) && bit_width(shader_, element) != 32) return {};
  if (gives_only_unsigned(op)) element = int_type(shader_, bit_width(shader_, element), false);

  // Two ops can spread a scalar over constant vectors, which saves a splat.
  const bool spreads = op == Op::FMul ? operands[0].is_constant || operands[1].is_constant
                                      : op == Op::Select && operands[1].is_constant && operands[2].is_constant;
  const uint32_t lanes = std::max<uint32_t>(widest(operands, &Term::lanes), spreads ? wanted_lanes : 1);
  const uint8_t spread = widest(operands, &Term::spread);
  if (op == Op::FMul && lanes > 1) {
    if (operands[0].lanes == 1 && (operands[1].lanes > 1 || operands[1].is_constant))
      std::swap(operands[0], operands[1]);
    if (operands[1].lanes == 1) op = Op::VectorTimesScalar;
  }
  for (size_t index = 0; index < operands.size(); ++index) {
    Term& operand = operands[index];
    const bool follows = follows_result(typing, index, operands.size());
    const bool scalar = (op == Op::VectorTimesScalar && index == 1) || (typing == Typing::Field && !follows) ||
                        (op == Op::Select && index == 0 && operand.lanes == 1);
    operand = fit(operand, follows && !takes_any_signedness(op) ? element : operand.element, scalar ? 1 : lanes);
  }
  Term result = add_step(op, element, lanes, operands);
  result.spread = std::max(result.spread, spread);
  return result;
}

Term Plan::apply_to_vectors(Op op, Id element, std::span<Term> operands) {
  const uint32_t lanes = widest(operands, &Term::spread);
  if (lanes == 1 && (op == Op::Dot || op == Op::Any || op == Op::All)) return {};
  for (Term& operand : operands) operand = fit(operand, element, lanes);
  return add_step(op, element, typing_of(op) == Typing::Reduce ? 1 : lanes, operands);
}

Term Plan::apply_to_whole(Op op, Id type, std::span<Term> operands) {
  for (Term& operand : operands) operand = fit(operand, operand.element, operand.spread);
  const Id element = scalar_type(shader_, type);
  const uint32_t lanes = lane_count(shader_, type);
  if (op == Op::Bitcast && operands[0].element == element && operands[0].lanes == lanes) return operands[0];
  return add_step(op, element, lanes, operands);
}

Id Plan::matrix_result_type(Op op, std::span<const Term> operands) {
  const auto is_matrix = [&](const Term& term) { return shader_.op(term.element) == Op::TypeMatrix; };
  const auto columns = [&](const Term& term) { return element_count(shader_, term.element); };
  const auto matrix = [&](Id column, uint32_t count) { return shader_.intern(Op::TypeMatrix, {}, {column}, {count}); };
  const Term& a = operands.front();
  const Term& b = operands.back();
  const Id column = is_matrix(a) ? shader_[a.element].operand(0) : vector_type(shader_, a.element, a.spread);
  const Id real = scalar_type(shader_, column);
  switch (op) {
    case Op::Transpose: return matrix(vector_type(shader_, real, columns(a)), lane_count(shader_, column));
    case Op::Determinant: return real;
    case Op::MatrixTimesVector: return column;
    case Op::VectorTimesMatrix: return vector_type(shader_, real, columns(b));
    case Op::MatrixTimesMatrix: return matrix(column, columns(b));
    case Op::OuterProduct: return matrix(column, b.spread);
    default: return a.element;
  }
}

Term Plan::fit(const Term& term, Id element, uint32_t lanes) {
  if (!term || !is_alike(term.element, element) || (term.lanes != lanes && term.lanes != 1)) return {};
  if (term.is_constant) return fit_constant(term, element, lanes);
  const Term cast = term.element == element ? term : add_step(Op::Bitcast, element, term.lanes, {&term, 1});
  if (term.lanes == lanes) return cast;
  const std::array<Term, max_lanes> copies{cast, cast, cast, cast};
  return add_step(Op::CompositeConstruct, element, lanes, std::span(copies).first(lanes));
}

Term Plan::fit_constant(const Term& term, Id element, uint32_t lanes) {
  if (!allows_arithmetic(element)) return {};
  SmallVector<Id> parts;
  for (size_t lane = 0; lane < lanes; ++lane)
    parts.push_back(lane < term.lanes ? constant_of(shader_, element, term.bits[lane]) : parts[0]);
  const Id id = lanes == 1 ? parts[0] : composite_constant(shader_, vector_type(shader_, element, lanes), parts);
  return {.element = element, .lanes = static_cast<uint8_t>(lanes), .spread = static_cast<uint8_t>(lanes), .id = id};
}

Term Plan::add_step(Op op, Id element, uint32_t lanes, std::span<const Term> operands) {
  const auto is_usable = [&](Id type) { return type && (changes_width(op) || allows_arithmetic(type)); };
  if (!is_usable(element) || !std::ranges::all_of(operands, is_usable, &Term::element)) return {};
  Step step{op, static_cast<uint8_t>(operands.size()), vector_type(shader_, element, lanes)};
  std::ranges::transform(operands, step.operands.begin(), [](const Term& term) { return Operand{term.id, term.step}; });
  steps_.push_back(step);
  const auto count = static_cast<uint8_t>(lanes);
  return {.element = element, .lanes = count, .spread = count, .step = static_cast<uint8_t>(steps_.size() - 1)};
}

bool Plan::is_alike(Id element, Id other) const {
  return element == other || (is_int(shader_, element) && is_int(shader_, other) &&
                              bit_width(shader_, element) == bit_width(shader_, other));
}

bool Plan::allows_arithmetic(Id element) const {
  return shader_.contents(element).empty() || type_allows(shader_, element, TypeUse::Constant);
}

Id Plan::build(Builder& builder, const Term& result, Flags flags) const {
  if (result.id) return result.id;
  SmallVector<Id> made;
  made.resize(steps_.size());
  const auto find = [&](Operand operand) { return operand.id ? operand.id : made[operand.step]; };
  for (size_t index = 0; index < steps_.size(); ++index) {
    const Step& step = steps_[index];
    std::array<Id, max_operands> operands;
    std::transform(step.operands.begin(), step.operands.begin() + step.arity, operands.begin(), find);
    made[index] = builder.emit(step.op, step.type, Ids(operands.data(), step.arity), {},
                               moves_bits(step.op) ? flags - float_flags : flags);
  }
  return made[result.step];
}

}  // namespace sheen::rules
