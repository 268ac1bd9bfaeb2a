#include "passes/opt/vectors.h"

#include <algorithm>
#include <array>

#include "ir/constants.h"
#include "ir/types.h"

namespace sheen {
namespace {

constexpr uint32_t most_traced_lanes = 4;
constexpr int longest_trace = 12;

// Where one lane comes from: a scalar that exists already, a lane of a vector, both, or neither if it is undefined.
struct Lane {
  Id scalar;
  Id vector;
  uint32_t index = 0;

  bool is_undefined() const { return !scalar && !vector; }
};

class VectorBuilder {
 public:
  VectorBuilder(Rewriter& rewriter, Id id)
      : rewriter_(rewriter),
        shader_(rewriter.shader()),
        id_(id),
        inst_(shader_[id]),
        count_(lane_count(shader_, inst_.type)) {
    for (uint32_t index = 0; index < count_; ++index) lanes_[index] = trace(index);
  }

  Id rebuild() {
    if (std::ranges::all_of(lanes(), [&](const Lane& lane) { return lane.is_undefined(); }))
      return undef(shader_, inst_.type);
    if (std::ranges::all_of(lanes(), [&](const Lane& lane) { return is_constant(lane); })) return constant_vector();
    Id sources[2];
    if (!find_sources(sources)) return as_construct();
    return is_identity(sources[0]) ? sources[0] : as_shuffle(sources);
  }

 private:
  std::span<const Lane> lanes() const { return std::span(lanes_).first(count_); }
  bool is_constant(const Lane& lane) const { return lane.is_undefined() || is_known_constant(shader_, lane.scalar); }
  uint32_t width(Id value) const { return lane_count(shader_, shader_.type_of(value)); }

  // Counts the instructions on the way that would die if this one no longer went through them.
  Lane trace(uint32_t index) {
    Lane lane{{}, id_, index};
    bool is_sole_user = true;
    for (int steps = 0; steps < longest_trace; ++steps) {
      const Id at = lane.vector;
      if (is_undef(shader_, at)) return {};
      if (shader_.op(at) == Op::ConstantComposite) return from_scalar(shader_[at].operand(lane.index), false);
      const std::optional<Lane> next =
          shader_[at].flags.any(Flag::Pinned) ? std::nullopt : step(shader_[at], lane.index);
      if (!next) break;
      is_sole_user &= at == id_ || rewriter_.has_one_use(at);
      if (is_sole_user) note_dying(at);
      if (next->is_undefined()) return {};
      if (next->scalar) return from_scalar(next->scalar, is_sole_user);
      lane = *next;
    }
    return lane;
  }

  std::optional<Lane> step(const Inst& inst, uint32_t index) const {
    if (inst.op == Op::CompositeInsert)
      return inst.literal(0) == index ? Lane{inst.operand(0), {}} : Lane{{}, inst.operand(1), index};
    if (inst.op == Op::VectorShuffle) {
      if (!is_short_vector(shader_, shader_.type_of(inst.operand(0))) ||
          !is_short_vector(shader_, shader_.type_of(inst.operand(1))))
        return {};
      const uint32_t source = inst.literal(index);
      const uint32_t split = width(inst.operand(0));
      if (source == ~0U) return Lane{};
      return source < split ? Lane{{}, inst.operand(0), source} : Lane{{}, inst.operand(1), source - split};
    }
    if (inst.op != Op::CompositeConstruct) return {};
    for (const Id operand : inst.operands()) {
      if (shader_.contents(shader_.type_of(operand)).any(Content::Exotic)) return {};
      if (index < width(operand)) return width(operand) == 1 ? Lane{operand, {}} : Lane{{}, operand, index};
      index -= width(operand);
    }
    return {};
  }

