// The typed tree: what the checker makes of expressions, statements and functions. It lives in the checker's arena.
// Every implicit conversion is a node, and whatever can be folded is a Constant.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "glsl/check/constant.h"
#include "glsl/check/symbols.h"

namespace sheen::glsl {

struct SpirvInstruction;

enum class ExpressionKind : uint8_t {
  // Kind          operands
  Error,         // a mistake was reported; it has the error type
  Constant,      //
  String,        //
  Zero,          // the initialiser `{}` of an aggregate
  Variable,      //
  FunctionName,  // an argument of a built-in function that takes one; its type is void
  Member,        // a struct, block or reference
  Index,         // an array, matrix, vector or cooperative matrix; the index
  Swizzle,       // a vector or scalar
  Length,        // an array at the end of a buffer, or a cooperative matrix
  Unary,         // its operand
  Binary,        // left, right; a scalar stays one beside a vector or matrix
  Assign,        // target, value; with an operator, the value has been converted to the target's component type
  Step,          // the target of ++ or --
  Conditional,   // condition, if true, if false
  Sequence,      // two or more, of which the last gives the value
  Convert,       // one of the same shape and another component type; also to and from references
  Construct,     // the arguments; those of a scalar, vector or matrix keep their own component types
  NonUniform,    // the argument of nonuniformEXT()
  Call,          // the arguments; those for `out` and `inout` parameters are l-values of their own type
  BuiltinCall,   // likewise
};

enum class Operation : uint8_t {
  None,
  Negate,
  Not,
  Complement,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Equal,
  NotEqual,
  And,
  Or,
  Xor,
};

// When a value becomes known, in rising order of knowledge.
enum class Known : uint8_t { AtRunTime, AtSpecialization, Now };

struct Expression {
  ExpressionKind kind = ExpressionKind::Error;
  Operation operation = Operation::None;  // Unary, Binary, Assign; Add or Subtract for Step
  Known known = Known::AtRunTime;         // Now only for a Constant
  Precision precision = Precision::None;  // of the result
  // Of the arithmetic, where that is not the result's: a comparison's, or a built-in function's.
  Precision operation_precision = Precision::None;
  bool has_effects : 1 = false;    // it or an operand writes something, or calls a function that may
  bool is_precise : 1 = false;     // its result reaches something `precise`
  bool is_postfix : 1 = false;     // Step
  bool inverts_y : 1 = false;      // Assign, to gl_Position
  bool is_literal : 1 = false;     // a Constant that was written as a number
  bool is_nonuniform : 1 = false;  // nonuniformEXT applies to it, or to the choice of the resource that it comes from
  Location location{};
  const Type* type = nullptr;
  std::span<Expression*> operands;
  union {
    Expression* with_defaults = nullptr;  // if it is known at specialisation: the Constant that the default values give
    const Expression* undefined_part;     // Constant, for lint: an operation with no defined result that went into it
  };
  union {
    const Component* values = nullptr;  // Constant: type->components of them
    const std::string_view* text;       // String, with its escapes resolved
    Variable* variable;                 // Variable
    Function* function;                 // Call, FunctionName
    uint32_t member;                    // Member
    std::array<uint8_t, 4> lanes;       // Swizzle: type->rows of them
    uint32_t builtin;                   // BuiltinCall: a row of the table of built-in functions
  };

  bool is_error() const { return kind == ExpressionKind::Error; }
  bool is_constant() const { return kind == ExpressionKind::Constant; }
  // A constant expression in the specification's sense, which includes specialisation constants.
  bool is_constant_expression() const { return known != Known::AtRunTime; }
  Components components() const { return {values, type->components}; }
  const Expression& operand(size_t index) const { return *operands[index]; }
};

enum class StatementKind : uint8_t {
  Block,     // body
  Evaluate,  // value
  Declare,   // variable, and value if it has an initialiser
  If,        // value, body, otherwise
  Switch,    // value; body is a list of Case
  Case,      // its labels, and body
  Loop,      // `for` and `while`: test, value (none for ever), body, step
  DoWhile,   // body, value
  Break,
  Continue,
  Return,  // value, if any
  Discard,
  Demote,
  TerminateInvocation,
  IgnoreIntersection,
  TerminateRay,
};

// Statements form lists through `next`, and `body`, `otherwise` and `test` are the heads of lists. Null is the empty
// list.
struct Statement {
  StatementKind kind = StatementKind::Block;
  bool is_default = false;    // Case
  bool is_continued = false;  // Loop, DoWhile: a `continue` names it
  Location location{};
  Statement* next = nullptr;
  Expression* value = nullptr;
  Variable* variable = nullptr;
  Statement* body = nullptr;
  Statement* otherwise = nullptr;
  Statement* test = nullptr;  // what `while (bool more = ...)` declares
  Expression* step = nullptr;
  std::span<const Component> labels;
  std::span<const uint32_t> control;  // from attributes: SPIR-V's selection or loop control, with its parameters
};

struct CallSite {
  Function* callee = nullptr;
  Location location{};
  CallSite* next = nullptr;
};

// A function that the shader declares. All of its declarations share one.
struct Function {
  Name name{};
  Location location{};  // of its definition, or else its first declaration
  Location end{};       // of its closing brace
  const Type* result = nullptr;
  Qualifiers result_qualifiers;
  std::span<Variable*> parameters;
  Statement* body = nullptr;
  Function* next_overload = nullptr;
  CallSite* calls = nullptr;                      // in its body
  const SpirvInstruction* instruction = nullptr;  // what spirv_instruction(...) makes of a call
  uint32_t number = 0;                            // dense, for side tables
  uint32_t control = 0;                           // SPIR-V's function control
  bool is_defined = false;
  bool is_reached = false;  // from the entry point or a global's initialiser
};

}  // namespace sheen::glsl
