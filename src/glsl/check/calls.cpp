#include "glsl/check/calls.h"

#include <algorithm>

#include "glsl/builtins/builtins.h"
#include "glsl/builtins/spirv_instruction.h"
#include "glsl/check/access.h"
#include "glsl/check/constructors.h"
#include "glsl/check/conversions.h"
#include "glsl/check/declarations.h"
#include "glsl/check/expressions.h"
#include "glsl/check/functions.h"
#include "glsl/check/nodes.h"
#include "support/small_vector.h"

namespace sheen::glsl {
namespace {

using CallArguments = SmallVector<Expression*, 8>;

Direction direction_of(const Variable& parameter) {
  if (parameter.storage() == Storage::ParameterOut) return Direction::Out;
  return parameter.storage() == Storage::ParameterInOut ? Direction::InOut : Direction::In;
}

// The overloads of one name, as conversions.h wants them.
class OwnOverloads {
 public:
  explicit OwnOverloads(Function* first) {
    for (Function* function = first; function != nullptr; function = function->next_overload) {
      functions.push_back(function);
      for (const Variable* parameter : function->parameters)
        parameters_.push_back({parameter->type, direction_of(*parameter)});
    }
    const FormalParameter* next = parameters_.begin();
    for (const Function* function : functions) {
      signatures.push_back({next, function->parameters.size()});
      next += function->parameters.size();
    }
  }

  // A mistake in a declaration explains why no call fits it.
  bool has_mistake() const {
    return std::ranges::any_of(parameters_, [](FormalParameter parameter) { return parameter.type->is_error(); });
  }

  SmallVector<Function*> functions;
  SmallVector<Signature> signatures;

