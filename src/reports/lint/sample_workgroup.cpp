#include "reports/lint/sample_workgroup.h"

#include <algorithm>

#include "analysis/memory.h"
#include "analysis/workgroup.h"
#include "ir/eval/evaluate.h"
#include "ir/grammar.h"
#include "reports/lint/invocation_ids.h"
#include "support/format.h"

namespace sheen::linting {
namespace {

constexpr uint32_t sample_subgroup_size = 32;
constexpr uint32_t largest_sampled_workgroup = 1024;

bool fits_columns(const Shader& shader, Id type) {
  return type && (is_bool(shader, type) || is_int(shader, type)) && bit_width(shader, type) <= 32 &&
         lane_count(shader, type) <= 4;
}

}  // namespace

SampleWorkgroup::SampleWorkgroup(Shader& shader, Id entry_function) : shader_(shader) {
  if (!choose_size(entry_function, axes_of_local_id_read(shader, entry_function))) return;
  choose_invocations();
  for (const Id id : shader.globals) {
    if (shader[id].has(Trait::Constant) && values_.get(id)[0] == nullptr) evaluate(id);
  }
}

// `local_size_x_id` defaults to 1 unless the source says more, which no host leaves it at. A constant with the same id
// often has the usual size. Otherwise the long side is the one whose id is read, and with several it is anyone's guess.
bool SampleWorkgroup::choose_size(Id entry_function, std::array<bool, 3> is_read) {
  if (std::ranges::count(is_read, true) == 0) is_read[0] = true;
  int guesses = 0;
  const std::optional<WorkgroupSize> sides = find_workgroup_size(shader_, entry_function);
  for (size_t axis = 0; sides && axis < size_.size(); ++axis) {
    const Id constant = (*sides)[axis].constant;
    size_[axis] = constant ? constant_index(shader_, constant).value_or(1) : (*sides)[axis].length;
    if (!constant || shader_.op(constant) != Op::SpecConstant) continue;
    const std::optional<uint32_t> spec_id = decoration_value(shader_, constant, spv::Decoration::SpecId);
    std::vector<Id> twins;
    for (const Id id : shader_.globals) {
      if (shader_.op(id) != Op::SpecConstant || decoration_value(shader_, id, spv::Decoration::SpecId) != spec_id)
        continue;
      twins.push_back(id);
      size_[axis] = std::max(size_[axis], shader_[id].literal(0));
    }
    if (size_[axis] == 1 && is_read[axis] && (axis == 0 || size_[0] == 1 || guesses != 0)) {
      size_[axis] = sample_subgroup_size;
      ++guesses;
    }
    for (const Id twin : twins) values_[twin] = {uniform(size_[axis])};
  }
  for (uint32_t& side : size_) side = std::clamp(side, 1U, largest_sampled_workgroup);
  return guesses < 2;
}

// Those whose indices have the fewest bits set, and the last. Among them are neighbours at every power of two.
void SampleWorkgroup::choose_invocations() {
  const uint32_t count = std::min(size_[0] * size_[1] * size_[2], largest_sampled_workgroup);
  for (int bits = 0; invocations_.size() < std::min<size_t>(count, most_lanes); ++bits) {
    for (uint32_t index = 0; index < count && invocations_.size() < most_lanes; ++index) {
      if ((index == count - 1 ? 1 : std::popcount(index)) == bits) invocations_.push_back(index);
    }
  }
  std::ranges::sort(invocations_);
  all_ = low_mask(invocations_.size());
}

std::array<uint32_t, 3> SampleWorkgroup::local_id(size_t lane) const {
  const uint32_t index = invocations_[lane];
  return {index % size_[0], index / size_[0] % size_[1], index / size_[0] / size_[1]};
}

bool SampleWorkgroup::are_in_one_subgroup(Lanes lanes) const {
  return invocations_[std::countr_zero(lanes)] / sample_subgroup_size ==
         invocations_[std::bit_width(lanes) - 1] / sample_subgroup_size;
}

std::string SampleWorkgroup::name_of_lane(size_t lane) const {
  const auto [x, y, z] = local_id(lane);
  return size_[1] * size_[2] == 1 ? formatted("{}", x) : formatted("({}, {}, {})", x, y, z);
}

template <class Function>
const SampleWorkgroup::Column* SampleWorkgroup::make(Function of_lane) {
  Column& column = columns_.emplace_back();
  for (size_t lane = 0; lane < invocations_.size(); ++lane) column.of[lane] = static_cast<uint32_t>(of_lane(lane));
  return &column;
}

const SampleWorkgroup::Column* SampleWorkgroup::uniform(uint32_t number) {
  Column& column = columns_.emplace_back();
  column.of.fill(number);
  column.is_uniform = true;
  return &column;
}

SampleWorkgroup::Columns SampleWorkgroup::blend(Lanes lanes, const Columns& chosen, const Columns& other) {
  Columns blended{};
  for (size_t index = 0; index < blended.size(); ++index) {
    if (chosen[index] == other[index]) {
      blended[index] = chosen[index];
    } else if (chosen[index] != nullptr && other[index] != nullptr) {
      blended[index] = make([&](size_t lane) { return ((lanes >> lane & 1) != 0 ? chosen : other)[index]->of[lane]; });
    }
  }
  return blended;
}

void SampleWorkgroup::evaluate(Id id) {
  const Inst& inst = shader_[id];
  if (!fits_columns(shader_, inst.type)) return;
  if (inst.op != Op::SpecConstantOp) {
    values_[id] = compute(inst.op, inst, inst.literals());
  } else if (const std::optional<Op> op = find_op(OpSet::Core, inst.literal(0))) {
    values_[id] = compute(*op, inst, inst.literals().subspan(1));
  }
}

SampleWorkgroup::Columns SampleWorkgroup::built_in(Id pointer) {
  if (mode_of(shader_, pointer) != Mode::Input) return {};
  const Place place = place_of(shader_, pointer);
  Columns& whole = values_[place.root];
  const auto from_index = [&](auto function) {
    whole = {make([&](size_t lane) { return function(invocations_[lane]); })};
  };
  using enum spv::BuiltIn;
  switch (whole[0] == nullptr ? built_in_of(shader_, place.root) : Max) {
    case LocalInvocationId:
    case GlobalInvocationId:
      for (size_t axis = 0; axis < 3; ++axis) whole[axis] = make([&](size_t lane) { return local_id(lane)[axis]; });
      break;
    case LocalInvocationIndex: from_index([](uint32_t index) { return index; }); break;
    case SubgroupLocalInvocationId: from_index([](uint32_t index) { return index % sample_subgroup_size; }); break;
    case SubgroupId: from_index([](uint32_t index) { return index / sample_subgroup_size; }); break;
    case SubgroupSize: whole = {uniform(sample_subgroup_size)}; break;
    case NumSubgroups: whole = {uniform(invocations_.back() / sample_subgroup_size + 1)}; break;
    case WorkgroupId: whole.fill(uniform(0)); break;
    default: break;
  }
  if (place.path.empty()) return whole;
  const uint32_t component = constant_index(shader_, place.path[0]).value_or(~0U);
  return {component < whole.size() ? whole[component] : nullptr};
}

SampleWorkgroup::Columns SampleWorkgroup::compute(Op op, const Inst& inst, Words literals) {
  // The components of all the operands, in a row.
  const auto component_among_operands = [&](uint32_t index) -> const Column* {
    for (const Id operand : inst.operands()) {
      if (!fits_columns(shader_, shader_.type_of(operand))) break;
      const uint32_t count = lane_count(shader_, shader_.type_of(operand));
      if (index < count) return value(operand)[index];
      index -= count;
    }
    return nullptr;
  };
  switch (op) {
    case Op::Constant:
    case Op::SpecConstant:
      return {uniform(static_cast<uint32_t>(literals[0] & low_mask(bit_width(shader_, inst.type))))};
    case Op::ConstantTrue:
    case Op::SpecConstantTrue: return {uniform(1)};
    case Op::ConstantFalse:
    case Op::SpecConstantFalse: return {uniform(0)};
    case Op::Load: return built_in(pointer_of(inst));
    case Op::GroupNonUniformElect:
      return {make([&](size_t lane) { return invocations_[lane] % sample_subgroup_size == 0; })};
    case Op::CompositeExtract: return {component_among_operands(literals[0])};
    default: break;
  }
  const bool joins = op == Op::CompositeConstruct || op == Op::ConstantComposite || op == Op::SpecConstantComposite;
  Columns columns{};
  for (uint32_t index = 0; index < lane_count(shader_, inst.type); ++index) {
    if (joins || op == Op::VectorShuffle) {
      columns[index] = component_among_operands(joins ? index : literals[index]);
    } else if (op == Op::CompositeInsert) {
      columns[index] = index == literals[0] ? value(inst.operand(0))[0] : value(inst.operand(1))[index];
    } else if (op == Op::Bitcast) {
      if (lane_count(shader_, shader_.type_of(inst.operand(0))) == lane_count(shader_, inst.type))
        columns[index] = value(inst.operand(0))[index];
    } else if (has_trait(op, Trait::Componentwise) || in_family(op, Family::BitField)) {
      columns[index] = compute_component(op, inst, index);
    }
  }
  return columns;
}

const SampleWorkgroup::Column* SampleWorkgroup::compute_component(Op op, const Inst& inst, uint32_t component) {
  Columns inputs{};
  const std::span<const Id> operands = inst.operands();
  if (operands.empty() || operands.size() > inputs.size()) return nullptr;
  bool is_uniform = true;
  for (size_t index = 0; index < inputs.size(); ++index) {
    const Id operand = operands[std::min(index, operands.size() - 1)];
    inputs[index] = value(operand)[is_vector(shader_, shader_.type_of(operand)) ? component : 0];
    if (inputs[index] == nullptr) return nullptr;
    is_uniform &= inputs[index]->is_uniform;
  }
  LaneInputs lane_inputs{.width = bit_width(shader_, shader_.type_of(operands[0])),
                         .b_width = bit_width(shader_, shader_.type_of(operands[operands.size() > 1 ? 1 : 0])),
                         .result_width = bit_width(shader_, inst.type)};
  bool is_defined = true;
  const auto of_lane = [&](size_t lane) {
    lane_inputs.a = inputs[0]->of[lane];
    lane_inputs.b = inputs[1]->of[lane];
    lane_inputs.c = inputs[2]->of[lane];
    lane_inputs.d = inputs[3]->of[lane];
    const Lane result = evaluate_lane(op, false, lane_inputs);
    is_defined &= result.defined;
    return static_cast<uint32_t>(result.bits & low_mask(lane_inputs.result_width));
  };
  const Column* const column = is_uniform ? uniform(of_lane(0)) : make(of_lane);
  return is_defined ? column : nullptr;
}

}  // namespace sheen::linting
