// Turns operations on vectors, and moves of composites, into operations on scalars. A composite remains only where an
// instruction such as a sample or a load gives or takes one whole: it is taken apart by extracts, or built by a
// construct with an operand for each element. The options can keep chosen ops, and short vectors of narrow numbers.
#include <algorithm>

#include "ir/walk.h"
#include "passes/lower/aggregates.h"
#include "passes/lower/lowerings.h"
#include "passes/lower/op_filter.h"

namespace sheen {
namespace {

using enum Op;

bool works_lane_by_lane(const Shader& shader, const Inst& inst) {
  if (inst.op == Bitcast) return lane_count(shader, shader.type_of(inst.operand(0))) == lane_count(shader, inst.type);
  return inst.has(Trait::Componentwise) || inst.op == VectorTimesScalar || inst.op == ExpectKHR ||
         inst.op == GroupNonUniformRotateKHR ||
         in_family(inst.op, Family::BitField | Family::Derivative | Family::Broadcast) ||
         (in_family(inst.op, Family::Shuffle | Family::Reduction) && inst.operands().size() <= 3 &&
          (inst.operands().size() < 3 || !is_vector(shader, shader.type_of(inst.operand(2)))));
}

class Scalarizer {
 public:
  Scalarizer(Shader& shader, const LoweringOptions::Scalarize& options)
      : shader_(shader), counts_(shader), filter_(options.only, options.except), packed_bits_(options.packed_bits) {}

  bool visit(Id id) {
    const Inst& inst = shader_[id];
    if (inst.flags.any(Flag::Pinned) || inst.operands().empty() || inst.has(Trait::Weak)) return false;
    if (inst.op != CompositeExtract && !filter_.admits(inst.op)) return false;
    if (inst.op == Load || inst.op == Store) {
      const Id type = held_type(shader_, inst.operand(0));
      if (!has_columns_or_members(shader_, type) || !is_divisible(type)) return false;
      split_access(shader_, id);
      return true;
    }
    if (!inst.type) return false;
    Math math(shader_, id);
    math.flags = inst.flags;
    const Id value = inst.op == CompositeExtract ? look_through(math, inst) : rewrite(math, inst);
    if (value) shader_.replace(id, value);
    return static_cast<bool>(value);
  }

 private:
  bool is_divisible(Id type) {
    const bool is_composite = is_vector(shader_, type) || has_columns_or_members(shader_, type);
    return is_composite && can_take_apart(shader_, type) && counts_.is_small(type);
  }

  Id look_through(Math& math, const Inst& extract) {
    if (!has_known_elements(shader_, extract.operand(0)) || shader_.contents(extract.type).any(Content::Exotic))
      return {};
    const Id element = math.element(extract.operand(0), extract.literal(0));
    return extract.literals().size() == 1 ? element
                                          : math.extract(element, extract.literals().subspan(1), extract.flags);
  }

  Id rewrite(Math& math, const Inst& inst) {
    const Id first_type = shader_.type_of(inst.operand(0));
    if (!is_divisible(inst.type))
      return is_scalar(shader_, inst.type) && is_divisible(first_type) ? reduce(math, inst) : Id{};
    if (std::ranges::any_of(inst.operands(),
                            [&](Id operand) { return !can_take_apart(shader_, shader_.type_of(operand)); }))
      return {};
    if (in_family(inst.op, Family::Extended)) return is_vector(shader_, first_type) ? lane_by_lane(math, inst) : Id{};
    if (is_vector(shader_, inst.type) && works_lane_by_lane(shader_, inst)) {
      const uint32_t lanes = packed_lanes(inst);
      if (lanes < 2) return lane_by_lane(math, inst);
      return lanes < lane_count(shader_, inst.type) ? piece_by_piece(math, inst, lanes) : Id{};
    }
    if (inst.op == Bitcast) return is_vector(shader_, first_type) ? regroup_bits(math, inst) : Id{};
    return rebuild(math, inst);
  }

  // How many components of its widest numbers fit in a packed vector.
  uint32_t packed_lanes(const Inst& inst) const {
    if (packed_bits_ == 0 || (!inst.has(Trait::Componentwise) && inst.op != VectorTimesScalar)) return 1;
    uint32_t width = bit_width(shader_, inst.type);
    for (const Id operand : inst.operands()) width = std::max(width, bit_width(shader_, shader_.type_of(operand)));
    return width == 1 ? 1 : std::min(packed_bits_ / width, 4U);
  }

  // Some components of a vector. Those that were all taken from one piece, in order, are that piece.
  Id piece_of(Math& math, Id vector, uint32_t first, uint32_t lanes) {
    const Id type = vector_type(shader_, scalar_type(shader_, shader_.type_of(vector)), lanes);
    SmallVector<Id> elements;
    for (uint32_t lane = 0; lane < lanes; ++lane) elements.push_back(math.element(vector, first + lane));
    const Id source =
        shader_.op(elements[0]) == CompositeExtract ? shader_.resolve(shader_[elements[0]].operand(0)) : Id{};
    bool is_source = source && shader_.type_of(source) == type;
    for (uint32_t lane = 0; is_source && lane < lanes; ++lane) {
      const Inst& element = shader_[elements[lane]];
      is_source =
          element.op == CompositeExtract && shader_.resolve(element.operand(0)) == source && element.literal(0) == lane;
    }
    return is_source ? source : math.construct(type, elements);
  }

