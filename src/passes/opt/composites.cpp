// Looks through the instructions that only move parts of composites about, so that each part is taken from where it was
// computed and the moves die.
#include <algorithm>

#include "analysis/workgroup.h"
#include "ir/constants.h"
#include "ir/types.h"
#include "passes/opt/rewriter.h"
#include "passes/opt/vectors.h"

namespace sheen {
namespace {

constexpr int longest_insert_chain = 128;
constexpr uint32_t largest_rebuilt_aggregate = 32;

using IndexPath = std::span<const uint32_t>;

bool is_plain(const Inst& inst, Op op) { return inst.op == op && !inst.flags.any(Flag::Pinned); }

// A part of a composite: the composite itself if the path is empty.
struct CompositePart {
  Id composite;
  SmallVector<uint32_t, 8> path;

  void descend(Id element, size_t levels) {
    composite = element;
    std::copy(path.begin() + levels, path.end(), path.begin());
    path.resize(path.size() - levels);
  }
};

bool step_through_vector(const Shader& shader, const Inst& source, CompositePart& part) {
  uint32_t index = source.op == Op::VectorShuffle ? source.literal(part.path[0]) : part.path[0];
  for (const Id operand : source.operands()) {
    const Id type = shader.type_of(operand);
    if (!is_scalar(shader, scalar_type(shader, type))) return false;
    if (index >= lane_count(shader, type)) {
      index -= lane_count(shader, type);
      continue;
    }
    part.path[0] = index;
    part.descend(operand, is_vector(shader, type) ? 0 : 1);
    return true;
  }
  return false;
}

// Moves one instruction closer to where the part was computed.
bool step_toward_source(Shader& shader, CompositePart& part, Id part_type) {
  const Inst& source = shader[part.composite];
  if (source.flags.any(Flag::Pinned)) return false;
  switch (source.op) {
    case Op::Undef:
    case Op::ConstantNull:
    case Op::ConstantComposite: {
      const Id element = constant_element(shader, part.composite, part.path[0]);
      if (element) part.descend(element, 1);
      return static_cast<bool>(element);
    }
    case Op::SpecConstantComposite:
      // SPIRV-Cross declares no name for a specialised side of gl_WorkGroupSize, so code has to extract it.
      if (is_workgroup_size(shader, part.composite) && part.path[0] < source.operands().size() &&
          !is_known_constant(shader, source.operand(part.path[0])))
        return false;
      [[fallthrough]];
    case Op::CompositeConstruct:
      if (is_vector(shader, source.type)) return step_through_vector(shader, source, part);
      if (!has_columns_or_members(shader, source.type) || part.path[0] >= source.operands().size()) return false;
      part.descend(source.operand(part.path[0]), 1);
      return true;
    case Op::VectorShuffle: return part.path[0] < source.literals().size() && step_through_vector(shader, source, part);
    case Op::CompositeInsert: {
      const auto [in_insert, in_part] = std::ranges::mismatch(source.literals(), part.path);
      if (in_insert == source.literals().end()) {
        part.descend(source.operand(0), source.literals().size());
      } else if (in_part != part.path.end()) {
        part.composite = source.operand(1);
      } else {
        return false;
      }
      return true;
    }
    case Op::CopyLogical:
      if (type_at(shader, shader.type_of(source.operand(0)), part.path) != part_type) return false;
      part.composite = source.operand(0);
      return true;
    default: return false;
  }
}

// Whether a lane of this operand can be had without an instruction.
bool has_free_lane(Shader& shader, Id operand, uint32_t index) {
  if (!is_vector(shader, shader.type_of(operand))) return true;
  CompositePart part{operand, {}};
  part.path.push_back(index);
  return step_toward_source(shader, part, {}) && part.path.empty();
}

// One lane of a vector operation needs only a scalar operation.
Id scalarize(Rewriter& rewriter, const Inst& extract) {
  Shader& shader = rewriter.shader();
  const Inst& source = shader[extract.operand(0)];
  const bool is_scaling = source.op == Op::VectorTimesScalar;
  if ((!source.has(Trait::Componentwise) && !is_scaling) || source.flags.any(Flag::Pinned)) return {};
  if (!rewriter.has_one_use(extract.operand(0)) || !is_short_vector(shader, source.type)) return {};
  size_t extracts = 0;
  for (const Id operand : source.operands()) {
    if (is_vector(shader, shader.type_of(operand)) && !is_short_vector(shader, shader.type_of(operand))) return {};
    extracts += has_free_lane(shader, operand, extract.literal(0)) ? 0 : 1;
  }
  if (extracts > 1) return {};
  SmallVector<Id> operands;
  for (const Id operand : source.operands()) {
    const Flags precision = shader[operand].flags & Flag::RelaxedPrecision;
    operands.push_back(is_vector(shader, shader.type_of(operand))
                           ? rewriter.extract(operand, extract.literals(), precision)
                           : operand);
  }
  return rewriter.emit(is_scaling ? Op::FMul : source.op, extract.type, operands, {}, source.flags);
}

Id rewrite_extract(Rewriter& rewriter, Id id) {
  Shader& shader = rewriter.shader();
  const Inst& inst = shader[id];
  CompositePart part{inst.operand(0), SmallVector<uint32_t, 8>(inst.literals())};
  for (int steps = 0;
       steps < longest_insert_chain && !part.path.empty() && step_toward_source(shader, part, inst.type);)
    ++steps;
  if (part.path.empty()) return part.composite;
  if (part.composite != inst.operand(0)) return rewriter.extract(part.composite, part.path, inst.flags);

  // A vector that others use too stays the source of its lanes, since a shuffle can then gather them.
  const Inst& source = shader[inst.operand(0)];
  if (is_plain(source, Op::CompositeExtract) &&
      (!is_vector(shader, source.type) || rewriter.has_one_use(inst.operand(0)))) {
    SmallVector<uint32_t> path(source.literals());
    path.append(inst.literals());
    return rewriter.extract(source.operand(0), path, inst.flags);
  }
  return scalarize(rewriter, inst);
}

Id rewrite_aggregate_insert(Rewriter& rewriter, Id id) {
  Shader& shader = rewriter.shader();
  Inst& inst = shader[id];
  const Inst& part = shader[inst.operand(0)];
  const Inst& base = shader[inst.operand(1)];
  const bool puts_back = is_plain(part, Op::CompositeExtract) && part.operand(0) == inst.operand(1) &&
                         std::ranges::equal(part.literals(), inst.literals());
  if (puts_back || part.op == Op::Undef) return inst.operand(1);
  if (is_plain(base, Op::CompositeInsert) && std::ranges::equal(base.literals(), inst.literals())) {
    inst.operand(1) = base.operand(1);
    return id;
  }

  const uint32_t count = element_count(shader, inst.type);
  if (!has_columns_or_members(shader, inst.type) || inst.literal(0) >= count || count > largest_rebuilt_aggregate)
    return {};
  if (!is_plain(base, Op::CompositeConstruct) && !constant_element(shader, inst.operand(1), 0)) return {};
  SmallVector<Id> elements;
  for (uint32_t index = 0; index < count; ++index) {
    elements.push_back(base.op == Op::CompositeConstruct ? base.operand(index)
                                                         : constant_element(shader, inst.operand(1), index));
  }
  Id& element = elements[inst.literal(0)];
  if (inst.literals().size() == 1) {
    element = inst.operand(0);
  } else if (shader.is_global(element) ||
             (rewriter.has_one_use(inst.operand(1)) && base.op == Op::CompositeConstruct)) {
    element = rewriter.insert(inst.operand(0), element, inst.literals().subspan(1), inst.flags);
  } else {
    return {};
  }
  return rewriter.emit(Op::CompositeConstruct, inst.type, elements, {}, inst.flags);
}

// The composite whose elements these are, in order, if they are all extracted from one.
std::optional<CompositePart> find_whole(const Shader& shader, std::span<const Id> elements) {
  const Inst& first = shader[elements[0]];
  if (!is_plain(first, Op::CompositeExtract)) return {};
  const IndexPath prefix = first.literals().first(first.literals().size() - 1);
  for (uint32_t index = 0; const Id element : elements) {
    const Inst& inst = shader[element];
    if (!is_plain(inst, Op::CompositeExtract) || inst.operand(0) != first.operand(0) ||
        inst.literals().back() != index++ ||
        !std::ranges::equal(inst.literals().first(inst.literals().size() - 1), prefix)) {
      return {};
    }
  }
  return CompositePart{first.operand(0), SmallVector<uint32_t, 8>(prefix)};
}

Id rejoin_elements(Rewriter& rewriter, const Inst& construct) {
  Shader& shader = rewriter.shader();
  const std::optional<CompositePart> whole = find_whole(shader, construct.operands());
  if (!whole) return {};
  const Id type = type_at(shader, shader.type_of(whole->composite), whole->path);
  const bool differs_in_layout = type != construct.type;
  if (differs_in_layout) {
    // The elements have the same types, so the two match logically if they have the same shape.
    const bool same_shape =
        is_aggregate(shader, type) && shader.op(type) == shader.op(construct.type) &&
        element_count(shader, type) == construct.operands().size() &&
        (shader.op(type) == Op::TypeStruct || shader[type].operand(1) == shader[construct.type].operand(1));
    if (!same_shape || shader.version < spirv_version(1, 4)) return {};
  }
  const Id value =
      whole->path.empty() ? whole->composite : rewriter.extract(whole->composite, whole->path, construct.flags);
  return differs_in_layout ? rewriter.emit(Op::CopyLogical, construct.type, {value}, {}, construct.flags) : value;
}

Id rewrite_aggregate_construct(Rewriter& rewriter, Id id) {
  Shader& shader = rewriter.shader();
  const Inst& inst = shader[id];
  if (!has_columns_or_members(shader, inst.type) || inst.operands().empty()) return {};
  if (const Id transpose = shader.op(inst.type) == Op::TypeMatrix ? find_transpose(rewriter, id) : Id{})
    return transpose;
  const auto is_known = [&](Id element) { return is_known_constant(shader, element) || is_undef(shader, element); };
  if (!std::ranges::all_of(inst.operands(), is_known)) return rejoin_elements(rewriter, inst);
  if (!type_allows(shader, inst.type, TypeUse::Constant) || element_count(shader, inst.type) == 0) return {};
  if (std::ranges::all_of(inst.operands(), [&](Id element) { return is_undef(shader, element); }))
    return undef(shader, inst.type);
  // Some consumers cannot digest Undef inside a constant.
  SmallVector<Id> elements;
  for (const Id element : inst.operands()) {
    elements.push_back(is_undef(shader, element) ? null_constant(shader, shader.type_of(element)) : element);
  }
  return composite_constant(shader, inst.type, elements);
}

Id rewrite_dynamic_access(Rewriter& rewriter, const Inst& inst) {
  const Shader& shader = rewriter.shader();
  const std::optional<uint32_t> index = constant_index(shader, inst.operands().back());
  if (!index || *index >= element_count(shader, shader.type_of(inst.operand(0)))) return {};
  return inst.op == Op::VectorExtractDynamic ? rewriter.extract(inst.operand(0), {*index}, inst.flags)
                                             : rewriter.insert(inst.operand(1), inst.operand(0), {*index}, inst.flags);
}

}  // namespace

Id rewrite_composites(Rewriter& rewriter, Id id) {
  const Shader& shader = rewriter.shader();
  const Inst& inst = shader[id];
  switch (inst.op) {
    case Op::CompositeExtract: return rewrite_extract(rewriter, id);
    case Op::VectorExtractDynamic:
    case Op::VectorInsertDynamic: return rewrite_dynamic_access(rewriter, inst);
    case Op::VectorShuffle: return is_short_vector(shader, inst.type) ? rebuild_vector(rewriter, id) : Id{};
    case Op::CompositeInsert:
      return is_short_vector(shader, inst.type) ? rebuild_vector(rewriter, id) : rewrite_aggregate_insert(rewriter, id);
    case Op::CompositeConstruct:
      if (!is_short_vector(shader, inst.type)) return rewrite_aggregate_construct(rewriter, id);
      if (const Id whole = rejoin_elements(rewriter, inst)) return whole;
      if (const Id rebuilt = rebuild_vector(rewriter, id)) return rebuilt;
      return vectorize_lanes(rewriter, id);
    default: return {};
  }
}

}  // namespace sheen
