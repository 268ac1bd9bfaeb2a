#include "passes/raytracing/word_access.h"

#include <algorithm>

#include "analysis/memory.h"
#include "ir/annotations.h"
#include "ir/walk.h"
#include "support/error.h"

namespace sheen::rt {
namespace {

using spv::Decoration;

// Where a deref points. Offsets count words, or bytes in a declared layout.
struct Spot {
  Id type;
  Id first_word;
  Id computed;  // to add to the offset, if not none
  uint32_t offset = 0;
  uint32_t matrix_stride = 0;
  bool row_major = false;
};

uint32_t member_number(const Shader& shader, Id type, uint32_t member, Decoration decoration) {
  const Id found = find_member_decoration(shader, type, member, decoration);
  return found ? shader[found].literals().back() : 0;
}

uint32_t scalar_bytes(const Shader& shader, Id type) {
  return is_pointer(shader, type) ? 8 : bit_width(shader, type) / 8;
}

uint32_t declared_stride(const Shader& shader, const Spot& spot) {
  const Id element = shader[spot.type].operand(0);
  if (shader.op(spot.type) == Op::TypeMatrix)
    return spot.row_major ? scalar_bytes(shader, element) : spot.matrix_stride;
  if (is_vector(shader, spot.type)) return spot.row_major ? spot.matrix_stride : scalar_bytes(shader, element);
  return decoration_value(shader, spot.type, Decoration::ArrayStride).value_or(0);
}

Spot declared_part(const Shader& shader, Spot spot, uint32_t index) {
  if (shader.op(spot.type) == Op::TypeStruct) {
    spot.offset += member_number(shader, spot.type, index, Decoration::Offset);
    spot.matrix_stride = member_number(shader, spot.type, index, Decoration::MatrixStride);
    spot.row_major = spot.matrix_stride != 0 && find_member_decoration(shader, spot.type, index, Decoration::RowMajor);
  } else {
    spot.offset += index * declared_stride(shader, spot);
  }
  spot.type = element_type(shader, spot.type, index);
  return spot;
}

class WordMover {
 public:
  WordMover(Shader& shader, Packing packing, const WordAt& word_at)
      : shader_(shader), layout_(shader), word_(word_type(shader)), packing_(packing), word_at_(word_at) {}

  void run(Id function, std::span<const WordHome> homes) {
    for (const WordHome& home : homes)
      spots_[home.variable] = {pointee_type(shader_, shader_.type_of(home.variable)), home.first_word};
    for_each_in_function(shader_, function, [&](Id id) { rewrite(id); });
    for (const Id id : obsolete_) shader_.remove(id);
  }

 private:
  bool is_moved(Id deref) const { return static_cast<bool>(spots_.get(deref).type); }

  void rewrite(Id id) {
    const Inst& inst = shader_[id];
    const auto is_moved_operand = [&](Id operand) { return is_moved(operand); };
    if (inst.has(Trait::Weak) || (!is_moved(id) && std::ranges::none_of(inst.operands(), is_moved_operand))) return;
    Builder builder(shader_, id);
    if (inst.op == Op::Variable) {
      if (!inst.operands().empty()) store(builder, spots_[id], inst.operand(0));
      obsolete_.push_back(id);
    } else if (is_access_chain(inst.op) || inst.op == Op::CopyObject) {
      Spot spot = spots_[inst.operand(0)];
      for (const Id index : inst.operands().subspan(1)) spot = follow(builder, spot, index);
      spots_[id] = spot;
      obsolete_.push_back(id);
    } else if (inst.op == Op::Load) {
      shader_.replace(id, load(builder, spots_[inst.operand(0)]));
    } else if (inst.op == Op::Store && !is_moved(inst.operand(1))) {
      store(builder, spots_[inst.operand(0)], inst.operand(1));
      shader_.remove(id);
    } else if (inst.op == Op::CopyMemory) {
      builder.store(inst.operand(0), builder.load(inst.operand(1)));
      shader_.remove(id);
    } else {
      lend_copy(builder, id);
    }
  }

  // For the ops that give a second result through a pointer.
  void lend_copy(Builder& builder, Id id) {
    Inst& inst = shader_[id];
    if (inst.op != Op::Modf && inst.op != Op::Frexp)
      fail("a pointer into a frame, a shader record or push constants is used by {}", op_name(inst.op));
    const Spot spot = spots_[inst.operand(1)];
    inst.operand(1) = builder.variable(spot.type);
    builder.move_to(inst.next);
    store(builder, spot, builder.load(inst.operand(1)));
  }

