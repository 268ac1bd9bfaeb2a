// Builds code that reads like GLSL (docs/reference/editing.md). Ops and types follow from the operands. A mistake gives
// a null Value, and becomes the Module's error.
#pragma once

#include "sheen/module.h"

namespace sheen::ir {

// A Node with operators, or a C++ number that takes the type of what it meets.
//
// A pointer stands for what it points to, as a variable does in GLSL: it is loaded each time that it is computed with.
// Instructions go where the Module's innermost `build` or `add_function` has got to.
class Value {
 public:
  Value() = default;
  Value(Node node) : node_(node) {}
  template <class Number>
    requires std::is_arithmetic_v<Number>
  Value(Number number) : real_(static_cast<double>(number)) {
    if constexpr (std::is_floating_point_v<Number>) {
      kind_ = Kind::Real;
    } else {
      kind_ = std::is_same_v<Number, bool> ? Kind::Boolean : std::is_signed_v<Number> ? Kind::Signed : Kind::Unsigned;
      bits_ = static_cast<uint64_t>(number);
    }
  }

  // Null for a number.
  Node node() const { return node_; }
  operator Node() const { return node_; }
  // Of a pointer: the type that it points to.
  Node type() const;

  // What a pointer holds now. Anything else gives itself.
  Value load() const;
  void store(const Value& value) const;

  // The part of a pointer is a pointer.
  Value operator[](const Value& index) const;
  Value member(std::string_view name) const;
  Value x() const { return (*this)[0]; }
  Value y() const { return (*this)[1]; }
  Value z() const { return (*this)[2]; }
  Value w() const { return (*this)[3]; }
  // Such as "zyx" or "rg". It is a value, and cannot be stored to.
  Value swizzle(std::string_view components) const;
  // GLSL's .length(), as an unsigned number. A run-time array has one only as a member of a storage buffer.
  bool has_length() const;
  Value length() const;

  // These convert as GLSL does, and a scalar goes with each component of a vector. Vectors are equal if all their
  // components are, and are ordered component by component. Both sides of && and || are always computed.
  friend Value operator+(const Value& a, const Value& b) { return combine(Operator::Add, a, b); }
  friend Value operator-(const Value& a, const Value& b) { return combine(Operator::Subtract, a, b); }
  friend Value operator*(const Value& a, const Value& b) { return combine(Operator::Multiply, a, b); }
  friend Value operator/(const Value& a, const Value& b) { return combine(Operator::Divide, a, b); }
  friend Value operator%(const Value& a, const Value& b) { return combine(Operator::Modulo, a, b); }
  friend Value operator&(const Value& a, const Value& b) { return combine(Operator::BitAnd, a, b); }
  friend Value operator|(const Value& a, const Value& b) { return combine(Operator::BitOr, a, b); }
  friend Value operator^(const Value& a, const Value& b) { return combine(Operator::BitXor, a, b); }
  friend Value operator<<(const Value& a, const Value& b) { return combine(Operator::ShiftLeft, a, b); }
  friend Value operator>>(const Value& a, const Value& b) { return combine(Operator::ShiftRight, a, b); }
  friend Value operator==(const Value& a, const Value& b) { return combine(Operator::Equal, a, b); }
  friend Value operator!=(const Value& a, const Value& b) { return combine(Operator::Unequal, a, b); }
  friend Value operator<(const Value& a, const Value& b) { return combine(Operator::Less, a, b); }
  friend Value operator<=(const Value& a, const Value& b) { return combine(Operator::AtMost, a, b); }
  friend Value operator>(const Value& a, const Value& b) { return combine(Operator::Greater, a, b); }
  friend Value operator>=(const Value& a, const Value& b) { return combine(Operator::AtLeast, a, b); }
  friend Value operator&&(const Value& a, const Value& b) { return combine(Operator::And, a, b); }
  friend Value operator||(const Value& a, const Value& b) { return combine(Operator::Or, a, b); }
  Value operator-() const;
  Value operator~() const;
  Value operator!() const;

 private:
  friend class Emitter;
  enum class Kind : uint8_t { OfNode, Boolean, Signed, Unsigned, Real };
  enum class Operator : uint8_t {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    And,
    Or,
  };
  static Value combine(Operator which, const Value& a, const Value& b);

  Node node_;
  Kind kind_ = Kind::OfNode;
  uint64_t bits_ = 0;
  double real_ = 0;
};

// GLSL's constructors: float(n), vec4(rgb, 1), vec3(0) and those of matrices from columns, arrays and structs.
Value cast(Node type, const Value& value);
Value construct(Node type, const std::vector<Value>& parts);
Value bitcast(Node type, const Value& value);

// At least one argument of each of these must be more than a C++ number. Windows' macros are why two are in brackets.
Value(min)(const Value& a, const Value& b);
Value(max)(const Value& a, const Value& b);
Value clamp(const Value& value, const Value& low, const Value& high);
Value abs(const Value& value);
Value select(const Value& condition, const Value& if_true, const Value& if_false);
Value dot(const Value& a, const Value& b);
// Any op whose operands have one type: math(Op::Sqrt, {x}), math(Op::FMix, {a, b, 0.5}) or math(Op::Length, {v}).
Value math(Op op, const std::vector<Value>& operands);

// GLSL's nonuniformEXT, for an index into an array of descriptors.
Value non_uniform(const Value& index);
// GLSL's texture and textureLod, for images that are not for depth comparison.
Value sample(const Value& sampled_image, const Value& coordinates);
Value sample(const Value& sampled_image, const Value& coordinates, const Value& lod);
Value image_load(const Value& image, const Value& coordinates);
void image_store(const Value& image, const Value& coordinates, const Value& texel);

// These give the old value, and order nothing, as in GLSL. `op` is such as Op::AtomicUMax or Op::AtomicExchange.
Value atomic(Op op, const Value& pointer, const Value& value);
Value atomic_add(const Value& pointer, const Value& value);

// Statements. `build` and Module::add_function give one.
class Code {
 public:
  using Body = std::function<void()>;

  Types types() const;
  // Of the function that the code is in.
  Value parameter(size_t index) const;
  Value built_in(BuiltIn which) const;
  // A local variable. It is set each time that control passes here.
  Value variable(std::string_view name, Node type, const Value& initial) const;
  Value variable(std::string_view name, Node type) const;

  // A parameter that is a pointer takes a variable, and any other a value.
  Value call(Node function, const std::vector<Value>& arguments = {}) const;
  // Any instruction, without loads or conversions. A C++ number is a bool, or a 32-bit unsigned integer or float,
  // unless it is negative.
  Value emit(Op op, Node type = {}, const std::vector<Value>& operands = {},
             const std::vector<Word>& literals = {}) const;
  // GLSL's barrier() of a compute shader.
  void barrier() const;

  // if and else
  void when(const Value& condition, const Body& then, const Body& otherwise = {}) const;
  // while (true)
  void loop(const Body& body) const;
  void while_loop(const std::function<Value()>& condition, const Body& body) const;
  // for (i = first; i < end; ++i), where `end` is computed once
  void for_loop(const Value& first, const Value& end, const std::function<void(Value)>& body) const;

  // break, continue and return. Each has to be the last statement of its body.
  void leave_loop() const;
  void next_iteration() const;
  void leave_function() const;
  void leave_function(const Value& result) const;

 private:
  friend class Emitter;
  explicit Code(State* state) : state_(state) {}

  State* state_;
};

// Builds before an instruction, or at the end of a block that has no terminator yet.
void build(Node position, const std::function<void(Code&)>& body);

}  // namespace sheen::ir
