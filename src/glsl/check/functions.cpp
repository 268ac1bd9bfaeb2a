#include "glsl/check/functions.h"

#include <algorithm>

#include "glsl/builtins/spirv_instruction.h"
#include "glsl/check/attributes.h"
#include "glsl/check/declarations.h"
#include "glsl/check/precise.h"
#include "glsl/check/precision.h"
#include "glsl/check/statements.h"
#include "glsl/limits.h"

namespace sheen::glsl {
namespace {

Function check_prototype(Checker& checker, const syntax::Function& syntax) {
  const QualifiedType result = check_return_type(checker, syntax);
  Function function{
      .name = syntax.name, .location = syntax.location, .result = result.type, .result_qualifiers = result.qualifiers};
  function.parameters = {checker.arena.allocate<Variable*>(syntax.parameters.size()), syntax.parameters.size()};
  for (size_t index = 0; const syntax::Parameter& parameter : syntax.parameters) {
    function.parameters[index++] = check_parameter(checker, parameter);
    if (const syntax::Expression* value = parameter.declarator.initializer)
      checker.messages.error(value->location, "a parameter cannot have a default value");
  }
  if (syntax.parameters.size() > limits::parameters)
    checker.messages.error(syntax.location, "this function has more than the limit of {} parameters",
                           limits::parameters);
  function.instruction = check_spirv_instruction(checker, syntax);
  if (syntax.variadic && function.instruction == nullptr)
    checker.messages.error(syntax.location, "only a spirv_instruction can take '...'");
  if (checker.names[syntax.name] == "main" &&
      (!syntax.parameters.empty() || !(result.type->is_void() || result.type->is_error())))
    checker.messages.error(syntax.location, "'main' must be declared as 'void main()'");
  return function;
}

void report_conflict(Checker& checker, const Function& later, Location earlier, std::string_view conflict) {
  checker.messages.error(later.location, "'{}' {}", checker.names[later.name], conflict);
  checker.messages.note(earlier, "the earlier declaration is here");
}

void check_same_prototype(Checker& checker, const Function& earlier, const Function& later) {
  if (later.result != earlier.result && !later.result->is_error() && !earlier.result->is_error()) {
    report_conflict(checker, later, earlier.location, "was declared with these parameters and another return type");
    return;
  }
  const auto passes_alike = [](const Variable* first, const Variable* second) {
    return first->storage() == second->storage() && first->qualifiers.precision == second->qualifiers.precision &&
           first->qualifiers.has(Qualifier::Const) == second->qualifiers.has(Qualifier::Const);
  };
  if (!std::ranges::equal(earlier.parameters, later.parameters, passes_alike))
    report_conflict(checker, later, earlier.location, "was declared with other qualifiers on its parameters");
}

// The one Function for this name and these parameter types. A prototype in a function declares it for the whole shader.
Function& enter_function(Checker& checker, const Function& prototype) {
  const Name name = prototype.name;
  const Symbol symbol = checker.scopes.find(name);
  Function* last = nullptr;
  size_t count = 0;
  if (symbol.kind == Symbol::Kind::Functions) {
    for (Function* overload = symbol.functions; overload != nullptr; overload = overload->next_overload) {
      if (std::ranges::equal(overload->parameters, prototype.parameters, {}, &Variable::type, &Variable::type)) {
        check_same_prototype(checker, *overload, prototype);
        return *overload;
      }
      last = overload;
      if (++count == limits::overloads)
        checker.messages.fatal(prototype.location, "'{}' has more than the limit of {} overloads", checker.names[name],
                               limits::overloads);
    }
  }
  Function* function = checker.make(prototype);
  function->number = static_cast<uint32_t>(checker.code.functions.size());
  checker.code.functions.push_back(function);
  if (last != nullptr) {
    last->next_overload = function;
  } else if (symbol) {
    report_conflict(checker, prototype, symbol.location, "is already declared, and not as a function");
  } else if (check_new_name(checker, name, prototype.location)) {
    checker.scopes.add_global(name,
                              {.kind = Symbol::Kind::Functions, .location = prototype.location, .functions = function});
  }
  return *function;
}

void define_function(Checker& checker, Function& function, const Function& prototype, const syntax::Compound& body) {
  if (function.is_defined && !std::ranges::any_of(function.parameters, &Type::is_error, &Variable::type))
    report_conflict(checker, prototype, function.location, "already has a body");
  if (function.instruction != nullptr)
    checker.messages.error(prototype.location, "a spirv_instruction cannot have a body");
  function.is_defined = true;
  function.location = prototype.location;
  function.end = body.end;
  function.result = prototype.result;
  function.result_qualifiers.flags |= prototype.result_qualifiers.flags;
  function.parameters = prototype.parameters;
  if (checker.names[function.name] == "main") checker.code.entry_point = &function;

  checker.code.function = &function;
  checker.code.has_returned = false;
  enter_scope(checker);
  for (Variable* parameter : function.parameters) {
    if (parameter->name) add_to_scope(checker, *parameter);
  }
  function.body = check_body(checker, body);
  leave_scope(checker);
  checker.code.function = nullptr;
  if (!checker.code.has_returned && !function.result->is_void() && !function.result->is_error())
    checker.messages.error(function.location, "'{}' never returns a value", checker.names[function.name]);
}

// A search of the call graph that needs no deep stack. It finds recursion, and marks what is reached.
class CallSearch {
 public:
  explicit CallSearch(Checker& checker) : checker_(checker), states_(checker.code.functions.size()) {}

