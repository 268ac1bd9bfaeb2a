// Matches an instruction against its signature, then hands it to the rule that the signature names.
#include <algorithm>

#include "ir/check/subject.h"
#include "ir/check/verify.h"

namespace sheen {
namespace check {
namespace {

using signatures::Rule;
using signatures::Signature;
using signatures::Want;
using Kind = Want::Kind;

// The type that a Want stands for, if it stands for just one.
Id exact_type(const Subject& subject, Kind kind) {
  switch (kind) {
    case Kind::SameAsResult: return subject.inst.type;
    case Kind::SameAsFirst: return subject.operand_type(0);
    case Kind::ComponentOfResult: return subject.numbers(subject.inst.type).scalar;
    case Kind::ComponentOfFirst: return subject.numbers(subject.operand_type(0)).scalar;
    default: return {};
  }
}

Numbers model_of(const Subject& subject, uint8_t like) {
  return subject.numbers(like == Want::like_result ? subject.inst.type : subject.operand_type(0));
}
uint32_t wanted_lanes(const Subject& subject, Want want) {
  return want.lanes >= Want::like_first ? model_of(subject, want.lanes).lanes : want.lanes;
}
uint32_t wanted_width(const Subject& subject, Want want) {
  return want.width >= Want::like_first ? model_of(subject, want.width).width : want.width;
}

bool holds_numbers(const Subject& subject, Id type, Op kind, Want want) {
  const Numbers numbers = subject.numbers(type);
  if (numbers.kind != kind) return false;
  if (want.width != Want::any && numbers.width != wanted_width(subject, want)) return false;
  if (want.lanes == Want::any) return true;
  return want.lanes == Want::several ? numbers.is_vector() : numbers.may_have_lanes(wanted_lanes(subject, want));
}

[[gnu::always_inline]] inline bool satisfies(const Subject& subject, Id type, Want want) {
  const Shader& shader = subject.shader;
  switch (want.kind) {
    case Kind::Bool: return holds_numbers(subject, type, Op::TypeBool, want);
    case Kind::Int: return holds_numbers(subject, type, Op::TypeInt, want);
    case Kind::Unsigned:
      return holds_numbers(subject, type, Op::TypeInt, want) && !is_signed(shader, subject.numbers(type).scalar);
    case Kind::Float: return holds_numbers(subject, type, Op::TypeFloat, want);
    case Kind::Pointer: return is_pointer(shader, type);
    case Kind::Image: return shader.op(type) == Op::TypeImage;
    case Kind::Sampler: return shader.op(type) == Op::TypeSampler;
    case Kind::SampledImage: return shader.op(type) == Op::TypeSampledImage;
    case Kind::Matrix: return shader.op(type) == Op::TypeMatrix;
    default: return type == exact_type(subject, want.kind);
  }
}

std::string describe_numbers(const Subject& subject, std::string_view noun, Want want) {
  const std::string one =
      want.width == Want::any ? std::string(noun) : formatted("{}-bit {}", wanted_width(subject, want), noun);
  if (want.lanes == Want::any) return formatted("a scalar or vector of {}s", one);
  const uint32_t lanes = wanted_lanes(subject, want);
  if (lanes == Numbers::matrix_lanes) return formatted("a cooperative matrix of {}s", one);
  if (want.lanes == Want::several || lanes == Numbers::unknown_lanes) return formatted("a vector of {}s", one);
  if (lanes == Numbers::lone_lane) return formatted("a vector of one {}", one);
  return lanes == 1 ? formatted("a scalar {}", one) : formatted("a vector of {} {}s", lanes, one);
}

[[gnu::cold]] std::string describe_want(const Subject& subject, Want want) {
  switch (want.kind) {
    case Kind::Bool: return describe_numbers(subject, "boolean", want);
    case Kind::Int: return describe_numbers(subject, "integer", want);
    case Kind::Unsigned: return describe_numbers(subject, "unsigned integer", want);
    case Kind::Float: return describe_numbers(subject, "float", want);
    case Kind::Pointer: return "a pointer";
    case Kind::Image: return "an image";
    case Kind::Sampler: return "a sampler";
    case Kind::SampledImage: return "a sampled image";
    case Kind::Matrix: return "a matrix";
    default: return describe_type(subject.shader, exact_type(subject, want.kind));
  }
}

// Most operands have the result's type, and that often settles it.
bool accepts_result_type(const Signature& signature, Want want) {
  return want.kind == Kind::SameAsResult ||
         (want.kind == signature.result.kind && want.lanes == Want::like_result && want.width == Want::like_result);
}

void check_wants(const Subject& subject, const Signature& signature) {
  const Id result = subject.inst.type;
  if (signature.result.kind != Kind::Any && !satisfies(subject, result, signature.result))
    subject.reject_type("the result", result, describe_want(subject, signature.result));
  const size_t count = std::min(subject.operand_count(), signature.operands.size());
  for (size_t index = 0; index < count; ++index) {
    const Want want = signature.operands[index];
    if (want.kind == Kind::Any) continue;
    const Id type = subject.operand_type(index);
    if (type == result && accepts_result_type(signature, want)) continue;
    if (!satisfies(subject, type, want)) subject.reject_operand(index, describe_want(subject, want));
  }
}

void check_result_type(const Subject& subject) {
  const Inst& inst = subject.inst;
  if (!inst.type) return;
  // Code that used such a value would depend on something that any pass may drop.
  if (inst.has(Trait::Weak) && subject.shader.op(inst.type) != Op::TypeVoid)
    subject.reject_type("the result type", inst.type, "void");
  if (is_value_type(subject.shader, inst.type)) return;
  const bool may_be_void = inst.op == Op::FunctionCall || inst.op == Op::Function || inst.op == Op::Undef ||
                           inst.has(Trait::Unlisted | Trait::Weak);
  if (!may_be_void || subject.shader.op(inst.type) != Op::TypeVoid)
    subject.reject_type("the result type", inst.type, "the type of a value");
}

void check_call(const Subject& subject) {
  const Shader& shader = subject.shader;
  const Inst& callee = shader[subject.inst.operand(0)];
  if (callee.op != Op::Function || callee.operands().empty() || shader.op(callee.operand(0)) != Op::TypeFunction)
    subject.reject_operand(0, "a function");
  const std::span<const Id> types = shader[callee.operand(0)].operands();
  if (types.size() != subject.operand_count())
    subject.reject(
        formatted("it passes {} arguments for {} parameters", subject.operand_count() - 1, types.size() - 1));
  subject.require_values(1);
  subject.require_result(types[0]);
  for (size_t index = 1; index < types.size(); ++index) subject.require_operand(index, types[index]);
}

}  // namespace

void check_open_operands(const Subject& subject) {
  for (size_t index = 0; index < subject.operand_count(); ++index) {
    const Inst& operand = subject.shader[subject.inst.operand(index)];
    if (operand.op == Op::Block || operand.has(Trait::Construct) || operand.removed())
      subject.reject_operand(index, "a value, type or function");
  }
}

void check_subject(const Subject& subject) {
  const Signature& signature = record_of(subject.inst.op).signature;
  if (signature.rule == Rule::Foreign) subject.reject("it has no place in the IR");
  check_result_type(subject);
  if (signature.rule <= Rule::Image) subject.require_values(0);
  if (signature.rule == Rule::UntypedMemory) subject.require_values(1);
  check_wants(subject, signature);
  switch (signature.rule) {
    case Rule::Arithmetic: check_arithmetic(subject); break;
    case Rule::Composite: check_composite(subject); break;
    case Rule::Memory: check_memory(subject); break;
    case Rule::Lowered: check_lowered(subject); break;
    case Rule::Image: check_image(subject); break;
    case Rule::Call: check_call(subject); break;
    case Rule::UntypedMemory: check_untyped_memory(subject); break;
    case Rule::Type: check_type(subject); break;
    case Rule::Constant: check_constant(subject); break;
    case Rule::Module: check_module_instruction(subject); break;
    case Rule::Open: check_open_operands(subject); break;
    default: break;
  }
}

}  // namespace check

void check_instruction(const Shader& shader, Id id) { check::check_subject({shader, shader[id]}); }

}  // namespace sheen
