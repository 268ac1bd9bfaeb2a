#include "glsl/check/statements.h"

#include <algorithm>

#include "glsl/check/attributes.h"
#include "glsl/check/conversions.h"
#include "glsl/check/declarations.h"
#include "glsl/check/expressions.h"
#include "glsl/check/functions.h"
#include "glsl/check/nodes.h"
#include "glsl/check/operators.h"
#include "glsl/check/precise.h"
#include "glsl/check/precision.h"
#include "glsl/limits.h"

namespace sheen::glsl {
namespace {

class StatementList {
 public:
  StatementList() = default;
  StatementList(const StatementList&) = delete;
  StatementList& operator=(const StatementList&) = delete;

  Statement* head() const { return head_; }
  Statement* last() const { return last_; }
  void append(Statement* statement) { *std::exchange(end_, &statement->next) = last_ = statement; }

 private:
  Statement* head_ = nullptr;
  Statement* last_ = nullptr;
  Statement** end_ = &head_;
};

struct CaseLabel {
  Component value;
  Location location;
};

class StatementChecker {
 public:
  explicit StatementChecker(Checker& checker) : checker_(checker), messages_(checker.messages) {}

  // In the current scope, even if it is a block.
  Statement* check_unscoped(const syntax::Statement& syntax) {
    StatementList list;
    if (syntax.kind != syntax::StatementKind::Compound) {
      check(syntax, list);
    } else {
      for (const syntax::Statement* statement : syntax.as<syntax::Compound>().statements) {
        check(*statement, list);
        if (statement->kind == syntax::StatementKind::Expression && list.last() != nullptr)
          invert_position(*list.last());
      }
    }
    return list.head();
  }

 private:
  Statement* check_scoped(const syntax::Statement& syntax) {
    enter_scope(checker_);
    Statement* list = check_unscoped(syntax);
    leave_scope(checker_);
    return list;
  }

  Statement& add(StatementList& list, StatementKind kind, Location location) {
    Statement* statement = make_statement(checker_, kind, location);
    list.append(statement);
    return *statement;
  }

  Expression* check_condition(const syntax::Expression& syntax) {
    return require_condition(checker_, check_unread(checker_, syntax));
  }

  // As in glslc, -finvert-y changes only a statement between braces that assigns the whole position.
  void invert_position(const Statement& statement) const {
    if (!checker_.compilation.extras.switches.invert_y || statement.kind != StatementKind::Evaluate) return;
    Expression& assignment = *statement.value;
    if (assignment.kind != ExpressionKind::Assign || assignment.operation != Operation::None) return;
    const Expression& target = assignment.operand(0);
    const Name name = target.kind == ExpressionKind::Member     ? target.operand(0).type->members()[target.member].name
                      : target.kind == ExpressionKind::Variable ? target.variable->name
                                                                : Name{};
    assignment.inverts_y = checker_.names[name] == "gl_Position" && target.type == basic_type(Base::Float, 4);
  }

  // `float;` declares nothing.
  bool is_bare_type(const syntax::Expression& syntax) {
    return syntax.kind == syntax::ExpressionKind::Identifier &&
           is_type_name(checker_, syntax.as<syntax::Identifier>().name, syntax.location);
  }

  void check(const syntax::Statement& syntax, StatementList& list) {
    using Kind = syntax::StatementKind;
    const Location location = syntax.location;
    switch (syntax.kind) {
      case Kind::Error: checker_.code.has_returned = true; break;
      case Kind::Empty: break;
      case Kind::Declaration: check_declaration(*syntax.as<syntax::DeclarationStatement>().declaration, list); break;
      case Kind::Expression:
        if (is_bare_type(*syntax.as<syntax::ExpressionStatement>().expression)) break;
        add(list, StatementKind::Evaluate, location).value =
            check_unread(checker_, *syntax.as<syntax::ExpressionStatement>().expression);
        break;
      case Kind::Compound: add(list, StatementKind::Block, location).body = check_scoped(syntax); break;
      case Kind::If:
      case Kind::Switch:
      case Kind::Loop: check_construct(syntax, list); break;
      case Kind::Case: messages_.error(location, "a label must stand directly in the body of a switch"); break;
      case Kind::Return: check_return(syntax.as<syntax::Return>(), add(list, StatementKind::Return, location)); break;
      default: add(list, check_jump(syntax), location);
    }
  }

  void check_construct(const syntax::Statement& syntax, StatementList& list) {
    ++checker_.code.control_depth;
    if (syntax.kind == syntax::StatementKind::If) check_if(syntax.as<syntax::If>(), list);
    if (syntax.kind == syntax::StatementKind::Switch) check_switch(syntax.as<syntax::Switch>(), list);
    if (syntax.kind == syntax::StatementKind::Loop) check_loop(syntax.as<syntax::Loop>(), list);
    --checker_.code.control_depth;
  }

  void check_declaration(const syntax::Declaration& declaration, StatementList& list) {
    if (declaration.kind == syntax::DeclarationKind::Function) {
      check_function(checker_, declaration.as<syntax::Function>());
    } else {
      for (Variable* variable : declare(checker_, declaration)) add_variable(*variable, list);
    }
  }

