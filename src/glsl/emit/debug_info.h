// What -g adds: the source's text and a line for each instruction, and in full also scopes, variables and their types,
// as NonSemantic.Shader.DebugInfo.100.
#pragma once

#include "glsl/emit/debug_types.h"
#include "glsl/emit/emitter.h"

namespace sheen::glsl {

class DebugInfo {
 public:
  explicit DebugInfo(Emitter& emitter);

  // Gives the builder the line of this token, in the current scope.
  void move_to(Location location);
  // After the parameters, before anything else.
  void begin_function(const Function& function);
  // `id` is the pointer or the value of a local variable or a parameter.
  void describe_local(const Variable& variable, Id id);
  // Last of all.
  void finish();

 private:
  friend class DebugScope;

  bool is_full() const { return sources_.is_full(); }
  void locate_for_lint(const Variable& variable, Id id);

  Emitter& emitter_;
  DebugSources sources_;
  DebugTypes types_;
  const Function* function_ = nullptr;
  Id scope_;
  Id empty_expression_;
};

// While one lives, new instructions have the line of `location`.
class DebugLine {
 public:
  DebugLine(Emitter& emitter, Location location) : builder_(emitter.builder), outer_(builder_.location()) {
    if (emitter.debug) emitter.debug->move_to(location);
  }
  DebugLine(const DebugLine&) = delete;
  DebugLine& operator=(const DebugLine&) = delete;
  ~DebugLine() { builder_.set_location(outer_); }

 private:
  Builder& builder_;
  sheen::Location outer_;
};

// While one lives, the variables that a list of statements declares have a lexical block of their own.
class DebugScope {
 public:
  DebugScope(Emitter& emitter, const Statement* list) : debug_(emitter.debug) {
    if (debug_) enter(list);
  }
  DebugScope(const DebugScope&) = delete;
  DebugScope& operator=(const DebugScope&) = delete;
  ~DebugScope() {
    if (debug_) debug_->scope_ = outer_;
  }

 private:
  void enter(const Statement* list);

  DebugInfo* debug_;
  Id outer_;
};

}  // namespace sheen::glsl
