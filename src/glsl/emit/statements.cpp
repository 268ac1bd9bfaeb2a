#include "glsl/emit/statements.h"

#include "glsl/emit/debug_info.h"
#include "glsl/emit/emitter.h"
#include "glsl/emit/expressions.h"
#include "glsl/emit/locals.h"
#include "glsl/emit/operations.h"
#include "ir/constants.h"
#include "support/small_vector.h"

namespace sheen::glsl {
namespace {

// A chain of `else if` that would nest deeper than this is laid flat, in a Scope.
constexpr uint32_t deepest_else = 256;

// Each function that emits statements returns whether control can go on after them. If not, the block has been ended.
class StatementEmitter {
 public:
  explicit StatementEmitter(Emitter& emitter) : emitter_(emitter), shader_(emitter.shader), builder_(emitter.builder) {}

  bool emit_list(const Statement* statement) {
    const DebugScope scope(emitter_, statement);
    for (; statement != nullptr; statement = statement->next) {
      if (emit(*statement)) continue;
      // A later case of a switch can still name what is declared here. Its debug information goes before the jump.
      const Id block = builder_.position();
      builder_.move_to(terminator_of(shader_, block));
      while ((statement = statement->next) != nullptr) {
        if (statement->kind == StatementKind::Declare) declare(*statement->variable);
      }
      builder_.move_to(block);
      return false;
    }
    return true;
  }

 private:
  struct Target {
    Id label;
    bool is_reached = false;
  };

  bool leave(Target& target) {
    builder_.exit(target.label);
    target.is_reached = true;
    return false;
  }

  bool terminate(Op op, Ids operands = {}) {
    builder_.emit(op, {}, operands);
    return false;
  }

  // Goes on after a construct.
  bool resume(Id position, const Target& end) {
    builder_.move_to(position);
    return end.is_reached || terminate(Op::Unreachable);
  }

  void fill(Id block, const Statement* statements, Target& next) {
    builder_.move_to(block);
    if (emit_list(statements)) leave(next);
  }

  Id declare(const Variable& variable) {
    if (!variable.is_specialization_constant) return declare_local(emitter_, variable);
    specialization_constant(emitter_, variable);
    return {};
  }

  void initialize(Id pointer, const Statement& declaration) {
    if (!pointer) return;
    if (declaration.value != nullptr) {
      builder_.store(pointer, emit_value(emitter_, *declaration.value));
    } else if (break_ != nullptr && emitter_.checker.compilation.extras.switches.for_lint &&
               declaration.variable->type->is_basic()) {
      // Variables stand at the top of their function, where they would seem to last from one iteration to the next.
      builder_.store(pointer, undef(shader_, ir_type(emitter_, declaration.variable->type)));
    }
  }

  bool emit(const Statement& statement) {
    const DebugLine line(emitter_, statement.location);
    switch (statement.kind) {
      case StatementKind::Block: return emit_list(statement.body);
      case StatementKind::Evaluate: emit_effects(emitter_, *statement.value); break;
      case StatementKind::Declare: initialize(declare(*statement.variable), statement); break;
      case StatementKind::If: return emit_if(statement);
      case StatementKind::Switch: return emit_switch(statement);
      case StatementKind::Loop:
      case StatementKind::DoWhile: return emit_loop(statement);
      case StatementKind::Break: return leave(*break_);
      case StatementKind::Continue: return leave(*continue_);
      case StatementKind::Return:
        if (statement.value == nullptr) return terminate(Op::Return);
        return terminate(Op::ReturnValue, {emit_value(emitter_, *statement.value)});
      case StatementKind::Discard:
        // SPIR-V 1.6 deprecates Kill, and glslang then demotes.
        if (shader_.version < spirv_version(1, 6)) return terminate(Op::Kill);
        if (emitter_.checker.compilation.extras.switches.discard_terminates) return terminate(Op::TerminateInvocation);
        [[fallthrough]];
      case StatementKind::Demote: builder_.emit(Op::DemoteToHelperInvocation); break;
      case StatementKind::TerminateInvocation: return terminate(Op::TerminateInvocation);
      case StatementKind::IgnoreIntersection: return terminate(Op::IgnoreIntersectionKHR);
      case StatementKind::TerminateRay: return terminate(Op::TerminateRayKHR);
      case StatementKind::Case: break;
    }
    return true;
  }

  static bool is_lone_if(const Statement* list) {
    return list != nullptr && list->kind == StatementKind::If && list->next == nullptr;
  }

