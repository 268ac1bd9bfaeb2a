#include "comparison.h"

#include <algorithm>
#include <cmath>

#include "eval/constant.h"
#include "ir/constants.h"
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

bool Comparison::run(size_t first, size_t end) {
  for (size_t index = first; index < end; ++index) {
    if (!steps_[index].operands.empty() && !run(steps_[index])) return false;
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

bool Comparison::agree(uint64_t expected, uint64_t got, Shape shape, double scale) const {
  if (expected == got || !shape.is_float) return expected == got;
  const double x = to_double(expected, shape.width);
  const double y = to_double(got, shape.width);
  if (!std::isfinite(x) || !std::isfinite(y)) return std::isnan(x) && std::isnan(y);
  if (x == y) return freedoms_.any(Flag::KeepSignedZero);
  return freedoms_.any(keep_rounding) && std::abs(x - y) <= scale * (shape.width == 16 ? 0x1p-6 : 0x1p-18);
}

void Comparison::compare() {
  double scale = 1;
  if (!failure_.empty() || !run(0, original_ + 1) || (has_floats_ && uses_a_freedom(scale))) return;
  ++compared_;
  const bool defined = run(original_ + 1, steps_.size());
  const Value& expected = steps_[original_].value;
  bool same = defined;
  for (uint32_t lane = 0; lane < expected.shape.size(); ++lane)
    same = same && agree(expected.lanes[lane], steps_[replacement_].value.lanes[lane], expected.shape, scale);
  if (same) return;
  failure_ = format("{} and {} differ{}:", original_, replacement_, defined ? "" : ", being undefined");
  for (size_t index = 0; index < steps_.size(); ++index) {
    const Step& step = steps_[index];
    failure_ += format("\n  {}: {}", index, op_name(step.op));
    for (const size_t operand : step.operands) failure_ += format(" {}", operand);
    failure_ += format(" ({} bits) =", step.value.shape.width);
    for (uint32_t lane = 0; lane < step.value.shape.size(); ++lane)
      failure_ +=
          step.value.shape.is_float ? format(" {}", step.value.real(lane)) : format(" {:#x}", step.value.lanes[lane]);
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
