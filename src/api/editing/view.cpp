#include "api/editing/view.h"

#include <unordered_map>

#include "ir/check/verify.h"
#include "ir/constants.h"
#include "ir/strings.h"

namespace sheen::ir {
namespace {

// Every question about a value trusts its type, so declarations cannot wait for the verifier.
void check_form(const View& context, sheen::Op op, Id type, Ids operands, Words literals) {
  const Id trial = context.shader().create(op, type, operands, literals);
  context.check(trial, formatted("cannot make this {}", op_name(op)));
  context.shader().remove(trial);
}

}  // namespace

sheen::Op inner(Op op) {
  if (op >= Op::Invalid) fail("there is no op with the number {}", static_cast<size_t>(op));
  return static_cast<sheen::Op>(op);
}

std::optional<Op> find_op_named(std::string_view name) {
  static const std::unordered_map<std::string_view, Op> ops = [] {
    std::unordered_map<std::string_view, Op> all;
    for (size_t number = 0; number < static_cast<size_t>(Op::Invalid); ++number)
      all.emplace(op_name(static_cast<sheen::Op>(number)), static_cast<Op>(number));
    return all;
  }();
  const auto found = ops.find(name);
  return found != ops.end() ? std::optional(found->second) : std::nullopt;
}

std::string_view name_of_enumerant(OperandKind kind, Word enumerant) {
  const Enumerant* found = find_enumerant(kind, enumerant.bits);
  return found != nullptr ? enumerant_name(*found) : std::string_view();
}

std::vector<uint32_t> bits_of(const std::vector<Word>& words) {
  std::vector<uint32_t> bits;
  for (const Word word : words) bits.push_back(word.bits);
  return bits;
}

SourcePlace source_place(const Shader& shader, Location location) {
  const SourceLocation& place = shader[location];
  const Id file = shader.op(place.file) == sheen::Op::DebugSource ? shader[place.file].operand(0) : place.file;
  return {shader.op(file) == sheen::Op::String ? string_in(shader[file].literals()) : "", place.line, place.column};
}

Id View::require(Node node) const {
  const View other(node);
  if (!other || other.state != state) reject("an operand or a type is null, was removed or belongs to another module");
  return other.id;
}

std::vector<Id> View::require_all(const std::vector<Node>& nodes) const {
  std::vector<Id> ids;
  for (const Node node : nodes) ids.push_back(require(node));
  return ids;
}

Id View::require_type(Node type) const {
  const Id found = require(type);
  if (!shader()[found].has(Trait::Type))
    reject(formatted("{} is given where a type belongs", op_name(shader().op(found))));
  return found;
}

void View::check(Id made, std::string_view what) const {
  try {
    check_declaration(shader(), made);
  } catch (const CompileError& error) {
    reject(formatted("{}: {}", what, error.what()));
  }
}

Id intern_checked(const View& context, sheen::Op op, Id type, Ids operands, Words literals) {
  Shader& shader = context.shader();
  if (op == sheen::Op::ConstantNull && type && operands.empty() && literals.empty() &&
      !shader.contents(type).any(Content::Unsized))
    return null_constant(shader, type);
  check_form(context, op, type, operands, literals);
  return shader.intern(op, type, operands, literals);
}

Id add_checked(const View& context, sheen::Op op, Id type, Ids operands, Words literals) {
  check_form(context, op, type, operands, literals);
  return context.shader().add_global(op, type, operands, literals);
}

}  // namespace sheen::ir
