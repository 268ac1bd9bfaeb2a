// Variables, derefs and what reads and writes through them.
#include "ir/check/subject.h"
#include "ir/constants.h"

namespace sheen::check {
namespace {

// None for an untyped pointer.
Id pointee_of(const Subject& subject, size_t operand) {
  return pointee_type(subject.shader, subject.operand_type(operand));
}

void check_declared_mode(const Subject& subject) {
  if (static_cast<Mode>(subject.inst.literal(0)) != mode_of_type(subject.shader, subject.inst.type))
    subject.reject_type("the result", subject.inst.type, "a pointer of the variable's storage class");
}

void check_variable(const Subject& subject) {
  const Id pointee = pointee_type(subject.shader, subject.inst.type);
  // A variable of void is useless, but valid.
  if (!pointee || (!is_value_type(subject.shader, pointee) && subject.shader.op(pointee) != Op::TypeVoid))
    subject.reject_type("the result", subject.inst.type, "a pointer to a value");
  check_declared_mode(subject);
  if (subject.operand_count() > 0) subject.require_operand(0, pointee);
}

void check_deref_mode(const Subject& subject, size_t base) {
  if (mode_of_type(subject.shader, subject.inst.type) == mode_of_type(subject.shader, subject.operand_type(base)))
    return;
  subject.reject(formatted("stale deref mode: the result is {}, but its base is {}",
                           describe_type(subject.shader, subject.inst.type),
                           describe_type(subject.shader, subject.operand_type(base))));
}

void require_index(const Subject& subject, size_t operand) {
  if (subject.shader.op(subject.operand_type(operand)) != Op::TypeInt)
    subject.reject_operand(operand, "a scalar integer");
}

Id follow_indices(const Subject& subject, Id type, size_t first) {
  const Shader& shader = subject.shader;
  for (size_t operand = first; operand < subject.operand_count(); ++operand) {
    require_index(subject, operand);
    uint32_t member = 0;
    if (shader.op(type) == Op::TypeStruct) {
      const std::optional<uint32_t> index = constant_index(shader, subject.inst.operand(operand));
      if (!index || *index >= shader[type].operands().size())
        subject.reject(formatted("operand {} must be a constant that selects a member of {}", operand + 1,
                                 describe_type(shader, type)));
      member = *index;
    }
    const Id element = element_type(shader, type, member);
    if (!element) subject.reject(formatted("it indexes {}, which has no elements", describe_type(shader, type)));
    type = element;
  }
  return type;
}

void require_result_pointee(const Subject& subject, Id pointee) {
  if (pointee_type(subject.shader, subject.inst.type) != pointee)
    subject.reject_type("the result", subject.inst.type, "a pointer to " + describe_type(subject.shader, pointee));
}

void check_access_chain(const Subject& subject, size_t first_index) {
  const Id base = pointee_of(subject, 0);
  if (!base) subject.reject_operand(0, "a typed pointer");
  check_deref_mode(subject, 0);
  require_result_pointee(subject, follow_indices(subject, base, first_index));
}

void require_pointee(const Subject& subject, size_t operand, Id type) {
  const Id pointee = pointee_of(subject, operand);
  if (pointee && pointee != type)
    subject.reject_operand(operand, "a pointer to " + describe_type(subject.shader, type));
}

void require_writable(const Subject& subject) {
  const Mode mode = mode_of_type(subject.shader, subject.operand_type(0));
  if (mode == Mode::Input || mode == Mode::UniformConstant || mode == Mode::PushConstant)
    subject.reject_operand(0, "a pointer to writable memory");
}

void check_array_length(const Subject& subject, Id block) {
  const Shader& shader = subject.shader;
  const Id array = shader.op(block) == Op::TypeStruct ? element_type(shader, block, subject.inst.literal(0)) : Id{};
  subject.require(shader.op(array) == Op::TypeRuntimeArray, "it must name a run-time array in a struct");
}

void check_texel_pointer(const Subject& subject) {
  if (subject.shader.op(pointee_of(subject, 0)) != Op::TypeImage) subject.reject_operand(0, "a pointer to an image");
  if (mode_of_type(subject.shader, subject.inst.type) != Mode::Image)
    subject.reject_type("the result", subject.inst.type, "a pointer of the storage class Image");
}

void check_exponent_pointer(const Subject& subject) {
  const Id pointee = pointee_of(subject, 1);
  const Numbers exponent = subject.numbers(pointee);
  if (pointee && (exponent.kind != Op::TypeInt || !exponent.may_have_lanes(subject.numbers(subject.inst.type).lanes)))
    subject.reject_operand(1, "a pointer to an integer for each component");
}

}  // namespace

void check_memory(const Subject& subject) {
  const Id result = subject.inst.type;
  switch (subject.inst.op) {
    case Op::Variable: check_variable(subject); break;
    case Op::AccessChain:
    case Op::InBoundsAccessChain: check_access_chain(subject, 1); break;
    case Op::PtrAccessChain:
    case Op::InBoundsPtrAccessChain: check_access_chain(subject, 2); break;
    case Op::Load:
      require_pointee(subject, 0, result);
      subject.require(!subject.shader.contents(result).any(Content::Unsized), "it cannot load a run-time array");
      break;
    case Op::Store:
    case Op::AtomicStore:
      require_writable(subject);
      require_pointee(subject, 0, subject.operand_type(subject.inst.op == Op::Store ? 1 : 3));
      break;
    case Op::CopyMemory:
      require_writable(subject);
      if (const Id source = pointee_of(subject, 1)) require_pointee(subject, 0, source);
      subject.require(subject.shader.op(pointee_of(subject, 0)) != Op::TypeVoid, "it cannot copy void");
      break;
    case Op::ArrayLength: check_array_length(subject, pointee_of(subject, 0)); break;
    case Op::ImageTexelPointer: check_texel_pointer(subject); break;
    case Op::Modf: require_pointee(subject, 1, result); break;
    case Op::Frexp: check_exponent_pointer(subject); break;
    case Op::AtomicCompareExchange:
    case Op::AtomicCompareExchangeWeak:
      subject.require_operand(4, result);
      subject.require_operand(5, result);
      [[fallthrough]];
    default: require_pointee(subject, 0, result); break;  // atomics and interpolation
  }
}

void check_untyped_memory(const Subject& subject) {
  const Op op = subject.inst.op;
  const Id type = subject.operand_count() > 0 ? subject.inst.operand(0) : Id{};
  if (type && !is_value_type(subject.shader, type)) subject.reject_operand(0, "a type");
  if (op == Op::UntypedArrayLengthKHR) {
    check_array_length(subject, type);
    return;
  }
  if (subject.shader.op(subject.inst.type) != Op::TypeUntypedPointerKHR)
    subject.reject_type("the result", subject.inst.type, "an untyped pointer");
  if (op == Op::UntypedVariableKHR) {
    check_declared_mode(subject);
    if (subject.operand_count() > 1) subject.require_operand(1, type);
  } else if (op != Op::UntypedImageTexelPointerEXT) {
    const bool has_element = op == Op::UntypedPtrAccessChainKHR || op == Op::UntypedInBoundsPtrAccessChainKHR;
    check_deref_mode(subject, 1);
    if (has_element) require_index(subject, 2);
    follow_indices(subject, type, has_element ? 3 : 2);
  }
}

}  // namespace sheen::check
