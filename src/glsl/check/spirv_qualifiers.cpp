#include "glsl/check/spirv_qualifiers.h"

#include <memory>

#include "glsl/check/declarations.h"
#include "glsl/check/expressions.h"
#include "glsl/check/extents.h"
#include "ir/grammar.h"
#include "ir/strings.h"

namespace sheen::glsl {
namespace {

const syntax::Literal* as_string_literal(const syntax::Expression& expression) {
  if (expression.kind != syntax::ExpressionKind::Literal) return nullptr;
  const auto& literal = expression.as<syntax::Literal>();
  return literal.type == syntax::LiteralType::String ? &literal : nullptr;
}

std::optional<uint32_t> check_spirv_enumerant(Checker& checker, const syntax::Expression& written, OperandKind kind) {
  const std::optional<int64_t> value = check_known_integer(checker, written, "a number of SPIR-V's");
  if (!value) return std::nullopt;
  if (find_enumerant(kind, static_cast<uint32_t>(*value)) != nullptr) return static_cast<uint32_t>(*value);
  checker.messages.error(written.location, "Sheen's SPIR-V grammar has no {} {}", kind_name(kind), *value);
  return std::nullopt;
}

class SpirvOperandList {
 public:
  SpirvOperandList(Checker& checker, Location location)
      : checker_(checker), location_(location), earlier_errors_(checker.messages.error_count()) {}

  void add_word(uint32_t word) { operands_.push_back({.word = word}); }

  void add(const syntax::Expression& written, bool by_id) {
    if (const syntax::Literal* literal = as_string_literal(written)) {
      for (const uint32_t word : string_words(literal->text)) add_word(word);
      return;
    }
    if (written.kind == syntax::ExpressionKind::Identifier) {
      const Name name = written.as<syntax::Identifier>().name;
      if (is_type_name(checker_, name, written.location)) {
        operands_.push_back({.type = resolve_type(checker_, {.location = written.location, .name = name})});
        return;
      }
    }
    const Expression* value = check_expression(checker_, written);
    if (value->is_error()) return;
    const bool is_global = value->kind == ExpressionKind::Variable && value->variable->storage() >= Storage::Input;
    if (by_id && (value->is_constant_expression() || is_global)) {
      operands_.push_back({.value = value});
    } else if (value->is_constant() && value->type->is_scalar()) {
      const uint64_t bits = stored_bits(value->values[0], value->type->base);
      add_word(static_cast<uint32_t>(bits));
      if (bit_width(value->type->base) == 64) add_word(static_cast<uint32_t>(bits >> 32));
    } else {
      checker_.messages.error(written.location, "this operand must be a constant{}", by_id ? "" : " scalar");
    }
  }

  // Empty after a mistake, which includes operands that are not those of the instruction.
  std::optional<std::span<const SpirvOperand>> finish(Op op, bool has_target) {
    if (checker_.messages.error_count() != earlier_errors_) return std::nullopt;
    if (!fits(op, has_target)) {
      checker_.messages.error(location_, "these are not the operands that SPIR-V's Op{} takes", op_name(op));
      return std::nullopt;
    }
    auto* kept = checker_.arena.allocate<SpirvOperand>(operands_.size());
    std::uninitialized_copy(operands_.begin(), operands_.end(), kept);
    return std::span(kept, operands_.size());
  }

 private:
  bool fits(Op op, bool has_target) const {
    std::vector<uint32_t> words;
    for (const SpirvOperand& operand : operands_) words.push_back(operand.word);
    ShapeCursor shape(op);
    if (has_target) shape.advance(0);
    for (size_t at = 0; at < words.size();) {
      const bool is_id = operands_[at].value != nullptr || operands_[at].type != nullptr;
      if (shape.done() || shape.at_id() != is_id) return false;
      const OperandKind kind = shape.kind();
      if (category(kind) == OperandCategory::ValueEnum && find_enumerant(kind, words[at]) == nullptr) return false;
      shape.advance(words[at]);
      at += is_id ? 1 : std::max<size_t>(literal_width(kind, std::span(words).subspan(at)), 1);
    }
    return shape.may_end();
  }