  Lane from_scalar(Id scalar, bool is_sole_user) {
    const Inst& inst = shader_[scalar];
    if (inst.op == Op::Undef) return {};
    if (inst.op != Op::CompositeExtract || inst.flags.any(Flag::Pinned) ||
        !is_short_vector(shader_, shader_.type_of(inst.operand(0)))) {
      return {scalar, {}};
    }
    if (is_sole_user && rewriter_.has_one_use(scalar)) note_dying(scalar);
    return {scalar, inst.operand(0), inst.literal(0)};
  }

  bool is_dying(Id id) const { return std::ranges::find(dying_, id) != dying_.end(); }
  void note_dying(Id id) {
    if (!is_dying(id)) dying_.push_back(id);
  }

  // The constant lanes in their places.
  Id constant_vector() {
    SmallVector<Id> elements;
    for (const Lane& lane : lanes()) {
      elements.push_back(is_known_constant(shader_, lane.scalar) ? lane.scalar : Id{});
    }
    // Repeating a neighbour keeps a splat recognisable.
    const Id filler = *std::ranges::find_if(elements, [](Id element) { return static_cast<bool>(element); });
    std::ranges::replace(elements, Id{}, filler);
    return composite_constant(shader_, inst_.type, elements);
  }

  // At most two vectors that hold every lane. The second is none if there are constant lanes, or if one is enough.
  bool find_sources(Id (&sources)[2]) const {
    bool has_constants = false;
    for (const Lane& lane : lanes()) {
      has_constants |= is_known_constant(shader_, lane.scalar);
      if (is_constant(lane)) continue;
      Id& source = !sources[0] || sources[0] == lane.vector ? sources[0] : sources[1];
      if (!lane.vector || (source && source != lane.vector)) return false;
      source = lane.vector;
    }
    return !has_constants || !sources[1];
  }

  bool is_identity(Id source) const {
    for (uint32_t index = 0; index < count_; ++index) {
      const Lane& lane = lanes_[index];
      if (!lane.is_undefined() && (lane.vector != source || lane.index != index)) return false;
    }
    return shader_.type_of(source) == inst_.type;
  }

  Id as_shuffle(Id (&sources)[2]) {
    const bool has_constants =
        std::ranges::any_of(lanes(), [&](const Lane& lane) { return is_known_constant(shader_, lane.scalar); });
    const bool is_splat =
        std::ranges::all_of(lanes(), [&](const Lane& lane) { return lane.scalar && lane.scalar == lanes_[0].scalar; });
    // An insert or a construct says the same more plainly, unless the shuffle saves something.
    if (inst_.op != Op::VectorShuffle && dying_.size() == 1 && (is_splat || inst_.op == Op::CompositeInsert) &&
        !is_stacked())
      return {};
    if (!sources[1]) sources[1] = has_constants ? constant_vector() : sources[0];
    SmallVector<uint32_t> picks;
    for (uint32_t index = 0; index < count_; ++index) {
      const Lane& lane = lanes_[index];
      if (lane.is_undefined()) {
        picks.push_back(std::min(index, width(sources[0]) - 1));
      } else if (lane.vector == sources[0]) {
        picks.push_back(lane.index);
      } else {
        picks.push_back(width(sources[0]) + (lane.vector ? lane.index : index));
      }
    }
    return emit_if_different(Op::VectorShuffle, sources, picks);
  }

  // Whether it builds on another insert or construct, which may then die once its other users have been rebuilt too.
  bool is_stacked() const {
    return inst_.op == Op::CompositeInsert && std::ranges::any_of(lanes(), [&](const Lane& lane) {
             return lane.scalar != inst_.operand(0) && lane.vector != inst_.operand(1);
           });
  }

  // A stretch of lanes that one operand of a construct supplies.
  struct Piece {
    uint32_t first;
    uint32_t count;
    Id existing;
  };