  Id piece_by_piece(Math& math, const Inst& inst, uint32_t most_lanes) {
    Id piece;
    return math.tabulate(inst.type, [&](uint32_t lane) {
      if (lane % most_lanes == 0) {
        const uint32_t lanes = std::min(most_lanes, lane_count(shader_, inst.type) - lane);
        SmallVector<Id> operands;
        for (const Id operand : inst.operands())
          operands.push_back(is_vector(shader_, shader_.type_of(operand)) ? piece_of(math, operand, lane, lanes)
                                                                          : operand);
        piece = math.emit(inst.op == VectorTimesScalar && lanes == 1 ? FMul : inst.op,
                          vector_type(shader_, scalar_type(shader_, inst.type), lanes), operands, {}, inst.flags);
      }
      return math.element(piece, lane % most_lanes);
    });
  }

  Id reduce(Math& math, const Inst& inst) {
    if (inst.op != Dot && inst.op != Any && inst.op != All && inst.op != VectorExtractDynamic) return {};
    const Id vector = inst.operand(0);
    Id result;
    for (uint32_t lane = 0; lane < lane_count(shader_, shader_.type_of(vector)); ++lane) {
      Id term = math.element(vector, lane);
      if (inst.op == Dot) term = math(FMul, {term, math.element(inst.operand(1), lane)});
      if (!result) {
        result = term;
      } else if (inst.op == VectorExtractDynamic) {
        result = math(Select, {is_lane(math, inst.operand(1), lane), term, result});
      } else {
        result =
            inst.op == Dot ? math(FAdd, {result, term}) : math(inst.op == Any ? LogicalOr : LogicalAnd, {result, term});
      }
    }
    return result;
  }

  static Id is_lane(Math& math, Id index, uint32_t lane) { return math(IEqual, {index, math.integer(index, lane)}); }

  // Into casts between one wide scalar and the narrow ones in it.
  Id regroup_bits(Math& math, const Inst& cast) {
    const Id source = cast.operand(0);
    const Id from = shader_.type_of(source);
    const uint32_t from_lanes = lane_count(shader_, from);
    const uint32_t lanes = lane_count(shader_, cast.type);
    if (from_lanes > lanes) {
      const uint32_t group = from_lanes / lanes;
      return math.tabulate(cast.type, [&](uint32_t lane) {
        const Id parts = math.tabulate(vector_type(shader_, scalar_type(shader_, from), group),
                                       [&](uint32_t part) { return math.element(source, lane * group + part); });
        return math.bitcast(scalar_type(shader_, cast.type), parts);
      });
    }
    const uint32_t group = lanes / from_lanes;
    Id parts;
    return math.tabulate(cast.type, [&](uint32_t lane) {
      if (lane % group == 0) {
        const Id whole = math.element(source, lane / group);
        parts = math.bitcast(vector_type(shader_, scalar_type(shader_, cast.type), group), whole);
      }
      return math.element(parts, lane % group);
    });
  }

  Id rebuild(Math& math, const Inst& inst) {
    const auto from = [&](auto element) { return math.tabulate(inst.type, element); };
    const Id first = inst.operand(0);
    switch (inst.op) {
      case CopyObject: return first;
      case CompositeConstructReplicateEXT: return math.splat(inst.type, first);
      case CompositeConstruct:
        return inst.operands().size() == element_count(shader_, inst.type) ? Id{} : flatten(math, inst);
      case VectorShuffle: return from([&](uint32_t lane) { return shuffled(math, inst, inst.literal(lane)); });
      case CompositeInsert: return from([&](uint32_t index) { return inserted(math, inst, index); });
      case VectorInsertDynamic:
        return from([&](uint32_t lane) {
          return math(Select, {is_lane(math, inst.operand(2), lane), inst.operand(1), math.element(first, lane)});
        });
      case Select:
        return from([&](uint32_t index) {
          return math(Select, {first, math.element(inst.operand(1), index), math.element(inst.operand(2), index)});
        });
      case CopyLogical:
        return from([&](uint32_t index) {
          const Id element = math.element(first, index);
          const Id type = element_type(shader_, inst.type, index);
          return shader_.type_of(element) == type ? element : math.emit(CopyLogical, type, {element});
        });
      default: return {};
    }
  }

  Id flatten(Math& math, const Inst& construct) {
    SmallVector<Id> lanes;
    for (const Id part : construct.operands()) {
      for (uint32_t lane = 0; lane < lane_count(shader_, shader_.type_of(part)); ++lane)
        lanes.push_back(math.element(part, lane));
    }
    return math.construct(construct.type, lanes);
  }

  Id shuffled(Math& math, const Inst& shuffle, uint32_t source) {
    if (source == ~0U) return undef(shader_, scalar_type(shader_, shuffle.type));
    const uint32_t split = lane_count(shader_, shader_.type_of(shuffle.operand(0)));
    return source < split ? math.element(shuffle.operand(0), source) : math.element(shuffle.operand(1), source - split);
  }

  static Id inserted(Math& math, const Inst& insert, uint32_t index) {
    if (index == insert.literal(0) && insert.literals().size() == 1) return insert.operand(0);
    const Id element = math.element(insert.operand(1), index);
    return index == insert.literal(0) ? math.insert(insert.operand(0), element, insert.literals().subspan(1)) : element;
  }

  Shader& shader_;
  ScalarCounts counts_;
  OpFilter filter_;
  uint32_t packed_bits_;
};

}  // namespace

bool scalarize(PassContext& context, Id function, const LoweringOptions::Scalarize& options) {
  Scalarizer scalarizer(context.shader, options);
  return change_each(context.shader, function, [&](Id id) { return scalarizer.visit(id); });
}

}  // namespace sheen