  Checker& checker_;
  Location location_;
  size_t earlier_errors_;
  std::vector<SpirvOperand> operands_;
};

SpirvDecoration* check_spirv_annotation(Checker& checker, const syntax::Qualifier& qualifier, Op op, OperandKind kind) {
  if (qualifier.spirv == nullptr) return nullptr;
  const syntax::SpirvArguments& arguments = *qualifier.spirv;
  check_spirv_requirements(checker, arguments);
  SpirvOperandList list(checker, qualifier.location);
  for (const syntax::SpirvArguments::Operand& operand : arguments.operands) {
    if (&operand == arguments.operands.data()) {
      list.add_word(check_spirv_enumerant(checker, *operand.value, kind).value_or(0));
    } else {
      list.add(*operand.value, op == Op::DecorateId || op == Op::ExecutionModeId);
    }
  }
  const auto operands = list.finish(op, true);
  return operands ? checker.make(SpirvDecoration{op, *operands}) : nullptr;
}

}  // namespace

void check_spirv_requirements(Checker& checker, const syntax::SpirvArguments& arguments) {
  for (const syntax::Expression* extension : arguments.extensions) {
    if (const syntax::Literal* literal = as_string_literal(*extension)) {
      checker.modes.spirv_extensions.push_back(literal->text);
    } else {
      checker.messages.error(extension->location, "the name of an extension must be a string");
    }
  }
  for (const syntax::Expression* capability : arguments.capabilities) {
    if (const std::optional<uint32_t> number = check_spirv_enumerant(checker, *capability, OperandKind::Capability))
      checker.modes.spirv_capabilities.push_back(static_cast<spv::Capability>(*number));
  }
}

const Type* check_spirv_type(Checker& checker, const syntax::SpirvArguments& arguments, Location location) {
  check_spirv_requirements(checker, arguments);
  std::optional<Op> op;
  for (const syntax::NamedValue& item : arguments.named) {
    if (checker.names[item.name] != "id" || item.value == nullptr) continue;
    const std::optional<int64_t> number = check_known_integer(checker, *item.value, "an opcode");
    if (!number) return error_type();
    op = find_op(OpSet::Core, static_cast<uint32_t>(*number));
  }
  if (!op || !has_trait(*op, Trait::Type)) {
    checker.messages.error(location, "'spirv_type' needs the opcode of a type that Sheen knows, as in 'id = 21'");
    return error_type();
  }
  SpirvOperandList list(checker, location);
  for (const syntax::SpirvArguments::Operand& operand : arguments.operands) list.add(*operand.value, operand.by_id);
  const auto operands = list.finish(*op, false);
  if (!operands) return error_type();

  std::vector<uint64_t> form{static_cast<uint64_t>(*op)};
  for (const SpirvOperand& operand : *operands) {
    form.insert(form.end(), {reinterpret_cast<uintptr_t>(operand.type), operand.word});
    if (operand.value != nullptr) append_form(*operand.value, form);
  }
  const SpirvType*& known = checker.declared.spirv_types[form];
  if (known == nullptr) known = checker.make(SpirvType{*op, *operands});
  return checker.types.spirv(known);
}

spv::StorageClass check_spirv_storage_class(Checker& checker, const syntax::Qualifier& qualifier) {
  if (qualifier.spirv == nullptr) return {};
  check_spirv_requirements(checker, *qualifier.spirv);
  if (qualifier.spirv->operands.size() != 1) {
    checker.messages.error(qualifier.location, "'spirv_storage_class' takes one number");
    return {};
  }
  const syntax::Expression& number = *qualifier.spirv->operands[0].value;
  return static_cast<spv::StorageClass>(check_spirv_enumerant(checker, number, OperandKind::StorageClass).value_or(0));
}

void add_spirv_decoration(Checker& checker, const syntax::Qualifier& qualifier, Qualifiers& qualifiers) {
  const Op op = qualifier.kind == syntax::QualifierKind::SpirvDecorate     ? Op::Decorate
                : qualifier.kind == syntax::QualifierKind::SpirvDecorateId ? Op::DecorateId
                                                                           : Op::DecorateString;
  SpirvDecoration* decoration = check_spirv_annotation(checker, qualifier, op, OperandKind::Decoration);
  if (decoration != nullptr) decoration->next = std::exchange(qualifiers.decorations, decoration);
}

void add_spirv_execution_mode(Checker& checker, const syntax::Qualifier& qualifier) {
  const Op op = qualifier.kind == syntax::QualifierKind::SpirvExecutionMode ? Op::ExecutionMode : Op::ExecutionModeId;
  if (const SpirvDecoration* mode = check_spirv_annotation(checker, qualifier, op, OperandKind::ExecutionMode))
    checker.modes.spirv_modes.push_back(mode);
}

}  // namespace sheen::glsl
