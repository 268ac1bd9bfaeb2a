// The ops that lowerings make.
#include <bit>

#include "ir/check/subject.h"
#include "ir/lowered.h"

namespace sheen {
namespace check {
namespace {

void require_variable(const Subject& subject, Mode one, Mode other) {
  const Id variable = subject.inst.operand(0);
  const bool fits = subject.shader.op(variable) == Op::Variable &&
                    (mode_of(subject.shader, variable) == one || mode_of(subject.shader, variable) == other);
  subject.require(fits, "operand 1 must be a variable of the storage class that it accesses");
}

void require_memory(const Subject& subject, MemorySpace space) {
  switch (space) {
    case MemorySpace::PushConstant: require_variable(subject, Mode::PushConstant, Mode::PushConstant); return;
    case MemorySpace::Shared: require_variable(subject, Mode::Workgroup, Mode::Workgroup); return;
    case MemorySpace::Scratch:
    case MemorySpace::Table: require_variable(subject, Mode::Private, Mode::Function); return;
    default: break;
  }
  const Numbers memory = subject.numbers(subject.operand_type(0));
  const bool is_address = space == MemorySpace::Global;
  if (memory.kind != Op::TypeInt || memory.lanes != 1 || memory.width != (is_address ? 64 : 32))
    subject.reject_operand(0, is_address ? "a 64-bit address" : "a 32-bit descriptor");
}

void require_numbers(const Subject& subject, Id type) {
  const Numbers numbers = subject.numbers(type);
  if (numbers.width == 0 || !numbers.lanes_known() || numbers.lanes == Numbers::lone_lane)
    subject.reject_type("the value", type, "a scalar or vector of integers or floats");
}

void check_memory_access(const Subject& subject) {
  const Inst& inst = subject.inst;
  const MemoryAccess access = memory_access(inst);
  require_memory(subject, access.space);
  require_numbers(subject, accessed_type(subject.shader, inst));
  subject.require(std::has_single_bit(access.alignment), "its alignment must be a power of two");
  if (inst.op == Op::LoadMemory) return;
  subject.require(access.space == MemorySpace::Storage || access.space == MemorySpace::Global ||
                      access.space == MemorySpace::Shared ||
                      (access.space == MemorySpace::Scratch && inst.op == Op::StoreMemory),
                  "it cannot write to this space");
  if (inst.op != Op::AtomicMemory) return;
  const bool compares = atomic_operation(inst) == Op::AtomicCompareExchange;
  subject.require(subject.operand_count() == (compares ? 6 : 5), "CompareExchange, and only it, takes a comparator");
  if (compares) subject.require_operand(5, inst.type);
}

void check_interface_access(const Subject& subject) {
  const Op op = subject.inst.op;
  const bool may_be_input = op == Op::LoadInput || op == Op::InterpolateInput || op == Op::LoadBuiltIn;
  const bool may_be_output = !may_be_input || op == Op::LoadBuiltIn;
  require_variable(subject, may_be_input ? Mode::Input : Mode::Output, may_be_output ? Mode::Output : Mode::Input);
  const Id type = subject.inst.type ? subject.inst.type : subject.operand_type(3);
  if (!is_bool(subject.shader, type)) require_numbers(subject, type);
  subject.require(subject.inst.literal(1) < 4, "its component must be below 4");
}

void check_register_access(const Subject& subject) {
  const Inst& inst = subject.inst;
  if (subject.shader.op(inst.operand(0)) != Op::Register) subject.reject_operand(0, "a Register");
  const Id held = pointee_type(subject.shader, subject.operand_type(0));
  inst.op == Op::ReadRegister ? subject.require_result(held) : subject.require_operand(1, held);
  if (inst.literals().empty()) return;
  const uint32_t lanes = lane_count(subject.shader, held);
  subject.require(lanes > 1 && inst.literal(0) != 0 && static_cast<uint32_t>(std::bit_width(inst.literal(0))) <= lanes,
                  "its mask must choose components of a vector");
}

}  // namespace

void check_lowered(const Subject& subject) {
  const Inst& inst = subject.inst;
  if (is_memory_access(inst.op)) {
    check_memory_access(subject);
  } else if (is_interface_access(inst.op)) {
    check_interface_access(subject);
  } else if (inst.op == Op::BufferDescriptor) {
    require_variable(subject, Mode::Uniform, Mode::StorageBuffer);
  } else if (inst.op != Op::Register) {
    check_register_access(subject);
  } else if (!pointee_type(subject.shader, inst.type) || mode_of_type(subject.shader, inst.type) != Mode::Function) {
    subject.reject_type("the result", inst.type, "ptr<Function, T>");
  }
}

}  // namespace check

std::string_view lowering_that_makes(const Inst& lowered) {
  if (in_family(lowered.op, Family::LoweredRegister)) return "from-ssa";
  if (in_family(lowered.op, Family::LoweredBuiltIn)) return "lower-system-values";
  if (in_family(lowered.op, Family::LoweredIo)) return "lower-io";
  const bool is_local = is_memory_access(lowered.op) && memory_access(lowered).space >= MemorySpace::Scratch;
  return is_local ? "lower-scratch" : "lower-explicit-io";
}

}  // namespace sheen
