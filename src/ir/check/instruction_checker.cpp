#include "ir/check/instruction_checker.h"

#include <cstring>

#include "ir/check/verify.h"

namespace sheen {
namespace {

// Whether its Form says all about it. Access chains, image ops and the like also depend on the values of constants.
bool is_simple(const Inst& inst) {
  using signatures::Rule;
  const Rule rule = record_of(inst.op).signature.rule;
  const bool goes_by_types = rule == Rule::None || rule == Rule::Arithmetic || rule == Rule::Composite ||
                             inst.op == Op::Load || inst.op == Op::Store;
  return goes_by_types && !inst.operands().empty() && inst.operands().size() <= 3 && inst.literals().size() <= 1;
}

}  // namespace

InstructionChecker::Form InstructionChecker::form_of(const Inst& inst) const {
  // A function has a type too, but is no value.
  const auto type_of = [&](Id operand) {
    return shader_.op(operand) == Op::Function ? Id{} : shader_.type_of(operand);
  };
  const std::span<const Id> operands = inst.operands();
  const size_t counts = operands.size() << 1 | inst.literals().size();
  return {static_cast<uint32_t>(inst.op) | static_cast<uint32_t>(counts) << 16,
          inst.literals().empty() ? 0 : inst.literal(0),
          inst.type,
          {type_of(operands.front()), type_of(operands[operands.size() / 2]), type_of(operands.back())}};
}

void InstructionChecker::check(Id id) {
  const Inst& inst = shader_[id];
  if (!is_simple(inst)) {
    check_instruction(shader_, id);
    return;
  }
  const Form form = form_of(inst);
  const uint32_t types =
      form.type.index + (form.operand_types.front().index << 10) + (form.operand_types.back().index << 20);
  Form& passed = passed_[mix_hash(form.op_and_counts + (form.literal << 20), types) >> 24];
  if (std::memcmp(&passed, &form, sizeof form) == 0) return;
  check_instruction(shader_, id);
  passed = form;
}

}  // namespace sheen
