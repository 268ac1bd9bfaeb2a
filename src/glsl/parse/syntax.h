// The syntax tree: what is written, with no types or symbols. It lives in the compilation's arena.
//
// The parser knows no type names. `vec3` is an identifier to it, so refusing `float vec3;` is the checker's job. It
// refuses reserved words, and checks the extensions of literals' suffixes and of the `spirv_...` keywords.
// After a syntax error the tree is still whole: what could not be read is an Error node, or is left out.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "glsl/location.h"
#include "glsl/names.h"

namespace sheen::glsl::syntax {

template <class T>
using List = std::span<const T>;

// A node's `kind` tells which struct it is: `if (node.kind == Kind::Call) node.as<Call>()`.
template <class Kinds>
struct Node {
  using Kind = Kinds;
  Kind kind;
  Location location;

  template <class T>
  const T& as() const {
    return static_cast<const T&>(*this);
  }
};

enum class ExpressionKind : uint8_t {
  Error,  // already reported
  Literal,
  Identifier,
  Unary,
  Binary,
  Assignment,
  Conditional,
  Index,
  Member,
  MethodCall,
  Call,
  InitializerList,
};

enum class DeclarationKind : uint8_t { Variables, Block, Function, Precision, Qualifiers };

enum class StatementKind : uint8_t {
  Error,  // already reported; it might have been anything, a `return` too
  Empty,
  Declaration,
  Expression,
  Compound,
  If,
  Switch,
  Case,
  Loop,
  Return,
  // These are a plain Statement.
  Break,
  Continue,
  Discard,
  Demote,
  TerminateInvocation,
  TerminateRay,
  IgnoreIntersection,
};

// Expressions. Parentheses leave no node.

using Expression = Node<ExpressionKind>;
using Expressions = List<const Expression*>;

enum class Operator : uint8_t {
  None,
  // Unary
  Plus,
  Negate,
  LogicalNot,
  BitNot,
  PreIncrement,
  PreDecrement,
  PostIncrement,
  PostDecrement,
  // Binary
  Multiply,
  Divide,
  Modulo,
  Add,
  Subtract,
  ShiftLeft,
  ShiftRight,
  Less,
  Greater,
  LessEqual,
  GreaterEqual,
  Equal,
  NotEqual,
  BitAnd,
  BitXor,
  BitOr,
  LogicalAnd,
  LogicalXor,
  LogicalOr,
  Comma,
};
std::string_view spelling_of(Operator op);

enum class LiteralType : uint8_t { Bool, Int16, Uint16, Int, Uint, Int64, Uint64, Float16, Float, Double, String };

struct Literal : Expression {
  LiteralType type;
  uint64_t integer = 0;   // a bool or an integer: its bits, zero-extended
  double real = 0;        // a float of any width, not yet rounded to it
  std::string_view text;  // a string, with its escapes resolved
};

struct Identifier : Expression {
  Name name;
};

struct Unary : Expression {  // located at the operator
  Operator op;
  const Expression* operand;
};

// ((first op right) op right) ...: a loop over `steps` follows precedence, and a long sum needs no deep stack.
struct Binary : Expression {  // located at the last operator
  struct Step {
    Operator op;
    Location location;
    const Expression* right;
  };
  const Expression* first;
  List<Step> steps;  // at least one
};

struct Assignment : Expression {  // located at the operator
  Operator op;                    // None for `=`, Add for `+=`
  const Expression* target;
  const Expression* value;
};

struct Conditional : Expression {  // located at the `?`
  const Expression* condition;
  const Expression* if_true;
  const Expression* if_false;
};

struct Index : Expression {  // located at the `[`
  const Expression* base;
  const Expression* index;
};

struct Member : Expression {  // a field or swizzle, located at its name
  const Expression* base;
  Name name;
};

struct MethodCall : Expression {  // base.length(), located at the name
  const Expression* base;
  Name name;
  Expressions arguments;
};

struct InitializerList : Expression {  // { a, b }; empty for GL_EXT_null_initializer
  Expressions elements;
};

// Types and qualifiers.

struct ArraySize {
  Location location;
  const Expression* size;  // null for []
};
using ArraySizes = List<ArraySize>;  // outermost first, as written

// `name` or `name = value`, in layout(...) and spirv_instruction(...). `shared` is a name here.
struct NamedValue {
  Name name;
  Location location;
  const Expression* value;  // may be null
};

// The arguments of a `spirv_...(...)` of GL_EXT_spirv_intrinsics. A type among them is an Identifier.
struct SpirvArguments {
  Expressions extensions;    // extensions = ["..."]
  Expressions capabilities;  // capabilities = [1, 2]
  List<NamedValue> named;    // set = "...", id = 1
  struct Operand {
    bool by_id;  // after `spirv_id`
    const Expression* value;
  };
  List<Operand> operands;  // the rest, in order
};

struct Struct;

struct TypeSpecifier {
  Location location;
  Name name;                          // empty for a struct definition, a spirv_type, or after a syntax error
  Expressions parameters;             // coopmat<float, ...>; a type among them is an Identifier
  const Struct* structure = nullptr;  // struct S { ... }
  const SpirvArguments* spirv_type = nullptr;
  const SpirvArguments* spirv_component = nullptr;  // coopmat<spirv_type(...), ...>, whose first parameter is null
  ArraySizes array_sizes;                           // float[3]
};

// A function call or a constructor: `f(x)`, `vec3(x)`, `S[2](a, b)`, `coopmat<...>(x)`. `f(void)` has no arguments.
struct Call : Expression {  // located at the callee
  TypeSpecifier callee;
  Expressions arguments;
};

// A vendor's spelling gives the same keyword: rayPayloadNV is RayPayload.
enum class QualifierKind : uint8_t {
  // Storage
  Const,
  In,
  Out,
  InOut,
  Uniform,
  Buffer,
  Shared,
  Attribute,
  Varying,
  RayPayload,
  RayPayloadIn,
  HitAttribute,
  CallableData,
  CallableDataIn,
  TaskPayloadShared,
  HitObjectAttribute,
  HitObjectAttributeNV,
  TileImage,
  // Auxiliary storage and interpolation
  Centroid,
  Sample,
  Patch,
  Flat,
  Smooth,
  NoPerspective,
  PerVertex,
  PerPrimitive,
  PerTask,
  // Precision
  HighP,
  MediumP,
  LowP,
  // Memory
  Coherent,
  DeviceCoherent,
  QueueFamilyCoherent,
  WorkgroupCoherent,
  SubgroupCoherent,
  ShaderCallCoherent,
  NonPrivate,
  Volatile,
  Restrict,
  ReadOnly,
  WriteOnly,
  NonTemporal,
  // Others
  Invariant,
  Precise,
  NonUniform,  // `nonuniformEXT(x)` in an expression is a Call
  Layout,
  SpirvByReference,
  SpirvLiteral,
  SpirvInstruction,
  SpirvExecutionMode,
  SpirvExecutionModeId,
  SpirvStorageClass,
  SpirvDecorate,
  SpirvDecorateId,
  SpirvDecorateString,
};

struct Qualifier {
  QualifierKind kind;
  Location location;
  Name spelling;
  List<NamedValue> layout;                // of Layout
  const SpirvArguments* spirv = nullptr;  // of SpirvInstruction and those after it
};
using Qualifiers = List<Qualifier>;  // in the order written

struct Attribute {  // [[name]] or [[name(arguments)]]
  Name name;
  Location location;
  Expressions arguments;
};
using Attributes = List<Attribute>;

// Declarations.

struct Declarator {
  Name name;
  Location location;
  ArraySizes array_sizes;                   // these are outside those of the type
  const Expression* initializer = nullptr;  // an expression or an InitializerList
};

using Declaration = Node<DeclarationKind>;

// `const float a = 1, b[2];`, and with no declarators `struct S { ... };`. Also a line of members.
struct Variables : Declaration {
  Qualifiers qualifiers;
  TypeSpecifier type;
  List<Declarator> declarators;
};

struct Struct {
  Name name;  // may be empty
  Location location;
  List<const Variables*> members;
};

struct Block : Declaration {  // located at its name
  Qualifiers qualifiers;
  Name name;
  List<const Variables*> members;
  Declarator instance;  // its name is empty if there is none
};

struct Precision : Declaration {  // precision highp float;
  QualifierKind precision;
  TypeSpecifier type;
};

// `layout(...) in;` has no names. `invariant a, b;` has, and so has `layout(buffer_reference) buffer Node;`.
struct QualifierDeclaration : Declaration {
  Qualifiers qualifiers;
  List<Declarator> names;
};

struct Parameter {
  Qualifiers qualifiers;
  TypeSpecifier type;
  Declarator declarator;  // its name may be empty; an initializer is a default argument
};

struct Compound;

struct Function : Declaration {  // located at its name
  Attributes attributes;         // from before and after the prototype
  Qualifiers qualifiers;
  TypeSpecifier return_type;
  Name name;
  List<Parameter> parameters;      // none for (void)
  bool variadic = false;           // ends in `...`, for spirv_instruction
  const Compound* body = nullptr;  // null for a prototype
};

// Statements. Each is located at its first token.

using Statement = Node<StatementKind>;

struct DeclarationStatement : Statement {
  const Declaration* declaration;
};

struct ExpressionStatement : Statement {
  const Expression* expression;
};

struct Compound : Statement {
  List<const Statement*> statements;
  Location end;  // the closing brace
};

// if ... else if ... else ...: flat, so that a long chain needs no deep stack.
struct If : Statement {
  struct Branch {
    Attributes attributes;
    Location location;
    const Expression* condition;
    const Statement* body;
  };
  List<Branch> branches;       // at least one
  const Statement* otherwise;  // may be null
};

struct Switch : Statement {
  Attributes attributes;
  const Expression* selector;
  const Compound* body;  // labels are statements in it
};

struct Case : Statement {   // the parser takes one wherever a statement may stand
  const Expression* value;  // null for `default`
};

struct Loop : Statement {
  enum class Form : uint8_t { For, While, DoWhile };
  Form form;
  Attributes attributes;
  const Statement* start = nullptr;  // of a `for`
  // At most one of these two. The second is `while (bool b = f())`, and has one declarator.
  const Expression* condition = nullptr;
  const Variables* condition_variable = nullptr;
  const Expression* step = nullptr;
  const Statement* body;
};

struct Return : Statement {
  const Expression* value;  // may be null
};

struct Unit {
  List<const Declaration*> declarations;
  // Identifiers in text that a syntax error made the parser skip, sorted. One may have been declared there, so its
  // being unknown is not worth a message.
  List<Name> skipped_names;
};

}  // namespace sheen::glsl::syntax
