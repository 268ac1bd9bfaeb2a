#include "comparison.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "ir/constants.h"
#include "ir/eval/constant.h"
#include "support/format.h"
#include "support/small_vector.h"

namespace sheen::rules {

Comparison::Comparison(const Shader& shader, Id original, Flags freedoms)
    : shader_(shader), freedoms_(freedoms), original_(add(original)) {
  has_floats_ = std::ranges::any_of(steps_, [](const Step& step) { return step.value.shape.is_float; });
}

void Comparison::set_replacement(Id replacement) {
  // An instruction may have changed in place, so only inputs are shared.
  for (Step& step : steps_) step.id = step.op == Op::Param ? step.id : Id{};
  replacement_ = add(replacement);
}

size_t Comparison::add(Id id) {
  const auto known = std::ranges::find(steps_, id, &Step::id);
  if (known != steps_.end()) return known - steps_.begin();
  const Inst& inst = shader_[id];
  const Shape shape = shape_of(shader_, inst.type).value_or(Shape{});
  Step step{id, inst.op, {}, inst.has(Trait::Componentwise) && shape.size() == 1, Value{shape}};
  if (const std::optional<Value> constant = constant_value(shader_, id)) {
    step.value = *constant;
  } else {
    for (const Id operand : inst.operands()) step.operands.push_back(add(operand));
  }
  if (inst.op == Op::Select) {
    // An undefined arm may as well equal the other.
    if (is_undef(shader_, inst.operand(1))) step.operands[1] = step.operands[2];
    if (is_undef(shader_, inst.operand(2))) step.operands[2] = step.operands[1];
  }
  if (inst.op == Op::Param) inputs_.push_back(steps_.size());
  steps_.push_back(step);
  return steps_.size() - 1;
}

bool Comparison::run(Step& step) {
  const auto input = [&](size_t index) {
    return index < step.operands.size() ? steps_[step.operands[index]].value.lanes[0] : 0;
  };
  if (step.op == Op::CompositeConstruct) {
    step.value.lanes = {input(0), input(1), input(2), input(3)};
    return true;
  }
  if (step.by_lane) {
    const Shape first = steps_[step.operands.front()].value.shape;
    const uint32_t last_width = steps_[step.operands.back()].value.shape.width;
    const Lane lane =
        evaluate_lane(step.op, first.is_float,
                      {input(0), input(1), input(2), input(3), first.width, last_width, step.value.shape.width});
    step.value.lanes[0] = lane.bits;
    return lane.defined;
  }
  SmallVector<Value, max_operands> operands;
  for (const size_t operand : step.operands) operands.push_back(steps_[operand].value);
  const std::optional<Value> value = evaluate(step.op, step.value.shape, operands);
  if (value) step.value = *value;
  return value.has_value();
}

// For a float that SPIR-V leaves undefined, such as sqrt(-1).
void Comparison::give_device_result(Step& step) const {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  const auto choose = [&](double first, double second, bool least) {
    if (!std::isunordered(first, second) || nan_choice_ == NanChoice::Number)
      return least ? std::fmin(first, second) : std::fmax(first, second);
    if (nan_choice_ == NanChoice::Nan) return nan;
    return nan_choice_ == NanChoice::First ? first : second;
  };
  for (uint32_t lane = 0; lane < step.value.shape.size(); ++lane) {
    const auto value = [&](size_t index) {
      return steps_[step.operands[std::min(index, step.operands.size() - 1)]].value;
    };
    const auto operand = [&](size_t index) { return value(index).real(lane); };
    const uint32_t width = step.value.shape.width;
    const Lane computed = evaluate_lane(
        step.op, true,
        {value(0).lanes[lane], value(1).lanes[lane], value(2).lanes[lane], 0, width, value(1).shape.width, width});
    double result = step.op == Op::Pow && operand(0) < 0 ? nan : to_double(computed.bits, width);
    if (step.op == Op::FMin || step.op == Op::FMax) result = choose(operand(0), operand(1), step.op == Op::FMin);
    if (step.op == Op::FClamp) result = choose(choose(operand(0), operand(1), false), operand(2), true);
    step.value.set_real(lane, result);
  }
}

bool Comparison::run(size_t first, size_t end) {
  for (Step& step : std::span(steps_).subspan(first, end - first)) {
    if (step.operands.empty() || run(step)) continue;
    const bool is_float_lanewise = step.value.shape.is_float && has_trait(step.op, Trait::Componentwise);
    if (!is_float_lanewise || freedoms_.any(exact_float - Flag::KeepSignedZero)) return false;
    give_device_result(step);
  }
  return true;
}

// Whether the original meets a value that the replacement may ignore. Also finds the largest magnitude that it meets.
bool Comparison::uses_a_freedom(double& scale) const {
  for (const Step& step : std::span(steps_).first(original_ + 1)) {
    for (uint32_t lane = 0; step.value.shape.is_float && lane < step.value.shape.size(); ++lane) {
      const double real = step.value.real(lane);
      if (std::isfinite(real)) {
        scale = std::max(scale, std::abs(real));
      } else if (freedoms_.any(std::isnan(real) ? Flag::KeepNaN : Flag::KeepInf)) {
        return true;
      }
    }
  }
  return false;
}

// Whether the original turns the sign of a zero, or of a NaN, into a larger difference.
bool Comparison::shows_sign_of_zero() const {
  return std::ranges::any_of(std::span(steps_).first(original_ + 1), [&](const Step& step) {
    if (step.op != Op::FDiv && step.op != Op::Bitcast && step.op != Op::UnpackDouble2x32) return false;
    const Step& operand = steps_[step.operands.back()];
    for (uint32_t lane = 0; operand.value.shape.is_float && lane < operand.value.shape.size(); ++lane) {
      if (!operand.operands.empty() && !(std::abs(operand.value.real(lane)) > 0)) return true;
    }
    return false;
  });
}

bool Comparison::agree(uint64_t expected, uint64_t got, Shape shape, double scale) const {
  if (expected == got || !shape.is_float) return expected == got;
  const double x = to_double(expected, shape.width);
  const double y = to_double(got, shape.width);
  if (!std::isfinite(x) || !std::isfinite(y)) return std::isnan(x) && std::isnan(y);
  if (x == y) return freedoms_.any(Flag::KeepSignedZero);
  return freedoms_.any(keep_rounding) && std::abs(x - y) <= scale * (shape.width == 16 ? 0x1p-6 : 0x1p-18);
}

void Comparison::compare() {
  const auto chooses = [](const Step& step) {
    return step.op == Op::FMin || step.op == Op::FMax || step.op == Op::FClamp;
  };
  for (const NanChoice choice : {NanChoice::Number, NanChoice::Nan, NanChoice::First, NanChoice::Second}) {
    nan_choice_ = choice;
    compare_on_this_device();
    if (std::ranges::none_of(steps_, chooses)) return;
  }
}

void Comparison::compare_on_this_device() {
  double scale = 1;
  if (!failure_.empty() || !run(0, original_ + 1) || (has_floats_ && uses_a_freedom(scale))) return;
  ++compared_;
  const bool defined = run(original_ + 1, steps_.size());
  const Value& expected = steps_[original_].value;
  bool same = defined;
  for (uint32_t lane = 0; lane < expected.shape.size(); ++lane)
    same = same && agree(expected.lanes[lane], steps_[replacement_].value.lanes[lane], expected.shape, scale);
  if (same || (freedoms_.any(Flag::KeepSignedZero) && shows_sign_of_zero())) return;
  failure_ = formatted("{} and {} differ{}:", original_, replacement_, defined ? "" : ", being undefined");
  for (size_t index = 0; index < steps_.size(); ++index) {
    const Step& step = steps_[index];
    failure_ += formatted("\n  {}: {}", index, op_name(step.op));
    for (const size_t operand : step.operands) failure_ += formatted(" {}", operand);
    failure_ += formatted(" ({} bits) =", step.value.shape.width);
    for (uint32_t lane = 0; lane < step.value.shape.size(); ++lane)
      failure_ += step.value.shape.is_float ? formatted(" {}", step.value.real(lane))
                                            : formatted(" {:#x}", step.value.lanes[lane]);
  }
}

void Comparison::try_edges(Dice& dice, int count) {
  for (int round = 0; round < count; ++round) {
    for (const size_t input : inputs_) {
      Value& value = steps_[input].value;
      for (uint32_t lane = 0; lane < value.shape.size(); ++lane) {
        value.lanes[lane] = value.shape.is_float ? dice.edge_float(value.shape.width, freedoms_.any(keep_rounding))
                                                 : dice.edge_integer(value.shape.width);
      }
    }
    compare();
  }
}

bool Comparison::try_everything(uint32_t max_bits) {
  uint32_t bits = 0;
  for (const size_t input : inputs_) {
    const Shape shape = steps_[input].value.shape;
    if (shape.is_float || shape.size() > 1) return false;
    bits += shape.width;
  }
  if (bits > max_bits) return false;
  for (uint64_t all = 0; all >> bits == 0; ++all) {
    uint64_t rest = all;
    for (const size_t input : inputs_) {
      Value& value = steps_[input].value;
      value.lanes[0] = rest & low_mask(value.shape.width);
      rest >>= value.shape.width;
    }
    compare();
  }
  return true;
}

}  // namespace sheen::rules
