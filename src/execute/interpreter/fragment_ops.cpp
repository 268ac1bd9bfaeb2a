// Derivatives, interpolation and discards. Four consecutive lanes form a quad, row by row.
#include "execute/interpreter/decoder.h"
#include "ir/eval/evaluate.h"

namespace sheen::run::cpu {
namespace {

// `axis` is 1 for x and 2 for y. in[3] is the width.
Lane derivative(const Subgroup& group, const Step& step, Row row, uint32_t lane, uint32_t axis) {
  const uint32_t width = step.in[3];
  const bool is_coarse = step.op == Op::DPdxCoarse || step.op == Op::DPdyCoarse || step.op == Op::FwidthCoarse;
  const uint32_t low = lane & ~(is_coarse ? 3 : axis);
  const Mask pair = lane_bit(low) | lane_bit(low + axis);
  if ((pair & group.active & ~group.undefined[row]) != pair) return undefined_lane;
  return evaluate_lane(Op::FSub, true, {group.row(row)[low + axis], group.row(row)[low], 0, 0, width, width, width});
}

void differentiate(Subgroup& group, const Step& step) {
  const uint32_t width = step.in[3];
  const bool along_x = step.op == Op::DPdx || step.op == Op::DPdxFine || step.op == Op::DPdxCoarse;
  const bool along_y = step.op == Op::DPdy || step.op == Op::DPdyFine || step.op == Op::DPdyCoarse;
  for (uint32_t offset = 0; offset < step.rows; ++offset) {
    for (const uint32_t lane : LanesOf{group.active}) {
      const Lane x = derivative(group, step, step.in[0] + offset, lane, 1);
      const Lane y = derivative(group, step, step.in[0] + offset, lane, 2);
      const LaneInputs sizes{magnitude_bits(x.bits, width), magnitude_bits(y.bits, width), 0, 0, width, width, width};
      const Lane sum{evaluate_lane(Op::FAdd, true, sizes).bits, x.defined && y.defined};
      const Lane result = along_x ? x : along_y ? y : sum;
      group.set(step.result + offset, lane, result.bits, result.defined);
    }
  }
}

void demote(Subgroup& group, const Step& /*step*/) { group.helpers |= group.active; }

void terminate(Subgroup& group, const Step& step) {
  demote(group, step);
  group.active = 0;
}

void ask_if_helper(Subgroup& group, const Step& step) {
  for (const uint32_t lane : LanesOf{group.active}) group.set(step.result, lane, group.helpers >> lane & 1);
}

}  // namespace

bool decode_fragment(Decoder& decoder, const Operation& operation) {
  if (in_family(operation.op, Family::Derivative)) {
    if (decoder.program.stage != spv::ExecutionModel::Fragment) decoder.unsupported("derivatives in this stage");
    decoder.emit_simple(differentiate, operation).in[3] = decoder.types[operation.type].width;
    return true;
  }
  if (is_interpolation(operation.op)) {  // an input has one value for the whole fragment
    emit_load(decoder, decoder.define(operation.id), operation.operands[0], operation.type);
    return true;
  }
  switch (operation.op) {
    case Op::Kill:
    case Op::TerminateInvocation: decoder.emit(terminate); break;
    case Op::DemoteToHelperInvocation: decoder.emit(demote); break;
    case Op::IsHelperInvocationEXT: decoder.emit_simple(ask_if_helper, operation); break;
    // Quads run one at a time, and no two fragments of one overlap.
    case Op::BeginInvocationInterlockEXT:
    case Op::EndInvocationInterlockEXT: break;
    default: return false;
  }
  return true;
}

}  // namespace sheen::run::cpu