  void add_variable(Variable& variable, StatementList& list) {
    if (variable.value != nullptr && !variable.is_specialization_constant) return;
    Statement& statement = add(list, StatementKind::Declare, variable.location);
    statement.variable = &variable;
    statement.value = variable.initializer;
    if (statement.value == nullptr) return;
    push_precision(*statement.value, variable.qualifiers.precision);
    note_definition(checker_, variable, *statement.value);
  }

  void check_if(const syntax::If& syntax, StatementList& list) {
    Statement* last = nullptr;
    for (const syntax::If::Branch& branch : syntax.branches) {
      Statement* next = make_statement(checker_, StatementKind::If, branch.location);
      next->control = check_selection_attributes(checker_, branch.attributes);
      next->value = check_condition(*branch.condition);
      next->body = check_scoped(*branch.body);
      if (last == nullptr) list.append(next);
      if (last != nullptr) last->otherwise = next;
      last = next;
    }
    if (syntax.otherwise != nullptr) last->otherwise = check_scoped(*syntax.otherwise);
  }

  void check_loop(const syntax::Loop& syntax, StatementList& list) {
    const bool tests_last = syntax.form == syntax::Loop::Form::DoWhile;
    enter_scope(checker_);
    StatementList scope;
    if (syntax.start != nullptr) check(*syntax.start, scope);
    Statement& loop = add(scope, tests_last ? StatementKind::DoWhile : StatementKind::Loop, syntax.location);
    loop.control = check_loop_attributes(checker_, syntax.attributes);
    if (syntax.condition_variable != nullptr) {
      StatementList test;
      for (Variable* variable : declare_variables(checker_, *syntax.condition_variable)) {
        add_variable(*variable, test);
        loop.value = require_condition(checker_, make_variable_use(checker_, variable->location, *variable));
      }
      loop.test = test.head();
    }
    if (syntax.condition != nullptr && !tests_last) loop.value = check_condition(*syntax.condition);
    if (syntax.step != nullptr) loop.step = check_unread(checker_, *syntax.step);
    Statement* const outer = std::exchange(loop_, &loop);
    loop.body = tests_last ? check_scoped(*syntax.body) : check_unscoped(*syntax.body);
    loop_ = outer;
    if (tests_last) loop.value = check_condition(*syntax.condition);
    leave_scope(checker_);
    add(list, StatementKind::Block, syntax.location).body = scope.head();
  }

  Expression* check_selector(const syntax::Expression& syntax) {
    Expression* selector = check_unread(checker_, syntax);
    if (selector->is_error() || selector->type == int_type() || selector->type == uint_type()) return selector;
    messages_.error(syntax.location, "a switch takes an 'int' or a 'uint', and this has type '{}'",
                    type_name(checker_.names, selector->type));
    return make_error(checker_, syntax.location);
  }

  // Labels are compared by their 32 bits, whether they are signed or not.
  void check_label(const syntax::Expression& syntax, std::vector<CaseLabel>& labels) {
    Expression* value = check_integer_constant(checker_, syntax, "a case label");
    if (value->is_error()) return;
    if (bit_width(value->type->base) > 32) {
      messages_.error(syntax.location, "a case label must be an 'int' or a 'uint'");
      return;
    }
    if (!value->is_constant())
      messages_.warning(syntax.location, "this label keeps its default value, whatever it is specialised to");
    labels.push_back({wrapped(with_default_values(checker_, value)->values->bits, Base::Uint), syntax.location});
  }

  void report_repeated_labels(std::vector<CaseLabel>& labels, Location location) {
    if (labels.size() > limits::case_labels)
      messages_.error(location, "this switch has more than the limit of {} labels", limits::case_labels);
    std::ranges::sort(labels, {}, [](CaseLabel label) { return label.value.bits << 32 | label.location.index; });
    for (size_t index = 1; index < labels.size(); ++index) {
      if (labels[index].value.bits != labels[index - 1].value.bits) continue;
      messages_.error(labels[index].location, "this switch already has a label with this value");
      messages_.note(labels[index - 1].location, "it is here");
    }
  }

  // A run of labels, and the statements up to the next label. It returns the rest.
  syntax::List<const syntax::Statement*> check_case(syntax::List<const syntax::Statement*> rest, Statement& group,
                                                    std::vector<CaseLabel>& labels, bool& has_default) {
    const size_t first_label = labels.size();
    for (; !rest.empty() && rest[0]->kind == syntax::StatementKind::Case; rest = rest.subspan(1)) {
      if (const syntax::Expression* value = rest[0]->as<syntax::Case>().value) {
        check_label(*value, labels);
      } else {
        if (std::exchange(has_default, true)) messages_.error(rest[0]->location, "this switch already has a default");
        group.is_default = true;
      }
    }
    auto* values = checker_.arena.allocate<Component>(labels.size() - first_label);
    std::ranges::transform(std::span(labels).subspan(first_label), values, &CaseLabel::value);
    group.labels = {values, labels.size() - first_label};
    if (rest.empty()) report_last_label(group.location);
    StatementList body;
    for (; !rest.empty() && rest[0]->kind != syntax::StatementKind::Case; rest = rest.subspan(1)) check(*rest[0], body);
    group.body = body.head();
    return rest;
  }

