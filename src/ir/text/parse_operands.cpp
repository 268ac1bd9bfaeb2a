// The half of LineParser that reads types, constants and operands.
#include <algorithm>

#include "ir/constants.h"
#include "ir/placement.h"
#include "ir/strings.h"
#include "ir/text/line_parser.h"
#include "ir/text/numbers.h"
#include "ir/text/syntax.h"
#include "ir/types.h"

namespace sheen::text {
namespace {

constexpr uint32_t deepest_inline_nesting = 64;

// The number in a word such as "vec4".
std::optional<uint32_t> number_after(std::string_view prefix, std::string_view word) {
  if (!word.starts_with(prefix) || !std::ranges::all_of(word.substr(prefix.size()), is_digit)) return std::nullopt;
  return parse_number({NumberType::Kind::Unsigned, 32}, word.substr(prefix.size()));
}

std::optional<Form> scalar_form(std::string_view word) {
  if (word == "void") return Form{Op::TypeVoid};
  if (word == "bool") return Form{Op::TypeBool};
  if (const auto width = number_after("u", word)) return Form{Op::TypeInt, {}, {}, {*width, 0}};
  if (const auto width = number_after("i", word)) return Form{Op::TypeInt, {}, {}, {*width, 1}};
  if (const auto width = number_after("f", word)) return Form{Op::TypeFloat, {}, {}, {*width}};
  return std::nullopt;
}

std::optional<Op> op_named(std::string_view name) {
  static const WordMap<Op> ops = [] {
    WordMap<Op> all;
    for (size_t index = 0; index < grammar_op_count; ++index) {
      if (const auto op = static_cast<Op>(index); op != Op::Switch) all.emplace(op_name(op), op);
    }
    return all;
  }();
  const auto found = ops.find(name);
  return found == ops.end() ? std::nullopt : std::optional(found->second);
}

bool ends_operands(char letter) { return std::string_view("\n[]>}").find(letter) != std::string_view::npos; }

}  // namespace

// Every recursion in this file passes through here, which bounds its depth.
Id LineParser::parse_reference(Forward forward) {
  if (++depth_ > deepest_inline_nesting)
    in_.fail_at(in_.offset(), formatted("types and constants nest at most {} deep in place", deepest_inline_nesting));
  Id id;
  if (in_.peek() == '%') {
    const Symbol symbol = parse_symbol('%');
    const auto found = locals_.find(symbol.name);
    if (found == locals_.end()) in_.fail_at(symbol.offset, formatted("%{} is not defined", symbol.name));
    id = found->second;
  } else {
    const size_t start = in_.offset();
    id = in_.peek() == '@' ? parse_global(forward) : parse_inline(forward);
    if (in_.peek() == '(') id = parse_typed_constant(id, start);
  }
  --depth_;
  return id;
}

Id LineParser::parse_type() {
  const size_t start = in_.offset();
  const Id type = parse_reference(Forward::No);
  if (!shader_[type].has(Trait::Type)) in_.fail_at(start, "expected a type, but found a value");
  return type;
}

Id LineParser::parse_inline(Forward forward) {
  const size_t start = in_.offset();
  if (in_.peek() == '(') {
    std::vector<Id> lanes = parse_elements();
    const Id scalar = lanes.empty() ? Id{} : shader_.type_of(lanes.front());
    if (!is_scalar(shader_, scalar)) in_.fail_at(start, "only a vector of scalars can be written without its type");
    const Id type = intern({Op::TypeVector, {}, {scalar}, {static_cast<uint32_t>(lanes.size())}}, start);
    return intern({Op::ConstantComposite, type, std::move(lanes)}, start);
  }
  if (is_digit(in_.peek()) || in_.peek() == '-') return parse_suffixed_number();
  if (in_.accept_word("true")) return bool_constant(shader_, true);
  if (in_.accept_word("false")) return bool_constant(shader_, false);
  if (forward == Forward::Yes && in_.accept_word("removed")) return shader_.create(Op::Removed);
  if (const bool is_null = in_.accept_word("null"); is_null || in_.accept_word("undef")) {
    in_.expect("<");
    const Id type = parse_type();
    in_.expect(">");
    if (is_null && (is_scalar(shader_, scalar_type(shader_, type)) || shader_.op(type) == Op::TypeMatrix))
      return null_constant(shader_, type);
    return intern({is_null ? Op::ConstantNull : Op::Undef, type}, start);
  }
  const std::optional<Form> type = parse_type_form(Forward::No);
  if (!type) in_.fail_expecting("a value or a type");
  if (!is_interned_op(type->op)) in_.fail_at(start, "this type has to be declared with a name");
  return intern(*type, start);
}

std::optional<Form> LineParser::parse_type_form(Forward forward) {
  const std::string_view word = in_.peek_word();
  if (std::optional<Form> scalar = scalar_form(word); scalar && in_.accept_word(word)) return scalar;
  Form form{};
  if (const auto lanes = number_after("vec", word), columns = number_after("mat", word); lanes || columns) {
    in_.accept_word(word);
    in_.expect("<");
    form = {lanes ? Op::TypeVector : Op::TypeMatrix, {}, {parse_type()}, {lanes.value_or(columns.value_or(0))}};
  } else if (in_.accept_word("array")) {
    in_.expect("<");
    form = {Op::TypeRuntimeArray, {}, {parse_type()}};
    if (in_.accept_comma()) form = {Op::TypeArray, {}, {form.operands[0], parse_reference(Forward::No)}};
  } else if (in_.accept_word("ptr")) {
    in_.expect("<");
    form = {Op::TypeUntypedPointerKHR, {}, {}, {parse_enumerants(OperandKind::StorageClass)}};
    if (in_.accept_comma()) form = {Op::TypePointer, {}, {parse_reference(forward)}, form.literals};
  } else {
    const std::optional<Op> op = op_named(formatted("Type{}", word));
    if (!op || !has_trait(*op, Trait::Type)) return std::nullopt;
    in_.accept_word(word);
    form.op = *op;
    if (ShapeCursor(form.op).may_end() && in_.peek() != '<') return form;
    in_.expect("<");
    parse_operands(form, Forward::No);
  }
  in_.expect(">");
  return form;
}

std::vector<Id> LineParser::parse_elements() {
  std::vector<Id> elements;
  in_.expect("(");
  in_.skip_line_ends();
  for (bool more = in_.peek() != ')'; more; more = in_.accept_comma()) elements.push_back(parse_reference(Forward::No));
  in_.skip_line_ends();
  in_.expect(")");
  return elements;
}

Id LineParser::parse_typed_constant(Id type, size_t start) {
  if (!shader_[type].has(Trait::Type)) in_.fail_at(start, "only a type that is declared above can take a value");
  if (!is_scalar(shader_, type)) return intern({Op::ConstantComposite, type, parse_elements()}, start);
  in_.expect("(");
  Form form{Op::Constant, type};
  if (shader_.op(type) != Op::TypeBool) {
    parse_literal(form, OperandKind::LiteralContextDependentNumber);
  } else if (const bool is_true = in_.accept_word("true"); is_true || in_.accept_word("false")) {
    form.op = is_true ? Op::ConstantTrue : Op::ConstantFalse;
  } else {
    in_.fail_expecting("true or false");
  }
  in_.expect(")");
  return intern(form, start);
}

void LineParser::parse_operands(Form& form, Forward forward) {
  ShapeCursor cursor(form.op);
  for (size_t index = 0; index < form.operands.size(); ++index) cursor.advance(0);
  for (const uint32_t literal : form.literals) cursor.advance(literal);
  while (!ends_operands(in_.peek())) {
    if (cursor.done()) in_.fail_at(in_.offset(), formatted("too many operands for {}", op_name(form.op)));
    const size_t first_word = form.literals.size();
    if (cursor.at_id()) {
      form.operands.push_back(parse_reference(forward));
    } else {
      parse_literal(form, cursor.kind());
    }
    cursor.advance(first_word < form.literals.size() ? form.literals[first_word] : 0);
    in_.accept_comma();
  }
  if (!cursor.may_end())
    in_.fail_expecting(formatted("another operand of {} ({})", op_name(form.op), kind_name(cursor.kind())));
}

Id LineParser::parse_suffixed_number() {
  const size_t start = in_.offset();
  const std::string_view word = in_.peek_word();
  const size_t suffix = word.find_last_of(word.starts_with("0x") ? "ui" : "uif");
  std::optional<Form> scalar;
  if (suffix != std::string_view::npos)
    scalar = scalar_form(formatted("{}{}", word.substr(suffix), suffix + 1 == word.size() ? "32" : ""));
  if (!scalar) in_.fail_expecting("a number with its type, such as 1u, -1i, 0.5f or 1u64");
  in_.accept_word(word);
  const Id type = intern(*scalar, start);
  return intern({Op::Constant, type, {}, parse_number_words(type, word.substr(0, suffix), start)}, start);
}

std::vector<uint32_t> LineParser::parse_number_words(Id type, std::string_view word, size_t offset) {
  const std::optional<NumberType> number = number_type(shader_[type]);
  if (!number) in_.fail_at(offset, "a number needs an integer or float type");
  std::optional<uint64_t> bits = parse_number(*number, word);
  if (!bits) in_.fail_at(offset, formatted("'{}' is not a value of its {}-bit type", word, number->width));
  if (number->width > 32) return {static_cast<uint32_t>(*bits), static_cast<uint32_t>(*bits >> 32)};
  if (number->kind == NumberType::Kind::Signed && *bits >> (number->width - 1) != 0)
    *bits |= ~uint64_t{0} << number->width;
  return {static_cast<uint32_t>(*bits)};
}

void LineParser::parse_literal(Form& form, OperandKind kind) {
  const size_t start = in_.offset();
  std::vector<uint32_t> words;
  if (category(kind) != OperandCategory::Literal) {
    words = {parse_enumerants(kind)};
  } else if (kind == OperandKind::LiteralString) {
    words = string_words(in_.string());
  } else if (kind == OperandKind::LiteralContextDependentNumber) {
    words = parse_number_words(form.type, in_.word("a number"), start);
  } else if (kind == OperandKind::LiteralSpecConstantOpInteger) {
    const OpInfo& info = op_info(parse_op());
    if (info.set != OpSet::Core) in_.fail_at(start, "a SpecConstantOp cannot hold an extended instruction");
    words = {info.number};
  } else {
    words = {in_.integer()};
  }
  form.literals.insert(form.literals.end(), words.begin(), words.end());
}

uint32_t LineParser::parse_enumerants(OperandKind kind) {
  const std::span<const Enumerant> known = enumerants_of(kind);
  uint32_t value = 0;
  for (bool more = true; more; more = category(kind) == OperandCategory::BitEnum && in_.accept("|")) {
    const std::string_view word = in_.peek_word();
    auto found = std::ranges::find(known, word, enumerant_name);
    if (const auto number = number_after("", word)) found = std::ranges::find(known, *number, &Enumerant::value);
    if (found == known.end()) in_.fail_expecting(formatted("a {}", kind_name(kind)));
    in_.accept_word(word);
    value |= found->value;
  }
  return value;
}

Op LineParser::parse_op() {
  const std::optional<Op> op = op_named(in_.peek_word());
  if (!op) in_.fail_expecting("an instruction");
  in_.accept_word(op_name(*op));
  return *op;
}

Form LineParser::parse_operation(Symbol result, Id type) {
  const size_t start = in_.offset();
  Form form{parse_op(), type};
  const OpInfo& info = op_info(form.op);
  const auto reject = [&](std::string_view cause) { in_.fail_at(start, formatted("{} {}", op_name(form.op), cause)); };
  if (!result.name.empty() && !info.has_result) reject("has no result");
  if (type && !info.has_type) reject("has no result type");
  if (!type && info.has_type) {
    if (form.op != Op::FunctionCall && form.op != Op::Undef && !has_trait(form.op, Trait::Weak | Trait::Unlisted))
      reject("needs a result and its type, as in '%x: f32 ='");
    form.type = void_type(shader_);
  }
  if (form.op == Op::Variable) {
    if (!is_pointer(shader_, type)) reject("needs a pointer type");
    form.literals = {shader_[type].literal(0)};
  }
  const bool is_ordered = placement_of(form.op) == Placement::Globals && !may_refer_forward(form.op);
  parse_operands(form, is_ordered ? Forward::No : Forward::Yes);
  return form;
}

}  // namespace sheen::text
