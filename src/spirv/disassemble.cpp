#include "spirv/disassemble.h"

#include <algorithm>

#include "ir/debug_info.h"
#include "ir/strings.h"
#include "spirv/assembly_names.h"
#include "support/error.h"

namespace sheen {
namespace {

std::string assembly_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

std::string_view known_enumerant(OperandKind kind, uint32_t value) {
  const Enumerant* const found = find_enumerant(kind, value);
  if (found == nullptr) fail("unknown {} {}", kind_name(kind), value);
  return enumerant_name(*found);
}

std::string assembly_mask(OperandKind kind, uint32_t bits) {
  if (bits == 0) return std::string(known_enumerant(kind, 0));
  std::string names;
  for (; bits != 0; bits &= bits - 1)
    names.append(names.empty() ? "" : "|").append(known_enumerant(kind, bits & (~bits + 1)));
  return names;
}

class Disassembler {
 public:
  explicit Disassembler(Binary& binary) : binary_(binary) {}

  std::string run(Words header) {
    for_each([&](const RawInst& inst) { names_.learn(inst); });
    text_ = formatted("; SPIR-V\n; Version: {}.{}\n; Generator: {}; {}\n; Bound: {}\n; Schema: {}\n",
                      binary_.version() >> 16, binary_.version() >> 8 & 0xFF, header[2] >> 16, header[2] & 0xFFFF,
                      binary_.id_bound(), header[4]);
    for_each([&](const RawInst& inst) { put_instruction(inst); });
    return std::move(text_);
  }

 private:
  void for_each(auto visit) {
    for (uint32_t offset = header_words; offset < binary_.size();) {
      const RawInst inst = binary_.at(offset);
      visit(inst);
      offset = inst.end();
    }
  }

  void put_instruction(const RawInst& inst) {
    const OpInfo& info = op_info(inst.op);
    size_t next = info.has_type ? 1 : 0;
    const std::string result = info.has_result ? formatted("%{} = ", names_.name_of(inst.word(next++))) : "";
    text_ += formatted("{:>15}Op{}", result, op_name(inst.op));
    if (info.has_type) put_id(inst.word(0));
    if (is_ext_inst(inst.op)) {
      put_extended(inst);
    } else if (inst.op == Op::Switch) {
      put_switch(inst);
    } else {
      put_operands(inst, inst.words.subspan(next));
    }
    text_ += '\n';
    if (inst.op != Op::ExtInstImport) return;
    const std::string_view set = string_in(inst.words.subspan(1));
    if (set == "GLSL.std.450") sets_[inst.word(0)] = OpSet::Glsl;
    if (set == debug_set) sets_[inst.word(0)] = OpSet::DebugInfo;
  }

  void put_extended(const RawInst& inst) {
    const uint32_t number = inst.word(3);
    const auto set = sets_.find(inst.word(2));
    const std::optional<Op> op = set != sets_.end() ? find_op(set->second, number) : std::nullopt;
    put_id(inst.word(2));
    put(op ? std::string(op_name(*op)) : std::to_string(number));
    for (const uint32_t id : inst.words.subspan(4)) put_id(id);
  }

  // The width of its literals is the selector's.
  void put_switch(const RawInst& inst) {
    const text::NumberType type = names_.number_type_of(inst.word(0));
    const size_t width = type.width > 32 ? 2 : 1;
    put_id(inst.word(0));
    put_id(inst.word(1));
    for (size_t next = 2; next < inst.words.size(); next += width + 1) {
      const uint32_t label = inst.word(next + width);
      put(assembly_number(type, inst.words.subspan(next, width)));
      put_id(label);
    }
  }

  void put_operands(const RawInst& inst, Words operands) {
    for (ShapeCursor shape(inst.op); !operands.empty();) {
      if (shape.done()) fail("there are more operands than it takes");
      const OperandKind kind = shape.kind();
      const size_t width = literal_width(kind, operands);
      if (width == 0) fail("a string does not end");
      shape.advance(operands[0]);
      put_operand(inst, kind, operands.first(width));
      operands = operands.subspan(width);
    }
  }

  void put_operand(const RawInst& inst, OperandKind kind, Words words) {
    switch (category(kind)) {
      case OperandCategory::Id: return put_id(words[0]);
      case OperandCategory::ValueEnum: return put(known_enumerant(kind, words[0]));
      case OperandCategory::BitEnum: return put(assembly_mask(kind, words[0]));
      default: break;
    }
    switch (kind) {
      case OperandKind::LiteralString: return put(assembly_string(string_in(words)));
      case OperandKind::LiteralFloat: return put(assembly_number({text::NumberType::Kind::Float, 32}, words));
      case OperandKind::LiteralContextDependentNumber:
        return put(assembly_number(names_.number_type_of(inst.word(0)), words));
      case OperandKind::LiteralSpecConstantOpInteger: return put(op_name(find_op(OpSet::Core, words[0]).value()));
      default: return put(std::to_string(words[0]));
    }
  }

  void put(std::string_view operand) { text_.append(" ").append(operand); }
  void put_id(uint32_t id) { text_.append(" %").append(names_.name_of(id)); }

  Binary& binary_;
  AssemblyNames names_;
  ankerl::unordered_dense::map<uint32_t, OpSet> sets_;  // the imports whose instructions have names
  std::string text_;
};

}  // namespace

std::string disassemble(Words module) {
  Binary binary(module);
  try {
    return Disassembler(binary).run(module);
  } catch (const CompileError& error) {
    fail("cannot disassemble the output: {}{}", binary.place(), error.what());
  }
}

}  // namespace sheen