  // Some versions of the specification allow it.
  void report_last_label(Location location) {
    const uint32_t version = checker_.dialect.version;
    if (checker_.dialect.es ? version == 310 : version == 440 || version == 450) {
      messages_.warning(location, "no statement follows the last label of this switch");
    } else {
      messages_.error(location, "no statement follows the last label of this switch; add 'break;'");
    }
  }

  // What stands before the first label never runs, so it may only declare.
  void check_unlabelled(const syntax::Statement& syntax, StatementList& outside) {
    StatementList found;
    check(syntax, found);
    for (Statement* next = found.head(); next != nullptr;) {
      Statement* statement = std::exchange(next, next->next);
      statement->next = nullptr;
      outside.append(statement);
      if (statement->kind == StatementKind::Declare && statement->value == nullptr) continue;
      messages_.error(syntax.location, "a switch must start with 'case' or 'default'");
      return;
    }
  }

  void check_switch(const syntax::Switch& syntax, StatementList& list) {
    Statement& statement = *make_statement(checker_, StatementKind::Switch, syntax.location);
    statement.control = check_selection_attributes(checker_, syntax.attributes);
    statement.value = check_selector(*syntax.selector);
    enter_scope(checker_);
    ++switch_depth_;
    StatementList cases;
    std::vector<CaseLabel> labels;
    bool has_default = false;
    auto rest = syntax.body->statements;
    for (; !rest.empty() && rest[0]->kind != syntax::StatementKind::Case; rest = rest.subspan(1))
      check_unlabelled(*rest[0], list);
    list.append(&statement);
    while (!rest.empty())
      rest = check_case(rest, add(cases, StatementKind::Case, rest[0]->location), labels, has_default);
    --switch_depth_;
    leave_scope(checker_);
    report_repeated_labels(labels, syntax.location);
    statement.body = cases.head();
  }

  void check_return(const syntax::Return& syntax, Statement& statement) {
    const Function& function = *checker_.code.function;
    const std::string_view name = checker_.names[function.name];
    Expression* value = syntax.value != nullptr ? check_unread(checker_, *syntax.value) : nullptr;
    checker_.code.has_returned = true;
    if (function.result->is_error()) return;
    if (value == nullptr) {
      if (!function.result->is_void())
        messages_.error(syntax.location, "'{}' must return a '{}'", name, type_name(checker_.names, function.result));
    } else if (function.result->is_void()) {
      messages_.error(syntax.location, "'{}' returns void, so this cannot return a value", name);
    } else {
      statement.value = convert(checker_, value, function.result, syntax.location, "in this return");
      push_precision(*statement.value, function.result_qualifiers.precision);
      if (function.result_qualifiers.has(Qualifier::Precise)) note_precise_result(checker_, *statement.value);
    }
  }

  StatementKind check_jump(const syntax::Statement& syntax) {
    using Kind = syntax::StatementKind;
    const auto only_in = [&](bool is_there, std::string_view keyword, std::string_view place, StatementKind kind) {
      if (!is_there) messages_.error(syntax.location, "'{}' is allowed only in {}", keyword, place);
      return kind;
    };
    const bool is_fragment = checker_.dialect.stage == Stage::Fragment;
    const bool is_any_hit = checker_.dialect.stage == Stage::AnyHit;
    switch (syntax.kind) {
      case Kind::Break:
        return only_in(loop_ != nullptr || switch_depth_ != 0, "break", "a loop or a switch", StatementKind::Break);
      case Kind::Continue:
        if (loop_ != nullptr) loop_->is_continued = true;
        return only_in(loop_ != nullptr, "continue", "a loop", StatementKind::Continue);
      case Kind::Discard: return only_in(is_fragment, "discard", "a fragment shader", StatementKind::Discard);
      case Kind::Demote: return only_in(is_fragment, "demote", "a fragment shader", StatementKind::Demote);
      case Kind::TerminateInvocation:
        return only_in(is_fragment, "terminateInvocation", "a fragment shader", StatementKind::TerminateInvocation);
      case Kind::TerminateRay:
        return only_in(is_any_hit, "terminateRayEXT", "an any-hit shader", StatementKind::TerminateRay);
      default:
        return only_in(is_any_hit, "ignoreIntersectionEXT", "an any-hit shader", StatementKind::IgnoreIntersection);
    }
  }

  Checker& checker_;
  Messages& messages_;
  Statement* loop_ = nullptr;  // the innermost
  uint32_t switch_depth_ = 0;
};

}  // namespace

Statement* check_body(Checker& checker, const syntax::Compound& body) {
  return StatementChecker(checker).check_unscoped(body);
}

}  // namespace sheen::glsl
