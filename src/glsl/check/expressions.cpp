#include "glsl/check/expressions.h"

#include <algorithm>

#include "glsl/builtins/builtins.h"
#include "glsl/check/access.h"
#include "glsl/check/calls.h"
#include "glsl/check/conversions.h"
#include "glsl/check/declarations.h"
#include "glsl/check/nodes.h"
#include "glsl/check/operators.h"
#include "glsl/check/selectors.h"
#include "support/small_vector.h"

namespace sheen::glsl {
namespace {

Base base_of_literal(syntax::LiteralType type) {
  switch (type) {
    case syntax::LiteralType::Bool: return Base::Bool;
    case syntax::LiteralType::Int16: return Base::Int16;
    case syntax::LiteralType::Uint16: return Base::Uint16;
    case syntax::LiteralType::Int: return Base::Int;
    case syntax::LiteralType::Uint: return Base::Uint;
    case syntax::LiteralType::Int64: return Base::Int64;
    case syntax::LiteralType::Uint64: return Base::Uint64;
    case syntax::LiteralType::Float16: return Base::Float16;
    case syntax::LiteralType::Float: return Base::Float;
    default: return Base::Double;
  }
}

Expression* check_literal(Checker& checker, const syntax::Literal& literal) {
  if (literal.type == syntax::LiteralType::String) {
    Expression* node = make_expression(checker, ExpressionKind::String, literal.location, string_type());
    node->text = checker.make(literal.text.substr(0, literal.text.find('\0')));  // SPIR-V's strings end there
    return node;
  }
  const Base base = base_of_literal(literal.type);
  const Component value =
      is_floating(base) ? Component::of_real(literal.real) : from_stored_bits(literal.integer, base);
  Expression* node = make_constant(checker, literal.location, basic_type(base), {value});
  node->is_literal = true;
  return node;
}

void report_unknown_name(Checker& checker, Name name, Location location) {
  const std::string_view spelling = checker.names[name];
  checker.messages.error(location, "'{}' is not declared", spelling);
  NearestSpelling nearest(spelling);
  for (const std::string_view visible : visible_names(checker)) nearest.consider(visible);
  for (const char* keyword : {"true", "false", "return", "break", "continue", "discard"}) nearest.consider(keyword);
  checker.messages.did_you_mean(nearest.best());
  checker.code.unknown_names.push_back(name);
}

Expression* check_identifier(Checker& checker, const syntax::Identifier& identifier) {
  const Location location = identifier.location;
  const Name name = identifier.name;
  const Symbol symbol = look_up(checker, name, location);
  if (symbol.kind == Symbol::Kind::Variable) return make_variable_use(checker, location, *symbol.variable);
  if (symbol.kind == Symbol::Kind::Member)
    return select_member(checker, location, make_variable_use(checker, location, *symbol.variable), symbol.member);
  const std::string_view spelling = checker.names[name];
  if (symbol.kind == Symbol::Kind::BlockName) {
    checker.messages.error(location, "'{}' is the name of a block, not of its instance", spelling);
  } else if (is_type_name(checker, name, location)) {
    checker.messages.error(location, "'{}' is a type, not a value", spelling);
  } else if (symbol.kind == Symbol::Kind::Functions || is_builtin_function(spelling)) {
    checker.messages.error(location, "'{}' is a function, not a variable", spelling);
  } else if (!was_skipped(checker, name) && std::ranges::count(checker.code.unknown_names, name) == 0) {
    report_unknown_name(checker, name, location);
  }
  return make_error(checker, location);
}

Expression* make_sequence(Checker& checker, Location location, std::span<Expression* const> parts) {
  const Expression& last = *parts.back();
  if (std::ranges::any_of(parts, &Expression::is_error)) return make_error(checker, location);
  if (last.type->holds.any(Holds::Opaque | Holds::Unsized) || last.type->kind == TypeKind::String) {
    checker.messages.error(location, "',' cannot give a '{}'", type_name(checker.names, last.type));
    return make_error(checker, location);
  }
  Expression* node = make_expression(checker, ExpressionKind::Sequence, location, last.type, parts);
  node->precision = last.precision;
  return node;
}

Expression* check_chain(Checker& checker, const syntax::Binary& chain) {
  Expression* left = check_expression(checker, *chain.first);
  SmallVector<Expression*, 4> sequence;  // what precedes `left`, across commas
  const auto close_sequence = [&] {
    if (sequence.empty()) return;
    sequence.push_back(left);
    left = make_sequence(checker, chain.location, sequence);
    sequence.clear();
  };
  for (const syntax::Binary::Step& step : chain.steps) {
    Expression* right = check_expression(checker, *step.right);
    if (step.op == syntax::Operator::Comma) {
      sequence.push_back(std::exchange(left, right));
    } else {
      close_sequence();
      left = check_binary(checker, step.location, step.op, left, right);
    }
  }
  close_sequence();
  return left;
}

Expression* check_method_call(Checker& checker, const syntax::MethodCall& call) {
  Expression* base = check_unread(checker, *call.base);
  const bool is_wide = checker.names[call.name] == "length64";
  if (is_wide && !checker.dialect.require(call.location, {Extension::EXT_shader_64bit_indexing}, "'length64'"))
    return make_error(checker, call.location);
  if (!is_wide && checker.names[call.name] != "length") {
    checker.messages.error(call.location, "there is no method '{}'; the only one is 'length'",
                           checker.names[call.name]);
  } else if (!call.arguments.empty()) {
    checker.messages.error(call.location, "'length' takes no arguments");
  } else {
    const Base result = is_wide ? Base::Int64 : Base::Int;
    return convert_components(checker, check_length(checker, call.location, base, result), result);
  }
  return make_error(checker, call.location);
}

}  // namespace

// Operands are checked in statements of their own, so that messages and built-in variables come in the source's order.
Expression* check_unread(Checker& checker, const syntax::Expression& syntax) {
  using Kind = syntax::ExpressionKind;
  const Location location = syntax.location;
  switch (syntax.kind) {
    case Kind::Error: break;
    case Kind::Literal: return check_literal(checker, syntax.as<syntax::Literal>());
    case Kind::Identifier: return check_identifier(checker, syntax.as<syntax::Identifier>());
    case Kind::Binary: return check_chain(checker, syntax.as<syntax::Binary>());
    case Kind::MethodCall: return check_method_call(checker, syntax.as<syntax::MethodCall>());
    case Kind::Call: return check_call(checker, syntax.as<syntax::Call>());
    case Kind::Unary: {
      const auto& unary = syntax.as<syntax::Unary>();
      return check_unary(checker, location, unary.op, check_expression(checker, *unary.operand));
    }
    case Kind::Assignment: {
      const auto& assignment = syntax.as<syntax::Assignment>();
      Expression* target = check_unread(checker, *assignment.target);
      return check_assignment(checker, location, assignment.op, target, check_expression(checker, *assignment.value));
    }
    case Kind::Conditional: {
      const auto& conditional = syntax.as<syntax::Conditional>();
      Expression* condition = check_expression(checker, *conditional.condition);
      Expression* if_true = check_expression(checker, *conditional.if_true);
      return check_conditional(checker, location, condition, if_true, check_expression(checker, *conditional.if_false));
    }
    case Kind::Index: {
      const auto& index = syntax.as<syntax::Index>();
      Expression* base = check_unread(checker, *index.base);
      return check_index(checker, location, base, check_unread(checker, *index.index));
    }
    case Kind::Member: {
      const auto& member = syntax.as<syntax::Member>();
      return check_field(checker, location, check_unread(checker, *member.base), member.name);
    }
    case Kind::InitializerList: checker.messages.error(location, "a list in braces can only initialise a variable");
  }
  return make_error(checker, location);
}

Expression* check_expression(Checker& checker, const syntax::Expression& syntax) {
  Expression* value = check_unread(checker, syntax);
  return check_readable(checker, *value) ? value : make_error(checker, syntax.location);
}

Expression* check_integer_constant(Checker& checker, const syntax::Expression& syntax, std::string_view what) {
  Expression* value = check_expression(checker, syntax);
  if (value->is_error()) return value;
  if (!value->type->is_scalar() || !is_integer(value->type->base)) {
    checker.messages.error(syntax.location, "{} must be an integer, and this has type '{}'", what,
                           type_name(checker.names, value->type));
  } else if (!value->is_constant_expression()) {
    checker.messages.error(syntax.location, "{} must be a constant expression", what);
  } else {
    return value;
  }
  return make_error(checker, syntax.location);
}

std::optional<int64_t> check_known_integer(Checker& checker, const syntax::Expression& syntax, std::string_view what) {
  const Expression* value = check_integer_constant(checker, syntax, what);
  if (value->known == Known::AtSpecialization)
    checker.messages.error(syntax.location, "{} cannot depend on a specialisation constant", what);
  return integer_value(*value);
}

}  // namespace sheen::glsl