  Piece piece_at(uint32_t first) const {
    const Lane& lane = lanes_[first];
    if (!lane.vector) return {first, 1, lane.scalar ? lane.scalar : undef(shader_, scalar_type(shader_, inst_.type))};
    uint32_t count = 0;
    uint32_t without_scalar = 0;
    bool in_order = true;
    for (; first + count < count_ && lanes_[first + count].vector == lane.vector; ++count) {
      const Lane& next = lanes_[first + count];
      in_order &= next.index == count;
      without_scalar += !next.scalar || is_dying(next.scalar) ? 1 : 0;
    }
    if (in_order && count == width(lane.vector)) return {first, count, lane.vector};
    return without_scalar > 1 ? Piece{first, count, {}} : Piece{first, 1, lane.scalar};
  }

  Id as_construct() {
    SmallVector<Piece> pieces;
    size_t made = 0;
    size_t kept = 0;
    for (uint32_t first = 0; first < count_; first += pieces.back().count) {
      pieces.push_back(piece_at(first));
      made += pieces.back().existing ? 0 : 1;
      kept += is_dying(pieces.back().existing) ? 1 : 0;
    }
    if (made != 0 && 1 + made + kept >= dying_.size()) return {};
    SmallVector<Id> operands;
    for (const Piece& piece : pieces) operands.push_back(piece.existing ? piece.existing : make_piece(piece));
    return emit_if_different(Op::CompositeConstruct, operands, {});
  }

  Id make_piece(const Piece& piece) {
    const Id vector = lanes_[piece.first].vector;
    SmallVector<uint32_t> picks;
    for (const Lane& lane : lanes().subspan(piece.first, piece.count)) picks.push_back(lane.index);
    if (piece.count == 1) return rewriter_.extract(vector, picks, inst_.flags);
    const Id type = vector_type(shader_, scalar_type(shader_, inst_.type), piece.count);
    return rewriter_.emit(Op::VectorShuffle, type, {vector, vector}, picks, inst_.flags);
  }

  Id emit_if_different(Op op, Ids operands, Words literals) {
    if (op == inst_.op && std::ranges::equal(operands, inst_.operands()) &&
        std::ranges::equal(literals, inst_.literals()))
      return {};
    return rewriter_.emit(op, inst_.type, operands, literals, inst_.flags);
  }

  Rewriter& rewriter_;
  Shader& shader_;
  Id id_;
  const Inst& inst_;
  uint32_t count_;
  std::array<Lane, most_traced_lanes> lanes_;
  SmallVector<Id> dying_;
};

// Whether a trace would stop at this value, and find no constant there.
bool is_opaque(const Inst& value) {
  return !value.has(Trait::Constant) && value.op != Op::Undef && value.op != Op::CompositeConstruct &&
         value.op != Op::CompositeExtract && value.op != Op::CompositeInsert && value.op != Op::VectorShuffle;
}

// A swizzle that changes the number of lanes, and a construct of computed scalars, are common and cannot be bettered.
bool is_plainly_minimal(const Shader& shader, const Inst& inst) {
  if (any_id(inst.operands(), [&](Id operand) { return !is_opaque(shader[operand]); })) return false;
  if (inst.op == Op::CompositeConstruct) return inst.operands().size() == lane_count(shader, inst.type);
  if (inst.op != Op::VectorShuffle || inst.operand(0) != inst.operand(1)) return false;
  const Id source = shader.type_of(inst.operand(0));
  return source != inst.type && is_short_vector(shader, source) &&
         std::ranges::max(inst.literals()) < lane_count(shader, source);
}

}  // namespace

bool is_short_vector(const Shader& shader, Id type) {
  return is_vector(shader, type) && lane_count(shader, type) <= most_traced_lanes &&
         (shader.contents(type).empty() || type_allows(shader, type, TypeUse::Constant));
}

Id rebuild_vector(Rewriter& rewriter, Id id) {
  return is_plainly_minimal(rewriter.shader(), rewriter.shader()[id]) ? Id{} : VectorBuilder(rewriter, id).rebuild();
}

}  // namespace sheen
