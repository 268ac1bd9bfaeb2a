// Arithmetic whose result is undefined whatever the shader's inputs are.
#include <cmath>

#include "analysis/ranges.h"
#include "ir/constants.h"
#include "ir/eval/constant.h"
#include "ir/types.h"
#include "ir/walk.h"
#include "reports/lint/rules/rules.h"
#include "support/source_text.h"

namespace sheen::linting {
namespace {

// The least and the most that one component of a value can be.
struct Bounds {
  double low;
  double high;

  bool is_exactly(double number) const { return low == number && high == number; }
  std::string text() const { return low == high ? formatted("{:g}", low) : formatted("at most {:g}", high); }
};

class ArithmeticCheck {
 public:
  ArithmeticCheck(Subject& subject, Id id) : subject_(subject), shader_(subject.shader), id_(id), inst_(shader_[id]) {}

  void run() {
    for (; lane_ < lane_count(shader_, inst_.type) && lane_ < Value::capacity && !has_reported_; ++lane_) check_lane();
  }

 private:
  void check_lane() {
    switch (inst_.op) {
      case Op::SDiv:
      case Op::UDiv:
      case Op::SRem:
      case Op::SMod:
      case Op::UMod:
      case Op::FDiv:
      case Op::FRem:
      case Op::FMod: return check_division();
      case Op::ShiftLeftLogical:
      case Op::ShiftRightLogical:
      case Op::ShiftRightArithmetic: return check_shift();
      case Op::Pow: return check_power();
      case Op::Sqrt: return require(bounds(0).high >= 0, "that is not negative");
      case Op::InverseSqrt: return require(bounds(0).high > 0, "above 0");
      // The logarithm of 0 is a common way to write an infinity.
      case Op::Log:
      case Op::Log2: return require(bounds(0).high >= 0, "above 0");
      case Op::Asin:
      case Op::Acos:
      case Op::Atanh: return require(bounds(0).high >= -1 && bounds(0).low <= 1, "between -1 and 1");
      case Op::Acosh: return require(bounds(0).high >= 1, "of 1 or more");
      case Op::SmoothStep: return check_edges("smoothstep", 0);
      case Op::FClamp:
      case Op::NClamp:
      case Op::SClamp:
      case Op::UClamp: return check_edges("clamp", 1);
      default: return;
    }
  }

  Bounds bounds(size_t operand) const {
    Id value = inst_.operand(operand);
    uint32_t lane = lane_;
    if (const Inst& whole = shader_[value];
        whole.op == Op::CompositeConstruct && whole.operands().size() == lane_count(shader_, whole.type))
      value = whole.operand(std::exchange(lane, 0));
    const Id type = shader_.type_of(value);
    if (const std::optional<Value> known =
            is_known_constant(shader_, value) ? constant_value(shader_, value) : std::nullopt;
        known && (shader_.op(value) != Op::ConstantComposite || !is_undef(shader_, shader_[value].operand(lane)))) {
      const bool has_sign = inst_.op == Op::SClamp || (inst_.op != Op::UClamp && is_signed(shader_, type));
      const double number = known->shape.is_float ? known->real(lane)
                            : has_sign ? static_cast<double>(sign_extend(known->lanes[lane], known->shape.width))
                                       : static_cast<double>(known->lanes[lane]);
      if (!std::isnan(number)) return {number, number};
    }
    const FloatRange range = is_float(shader_, type) ? float_range(shader_, value) : FloatRange{};
    return {range.low, range.high};
  }

  void report(Rule rule, std::string message) {
    subject_.report(rule, id_, std::move(message));
    has_reported_ = true;
  }

  void check_division() {
    if (!bounds(1).is_exactly(0)) return;
    // `1.0 / direction` and `mix(x / d, y, equal(d, zero))` mean to have infinities in some components.
    if (inst_.op != Op::FDiv || ++zero_divisors_ == lane_count(shader_, inst_.type))
      report(Rule::DivisionByZero, "this divides by zero");
  }

  void check_shift() {
    const Bounds amount = bounds(1);
    const uint32_t width = bit_width(shader_, inst_.type);
    if (amount.high < 0 || amount.low >= width) {
      report(Rule::OversizedShift, formatted("this shifts a {}-bit integer by {:.0f}, but only 0 to {} are defined",
                                             width, amount.low, width - 1));
    }
  }

  void check_power() {
    const Bounds base = bounds(0);
    if (base.high < 0 || (base.high == 0 && base.low < 0)) {
      report(Rule::OutsideDomain, formatted("pow is undefined for a negative base, and this one is {}", base.text()));
    } else if (base.is_exactly(0) && bounds(1).high <= 0) {
      report(Rule::OutsideDomain, "pow of 0 is undefined unless the exponent is above 0");
    }
  }

  void require(bool holds, std::string_view domain) {
    if (holds) return;
    const Bounds argument = bounds(0);
    const bool is_too_high = argument.low > 1 && argument.low != argument.high;
    report(Rule::OutsideDomain,
           formatted("{} needs an argument {}, and this one is {}", lower_case(op_name(inst_.op)), domain,
                     is_too_high ? formatted("at least {:g}", argument.low) : argument.text()));
  }

  void check_edges(std::string_view function, size_t first) {
    const Bounds lower = bounds(first);
    const Bounds upper = bounds(first + 1);
    if (lower.low > upper.high) {
      report(Rule::ReversedEdges,
             formatted("{} is undefined here, since its lower edge ({:g}) is above its upper edge ({:g})", function,
                       lower.low, upper.high));
    } else if (inst_.op == Op::SmoothStep && lower.low == upper.high) {
      report(Rule::ReversedEdges, "smoothstep is undefined here, since its first edge is not below its second");
    }
  }

  Subject& subject_;
  const Shader& shader_;
  Id id_;
  const Inst& inst_;
  uint32_t lane_ = 0;
  uint32_t zero_divisors_ = 0;
  bool has_reported_ = false;
};

}  // namespace

void pin_divisions_by_zero(Subject& subject, Id function) {
  Shader& shader = subject.shader;
  for_each_in_function(shader, function, [&](Id id) {
    Inst& inst = shader[id];
    if (inst.op == Op::FDiv && splat_bits(shader, inst.operand(1)) == 0U) inst.flags |= Flag::Pinned;
  });
}

SideTable<bool> find_alternatives(Shader& shader, Id function) {
  SideTable<bool> is_alternative;
  std::vector<Id> pending;
  for_each_in_function(shader, function, [&](Id id) {
    if (const Inst& inst = shader[id]; inst.op == Op::Select)
      pending.insert(pending.end(), {inst.operand(1), inst.operand(2)});
  });
  while (!pending.empty()) {
    const Id id = take_last(pending);
    const Inst& inst = shader[id];
    if ((inst.has(Trait::Componentwise) || in_family(inst.op, Family::Scaling)) &&
        !std::exchange(is_alternative[id], true))
      pending.insert(pending.end(), inst.operands().begin(), inst.operands().end());
  }
  return is_alternative;
}

void check_arithmetic(Subject& subject, Id function, const SideTable<bool>& is_alternative, bool wanted) {
  Shader& shader = subject.shader;
  for_each_in_function(shader, function, [&](Id id) {
    const Inst& inst = shader[id];
    if (is_alternative.get(id) == wanted && inst.has(Trait::Componentwise) &&
        !shader.contents(inst.type).any(Content::Exotic))
      ArithmeticCheck(subject, id).run();
  });
}

}  // namespace sheen::linting