 private:
  SmallVector<FormalParameter> parameters_;
};

void note_call(Checker& checker, Function& callee, Location location) {
  CallSite*& calls = checker.code.function != nullptr ? checker.code.function->calls : checker.code.initializer_calls;
  calls = checker.make(CallSite{&callee, location, calls});
}

// An image argument may not lose a promise or a restriction on its way into the function.
bool keeps_memory_qualifiers(Checker& checker, const Expression& argument, const Variable& parameter) {
  if (without_arrays(argument.type)->kind != TypeKind::Image) return true;
  const QualifierSet lost = (access_qualifiers(argument) & memory_qualifiers) - parameter.qualifiers.flags;
  if ((lost - Qualifier::Restrict).empty()) return true;
  checker.messages.error(argument.location, "this image has a memory qualifier that its parameter lacks");
  checker.messages.note(parameter.location, "the parameter is declared here");
  return false;
}

Expression* check_own_argument(Checker& checker, Expression* argument, const Variable& parameter) {
  const Direction direction = direction_of(parameter);
  const Location location = argument->location;
  if (argument->kind == ExpressionKind::Construct && argument->type->kind == TypeKind::SampledTexture) {
    checker.messages.error(location, "only a built-in function can take a sampler's constructor");
    checker.messages.note(Location{}, "pass the texture and the sampler apart");
    return make_error(checker, location);
  }
  if (const Variable* root = root_variable(*argument);
      root != nullptr && root->qualifiers.layout.descriptor_heap && argument->type->holds.any(Holds::Opaque)) {
    checker.messages.error(location, "only a built-in function can take a descriptor from a heap");
    checker.messages.note(Location{}, "pass its index");
    return make_error(checker, location);
  }
  const bool is_fine = keeps_memory_qualifiers(checker, *argument, parameter) &&
                       (direction == Direction::In || check_writable(checker, *argument, "pass as an output"));
  if (!is_fine) return make_error(checker, location);
  if (Variable* variable = root_variable(*argument);
      variable != nullptr && parameter.qualifiers.has(Qualifier::SpirvByReference))
    variable->is_written = true;
  return direction == Direction::In ? try_convert(checker, argument, parameter.type) : argument;
}

Expression* make_own_call(Checker& checker, Location location, Function& function, CallArguments& arguments) {
  bool failed = function.result->is_error();
  for (size_t index = 0; index < function.parameters.size(); ++index) {
    arguments[index] = check_own_argument(checker, arguments[index], *function.parameters[index]);
    failed |= arguments[index]->is_error();
  }
  if (failed) return make_error(checker, location);
  Expression* call = make_expression(checker, ExpressionKind::Call, location, function.result, arguments);
  call->function = &function;
  call->has_effects = true;
  call->precision = function.result_qualifiers.precision;
  call->is_nonuniform = function.result_qualifiers.has(Qualifier::NonUniform);
  if (function.instruction != nullptr) {
    check_spirv_call(checker, *call);
  } else {
    note_call(checker, function, location);
  }
  return call;
}

void report_failed_call(Checker& checker, Location location, const OwnOverloads& overloads, OverloadChoice choice,
                        const CallArguments& arguments) {
  Messages& messages = checker.messages;
  if (was_skipped(checker, overloads.functions[0]->name)) return;  // an overload may be lost
  const std::string_view name = checker.names[overloads.functions[0]->name];
  if (choice.best >= 0) {
    messages.error(location, "the call of '{}' with {} is ambiguous", name, argument_types(checker, arguments));
    for (const int index : {choice.best, choice.rival})
      messages.note(overloads.functions[index]->location, "it could be '{}'",
                    prototype_of(checker, *overloads.functions[index]));
    return;
  }
  messages.error(location, "no function '{}' takes {}", name, argument_types(checker, arguments));
  constexpr size_t most_candidates = 16;
  for (size_t index = 0; index < std::min(overloads.functions.size(), most_candidates); ++index) {
    messages.note(overloads.functions[index]->location, "not '{}': {}",
                  prototype_of(checker, *overloads.functions[index]),
                  why_not_accepted(checker, overloads.signatures[index], arguments));
  }
}

bool takes_exactly(const Function& function, const CallArguments& arguments) {
  if (arguments.size() != function.parameters.size() &&
      (function.instruction == nullptr || !function.instruction->variadic ||
       arguments.size() < function.parameters.size()))
    return false;
  return std::ranges::equal(function.parameters, std::span(arguments).first(function.parameters.size()), {},
                            &Variable::type, &Expression::type);
}

Expression* check_own_call(Checker& checker, Location location, Function* first, CallArguments& arguments) {
  for (Function* function = first; function != nullptr; function = function->next_overload) {
    if (takes_exactly(*function, arguments)) return make_own_call(checker, location, *function, arguments);
  }
  const std::string_view name = checker.names[first->name];
  const OwnOverloads overloads(first);
  const OverloadChoice choice = choose_overload(checker, overloads.signatures, arguments);
  if (choice.best < 0 && overloads.has_mistake()) return make_error(checker, location);
  // As in glslang, the two sets are never ranked together: a built-in that needs a conversion is the last resort.
  if (is_builtin_function(name) && (choice.best < 0 || has_exact_builtin(checker, name, arguments)))
    return check_builtin_call(checker, location, name, arguments);
  if (choice.best >= 0 && choice.rival < 0)
    return make_own_call(checker, location, *overloads.functions[choice.best], arguments);
  report_failed_call(checker, location, overloads, choice, arguments);
  return make_error(checker, location);
}

Expression* check_nonuniform(Checker& checker, Location location, const CallArguments& arguments) {
  if (!checker.dialect.require(location, {Extension::EXT_nonuniform_qualifier}, "'nonuniformEXT'"))
    return make_error(checker, location);
  if (arguments.size() != 1 || arguments[0]->type->is_void()) {
    checker.messages.error(location, "'nonuniformEXT' takes one value");
    return make_error(checker, location);
  }
  Expression* value = arguments[0];
  if (value->is_constant_expression()) return value;
  // A sampler's constructor has to stay where it is used.
  if (value->kind != ExpressionKind::Construct || value->type->kind != TypeKind::SampledTexture) {
    value = make_expression(checker, ExpressionKind::NonUniform, location, value->type, {value});
    value->precision = arguments[0]->precision;
  }
  value->is_nonuniform = true;
  return value;
}

// GL_NV_cooperative_matrix2 passes functions by name.
Expression* check_function_name(Checker& checker, const syntax::Expression& argument) {
  if (argument.kind != syntax::ExpressionKind::Identifier) return nullptr;
  const Symbol symbol = checker.scopes.find(argument.as<syntax::Identifier>().name);
  if (symbol.kind != Symbol::Kind::Functions) return nullptr;
  Expression* node = make_expression(checker, ExpressionKind::FunctionName, argument.location, void_type());
  node->function = symbol.functions;
  note_call(checker, *symbol.functions, argument.location);
  return node;
}

void report_unknown_function(Checker& checker, Location location, Name name) {
  if (was_skipped(checker, name)) return;
  checker.messages.error(location, "the function '{}' is not declared", checker.names[name]);
  NearestSpelling nearest(checker.names[name]);
  for (const Function* function : checker.code.functions) nearest.consider(checker.names[function->name]);
  for (const std::string_view builtin : builtin_function_names()) nearest.consider(builtin);
  checker.messages.did_you_mean(nearest.best());
}

}  // namespace

Expression* check_call(Checker& checker, const syntax::Call& call) {
  const syntax::TypeSpecifier& callee = call.callee;
  const Location location = call.location;
  const Symbol symbol = checker.scopes.find(callee.name);
  const bool is_own = symbol.kind == Symbol::Kind::Functions;
  const bool is_constructor = !callee.name || !callee.array_sizes.empty() || !callee.parameters.empty() ||
                              (!is_own && is_type_name(checker, callee.name, location));
  const Type* type = is_constructor ? resolve_type(checker, callee) : nullptr;
  const std::string_view name = checker.names[callee.name];
  const bool takes_functions = !is_constructor && !is_own && checker.dialect.enabled(Extension::NV_cooperative_matrix2);

  CallArguments arguments;
  for (const syntax::Expression* argument : call.arguments) {
    Expression* checked = takes_functions ? check_function_name(checker, *argument) : nullptr;
    if (checked == nullptr)
      checked = is_constructor ? check_expression(checker, *argument) : check_unread(checker, *argument);
    arguments.push_back(checked);
  }
  if (!is_constructor && !is_own) {
    if (symbol && symbol.kind != Symbol::Kind::BlockName) {
      checker.messages.error(location, "'{}' is not a function", name);
      checker.messages.note(symbol.location, "this declaration is in scope");
      return make_error(checker, location);
    }
    if (!is_builtin_function(name) && name != "nonuniformEXT") {
      report_unknown_function(checker, location, callee.name);
      return make_error(checker, location);
    }
  }
  if (std::ranges::any_of(arguments, &Expression::is_error)) return make_error(checker, location);
  if (is_constructor) return check_constructor(checker, location, type, arguments);
  if (is_own) return check_own_call(checker, location, symbol.functions, arguments);
  if (name == "nonuniformEXT") return check_nonuniform(checker, location, arguments);
  return check_builtin_call(checker, location, name, arguments);
}

}  // namespace sheen::glsl
