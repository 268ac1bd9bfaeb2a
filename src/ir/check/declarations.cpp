// Types, constants, annotations and the other instructions that stand outside functions.
#include "ir/annotations.h"
#include "ir/check/subject.h"
#include "ir/constants.h"
#include "ir/grammar.h"

namespace sheen::check {
namespace {

Op operand_op(const Subject& subject, size_t index) { return subject.shader.op(subject.inst.operand(index)); }

void require_op(const Subject& subject, size_t index, Op op, std::string_view wanted) {
  if (operand_op(subject, index) != op) subject.reject_operand(index, wanted);
}

void require_value_types(const Subject& subject, size_t first, size_t end) {
  for (size_t index = first; index < end; ++index) {
    if (!is_value_type(subject.shader, subject.inst.operand(index))) subject.reject_operand(index, "a type of values");
  }
}

void require_constants(const Subject& subject, size_t first) {
  for (size_t index = first; index < subject.operand_count(); ++index) {
    const Id operand = subject.inst.operand(index);
    if (!is_value(subject.shader, operand) || !subject.shader[operand].has(Trait::Constant))
      subject.reject(formatted("operand {} must be a constant", index + 1));
  }
}

void require_scalar_type(const Subject& subject) {
  if (!is_scalar(subject.shader, subject.inst.operand(0))) subject.reject_operand(0, "a scalar type");
}

void check_scalar_type(const Subject& subject) {
  const Inst& type = subject.inst;
  const uint32_t width = type.literal(0);
  const bool is_encoded = type.op == Op::TypeFloat && type.literals().size() > 1;
  const bool is_known = is_encoded
                            ? width != 0 && width <= 16
                            : width == 16 || width == 32 || width == 64 || (width == 8 && type.op == Op::TypeInt);
  if (!is_known) subject.reject(formatted("it cannot be {} bits wide", width));
  subject.require(type.op != Op::TypeInt || type.literal(1) <= 1, "its signedness must be 0 or 1");
}

void check_vector_type(const Subject& subject) {
  require_scalar_type(subject);
  const uint32_t lanes = subject.inst.literal(0);
  if (lanes >= 2 && lanes <= 4) return;
  const bool is_long = lanes > 0 && lanes <= 0xFFFF && subject.shader.has_capability(spv::Capability::LongVectorEXT);
  const bool is_wide = (lanes == 8 || lanes == 16) && subject.shader.has_capability(spv::Capability::Vector16);
  if (!is_long && !is_wide) subject.reject(formatted("it cannot have {} components", lanes));
}

void check_matrix_type(const Subject& subject) {
  const Id column = subject.inst.operand(0);
  if (!is_vector(subject.shader, column) || !is_float(subject.shader, column))
    subject.reject_operand(0, "a type of float vectors");
  subject.require(subject.inst.literal(0) >= 2 && subject.inst.literal(0) <= 4, "it must have 2 to 4 columns");
}

void check_length(const Subject& subject) {
  const Shader& shader = subject.shader;
  const Id length = subject.inst.operand(1);
  require_constants(subject, 1);
  const Id type = shader.type_of(length);
  if (shader.op(type) != Op::TypeInt || is_undef(shader, length)) subject.reject_operand(1, "an integer constant");
  const std::optional<uint64_t> bits = scalar_bits(shader, length);
  const bool is_negative = bits && is_signed(shader, type) && *bits >> (bit_width(shader, type) - 1) != 0;
  subject.require(bits != 0U && !is_negative && shader.op(length) != Op::ConstantNull, "its length must be positive");
}

void check_number(const Subject& subject) {
  const Inst& inst = subject.inst;
  const Numbers number = subject.numbers(inst.type);
  if (number.width == 0 || number.lanes != 1) subject.reject_type("the result", inst.type, "an integer or a float");
  if (inst.literals().size() != (number.width + 31) / 32)
    subject.reject(formatted("it has {} words for {} bits", inst.literals().size(), number.width));
  if (number.width >= 32) return;
  const bool is_negative = is_signed(subject.shader, inst.type) && (inst.literal(0) >> (number.width - 1) & 1) != 0;
  subject.require((is_negative ? ~inst.literal(0) : inst.literal(0)) >> number.width == 0,
                  "its value does not fit its type");
}

void check_spec_constant_op(const Subject& subject) {
  const std::optional<Op> op = find_op(OpSet::Core, subject.inst.literal(0));
  subject.require(op && has_trait(*op, Trait::Speculatable | Trait::Componentwise), "it cannot hold that opcode");
  if (op != Op::CooperativeMatrixLengthKHR && op != Op::CooperativeMatrixLengthNV) require_constants(subject, 0);
  // Specialisation evaluates it as it would that op.
  Inst held = subject.inst;
  held.op = *op;
  check_subject({subject.shader, held, 1});
}

void check_entry_point(const Subject& subject) {
  require_op(subject, 0, Op::Function, "a function");
  for (size_t index = 1; index < subject.operand_count(); ++index) {
    const Id id = subject.inst.operand(index);
    if (!subject.shader[id].removed() && !is_global_variable(subject.shader, id))
      subject.reject_operand(index, "a global variable");
  }
}

void check_execution_mode(const Subject& subject) {
  require_op(subject, 0, Op::Function, "a function");
  for (const Id id : subject.inst.operands().subspan(1))
    subject.require(subject.shader[id].has(Trait::Constant | Trait::Type), "its operands must be constants or types");
}

void check_member(const Subject& subject) {
  require_op(subject, 0, Op::TypeStruct, "a struct type");
  const Id type = subject.inst.operand(0);
  if (subject.inst.literal(0) >= subject.shader[type].operands().size())
    subject.reject(formatted("{} has no member {}", describe(subject.shader, type), subject.inst.literal(0)));
}

void check_annotation(const Subject& subject) {
  if (subject.inst.op == Op::MemberName || is_member_decoration(subject.inst.op)) check_member(subject);
  for (size_t index = 1; index < subject.operand_count(); ++index) {
    const Id id = subject.inst.operand(index);
    if (!subject.shader[id].has(Trait::Constant | Trait::Type) && !is_global_variable(subject.shader, id))
      subject.reject_operand(index, "a constant, a type or a global variable");
  }
}

}  // namespace

void check_type(const Subject& subject) {
  const Inst& type = subject.inst;
  switch (type.op) {
    case Op::TypeInt:
    case Op::TypeFloat: check_scalar_type(subject); break;
    case Op::TypeVector: check_vector_type(subject); break;
    case Op::TypeMatrix: check_matrix_type(subject); break;
    case Op::TypeImage:
      if (operand_op(subject, 0) != Op::TypeVoid) require_scalar_type(subject);
      subject.require(type.literal(1) <= 2 && type.literal(2) <= 1 && type.literal(3) <= 1 && type.literal(4) <= 2,
                      "its depth, arrayed, multisampled or sampled operand is out of range");
      break;
    case Op::TypeSampledImage: require_op(subject, 0, Op::TypeImage, "an image type"); break;
    case Op::TypeArray:
      require_value_types(subject, 0, 1);
      check_length(subject);
      break;
    case Op::TypeVectorIdEXT:
      require_scalar_type(subject);
      check_length(subject);
      break;
    case Op::TypeTensorARM:
    case Op::TypeCooperativeMatrixKHR:
    case Op::TypeCooperativeMatrixNV:
      require_scalar_type(subject);
      require_constants(subject, 1);
      break;
    case Op::TypePointer:
    case Op::TypeFunction:
      require_value_types(subject, operand_op(subject, 0) == Op::TypeVoid ? 1 : 0, subject.operand_count());
      break;
    default: require_value_types(subject, 0, subject.operand_count()); break;
  }
}

void check_constant(const Subject& subject) {
  switch (subject.inst.op) {
    case Op::Constant:
    case Op::SpecConstant: check_number(subject); break;
    case Op::ConstantComposite:
    case Op::SpecConstantComposite:
      require_constants(subject, 0);
      check_elements(subject);
      break;
    case Op::ConstantCompositeReplicateEXT:
    case Op::SpecConstantCompositeReplicateEXT:
      require_constants(subject, 0);
      check_replicated_element(subject);
      break;
    case Op::ConstantNull:
      if (subject.shader.contents(subject.inst.type).any(Content::Unsized))
        subject.reject_type("the result", subject.inst.type, "of a type with a size");
      break;
    case Op::SpecConstantOp: check_spec_constant_op(subject); break;
    default: break;
  }
}

void check_module_instruction(const Subject& subject) {
  const Op op = subject.inst.op;
  switch (op) {
    case Op::Source:
      if (subject.operand_count() > 0) require_op(subject, 0, Op::String, "a string");
      break;
    case Op::EntryPoint: check_entry_point(subject); break;
    case Op::ExecutionMode:
    case Op::ExecutionModeId: check_execution_mode(subject); break;
    case Op::ExtInst:
    case Op::ExtInstWithForwardRefsKHR:
      require_op(subject, 0, Op::ExtInstImport, "an imported instruction set");
      check_open_operands(subject);
      break;
    default: check_annotation(subject); break;
  }
}

}  // namespace sheen::check
