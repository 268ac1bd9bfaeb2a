#include "spirv/id_places.h"

#include "ir/debug_info.h"
#include "ir/strings.h"
#include "spirv/older_debug_set.h"

namespace sheen {
namespace {

class IdFinder {
 public:
  explicit IdFinder(Words module) : binary_(module), is_id_(module.size()), is_wide_(binary_.id_bound()) {}

  std::vector<bool> find() && {
    for (uint32_t offset = header_words; offset < binary_.size();) {
      const RawInst raw = binary_.at(offset);
      note_result(raw);
      mark_operands(raw);
      offset = raw.end();
    }
    return std::move(is_id_);
  }

 private:
  void mark(const RawInst& raw, size_t index) { is_id_[raw.offset + 1 + index] = true; }

  void note_result(const RawInst& raw) {
    if (raw.op == Op::TypeInt) is_wide_[result_id(raw)] = raw.word(1) == 64;
    if (op_info(raw.op).has_type) is_wide_[result_id(raw)] = is_wide_[raw.word(0)];
    if (raw.op == Op::ExtInstImport && string_in(raw.words.subspan(1)) == older_debug_set) older_set_ = result_id(raw);
  }

  void mark_operands(const RawInst& raw) {
    size_t index = 0;
    if (op_info(raw.op).has_type) mark(raw, index++);
    if (op_info(raw.op).has_result) mark(raw, index++);
    if (raw.op == Op::Switch) {
      mark_switch(raw);
    } else if (is_ext_inst(raw.op)) {
      mark_extended(raw);
    } else {
      for (ShapeCursor shape(raw.op); index < raw.words.size();) {
        const size_t width = shape.at_id() ? 1 : literal_width(shape.kind(), raw.words.subspan(index));
        if (shape.at_id()) mark(raw, index);
        shape.advance(raw.words[index]);
        index += width;
      }
    }
  }

  // A case's value is as wide as the selector.
  void mark_switch(const RawInst& raw) {
    mark(raw, 0);
    for (size_t index = 1; index < raw.words.size(); index += is_wide_[raw.word(0)] ? 3 : 2) mark(raw, index);
  }

  // Only the older debug information has literal operands.
  void mark_extended(const RawInst& raw) {
    constexpr size_t set = 2;
    constexpr size_t first = 4;
    mark(raw, set);
    const std::optional<Op> older = raw.word(set) == older_set_ ? find_op(OpSet::DebugInfo, raw.word(3)) : std::nullopt;
    for (size_t index = first; index < raw.words.size(); ++index) {
      if (!older || older_operand(*older, index - first) != OlderOperand::Number) mark(raw, index);
    }
  }

  Binary binary_;
  std::vector<bool> is_id_;
  std::vector<bool> is_wide_;  // by id: a 64-bit integer, or its type
  uint32_t older_set_ = 0;
};

}  // namespace

std::vector<bool> find_id_places(Words module) { return IdFinder(module).find(); }

}  // namespace sheen
