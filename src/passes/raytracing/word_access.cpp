#include "passes/raytracing/word_access.h"

#include <algorithm>

#include "analysis/layout.h"
#include "analysis/memory.h"
#include "ir/walk.h"
#include "support/error.h"

namespace sheen::rt {
namespace {

// Where a deref points. Offsets count words, or bytes in a declared layout.
struct Spot : BufferPart {
  Id first_word;
  Id computed;  // to add to the offset, if not none
};

class WordMover {
 public:
  WordMover(Shader& shader, Packing packing, const WordAt& word_at)
      : shader_(shader), layout_(shader), word_(word_type(shader)), packing_(packing), word_at_(word_at) {}

  void run(Id function, std::span<const WordHome> homes) {
    for (const WordHome& home : homes) spots_[home.variable] = {{held_type(shader_, home.variable)}, home.first_word};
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
      if (!inst.operands().empty()) store(builder, spots_[id], initializer_of(inst));
      obsolete_.push_back(id);
    } else if (is_access_chain(inst.op) || inst.op == Op::CopyObject) {
      Spot spot = spots_[base_of(inst)];
      for (const Id index : indices_of(inst)) spot = follow(builder, spot, index);
      spots_[id] = spot;
      obsolete_.push_back(id);
    } else if (inst.op == Op::Load) {
      shader_.replace(id, load(builder, spots_[pointer_of(inst)]));
    } else if (inst.op == Op::Store && !is_moved(stored_value(inst))) {
      store(builder, spots_[pointer_of(inst)], stored_value(inst));
      shader_.remove(id);
    } else if (inst.op == Op::CopyMemory) {
      builder.store(pointer_of(inst), builder.load(copy_source(inst)));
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
    return packing_ == Packing::Declared ? spot.stride(shader_) : layout_.word_count(shader_[spot.type].operand(0));
  }

  Spot part(Spot spot, uint32_t index) {
    if (packing_ == Packing::Declared) return {spot.at(shader_, index), spot.first_word, spot.computed};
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
    const auto known = static_cast<uint32_t>(spot.offset + further);
    return spot.computed ? compute(builder, Op::IAdd, spot.computed, known) : uint_constant(shader_, known);
  }

  Id word_at(Builder& builder, const Spot& spot, Id index) {
    return word_at_(builder, builder.emit(Op::IAdd, word_, {spot.first_word, index}));
  }

  void load_declared_scalar(Builder& builder, const Spot& spot, std::vector<Id>& words) {
    const uint32_t bytes = first_scalar_size(shader_, spot.type);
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
  BufferPart part{type};
  while (const uint32_t count = element_count(shader, part.type)) {
    BufferPart last = part.at(shader, count - 1);
    for (uint32_t index = 0; shader.op(part.type) == Op::TypeStruct && index < count; ++index)
      last = std::ranges::max(last, part.at(shader, index), {}, &BufferPart::offset);
    part = last;
  }
  const bool is_number = is_scalar(shader, part.type) || is_pointer(shader, part.type);
  return static_cast<uint32_t>(part.offset + (is_number ? first_scalar_size(shader, part.type) : 0));
}

}  // namespace sheen::rt
