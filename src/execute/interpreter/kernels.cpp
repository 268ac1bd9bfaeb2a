#include "execute/interpreter/kernels.h"

#include "execute/interpreter/subgroup.h"
#include "ir/eval/evaluate.h"
#include "ir/eval/lane_ops.h"

namespace sheen::run::cpu {
namespace {

// The lanes in which an operand of "and" or "or" is defined and settles the result alone.
Mask settled_lanes(const Subgroup& group, Row operand, uint64_t decisive) {
  Mask lanes = 0;
  for (const uint32_t lane : LanesOf{group.active & ~group.undefined[operand]}) {
    if (group.row(operand)[lane] == decisive) lanes |= lane_bit(lane);
  }
  return lanes;
}

Mask undefined_component(const Subgroup& group, const Step& step, uint32_t component) {
  const auto& details = step.get<Componentwise>();
  const auto operand = [&](size_t index) { return step.in[index] + component * details.strides[index]; };
  Mask lanes = 0;
  for (size_t index = 0; index < step.in.size(); ++index) lanes |= group.undefined[operand(index)];
  if ((lanes & group.active) == 0) [[likely]] {
    return 0;
  }
  const bool is_or = step.op == Op::LogicalOr || step.op == Op::BitwiseOr;
  if (!is_or && step.op != Op::LogicalAnd && step.op != Op::BitwiseAnd) return lanes;
  const uint64_t decisive = is_or ? low_mask(details.width) : 0;
  return lanes & ~settled_lanes(group, operand(0), decisive) & ~settled_lanes(group, operand(1), decisive);
}

// With everything but the values constant, the evaluator collapses to a few instructions that the compiler vectorises.
template <Op Code, bool OnFloats, uint32_t Width, uint32_t ResultWidth>
void run_kernel(Subgroup& group, const Step& step) {
  const auto& details = step.get<Componentwise>();
  const uint32_t lanes = group.lanes;
  uint64_t any_undefined = 0;
  for (uint32_t component = 0; component < step.rows; ++component) {
    const uint64_t* a = group.row(step.in[0] + component * details.strides[0]);
    const uint64_t* b = group.row(step.in[1] + component * details.strides[1]);
    const uint64_t* c = group.row(step.in[2] + component * details.strides[2]);
    uint64_t* result = group.row(step.result + component);
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      const LaneInputs in{a[lane] & low_mask(Width), b[lane] & low_mask(Width), c[lane], 0, Width, Width, ResultWidth};
      Lane out;
      if constexpr (OnFloats)
        out = lane_ops::on_floats(Code, in);
      else
        out = lane_ops::on_integers(Code, in);
      result[lane] = out.bits & low_mask(ResultWidth);
      any_undefined |= out.defined ? 0 : 1;
    }
    group.undefined[step.result + component] = undefined_component(group, step, component);
  }
  if (any_undefined != 0 && details.marks_undefined) run_componentwise(group, step);
}

template <bool OnFloats, uint32_t Width, uint32_t ResultWidth, Op... Codes>
Step::Action kernel_among(Op op, const Componentwise& details) {
  Step::Action found = nullptr;
  if (details.on_floats == OnFloats && details.width == Width && details.result_width == ResultWidth &&
      details.b_width == Width)
    ((found = op == Codes ? run_kernel<Codes, OnFloats, Width, ResultWidth> : found), ...);
  return found;
}

constexpr Step::Action (*kernel_sets[])(Op, const Componentwise&) = {
    kernel_among<true, 32, 32, Op::FAdd, Op::FSub, Op::FMul, Op::VectorTimesScalar, Op::FDiv, Op::FNegate, Op::FAbs,
                 Op::Fma, Op::FMin, Op::FMax, Op::FClamp, Op::FMix, Op::Sqrt, Op::Floor, Op::ConvertFToS>,
    kernel_among<true, 32, 1, Op::FOrdLessThan, Op::FOrdLessThanEqual, Op::FOrdGreaterThan, Op::FOrdGreaterThanEqual>,
    kernel_among<false, 32, 32, Op::IAdd, Op::ISub, Op::IMul, Op::UDiv, Op::UMod, Op::BitwiseAnd, Op::BitwiseOr,
                 Op::BitwiseXor, Op::ShiftLeftLogical, Op::ShiftRightLogical, Op::ShiftRightArithmetic, Op::UMin,
                 Op::UMax, Op::ConvertUToF, Op::ConvertSToF>,
    kernel_among<false, 32, 1, Op::IEqual, Op::INotEqual, Op::ULessThan, Op::ULessThanEqual, Op::UGreaterThan,
                 Op::UGreaterThanEqual, Op::SLessThan, Op::SLessThanEqual, Op::SGreaterThan, Op::SGreaterThanEqual>,
    kernel_among<false, 1, 1, Op::LogicalAnd, Op::LogicalOr, Op::LogicalNot>,
};

}  // namespace

void run_componentwise(Subgroup& group, const Step& step) {
  const auto& details = step.get<Componentwise>();
  for (uint32_t component = 0; component < step.rows; ++component) {
    Mask undefined = undefined_component(group, step, component);
    for (const uint32_t lane : LanesOf{group.active}) {
      const auto input = [&](size_t index) {
        return group.row(step.in[index] + component * details.strides[index])[lane];
      };
      const LaneInputs in{input(0), input(1), input(2), input(3), details.width, details.b_width, details.result_width};
      const Lane out = evaluate_lane(step.op, details.on_floats, in);
      group.row(step.result + component)[lane] = out.bits;
      if (!out.defined && details.marks_undefined) undefined |= lane_bit(lane);
    }
    group.undefined[step.result + component] = undefined;
  }
}

Step::Action componentwise_action(Op op, const Componentwise& details) {
  for (const auto kernel_set : kernel_sets) {
    if (const Step::Action kernel = kernel_set(op, details)) return kernel;
  }
  return run_componentwise;
}

}  // namespace sheen::run::cpu
