#include "ir/text/line_printer.h"

#include <algorithm>
#include <bit>

#include "ir/annotations.h"
#include "ir/branch_weights.h"
#include "ir/strings.h"
#include "ir/text/numbers.h"
#include "ir/text/syntax.h"
#include "ir/types.h"
#include "support/format.h"

namespace sheen::text {
namespace {

char letter_of(NumberType type) {
  if (type.is_float()) return 'f';
  return type.kind == NumberType::Kind::Signed ? 'i' : 'u';
}

uint64_t bits_in(Words words) { return words[0] | (words.size() > 1 ? uint64_t{words[1]} << 32 : 0); }

}  // namespace

// Types and constants print recursively: Symbols bounds the size of what is inline.
void LinePrinter::put_reference(Id id) {
  id = shader_.resolve(id);
  const Inst& inst = shader_[id];
  if (symbols_.is_inline(id)) {
    inst.has(Trait::Type) ? put_type(inst) : put_constant(inst);
  } else if (inst.removed()) {
    put("removed");
  } else {
    // Only a shader that fails the verifier uses something without a symbol.
    put(symbol(id).empty() ? formatted("?{}", id.index) : symbol(id));
  }
}

void LinePrinter::put_weak_reference(Id id) {
  is_printed_global(shader_.resolve(id)) ? put_reference(id) : put("removed");
}

void LinePrinter::put_references(Ids ids) {
  std::string_view separator;
  for (const Id id : ids) {
    put(std::exchange(separator, ", "));
    put_reference(id);
  }
}

void LinePrinter::put_type(const Inst& type) {
  if (const auto number = number_type(type); number && number->kind != NumberType::Kind::EncodedFloat) {
    put(formatted("{}{}", letter_of(*number), number->width));
    return;
  }
  switch (type.op) {
    case Op::TypeVoid: put("void"); break;
    case Op::TypeBool: put("bool"); break;
    case Op::TypeVector:
    case Op::TypeMatrix:
      put(formatted("{}{}<", type.op == Op::TypeVector ? "vec" : "mat", type.literal(0)));
      put_reference(type.operand(0));
      put(">");
      return;
    case Op::TypeArray:
    case Op::TypeRuntimeArray: put("array"); break;
    case Op::TypePointer:
    case Op::TypeUntypedPointerKHR: put("ptr"); break;
    default: put(op_name(type.op).substr(std::string_view("Type").size())); break;
  }
  if (type.operands().empty() && type.literals().empty()) return;
  put_operands(type, "<");
  put(">");
}

void LinePrinter::put_number(const Inst& constant) {
  const NumberType type = number_type(shader_[constant.type]).value_or(NumberType{NumberType::Kind::EncodedFloat, 64});
  const std::string number = print_number(type, bits_in(constant.literals()));
  if (symbols_.is_inline(constant.type) && !number.starts_with("0x") && is_digit(number.back())) {
    put(number + letter_of(type));
    if (type.width != 32) put(formatted("{}", type.width));
  } else {
    put_reference(constant.type);
    put(formatted("({})", number));
  }
}

void LinePrinter::put_constant(const Inst& constant) {
  const bool has_plain_type = symbols_.is_inline(constant.type);
  switch (constant.op) {
    case Op::Constant: put_number(constant); break;
    case Op::ConstantComposite:
      if (!has_plain_type || !is_vector(shader_, constant.type)) put_reference(constant.type);
      put("(");
      put_references(constant.operands());
      put(")");
      break;
    case Op::ConstantNull:
    case Op::Undef:
      put(constant.op == Op::Undef ? "undef<" : "null<");
      put_reference(constant.type);
      put(">");
      break;
    default: {
      const std::string_view truth = constant.op == Op::ConstantTrue ? "true" : "false";
      put(has_plain_type ? std::string(truth) : formatted("{}({})", symbol(constant.type), truth));
    }
  }
}

void LinePrinter::put_operands(const Inst& inst, std::string_view separator, size_t skipped_ids, size_t skipped_words) {
  std::span<const Id> ids = inst.operands();
  std::span<const uint32_t> words = inst.literals();
  const bool is_weak = inst.has(Trait::Weak) && !inst.next;
  size_t skipped = skipped_ids + skipped_words;
  for (ShapeCursor cursor(inst.op); !cursor.done() && (cursor.at_id() ? !ids.empty() : !words.empty());) {
    const size_t width = cursor.at_id() ? 0 : std::max<size_t>(literal_width(cursor.kind(), words), 1);
    const bool is_gone = width == 0 && inst.op == Op::EntryPoint && shader_[ids.front()].removed();
    if (skipped > 0) {
      --skipped;
    } else if (!is_gone) {
      put(std::exchange(separator, ", "));
      if (width == 0) {
        is_weak ? put_weak_reference(ids.front()) : put_reference(ids.front());
      } else if (put_literal(inst, cursor.kind(), words.first(width))) {
        separator = " ";
      }
    }
    cursor.advance(width == 0 ? 0 : words.front());
    ids = ids.subspan(width == 0 ? 1 : 0);
    words = words.subspan(width);
  }
}

bool LinePrinter::put_literal(const Inst& inst, OperandKind kind, Words words) {
  if (category(kind) != OperandCategory::Literal) return put_enumerants(kind, words[0]);
  if (kind == OperandKind::LiteralSpecConstantOpInteger) {
    put(op_name(find_op(OpSet::Core, words[0]).value_or(Op::Nop)));
    return true;
  }
  if (kind == OperandKind::LiteralString) {
    put_string(string_in(words));
  } else if (const auto type = number_type(shader_[inst.type]);
             type && kind == OperandKind::LiteralContextDependentNumber) {
    put(print_number(*type, bits_in(words)));
  } else {
    put(formatted("{}", words[0]));
  }
  return false;
}

bool LinePrinter::put_enumerants(OperandKind kind, uint32_t value) {
  const bool is_mask = category(kind) == OperandCategory::BitEnum && value != 0;
  bool has_parameters = false;
  for (;;) {
    const uint32_t part = is_mask ? uint32_t{1} << std::countr_zero(value) : value;
    const Enumerant* enumerant = find_enumerant(kind, part);
    put(enumerant != nullptr ? std::string(enumerant_name(*enumerant)) : formatted("{}", part));
    has_parameters |= enumerant != nullptr && enumerant->parameters.count > 0;
    value -= part;
    if (value == 0) return has_parameters;
    put("|");
  }
}

void LinePrinter::put_string(std::string_view text) {
  put("\"");
  for (const char letter : text) {
    if (letter == '\n') {
      put("\\n");
    } else if (letter < ' ' || letter > '~') {
      put(formatted("\\x{:02x}", static_cast<uint8_t>(letter)));
    } else {
      if (letter == '"' || letter == '\\') put("\\");
      text_ += letter;
    }
  }
  put("\"");
}

void LinePrinter::put_result(Id id) {
  if (symbol(id).empty()) return;
  put(symbol(id));
  if (const Id type = shader_.type_of(id); type && shader_.op(type) != Op::TypeVoid) {
    put(": ");
    put_reference(type);
  }
  put(" = ");
}

void LinePrinter::put_operation(const Inst& inst) {
  put(op_name(inst.op));
  // A variable's type gives its storage class.
  put_operands(inst, " ", 0, inst.op == Op::Variable ? 1 : 0);
}

void LinePrinter::put_control(const Inst& inst) {
  if (inst.literals().empty() || inst.literal(0) == 0) return;
  put(" [control ");
  if (inst.op == Op::Scope) {
    put("Continue");
  } else {
    put_enumerants(control_kind(inst.op), inst.literal(0));
  }
  if (inst.op != Op::If) {
    for (const uint32_t parameter : inst.literals().subspan(1)) put(formatted(" {}", parameter));
  }
  put("]");
}

void LinePrinter::put_flags(Flags flags) {
  if (flags.empty()) return;
  std::string_view separator = " [";
  for (const FlagWord& entry : flag_words) {
    if (!flags.all(entry.flags)) continue;
    flags -= entry.flags;
    put(std::exchange(separator, " "));
    put(entry.word);
  }
  put("]");
}

void LinePrinter::put_annotations(Ids annotations, std::string_view name) {
  const auto names = std::ranges::count_if(annotations, [&](Id id) { return is_name(shader_.op(id)); });
  for (const Id id : annotations) {
    const Inst& inst = shader_[id];
    const auto entry = std::ranges::find_if(
        annotation_words, [&](const AnnotationWord& word) { return word.op == inst.op || word.member_op == inst.op; });
    if (entry == annotation_words.end() || is_stale(shader_, inst)) continue;
    const size_t member_words = inst.op == entry->member_op ? 1 : 0;
    const std::string_view implied = implied_name(name);
    if (is_name(inst.op) && names == 1 && !implied.empty() &&
        implied == string_in(inst.literals().subspan(member_words)))
      continue;
    put(" [");
    put(entry->word);
    put_operands(inst, entry->word.empty() ? "" : " ", 1, member_words);
    put("]");
  }
}

void LinePrinter::put_location(const SourceLocation& location) {
  const auto put_part = [&](std::string_view word, Id id) {
    if (!id) return;
    put(word);
    put_weak_reference(id);
  };
  put(formatted(" [at {}:{}", location.line, location.column));
  if (location.end_line != 0 || location.end_column != 0)
    put(formatted(" to {}:{}", location.end_line, location.end_column));
  put_part(" in ", location.file);
  put_part(" scope ", location.scope);
  put_part(" inlined ", location.inlined_at);
  put("]");
}

void LinePrinter::put_attributes(Id id) {
  const Inst& inst = shader_[id];
  if (inst.op == Op::Function || inst.has(Trait::Construct)) put_control(inst);
  if (const std::optional<BranchWeights> weights = weights_of(inst))
    put(formatted(" [weights {} {}]", weights->if_true, weights->if_false));
  put_flags(inst.flags);
  SmallVector<Id> own;
  for (const Id annotation : annotations_of(shader_, id)) {
    const Op op = shader_.op(annotation);
    if (op != Op::MemberName && !is_member_decoration(op)) own.push_back(annotation);
  }
  put_annotations(own, std::string_view(symbol(id)).substr(symbol(id).empty() ? 0 : 1));
  if (prints_location(inst)) put_location(shader_[inst.location()]);
}

}  // namespace sheen::text