  bool emit_if(const Statement& statement) {
    if (emitter_.code.depth >= deepest_else && is_lone_if(statement.otherwise)) return emit_flat_chain(statement);
    const Id condition = emit_value(emitter_, *statement.value);
    const NestingLevel level(emitter_);
    const Id after = builder_.position();
    Target end{builder_.make_if(condition, statement.control[0])};
    fill(shader_[end.label].operand(1), statement.body, end);
    fill(shader_[end.label].operand(2), statement.otherwise, end);
    return resume(after, end);
  }

  bool emit_flat_chain(const Statement& first) {
    const NestingLevel scope_level(emitter_);
    const Id after = builder_.position();
    Target end{builder_.make_scope()};
    const Id scope = body_of(shader_, end.label);
    const Statement* branch = &first;
    do {
      builder_.move_to(scope);
      const Id condition = emit_value(emitter_, *branch->value);
      const NestingLevel level(emitter_);
      Target next{builder_.make_if(condition, branch->control[0])};
      fill(shader_[next.label].operand(1), branch->body, end);
      fill(shader_[next.label].operand(2), nullptr, next);
      branch = branch->otherwise;
    } while (is_lone_if(branch));
    fill(scope, branch, end);
    return resume(after, end);
  }

  bool emit_switch(const Statement& statement) {
    const Id selector = emit_value(emitter_, *statement.value);
    SmallVector<Id> blocks;
    bool has_default = false;
    for (const Statement* group = statement.body; group != nullptr; group = group->next) {
      SmallVector<uint32_t> literals;
      literals.push_back(group->is_default ? 1 : 0);
      for (const Component label : group->labels) literals.append(Words{static_cast<uint32_t>(label.bits), 0});
      blocks.push_back(builder_.new_block({}, literals));
      has_default |= group->is_default;
    }
    if (!has_default) blocks.push_back(builder_.new_block({}, {1}));

    const NestingLevel level(emitter_);
    const Id after = builder_.position();
    Target end{builder_.make_construct(Op::Switch, selector, blocks, statement.control)};
    Target* const outer = std::exchange(break_, &end);
    const Id* block = blocks.begin();
    for (const Statement* group = statement.body; group != nullptr; group = group->next, ++block) {
      Target next_case{group->next != nullptr ? block[1] : Id{}};
      fill(*block, group->body, group->next != nullptr ? next_case : end);
    }
    if (!has_default) fill(*block, nullptr, end);
    break_ = outer;
    return resume(after, end);
  }

  bool emit_test(const Statement& loop, Target& end) {
    emit_list(loop.test);
    if (loop.value == nullptr) return true;
    if (loop.value->is_constant()) return loop.value->values->truth() || leave(end);
    builder_.exit_when(emit_value(emitter_, *loop.value), false, end.label);
    return end.is_reached = true;
  }

  bool emit_iteration(const Statement& loop) {
    if (!loop.is_continued) return emit_list(loop.body);
    const Id after = builder_.position();
    Target end{builder_.make_scope(ScopeKind::Continue)};
    Target* const outer = std::exchange(continue_, &end);
    fill(body_of(shader_, end.label), loop.body, end);
    continue_ = outer;
    return resume(after, end);
  }

  bool emit_loop(const Statement& loop) {
    const NestingLevel level(emitter_);
    const Id after = builder_.position();
    Target end{builder_.make_loop({}, loop.control)};
    const Id body = body_of(shader_, end.label);
    builder_.move_to(body);
    Target* const outer = std::exchange(break_, &end);
    const bool repeats = loop.kind == StatementKind::DoWhile ? emit_iteration(loop) && emit_test(loop, end)
                                                             : emit_test(loop, end) && emit_iteration(loop);
    if (repeats) {
      if (loop.step != nullptr) emit_effects(emitter_, *loop.step);
      builder_.exit(body);
    }
    break_ = outer;
    return resume(after, end);
  }

  Emitter& emitter_;
  Shader& shader_;
  Builder& builder_;
  Target* break_ = nullptr;
  Target* continue_ = nullptr;
};

}  // namespace

void emit_body(Emitter& emitter, const Function& function) {
  if (!StatementEmitter(emitter).emit_list(function.body)) return;
  const DebugLine line(emitter, function.end);
  if (function.result->is_void()) {
    emitter.builder.emit(Op::Return);
  } else {
    emitter.builder.emit(Op::ReturnValue, {}, {undef(emitter.shader, ir_type(emitter, function.result))});
  }
}

}  // namespace sheen::glsl
