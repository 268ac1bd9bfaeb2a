// Chooses the overload of a call, and makes its node.
#include "glsl/builtins/builtins.h"
#include "glsl/builtins/call.h"
#include "glsl/builtins/matching.h"
#include "glsl/check/access.h"
#include "glsl/check/conversions.h"
#include "glsl/check/declarations.h"
#include "glsl/check/nodes.h"
#include "glsl/check/precision.h"
#include "support/small_vector.h"

namespace sheen::glsl {
namespace {

template <class Fits>
bool is_candidate(const Checker& checker, const Overload& overload, Arguments arguments, Fits fits_parameter) {
  if (!overload.takes(arguments.size())) return false;
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (!fits_parameter(overload.parameter(index), *arguments[index])) return false;
  }
  return exists_in(checker.dialect, overload);
}

const Overload* find_exact_overload(const Checker& checker, std::span<const Overload> overloads, Arguments arguments) {
  for (const Overload& overload : overloads) {
    if (is_candidate(checker, overload, arguments, fits_exactly)) return &overload;
  }
  return nullptr;
}

// Null after a message.
const Overload* choose_by_conversions(Checker& checker, Location location, std::span<const Overload> overloads,
                                      Arguments arguments) {
  const auto converts = [&](const BuiltinParameter& parameter, const Expression& argument) {
    return fits(checker, parameter, argument);
  };
  SmallVector<const Overload*> candidates;
  for (const Overload& overload : overloads) {
    if (is_candidate(checker, overload, arguments, converts)) candidates.push_back(&overload);
  }
  // One that needs another extension is chosen only to say so.
  const auto is_off = [&](const Overload* one) {
    return !is_available(checker.dialect, one->section().availability, location);
  };
  if (!std::ranges::all_of(candidates, is_off))
    candidates.resize(candidates.size() - std::ranges::remove_if(candidates, is_off).size());
  if (candidates.empty()) {
    report_no_overload(checker, location, overloads, arguments);
    return nullptr;
  }
  if (candidates.size() == 1) return candidates[0];

  SmallVector<FormalParameter, 64> formals;
  for (const Overload* candidate : candidates) {
    for (size_t index = 0; index < arguments.size(); ++index) {
      const BuiltinParameter& parameter = candidate->parameter(index);
      formals.push_back(
          {parameter.converts() ? with_base(arguments[index]->type, parameter.base) : arguments[index]->type,
           parameter.is_written() ? Direction::Out : Direction::In});
    }
  }
  SmallVector<Signature> signatures;
  for (size_t index = 0; index < candidates.size(); ++index)
    signatures.push_back({&formals[index * arguments.size()], arguments.size()});
  const OverloadChoice choice = choose_overload(checker, signatures, arguments);
  if (choice.rival < 0) return candidates[choice.best];
  checker.messages.error(location, "the call of '{}' with {} is ambiguous", overloads[0].name(),
                         argument_types(checker, arguments));
  for (const int index : {choice.best, choice.rival})
    checker.messages.note(Location{}, "it could be {}", spelled_signature(checker, *candidates[index]));
  return nullptr;
}

// The others may be specialisation constants, since the instruction takes them by their ids.
bool must_be_known_now(Role role) { return role != Role::None && role != Role::Layout && role != Role::Offsets; }

void pass_argument(Checker& checker, const BuiltinCall& call, size_t index, Expression*& argument) {
  const BuiltinParameter& parameter = call.overload.parameter(index);
  if (parameter.is_written()) check_writable(checker, *argument, "write a result to");
  if (parameter.passing == Passing::Out || parameter.passing == Passing::Pointer) return;
  if (parameter.converts()) argument = convert_components(checker, argument, parameter.base);
  if (parameter.passing != Passing::Const || argument->is_constant()) return;
  if (!argument->is_constant_expression()) {
    checker.messages.error(argument->location, "argument {} of '{}' must be a constant", index + 1, call.name());
  } else if (must_be_known_now(parameter.role)) {
    checker.messages.error(argument->location, "argument {} of '{}' cannot depend on a specialisation constant",
                           index + 1, call.name());
  }
}

// Null if there is none. It reports long vectors of different lengths.
const Type* find_long_vector(Checker& checker, const BuiltinCall& call) {
  const Type* first = nullptr;
  for (size_t index = 0; index < call.size(); ++index) {
    if (!call.overload.parameter(index).is_long_vector()) continue;
    const Expression& argument = call.argument(index);
    if (first == nullptr) first = argument.type;
    if (!have_same_shape(first, argument.type))
      checker.messages.error(argument.location, "the vectors that '{}' takes must have one length", call.name());
  }
  return first;
}

const Type* result_type(Checker& checker, const BuiltinCall& call) {
  const BuiltinParameter& result = call.overload.result();
  const Type* long_vector = find_long_vector(checker, call);
  if (result.is_long_vector()) return with_base(long_vector, result.base);
  if (result.is_numeric()) return numeric_type(checker, result);
  if (call.form() == Form::NewTensor) return tensor_type(checker, call.node.location, result.kind, call.node.operands);
  return call.has(Role::Like) ? call.argument(Role::Like).type : void_type();
}

bool gives_texels(Form form) { return form >= Form::Sample && form <= Form::Fetch; }

// The operation has the highest precision among its arguments and parameters. The result has that too, unless its
// declaration or a texture gives it another.
void assign_precision(const Dialect& dialect, const BuiltinCall& call, Expression& node) {
  Precision operation = Precision::None;
  for (size_t index = 0; index < call.size(); ++index) {
    const BuiltinParameter& parameter = call.overload.parameter(index);
    if (parameter.role == Role::Position || parameter.role == Role::Count) continue;
    operation = std::max({operation, parameter.precision, call.argument(index).precision});
  }
  if (operation != Precision::None) {
    for (Expression* argument : node.operands) push_precision(*argument, operation);
  }
  Precision declared = call.overload.result().precision;
  // Only GLSL ES lowers the precision of results such as bitCount's.
  if (is_relaxed(declared) && !dialect.es) declared = Precision::None;
  if (gives_texels(call.form())) operation = call.argument(0).precision;
  if (has_precision(node.type)) node.precision = declared == Precision::None ? operation : declared;
  // A packed word, a size or what an atomic read must keep its bits, whatever it was computed from.
  const bool is_exact = declared == Precision::High || call.form() == Form::Atomic;
  node.operation_precision = is_exact ? Precision::High : operation;
}

bool has_effects(const BuiltinCall& call) {
  for (size_t index = 0; index < call.overload.parameter_count; ++index) {
    if (call.overload.parameter(index).is_written()) return true;
  }
  return call.op() != Op::Nop && has_trait(call.op(), Trait::Writes);  // Nop stands for a way of sampling
}

}  // namespace

