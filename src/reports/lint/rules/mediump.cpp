// Constants that do not fit the 16 bits that phones give mediump. Desktop GPUs give it 32, and so hide the bug.
#include <cmath>

#include "analysis/memory.h"
#include "ir/eval/constant.h"
#include "ir/walk.h"
#include "reports/lint/rules/rules.h"

namespace sheen::linting {
namespace {

// An empty text if every component fits. Masks such as 0xFFFF and ~0u mean the same in 16 bits, whatever their type.
std::string overflowing_component(const Shader& shader, Id constant, bool may_mean_infinity) {
  constexpr double least_infinity = 1e9;
  constexpr double largest_half = 65504;
  const std::optional<Value> value =
      is_known_constant(shader, constant) ? constant_value(shader, constant) : std::nullopt;
  for (uint32_t lane = 0; value && value->shape.width == 32 && lane < value->shape.size(); ++lane) {
    if (value->shape.is_float) {
      const double real = value->real(lane);
      if (may_mean_infinity && std::abs(real) >= least_infinity) continue;
      if (std::isfinite(real) && std::abs(real) > largest_half) return formatted("{:g}", real);
    } else if (const int64_t whole = sign_extend(value->lanes[lane], 32); whole < INT16_MIN || whole > UINT16_MAX) {
      return is_signed(shader, shader.type_of(constant)) ? formatted("{}", whole) : formatted("{}", value->lanes[lane]);
    }
  }
  return {};
}

bool is_relaxed(const Shader& shader, Id id) { return shader[id].flags.any(Flag::RelaxedPrecision); }

}  // namespace

void check_mediump_constants(Subject& subject, Id function) {
  if (!subject.wants(Rule::MediumpOverflow)) return;
  Shader& shader = subject.shader;
  const auto check = [&](Id user, Id operand) {
    // As in `float nearest = 1e20`, which serves as well once it has overflowed.
    const bool may_mean_infinity = !is_arithmetic(shader.op(user)) || in_family(shader.op(user), Family::FloatMinMax);
    if (const std::string number = overflowing_component(shader, operand, may_mean_infinity); !number.empty())
      subject.report(Rule::MediumpOverflow, user, formatted("{} does not fit mediump, which may have 16 bits", number));
  };
  for_each_in_function(shader, function, [&](Id id) {
    const Inst& inst = shader[id];
    if (inst.op == Op::Store && is_relaxed(shader, root_of(shader, pointer_of(inst)))) {
      check(id, stored_value(inst));
    } else if (inst.op == Op::ReturnValue && is_relaxed(shader, function)) {
      check(id, inst.operand(0));
    } else if (inst.op == Op::FunctionCall) {
      for (size_t index = 0; const Id parameter : params_of(shader, body_of(shader, callee_of(inst)))) {
        if (is_relaxed(shader, parameter)) check(id, arguments_of(inst)[index]);
        ++index;
      }
    } else if (is_relaxed(shader, id) && (is_arithmetic(inst.op) || inst.op == Op::CompositeConstruct)) {
      for (const Id operand : inst.operands()) check(id, operand);
    }
  });
}

}  // namespace sheen::linting
