// Variables, and the scopes that give names their meaning.
#pragma once

#include <vector>

#include "glsl/check/types.h"

namespace sheen::glsl {

struct Function;

struct Variable {
  Name name{};  // none for a block without an instance name, or a parameter without a name
  Location location{};
  const Type* type = nullptr;  // a later declaration may give an unsized array its size
  Qualifiers qualifiers;
  // Of a global or a constant, converted to the type. A local variable's runs where it is declared.
  Expression* initializer = nullptr;
  // What a use of the name stands for, if the variable is a constant that needs no memory: a folded constant, or a
  // specialisation constant expression. For layout(constant_id) it is the default value.
  Expression* value = nullptr;
  Expression* alias = nullptr;              // of a built-in that SPIR-V has in another form: what each use computes
  uint32_t number = 0;                      // dense, for side tables
  uint16_t builtin = 0;                     // a row of the table of built-in variables, counted from 1
  bool is_specialization_constant = false;  // it has a constant_id, or its value depends on one
  bool is_used = false;                     // an expression names it

  bool is_written = false;  // an expression may change it

  Storage storage() const { return qualifiers.storage; }
};

struct Symbol {
  enum class Kind : uint8_t {
    None,
    Variable,
    Member,  // of a block without an instance name
    Type,
    Functions,
    BlockName,  // reserved, but of no use in expressions
  };
  Kind kind = Kind::None;
  uint32_t member = 0;
  Location location{};
  Variable* variable = nullptr;   // Variable, Member
  const Type* type = nullptr;     // Type
  Function* functions = nullptr;  // the first overload

  explicit operator bool() const { return kind != Kind::None; }
};

// Look-up takes constant time. Built-in variables enter the outermost scope when they are first named: see look_up().
class Scopes {
 public:
  void enter() { starts_.push_back(shadowed_.size()); }
  void leave();
  bool is_global() const { return starts_.empty(); }
  uint32_t depth() const { return static_cast<uint32_t>(starts_.size()); }

  // The innermost meaning of a name.
  Symbol find(Name name) const;
  Symbol find_in_this_scope(Name name) const;
  // Replaces any meaning that the name has in this scope.
  void add(Name name, const Symbol& symbol);
  // For a name that has no meaning in any scope.
  void add_global(Name name, const Symbol& symbol);

  // For "did you mean".
  std::vector<Name> visible_names() const;

 private:
  struct Entry {
    Symbol symbol;
    Name name{};
    uint32_t depth = 0;
  };

  Entry& entry(Name name);

  std::vector<uint32_t> slots_;  // by name: an index into entries_, counted from 1
  std::vector<Entry> entries_;
  std::vector<Entry> shadowed_;  // what leave() restores
  std::vector<size_t> starts_;
};

}  // namespace sheen::glsl
