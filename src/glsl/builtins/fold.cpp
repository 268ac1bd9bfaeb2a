// Calls with constant arguments, computed by the IR's evaluator. Floats are doubles here, unless their bits matter.
#include <cmath>

#include "glsl/builtins/call.h"
#include "glsl/check/checker.h"
#include "glsl/check/fold.h"
#include "glsl/check/nodes.h"
#include "ir/eval/evaluate.h"
#include "support/small_vector.h"

namespace sheen::glsl {
namespace {

bool looks_at_bits(Op op) { return op == Op::Bitcast || op == Op::PackDouble2x32 || op == Op::UnpackDouble2x32; }

class Folder {
 public:
  explicit Folder(Op op) : op_(op), keeps_widths_(looks_at_bits(op)) {}

  Shape shape_of(const Type* type) const {
    uint32_t width = is_double(type->base) ? 64 : bit_width(type->base);
    if (type->base == Base::Bool) width = 1;
    return {is_floating(type->base), static_cast<uint8_t>(width), type->rows, type->columns};
  }

  Value value_of(const Expression& constant) const {
    const Base base = constant.type->base;
    Value value{shape_of(constant.type)};
    for (size_t lane = 0; const Component component : constant.components())
      value.lanes[lane++] = is_double(base) ? component.bits : stored_bits(component, base);
    return value;
  }

  Component component_of(uint64_t bits, Base base) const {
    return is_double(base) ? Component{bits} : from_stored_bits(bits, base);
  }

  // A constant expression needs a value even where the result is undefined.
  Value compute(Shape shape, std::span<const Value> operands) const {
    if (!has_trait(op_, Trait::Componentwise)) {
      if (const std::optional<Value> result = evaluate(op_, shape, operands)) return *result;
      Value undefined{shape};
      for (uint32_t lane = 0; shape.is_float && lane < shape.size(); ++lane) undefined.set_real(lane, NAN);
      return undefined;
    }
    Value result{shape};
    for (uint32_t lane = 0; lane < shape.size(); ++lane) {
      const auto input = [&](size_t index) {
        return index < operands.size() ? operands[index].lanes[operands[index].shape.size() > 1 ? lane : 0] : 0;
      };
      const uint32_t second_width = operands[operands.size() > 1 ? 1 : 0].shape.width;
      const LaneInputs inputs{input(0), input(1), input(2), 0, operands[0].shape.width, second_width, shape.width};
      result.lanes[lane] = compute_lane(operands[0].shape.is_float, inputs);
    }
    return result;
  }

 private:
  // Where the specification leaves a choice, it is glslang's.
  uint64_t compute_lane(bool on_floats, LaneInputs inputs) const {
    if (op_ == Op::Round) return Component::of_real(with_plain_nan(std::floor(Component{inputs.a}.real() + 0.5))).bits;
    if (op_ == Op::FMod) {
      const double x = Component{inputs.a}.real();
      const double y = Component{inputs.b}.real();
      return Component::of_real(with_plain_nan(x - y * std::floor(x / y))).bits;
    }
    if (op_ != Op::SClamp && op_ != Op::UClamp) return evaluate_lane(op_, on_floats, inputs).bits;
    inputs.a = evaluate_lane(op_ == Op::SClamp ? Op::SMax : Op::UMax, false, inputs).bits;
    inputs.b = inputs.c;
    return evaluate_lane(op_ == Op::SClamp ? Op::SMin : Op::UMin, false, inputs).bits;
  }

  bool is_double(Base base) const { return is_floating(base) && !keeps_widths_; }

  Op op_;
  bool keeps_widths_;
};

}  // namespace

Expression* fold_builtin_call(Checker& checker, const BuiltinCall& call) {
  const Type* type = call.node.type;
  if (!type->is_basic() || !is_arithmetic(call.op())) return nullptr;
  const auto is_small_constant = [](const Expression* one) { return one->is_constant() && one->type->is_basic(); };
  if (!std::ranges::all_of(call.node.operands, is_small_constant)) return nullptr;

  const Folder folder(call.op());
  SmallVector<Value, 4> operands;
  for (const RecipeOperand operand : call.overload.recipe().ids())
    operands.push_back(folder.value_of(call.argument(operand.value)));
  const Value result = folder.compute(folder.shape_of(type), operands);
  SmallVector<Component> components;
  for (uint32_t lane = 0; lane < type->components; ++lane)
    components.push_back(folder.component_of(result.lanes[lane], type->base));
  Expression* constant = make_constant(checker, call.node.location, type, components);
  constant->precision = call.node.precision;
  if (checker.compilation.extras.switches.for_lint)
    constant->undefined_part =
        find_undefined_part(checker, call.node, !evaluate(call.op(), folder.shape_of(type), operands));
  return constant;
}

}  // namespace sheen::glsl
