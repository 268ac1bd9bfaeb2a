#include "ir/check/subject.h"

#include "ir/annotations.h"
#include "ir/grammar.h"

namespace sheen::check {
namespace {

std::string describe_to_depth(const Shader& shader, Id type, int depth) {
  const Inst& inst = shader[type];
  if (depth == 0) return "...";
  const std::string part = inst.operands().empty() ? "" : describe_to_depth(shader, inst.operand(0), depth - 1);
  switch (inst.op) {
    case Op::TypeVoid: return "void";
    case Op::TypeBool: return "bool";
    case Op::TypeInt: return formatted("{}{}", inst.literal(1) != 0 ? 'i' : 'u', inst.literal(0));
    case Op::TypeFloat: return formatted("f{}", inst.literal(0));
    case Op::TypeVector: return formatted("vec{}<{}>", inst.literal(0), part);
    case Op::TypeMatrix: return formatted("mat{}<{}>", inst.literal(0), part);
    case Op::TypePointer: {
      const Enumerant* mode = find_enumerant(OperandKind::StorageClass, inst.literal(0));
      return formatted("ptr<{}, {}>", mode != nullptr ? enumerant_name(*mode) : "?", part);
    }
    default: return describe(shader, type);
  }
}

}  // namespace

std::string describe_type(const Shader& shader, Id type) { return describe_to_depth(shader, type, 4); }

void Subject::reject(std::string_view cause) const { fail("{}: {}", op_name(inst.op), cause); }

void Subject::reject_type(std::string_view what, Id type, std::string_view wanted) const {
  reject(formatted("{} must be {}, but is {}", what, wanted, describe_type(shader, type)));
}

void Subject::reject_operand(size_t index, std::string_view wanted) const {
  const Id operand = inst.operand(index);
  const std::string what = formatted("operand {}", index + 1);
  if (is_value(shader, operand)) reject_type(what, shader.type_of(operand), wanted);
  if (shader[operand].has(Trait::Type))
    reject(formatted("{} must be {}, but is the type {}", what, wanted, describe_type(shader, operand)));
  reject(formatted("{} must be {}, but is {}", what, wanted, describe(shader, operand)));
}

}  // namespace sheen::check
