// Ops across the active lanes of a subgroup. In these steps in[0] is the value, and in[1] an index or a cluster size.
#include <cmath>

#include "execute/interpreter/decoder.h"
#include "execute/interpreter/workgroup.h"
#include "ir/eval/evaluate.h"
#include "ir/subgroup_ops.h"

namespace sheen::run::cpu {
namespace {

struct Collective {
  uint32_t value_rows = 0;
  uint32_t width = 0;
  bool is_float = false;
  spv::GroupOperation scan = spv::GroupOperation::Reduce;
};

Mask all_if_any(const Subgroup& group, Mask lanes) { return (lanes & group.active) != 0 ? every_lane : 0; }

uint64_t source_lane(const Subgroup& group, const Step& step, uint32_t lane) {
  const uint64_t index = group.row(step.in[1])[lane];
  switch (step.op) {
    case Op::GroupNonUniformBroadcastFirst: return first_lane(group.active);
    case Op::GroupNonUniformShuffleXor: return lane ^ index;
    case Op::GroupNonUniformShuffleUp: return lane - index;
    case Op::GroupNonUniformShuffleDown: return lane + index;
    case Op::GroupNonUniformQuadBroadcast: return index < 4 ? (lane & ~3U) + index : group.lanes;
    case Op::GroupNonUniformQuadSwap: return lane ^ (index + 1);
    case Op::GroupNonUniformRotateKHR: {
      const uint64_t cluster = step.in[2] != zero_row ? group.row(step.in[2])[lane] : group.lanes;
      return (lane & ~(cluster - 1)) + ((lane + index) & (cluster - 1));
    }
    default: return index;
  }
}

void read_other_lane(Subgroup& group, const Step& step) {
  for (const uint32_t lane : LanesOf{group.active}) {
    const uint64_t source = source_lane(group, step, lane);
    if (has_lane(group.active, source) && !has_lane(group.undefined[step.in[1]], lane)) {
      group.copy_lane(step.result, lane, step.in[0], static_cast<uint32_t>(source), step.rows);
    } else {
      for (uint32_t offset = 0; offset < step.rows; ++offset) group.set(step.result + offset, lane, 0, false);
    }
  }
}

void elect_lane(Subgroup& group, const Step& step) {
  group.fill(step.result, 0);
  group.row(step.result)[first_lane(group.active)] = 1;
}

void vote(Subgroup& group, const Step& step) {
  const bool in_quads = step.op == Op::GroupNonUniformQuadAllKHR || step.op == Op::GroupNonUniformQuadAnyKHR;
  const bool needs_all = step.op == Op::GroupNonUniformAll || step.op == Op::GroupNonUniformQuadAllKHR;
  const Mask ayes = group.where(step.in[0]);
  for (const uint32_t lane : LanesOf{group.active}) {
    const Mask voters = group.active & (in_quads ? Mask{15} << (lane & ~3U) : every_lane);
    const bool carried = needs_all ? (ayes & voters) == voters : (ayes & voters) != 0;
    group.set(step.result, lane, carried ? 1 : 0, (group.undefined[step.in[0]] & voters) == 0);
  }
}

void compare_lanes(Subgroup& group, const Step& step) {
  const auto& details = step.get<Collective>();
  uint64_t equal = 1;
  for (uint32_t offset = 0; offset < details.value_rows; ++offset) {
    const uint64_t* values = group.row(step.in[0] + offset);
    for (const uint32_t lane : LanesOf{group.active}) {
      const LaneInputs in{values[lane], values[first_lane(group.active)], 0, 0, details.width, details.width, 1};
      equal &= evaluate_lane(details.is_float ? Op::FOrdEqual : Op::IEqual, details.is_float, in).bits;
    }
  }
  group.fill(step.result, equal, all_if_any(group, group.undefined_in(step.in[0], details.value_rows)));
}

void cast_ballot(Subgroup& group, const Step& step) {
  const Mask ayes = group.where(step.in[0]);
  for (uint32_t word = 0; word < step.rows; ++word) {
    group.fill(step.result + word, word < 2 ? ayes >> 32 * word & low_mask(32) : 0,
               all_if_any(group, group.undefined[step.in[0]]));
  }
}

Lane ballot_answer(const Subgroup& group, const Step& step, uint32_t lane, Mask ballot) {
  const spv::GroupOperation scan = step.get<Collective>().scan;
  const uint64_t index = group.row(step.in[1])[lane];
  switch (step.op) {
    case Op::GroupNonUniformInverseBallot: return {ballot >> lane & 1};
    case Op::GroupNonUniformBallotBitExtract: return {has_lane(ballot, index) ? 1U : 0U, index < group.lanes};
    case Op::GroupNonUniformBallotFindLSB: return {first_lane(ballot), ballot != 0};
    case Op::GroupNonUniformBallotFindMSB: return {static_cast<uint64_t>(std::bit_width(ballot >> 1)), ballot != 0};
    default:
      if (scan == spv::GroupOperation::InclusiveScan) ballot &= low_mask(lane + 1);
      if (scan == spv::GroupOperation::ExclusiveScan) ballot &= low_mask(lane);
      return {static_cast<uint64_t>(std::popcount(ballot))};
  }
}

void read_ballot(Subgroup& group, const Step& step) {
  const Mask undefined = group.undefined_in(step.in[0], group.lanes > 32 ? 2 : 1) | group.undefined[step.in[1]];
  for (const uint32_t lane : LanesOf{group.active}) {
    const Mask ballot = (group.row(step.in[0])[lane] | group.row(step.in[0] + 1)[lane] << 32) & low_mask(group.lanes);
    const Lane answer = ballot_answer(group, step, lane, ballot);
    group.set(step.result, lane, answer.bits, answer.defined && !has_lane(undefined, lane));
  }
}

// In the order of the lanes.
void reduce_cluster(Subgroup& group, const Step& step, uint32_t offset, Mask cluster) {
  const auto& [rows, width, is_float, scan] = step.get<Collective>();
  const Combination reduction = combination_of(step.op, width);
  const Row result = step.result + offset;
  Lane total{reduction.identity};
  for (const uint32_t lane : LanesOf{cluster}) {
    if (scan == spv::GroupOperation::ExclusiveScan) group.set(result, lane, total.bits, total.defined);
    const uint64_t value = group.row(step.in[0] + offset)[lane];
    total.bits = lane == first_lane(cluster)
                     ? value
                     : evaluate_lane(reduction.op, is_float, {total.bits, value, 0, 0, width, width, width}).bits;
    if (reduction.op == Op::FAdd || reduction.op == Op::FMul) {
      const double exact = to_double(total.bits, width);
      const double scale = std::abs(exact) + (reduction.op == Op::FAdd ? std::abs(to_double(value, width)) : 0);
      if (const double moved = group.workgroup->jittered(exact, scale, width); moved < exact || moved > exact)
        total.bits = from_double(moved, width);
    }
    total.defined &= !has_lane(group.undefined[step.in[0] + offset], lane);
    if (scan == spv::GroupOperation::InclusiveScan) group.set(result, lane, total.bits, total.defined);
  }
  if (scan == spv::GroupOperation::ExclusiveScan || scan == spv::GroupOperation::InclusiveScan) return;
  for (const uint32_t lane : LanesOf{cluster}) group.set(result, lane, total.bits, total.defined);
}

void reduce_lanes(Subgroup& group, const Step& step) {
  const bool clustered = step.get<Collective>().scan == spv::GroupOperation::ClusteredReduce;
  const uint64_t size = clustered ? std::clamp<uint64_t>(*group.row(step.in[1]), 1, group.lanes) : group.lanes;
  for (uint32_t offset = 0; offset < step.rows; ++offset) {
    for (uint64_t first = 0; first < group.lanes; first += size)
      reduce_cluster(group, step, offset, group.active & low_mask(size) << first);
  }
}

Step::Action subgroup_action(Op op) {
  if (in_family(op, Family::BallotQuery)) return read_ballot;
  if (in_family(op, Family::Reduction)) return reduce_lanes;
  switch (op) {
    case Op::GroupNonUniformElect: return elect_lane;
    case Op::GroupNonUniformAll:
    case Op::GroupNonUniformAny:
    case Op::GroupNonUniformQuadAllKHR:
    case Op::GroupNonUniformQuadAnyKHR: return vote;
    case Op::GroupNonUniformAllEqual: return compare_lanes;
    case Op::GroupNonUniformBallot: return cast_ballot;
    default: return in_family(op, Family::Broadcast | Family::Shuffle) ? read_other_lane : nullptr;
  }
}

}  // namespace

bool decode_subgroup(Decoder& decoder, const Operation& operation) {
  Operation core = operation;
  core.op = core_subgroup_op(operation.op);
  const Step::Action action = subgroup_action(core.op);
  if (action == nullptr) return false;
  if (core.op == operation.op && core.op != Op::GroupNonUniformQuadAllKHR && core.op != Op::GroupNonUniformQuadAnyKHR)
    core.operands = core.operands.subspan(1);
  Collective details;
  if (!core.operands.empty()) {
    const TypeInfo& value = decoder.type_of(core.operands[0]);
    details = {value.rows, value.width, value.is_float};
    if (value.width == 0) decoder.unsupported("subgroup operations on structs");
  }
  if (!core.literals.empty()) details.scan = static_cast<spv::GroupOperation>(core.literals[0]);
  if (details.scan > spv::GroupOperation::ClusteredReduce) decoder.unsupported("partitioned subgroup operations");
  decoder.emit_simple(action, core, decoder.keep(details));
  return true;
}

}  // namespace sheen::run::cpu
