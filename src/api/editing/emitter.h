// What lies behind ir::Value and ir::Code: it emits at a Module's cursor, and converts as GLSL does. Errors throw.
#pragma once

#include "api/editing/view.h"
#include "sheen/code.h"

namespace sheen::ir {

class Emitter {
 public:
  explicit Emitter(const View& context) : state(*context.state), shader(state.shader) {}

  static Code code_for(State& state) { return Code(&state); }
  static bool is_number(const Value& value) { return value.kind_ != Value::Kind::OfNode; }

  // Gives a null Value, and the Module its error, if `action` throws. It does nothing without a Module.
  template <class Action>
  static Value run(State* state, Action action) {
    if (state == nullptr) return {};
    return edit_declarations(*state, [&](const View& view) { return action(Emitter(view)); });
  }
  // The Module is that of the first value that has one.
  template <class Action>
  static Value run(ListView<Value> values, Action action) {
    for (const Value& value : values) {
      if (State* state = State::of(value.node())) return run(state, action);
    }
    return {};
  }

  [[noreturn]] void reject(std::string message) const;
  std::string name_of_type(Id type) const;
  Id id_of(const Value& value) const;  // it has to be a Node with a type
  Id type_id(Node type) const { return View(state).require_type(type); }
  Id position() const;

  // It is checked at once, so that the error is about the statement that made it.
  Id emit(Op op, Id type, Ids operands, Words literals = {}) const;
  // For control flow, which only the verifier can check.
  Id emit_unchecked(Op op, Id type, Ids operands, Words literals = {}) const;

  Id number_as(Id type, const Value& number) const;
  // That of the same literal in GLSL.
  Id literal_type(const Value& number) const;
  // A Node as it is, and a number as its nearest type of 32 bits.
  Id plain(const Value& value) const;
  // The same, but what a pointer holds.
  Id read(const Value& value) const;
  // With GLSL's implicit conversions.
  Id read_as(Id type, const Value& value) const;
  // All of one type.
  std::vector<Id> read_alike(ListView<Value> values) const;
  // With those of its constructors.
  Id convert(Id type, Id value) const;
  Id spread(Id scalar, uint32_t lanes) const;

  Id require_pointer(const Value& value) const;
  void store(Id pointer, const Value& value) const;
  Id part(Id whole, Id index) const;

  State& state;
  Shader& shader;

 private:
  bool keeps_value_in(Id scalar, const Value& number) const;
  std::vector<uint32_t> access_literals(Id pointer) const;
};

struct DeclaredBuiltIn {
  Id variable;
  std::optional<uint32_t> member;  // if the variable is a block, or an array of them
};
DeclaredBuiltIn find_built_in(const Shader& shader, BuiltIn which, std::optional<StorageClass> storage);
Id declare_built_in(Shader& shader, BuiltIn which, std::optional<StorageClass> storage);

// Makes new integer inputs Flat, and declares DepthReplacing. Interfaces have to be complete.
void complete_fragment_shaders(State& state);

}  // namespace sheen::ir
