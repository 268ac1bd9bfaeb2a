// Generates GLSL with defined behaviour (docs/internals/assurance.md). Most expressions and statements are forms: text
// with holes, where the letter says what goes in, and a letter that is repeated gets the same again. For type T:
//
//   $a $b $c  a T                  $d $e     a place of type T to write    $T  the name of T
//   $k $j     a literal T          $o        a place of type uint to write $N  a new name
//   $s $t     a part of a T        $n        a uint                        $L  a loop's attribute
//   $p $q     a bool               $A $B $C  statements
//   $w $z     a vector of T's kind, of one size for both
//   with T's lanes: $m bool, $i int, $u uint, $f float, $l uint64_t, and $x $y of one kind of number for both
//   $M        a square matrix with T's lanes
//   $@        is left for the caller to add
//
// Text between backticks is repeated for each part of T, with its index for '#'.
#pragma once

#include <optional>

#include "random/glsl_types.h"
#include "random/program.h"

namespace sheen::test {

class GlslGenerator;

struct StatementKind {
  uint32_t weight;                                          // the built-in kinds have about 150 together
  std::function<std::optional<Node>(GlslGenerator&)> make;  // nothing where the kind does not fit
};

struct GlslDialect {
  // Floats are small whole numbers, which no order of operations rounds, unless this is set. Then results are
  // comparable only on one device, and with exact_float.
  bool rounded_floats = false;
  bool language = false;  // with the forms of glsl_language.cpp, and only what all front ends must agree on
  bool workgroup = true;  // a compute shader, with shared variables, barriers and subgroup operations
  std::string invocation = "gl_LocalInvocationIndex";  // a uint below `invocations`
  std::string declarations;                            // extensions and globals that `statements` need
  std::vector<StatementKind> statements;               // besides the built-in ones
};

class GlslGenerator {
 public:
  GlslGenerator(uint64_t seed, GlslDialect dialect);

  Node program();

  // For kinds of statement.
  Random& random() { return random_; }
  Node statement(std::string_view form, const GlslType& type);
  bool in_main() const { return result_ == nullptr; }

 private:
  // A float's magnitude is at most 2 to the power of its bits.
  static constexpr uint32_t stored_bits = 4;
  static constexpr uint32_t most_bits = 20;

  struct Variable {
    std::string name;
    const GlslType* type;
    bool writable = true;
    uint32_t limit = 0;  // if not 0, its value is an index below this
  };
  struct Function {
    std::string name;
    const GlslType* result;
    std::vector<Variable> parameters;  // the writable ones are out or inout
    bool convergent = false;
    uint32_t repeats = 1;  // how often its innermost statement may run
  };
  // What the statements at hand may do.
  struct Context {
    uint32_t depth = 0;
    uint32_t repeats = 1;
    bool may_break = false;
    bool may_continue = false;
    bool may_return = false;
    bool uniform = false;     // all invocations are here, so it may hold a barrier
    bool convergent = false;  // it is defined which invocations are here, so it may hold subgroup operations
    bool pure = false;        // expressions have no side effects
  };
  struct Budget {
    uint32_t depth = 2;
    uint32_t bits = stored_bits;
  };

  // glsl_expressions.cpp
  Node fill(std::string_view form, const GlslType& type, Budget budget);
  Node fill_hole(char hole, const GlslType& type, Budget budget, uint32_t choice);
  Node expression(const GlslType& type, Budget budget);
  Node operation(const GlslType& type, Budget budget);
  Node construct(const GlslType& type, Budget budget);
  std::string literal(const GlslType& type);
  std::optional<Node> place(const GlslType& type, bool to_write, uint32_t depth);
  Node index(size_t limit, uint32_t depth);
  std::optional<Node> call(const Function& function, uint32_t depth);
  const GlslType& any_type() { return *random_.pick(palette_); }

  // glsl_statements.cpp
  void add_statement_kinds();
  Node any_statement();
  Node block(Context context, uint32_t most_statements = 3);
  Node statements(uint32_t count);
  Node declaration(const GlslType& type);
  Node observation(const Variable& variable);
  std::optional<Node> loop();
  std::optional<Node> switch_statement();
  std::optional<Node> jump();
  std::optional<Node> call_statement();
  Node return_statement();
  Context divergent() const;

  // glsl_language.cpp
  void add_language_kinds();
  Node language_operation(const GlslType& type, uint32_t depth);

  // glsl_generator.cpp
  Node globals();
  Node function();
  Node body(uint32_t statement_count);
  void end_scope(size_t first_variable);
  std::string new_name() { return std::string(1, 'v').append(std::to_string(names_++)); }

  Random random_;
  GlslDialect dialect_;
  std::vector<const GlslType*> palette_;  // few types for each program, so that its values meet
  std::vector<Variable> variables_;       // in scope
  std::vector<Node> expressions_;         // in scope, to repeat
  std::vector<Function> functions_;
  const GlslType* result_ = nullptr;  // of the function at hand
  Context context_;
  uint32_t most_repeats_ = 1;
  uint32_t statements_left_ = 0;
  uint32_t names_ = 0;
};

}  // namespace sheen::test