bool has_exact_builtin(Checker& checker, std::string_view name, Arguments arguments) {
  const Location location = arguments.empty() ? Location{UINT32_MAX} : arguments[0]->location;
  const Overload* overload = find_exact_overload(checker, overloads_named(name), arguments);
  return overload != nullptr && is_available(checker.dialect, overload->section().availability, location);
}

Expression* check_builtin_call(Checker& checker, Location location, std::string_view name, Arguments arguments) {
  const std::span<const Overload> overloads = overloads_named(name);
  const Overload* overload = find_exact_overload(checker, overloads, arguments);
  if (overload == nullptr) overload = choose_by_conversions(checker, location, overloads, arguments);
  if (overload == nullptr) return make_error(checker, location);

  const size_t earlier_errors = checker.messages.error_count();
  const auto failed = [&] { return checker.messages.error_count() != earlier_errors; };
  require_word(checker.dialect, overload->section().availability, location, name);
  Expression* node = make_expression(checker, ExpressionKind::BuiltinCall, location, void_type(), arguments);
  node->builtin = static_cast<uint32_t>(overload - all_overloads().data());
  const BuiltinCall call(*node);
  for (size_t index = 0; index < call.size(); ++index) pass_argument(checker, call, index, node->operands[index]);
  if (!failed()) node->type = result_type(checker, call);
  if (!failed()) check_argument_rules(checker, call);
  if (failed()) return make_error(checker, location);

  assign_precision(checker.dialect, call, *node);
  if (has_effects(call)) node->has_effects = true;
  Expression* folded = fold_builtin_call(checker, call);
  return folded != nullptr ? folded : node;
}

}  // namespace sheen::glsl