  uint32_t stride(const Spot& spot) {
    return packing_ == Packing::Declared ? declared_stride(shader_, spot)
                                         : layout_.word_count(shader_[spot.type].operand(0));
  }

  Spot part(Spot spot, uint32_t index) {
    if (packing_ == Packing::Declared) return declared_part(shader_, spot, index);
    if (shader_.op(spot.type) == Op::TypeStruct) {
      for (const Id member : shader_[spot.type].operands().first(index)) spot.offset += layout_.word_count(member);
    } else {
      spot.offset += index * stride(spot);
    }
    spot.type = element_type(shader_, spot.type, index);
    return spot;
  }

  Id compute(Builder& builder, Op op, Id value, uint32_t constant) {
    return builder.emit(op, word_, {value, uint_constant(shader_, constant)});
  }

  Spot follow(Builder& builder, Spot spot, Id index) {
    if (const std::optional<uint32_t> known = constant_index(shader_, index)) return part(spot, *known);
    if (const Id type = shader_.type_of(index); type != word_)
      index = builder.emit(bit_width(shader_, type) == 32 ? Op::Bitcast : Op::SConvert, word_, {index});
    const Id step = compute(builder, Op::IMul, index, stride(spot));
    spot.computed = spot.computed ? builder.emit(Op::IAdd, word_, {spot.computed, step}) : step;
    return part(spot, 0);
  }

  Id offset_of(Builder& builder, const Spot& spot, uint32_t further) {
    const uint32_t known = spot.offset + further;
    return spot.computed ? compute(builder, Op::IAdd, spot.computed, known) : uint_constant(shader_, known);
  }

  Id word_at(Builder& builder, const Spot& spot, Id index) {
    return word_at_(builder, builder.emit(Op::IAdd, word_, {spot.first_word, index}));
  }

  void load_declared_scalar(Builder& builder, const Spot& spot, std::vector<Id>& words) {
    const uint32_t bytes = scalar_bytes(shader_, spot.type);
    for (uint32_t further = 0; further < bytes; further += 4) {
      const Id byte = offset_of(builder, spot, further);
      words.push_back(builder.load(word_at(builder, spot, compute(builder, Op::ShiftRightLogical, byte, 2))));
      if (bytes >= 4) continue;
      const Id shift = compute(builder, Op::ShiftLeftLogical, compute(builder, Op::BitwiseAnd, byte, 3), 3);
      words.back() = builder.emit(Op::ShiftRightLogical, word_, {words.back(), shift});
    }
  }

  Id load(Builder& builder, const Spot& spot) {
    if (!layout_.is_storable(spot.type)) fail("a load from a shader record or push constants is too large");
    std::vector<Id> words;
    if (packing_ == Packing::Words) {
      for (uint32_t index = 0; index < layout_.word_count(spot.type); ++index)
        words.push_back(builder.load(word_at(builder, spot, offset_of(builder, spot, index))));
      return layout_.from_words(builder, spot.type, words);
    }
    for (const WordLayout::Part& piece : layout_.parts(spot.type)) {
      if (!piece.is_scalar) continue;
      Spot scalar = spot;
      for (const uint32_t index : piece.path) scalar = part(scalar, index);
      load_declared_scalar(builder, scalar, words);
    }
    return layout_.from_words(builder, spot.type, words);
  }

  void store(Builder& builder, const Spot& spot, Id value) {
    if (packing_ == Packing::Declared) fail("it writes to its shader record or push constants");
    for (uint32_t index = 0; const Id word : layout_.to_words(builder, value))
      builder.store(word_at(builder, spot, offset_of(builder, spot, index++)), word);
  }

  Shader& shader_;
  WordLayout layout_;
  Id word_;
  Packing packing_;
  const WordAt& word_at_;
  SideTable<Spot> spots_;
  std::vector<Id> obsolete_;
};

}  // namespace

void move_to_words(Shader& shader, Id function, std::span<const WordHome> homes, Packing packing,
                   const WordAt& word_at) {
  if (!homes.empty()) WordMover(shader, packing, word_at).run(function, homes);
}

uint32_t declared_size(const Shader& shader, Id type) {
  Spot spot{type};
  while (const uint32_t count = element_count(shader, spot.type)) {
    Spot last = declared_part(shader, spot, count - 1);
    for (uint32_t index = 0; shader.op(spot.type) == Op::TypeStruct && index < count; ++index) {
      if (const Spot member = declared_part(shader, spot, index); member.offset > last.offset) last = member;
    }
    spot = last;
  }
  return spot.offset +
         (is_scalar(shader, spot.type) || is_pointer(shader, spot.type) ? scalar_bytes(shader, spot.type) : 0);
}

}  // namespace sheen::rt