  void search_from(const CallSite* calls, bool reaches) {
    stack_.push_back({nullptr, calls});
    while (!stack_.empty()) {
      Frame& frame = stack_.back();
      if (frame.next != nullptr) {
        follow(*std::exchange(frame.next, frame.next->next), reaches);
        continue;
      }
      if (frame.function != nullptr) states_[frame.function->number] = State::Done;
      stack_.pop_back();
    }
  }

 private:
  enum class State : uint8_t { New, Open, Done };
  struct Frame {
    const Function* function;
    const CallSite* next;
  };

  void follow(const CallSite& call, bool reaches) {
    Function& callee = *call.callee;
    State& state = states_[callee.number];
    if (state == State::Open) {
      checker_.messages.error(call.location, "this call makes '{}' recursive, which GLSL does not allow",
                              checker_.names[callee.name]);
    }
    if (state != State::New) return;
    if (reaches && !callee.is_defined && !was_skipped(checker_, callee.name)) {
      checker_.messages.error(call.location, "'{}' is called, but has no body", prototype_of(checker_, callee));
      checker_.messages.note(callee.location, "it is declared here");
    }
    state = State::Open;
    callee.is_reached = reaches;
    stack_.push_back({&callee, callee.calls});
  }

  Checker& checker_;
  std::vector<State> states_;
  std::vector<Frame> stack_;
};

}  // namespace

std::string prototype_of(const Checker& checker, const Function& function) {
  std::string parameters;
  for (const Variable* parameter : function.parameters) {
    if (!parameters.empty()) parameters += ", ";
    if (parameter->storage() == Storage::ParameterOut) parameters += "out ";
    if (parameter->storage() == Storage::ParameterInOut) parameters += "inout ";
    parameters += type_name(checker.names, parameter->type);
  }
  return formatted("{} {}({})", type_name(checker.names, function.result), checker.names[function.name], parameters);
}

void check_function(Checker& checker, const syntax::Function& syntax) {
  const Function prototype = check_prototype(checker, syntax);
  if (checker.code.function != nullptr && (syntax.body != nullptr || checker.dialect.es)) {
    checker.messages.error(syntax.location, "a function cannot be {} inside another",
                           syntax.body != nullptr ? "defined" : "declared");
    return;
  }
  Function& function = enter_function(checker, prototype);
  check_function_attributes(checker, syntax.attributes, function);
  if (syntax.body != nullptr) define_function(checker, function, prototype, *syntax.body);
}

void finish_functions(Checker& checker) {
  CodeState& code = checker.code;
  if (checker.dialect.pragmas.shader_64bit_indexing) checker.modes.add(spv::ExecutionMode::Shader64BitIndexingEXT);
  CallSearch search(checker);
  if (code.entry_point != nullptr) {
    const CallSite start{code.entry_point, code.entry_point->location, code.initializer_calls};
    search.search_from(&start, true);
  } else if (!was_skipped(checker, checker.names.intern("main"))) {
    checker.messages.error(Location{}, "the shader has no entry point: it needs 'void main()'");
  }
  for (Function* function : code.functions) {
    const CallSite start{function, function->location};
    search.search_from(&start, false);
  }
  for (Variable* global : checker.globals) {
    if (global->initializer == nullptr || global->value != nullptr) continue;
    push_precision(*global->initializer, global->qualifiers.precision);
    note_definition(checker, *global, *global->initializer);
  }
  spread_precise(checker);
}

}  // namespace sheen::glsl
