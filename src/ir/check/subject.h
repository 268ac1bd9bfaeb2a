// What the parts of check_instruction share.
#pragma once

#include <string>

#include "ir/types.h"
#include "support/error.h"

namespace sheen::check {

// A type seen as numbers. For a type that is neither a scalar nor a container of scalars, `scalar` is the type itself.
struct Numbers {
  // The lanes of a cooperative matrix, of a vector whose length is an id, and of a vector of one, which is no scalar.
  static constexpr uint32_t matrix_lanes = 0;
  static constexpr uint32_t unknown_lanes = ~uint32_t{0};
  static constexpr uint32_t lone_lane = unknown_lanes - 1;

  Id scalar;
  Op kind;
  uint32_t lanes;
  uint32_t width;  // 0 unless it holds integers or floats

  bool lanes_known() const { return lanes != matrix_lanes && lanes != unknown_lanes; }
  uint32_t components() const { return lanes == lone_lane ? 1 : lanes; }
  bool is_vector() const { return lanes > 1; }
  bool may_have_lanes(uint32_t count) const {
    return lanes == count || (lanes == unknown_lanes && count > 1) || (count == unknown_lanes && lanes > 1);
  }
};

inline bool is_value(const Shader& shader, Id id) {
  const Inst& inst = shader[id];
  return inst.type && inst.op != Op::Function && !inst.removed() && shader.op(inst.type) != Op::TypeVoid;
}

// Whether values can have this type.
inline bool is_value_type(const Shader& shader, Id id) {
  const Op op = shader.op(id);
  return has_trait(op, Trait::Type) && op != Op::TypeVoid && op != Op::TypeFunction;
}

// For messages, such as "vec3<f32>".
std::string describe_type(const Shader& shader, Id type);

// The instruction being checked.
struct Subject {
  const Shader& shader;
  const Inst& inst;
  size_t first_literal = 0;  // 1 for the op inside a SpecConstantOp

  Words literals() const { return inst.literals().subspan(first_literal); }
  Id operand_type(size_t index) const { return shader.type_of(inst.operand(index)); }
  size_t operand_count() const { return inst.operands().size(); }

  Numbers numbers(Id type) const {
    const Inst* part = &shader[type];
    uint32_t lanes = 1;
    switch (part->op) {
      case Op::TypeVector: lanes = part->literal(0) > 1 ? part->literal(0) : Numbers::lone_lane; break;
      case Op::TypeVectorIdEXT: lanes = Numbers::unknown_lanes; break;
      case Op::TypeCooperativeMatrixKHR:
      case Op::TypeCooperativeMatrixNV: lanes = Numbers::matrix_lanes; break;
      default: break;
    }
    if (lanes != 1) {
      type = part->operand(0);
      part = &shader[type];
    }
    return {type, part->op, lanes, part->op == Op::TypeInt || part->op == Op::TypeFloat ? part->literal(0) : 0};
  }

  // These throw a CompileError that starts with the op's name.
  [[noreturn, gnu::cold]] void reject(std::string_view cause) const;
  [[noreturn, gnu::cold]] void reject_type(std::string_view what, Id type, std::string_view wanted) const;
  [[noreturn, gnu::cold]] void reject_operand(size_t index, std::string_view wanted) const;

  void require(bool condition, const char* cause) const {
    if (!condition) reject(cause);
  }
  void require_result(Id type) const {
    if (inst.type != type) reject_type("the result", inst.type, describe_type(shader, type));
  }
  void require_operand(size_t index, Id type) const {
    if (operand_type(index) != type) reject_operand(index, describe_type(shader, type));
  }
  void require_values(size_t first) const {
    for (size_t index = first; index < operand_count(); ++index) {
      if (!is_value(shader, inst.operand(index))) reject_operand(index, "a value");
    }
  }
};

// Against its op's signature and rule.
void check_subject(const Subject& subject);

// One for each Rule. The Wants of the signature hold already.
void check_arithmetic(const Subject& subject);
void check_composite(const Subject& subject);
void check_memory(const Subject& subject);
void check_untyped_memory(const Subject& subject);
void check_lowered(const Subject& subject);
void check_image(const Subject& subject);
void check_type(const Subject& subject);
void check_constant(const Subject& subject);
void check_module_instruction(const Subject& subject);
void check_open_operands(const Subject& subject);

// That the operands are the elements of the result, one by one or replicated.
void check_elements(const Subject& subject);
void check_replicated_element(const Subject& subject);

}  // namespace sheen::check
