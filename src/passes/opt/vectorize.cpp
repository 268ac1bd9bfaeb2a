// Does on whole vectors what was done lane by lane, where that takes fewer instructions. Front ends leave such code
// after a transpose or a conversion, and GPUs run both forms alike.
#include <algorithm>

#include "ir/constants.h"
#include "ir/types.h"
#include "passes/opt/vectors.h"

namespace sheen {
namespace {

// The lanes are computed again where the vector is built, which must not be inside a loop that they stand before.
constexpr int longest_search = 64;

bool stand_just_before(const Shader& shader, Id id, std::span<const Id> values) {
  size_t missing = values.size();
  for (int steps = 0; steps < longest_search && missing > 0 && shader.op(id) != Op::Block; ++steps) {
    id = previous_code(shader, id);
    missing -= static_cast<size_t>(std::ranges::count(values, id));
  }
  return missing == 0;
}

bool are_alike(const Shader& shader, const Inst& first, const Inst& second) {
  return first.op == second.op && first.flags == second.flags && first.type == second.type &&
         std::ranges::equal(first.operands(), second.operands(),
                            [&](Id left, Id right) { return shader.type_of(left) == shader.type_of(right); });
}

SmallVector<Id, 4> operands_at(const Shader& shader, std::span<const Id> lanes, size_t position) {
  SmallVector<Id, 4> column;
  for (const Id lane : lanes) column.push_back(shader[lane].operand(position));
  return column;
}

bool is_splat(std::span<const Id> values) { return std::ranges::count(values, values[0]) == std::ssize(values); }

// The instructions that it takes to put these scalars in a vector, less those that then die.
int cost_of_gathering(Rewriter& rewriter, std::span<const Id> scalars) {
  const Shader& shader = rewriter.shader();
  if (std::ranges::all_of(scalars, [&](Id id) { return is_known_constant(shader, id); })) return 0;
  const Inst& first = shader[scalars[0]];
  if (first.op != Op::CompositeExtract || is_splat(scalars)) return 1;
  const Id source = shader.type_of(first.operand(0));
  bool is_whole = lane_count(shader, source) == scalars.size();
  int dying = 0;
  for (uint32_t index = 0; const Id scalar : scalars) {
    const Inst& inst = shader[scalar];
    if (inst.op != first.op || inst.operand(0) != first.operand(0) || !is_vector(shader, source)) return 1;
    is_whole &= inst.literal(0) == index++;
    dying += rewriter.has_one_use(scalar) ? 1 : 0;
  }
  return (is_whole ? 0 : 1) - dying;
}

// A vector, possibly inside an aggregate, and one of its lanes.
bool is_lane_of(const Inst& extract, const Inst& first_lane, uint32_t lane) {
  const size_t levels = extract.literals().size();
  return extract.op == Op::CompositeExtract && !extract.flags.any(Flag::Pinned) &&
         extract.operand(0) == first_lane.operand(0) && levels == first_lane.literals().size() &&
         std::ranges::equal(extract.literals().first(levels - 1), first_lane.literals().first(levels - 1)) &&
         extract.literals().back() == lane;
}

}  // namespace

Id vectorize_lanes(Rewriter& rewriter, Id id) {
  Shader& shader = rewriter.shader();
  const Inst& construct = shader[id];
  const std::span<const Id> lanes = construct.operands();
  const Inst& first = shader[lanes[0]];
  if (!first.has(Trait::Componentwise) || first.flags.any(Flag::Pinned) ||
      lanes.size() != lane_count(shader, construct.type))
    return {};
  for (const Id lane : lanes) {
    if (!are_alike(shader, first, shader[lane]) || !rewriter.has_one_use(lane)) return {};
  }
  int cost = 0;
  for (size_t position = 0; position < first.operands().size(); ++position) {
    const Id type = shader.type_of(first.operand(position));
    if (!is_scalar(shader, type) || !type_allows(shader, type, TypeUse::Constant)) return {};
    const SmallVector<Id, 4> scalars = operands_at(shader, lanes, position);
    cost += first.op == Op::FMul && is_splat(scalars) ? 0 : cost_of_gathering(rewriter, scalars);
  }
  if (cost >= std::ssize(lanes) || !stand_just_before(shader, id, lanes)) return {};
  SmallVector<Id> vectors;
  for (size_t position = 0; position < first.operands().size(); ++position) {
    const Id type = vector_type(shader, shader.type_of(first.operand(position)), static_cast<uint32_t>(lanes.size()));
    vectors.push_back(rewriter.emit(Op::CompositeConstruct, type, operands_at(shader, lanes, position)));
  }
  return rewriter.emit(first.op, construct.type, vectors, {}, first.flags);
}

Id find_transpose(Rewriter& rewriter, Id id) {
  Shader& shader = rewriter.shader();
  const Inst& matrix = shader[id];
  const auto width = static_cast<uint32_t>(matrix.operands().size());
  const uint32_t height = lane_count(shader, shader[matrix.type].operand(0));
  const Inst& first_column = shader[matrix.operand(0)];
  for (uint32_t index = 0; index < width; ++index) {
    const Inst& column = shader[matrix.operand(index)];
    if (column.op != Op::CompositeConstruct || column.operands().size() != height) return {};
    for (uint32_t row = 0; row < height; ++row) {
      const Inst& first_lane = shader[first_column.operand(row)];
      if (first_lane.op != Op::CompositeExtract || !is_lane_of(shader[column.operand(row)], first_lane, index))
        return {};
      const Words path = first_lane.literals().first(first_lane.literals().size() - 1);
      if (!is_short_vector(shader, type_at(shader, shader.type_of(first_lane.operand(0)), path))) return {};
    }
  }
  const Id row_type = vector_type(shader, shader.type_of(first_column.operand(0)), width);
  SmallVector<Id> rows;
  for (const Id lane : first_column.operands()) {
    const Words path = shader[lane].literals().first(shader[lane].literals().size() - 1);
    const Id vector =
        path.empty() ? shader[lane].operand(0) : rewriter.extract(shader[lane].operand(0), path, matrix.flags);
    constexpr uint32_t in_order[] = {0, 1, 2, 3};
    rows.push_back(rewriter.emit(Op::VectorShuffle, row_type, {vector, vector}, Words(in_order, width), matrix.flags));
  }
  const Id by_rows = rewriter.emit(Op::CompositeConstruct, shader.intern(Op::TypeMatrix, {}, {row_type}, {height}),
                                   rows, {}, matrix.flags);
  return rewriter.emit(Op::Transpose, matrix.type, {by_rows}, {}, matrix.flags);
}

}  // namespace sheen
