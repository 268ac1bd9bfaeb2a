#include "glsl/check/declarations.h"

#include "glsl/check/blocks.h"
#include "glsl/check/expressions.h"
#include "glsl/check/extents.h"
#include "glsl/check/nodes.h"
#include "glsl/check/precision.h"
#include "glsl/check/redeclarations.h"
#include "glsl/check/resolve_type.h"
#include "glsl/check/shader_layout.h"
#include "glsl/check/storage_rules.h"

namespace sheen::glsl {
namespace {

void check_variable_qualifiers(Checker& checker, const WrittenQualifiers& written) {
  refuse_qualifiers(checker, written, Qualifier::SpirvByReference | Qualifier::SpirvLiteral,
                    "anything but a parameter");
  refuse_qualifiers(checker, written, Qualifier::PerTask, "anything but a block");
  if (checker.scopes.is_global()) {
    check_global_storage(checker, written);
    check_interface_qualifiers(checker, written, written.given.storage);
    if ((written.storage_keyword != nullptr && written.given.storage != Storage::Input) ||
        written.given.has(Qualifier::Const))
      refuse_qualifiers(checker, written, Qualifier::NonUniform, "a variable with this storage");
  } else {
    refuse_storage(checker, written, "a variable in a function");
    refuse_layout(checker, written, "a variable in a function");
    refuse_qualifiers(checker, written,
                      interpolation_qualifiers | auxiliary_qualifiers | Qualifier::PerPrimitive | Qualifier::Invariant,
                      "a variable in a function");
  }
}

bool may_have_initializer(Checker& checker, const Variable& variable, const syntax::Expression& initializer) {
  const bool is_null = initializer.kind == syntax::ExpressionKind::InitializerList &&
                       initializer.as<syntax::InitializerList>().elements.empty();
  const Storage storage = variable.storage();
  if (storage == Storage::Shared && !is_null) {
    checker.messages.error(initializer.location, "a shared variable can be initialised only with `{{}}`");
  } else if (storage != Storage::Local && storage != Storage::Global && storage != Storage::Shared) {
    checker.messages.error(initializer.location, "a variable that is '{}' cannot have an initialiser",
                           storage_name(storage));
  } else if (variable.type->holds.any(Holds::Opaque)) {
    checker.messages.error(initializer.location, "'{}' cannot be initialised", type_name(checker.names, variable.type));
  } else {
    return true;
  }
  return false;
}

// A cooperative matrix with a constant in each element. It has no list of components, so each use builds it again.
bool is_filled_matrix(const Expression& value) {
  return value.kind == ExpressionKind::Construct && value.type->is_cooperative_matrix() &&
         value.operand(0).is_constant_expression();
}

void initialize_variable(Checker& checker, Variable& variable, const syntax::Expression& written) {
  if (!may_have_initializer(checker, variable, written)) return;
  Expression* value = variable.initializer = check_initializer(checker, written, variable.type);
  const bool is_const = variable.qualifiers.has(Qualifier::Const);
  if (value->is_error()) {
    if (is_const || variable.type->holds.any(Holds::Unsized)) variable.type = error_type();
    return;
  }
  if (variable.type->holds.any(Holds::Unsized)) variable.type = value->type;
  push_precision(*value, variable.qualifiers.precision);
  const bool is_global = checker.scopes.is_global();
  if (is_const && value->is_constant_expression()) {
    variable.value = value;
    variable.is_specialization_constant = !value->is_constant();
    if (variable.qualifiers.layout.constant_id && is_global)
      make_specialization_constant(checker, variable, variable.location);
  } else if (is_const && is_global && is_filled_matrix(*value)) {
    variable.alias = std::exchange(variable.initializer, nullptr);
  } else if (is_const && is_global) {
    checker.messages.error(written.location, "the initialiser of a global constant must be a constant expression");
    variable.type = error_type();
  } else if (is_const) {
    require_available(checker.dialect, {420, 0, {Extension::ARB_shading_language_420pack}}, written.location,
                      "a 'const' variable whose value is not a constant");
  } else if (is_global && !value->is_constant_expression()) {
    require_available(checker.dialect, {100, 0, {Extension::EXT_shader_non_constant_global_initializers}},
                      written.location, "a global whose initialiser is not a constant");
  }
}

// `float a[]; float a[4];`
bool gives_size_to_earlier(Checker& checker, const Variable& again) {
  const Symbol symbol = checker.scopes.find_in_this_scope(again.name);
  if (symbol.kind != Symbol::Kind::Variable || checker.dialect.es) return false;
  Variable& earlier = *symbol.variable;
  if (!earlier.type->is_array() || !again.type->is_array() || earlier.type->element != again.type->element)
    return false;
  if (!earlier.type->is_unsized_array())
    return is_arrayed_interface(checker.dialect.stage, earlier.qualifiers) &&
           (again.type == earlier.type || again.type->is_unsized_array());
  if (!again.type->is_unsized_array())
    earlier.type = fix_size(checker, earlier.type, again.type->length, again.name, again.location);
  return true;
}

void check_variable_shape(Checker& checker, Variable& variable) {
  const std::string_view name = checker.names[variable.name];
  if (variable.type->is_void()) {
    checker.messages.error(variable.location, "the variable '{}' cannot be 'void'", name);
  } else if (variable.qualifiers.has(Qualifier::Const) && without_arrays(variable.type)->is_reference()) {
    checker.messages.error(variable.location, "the reference '{}' cannot be 'const'", name);
  } else if (has_unsized_inner_level(variable.type) ||
             (variable.type->is_unsized_array() && !may_be_unsized(checker, variable))) {
    checker.messages.error(variable.location, "the array '{}' needs a size or an initialiser", name);
  } else {
    return;
  }
  variable.type = error_type();
}

Variable* declare_one_variable(Checker& checker, const WrittenQualifiers& written, const Qualifiers& qualifiers,
                               const Type* line_type, const syntax::Declarator& declarator) {
  const Type* type =
      with_format(checker, with_array_sizes(checker, line_type, declarator.array_sizes), qualifiers.layout.format);
  const bool is_global = checker.scopes.is_global();
  if (is_global && checker.names[declarator.name].starts_with("gl_") && qualifiers.decorations == nullptr &&
      redeclare_builtin_variable(checker, written, declarator, type))
    return nullptr;
  if (is_global) refuse_shader_layout(checker, written);
  Variable& variable = *make_variable(checker, declarator.name, declarator.location, type, qualifiers);
  if (declarator.initializer != nullptr) {
    if (type->is_void()) check_variable_shape(checker, variable);
    initialize_variable(checker, variable, *declarator.initializer);
  } else if (qualifiers.has(Qualifier::Const)) {
    if (!type->is_error())
      checker.messages.error(declarator.location, "the constant '{}' needs an initialiser",
                             checker.names[declarator.name]);
    variable.type = error_type();
  } else if (gives_size_to_earlier(checker, variable)) {
    return nullptr;
  }
  check_variable_shape(checker, variable);
  is_global ? add_global(checker, written, variable) : check_plain_variable_type(checker, variable);
  add_to_scope(checker, variable);
  return &variable;
}

void declare_qualifiers_alone(Checker& checker, const syntax::QualifierDeclaration& declaration) {
  const WrittenQualifiers written = read_qualifiers(checker, declaration.qualifiers);
  if (declaration.names.empty()) declare_shader_layout(checker, written, declaration.location);
  for (const syntax::Declarator& name : declaration.names) {
    if (written.given.layout.buffer_reference && written.given.storage == Storage::Buffer &&
        checker.scopes.is_global()) {
      declare_reference_ahead(checker, name);
    } else if (!is_type_name(checker, name.name, name.location)) {  // `const int;` declares nothing
      add_qualifiers(checker, written, name);
    }
  }
  if (!checker.scopes.is_global())
    refuse_qualifiers(checker, written, Qualifier::Invariant, "a declaration in a function");
}

}  // namespace

std::vector<Variable*> declare_variables(Checker& checker, const syntax::Variables& declaration) {
  const WrittenQualifiers written = read_qualifiers(checker, declaration.qualifiers);
  const Type* line_type = resolve_type(checker, declaration.type);
  check_variable_qualifiers(checker, written);
  Qualifiers qualifiers = written.given;
  if (!checker.scopes.is_global()) {
    qualifiers.storage = Storage::Local;
  } else if (qualifiers.storage == Storage::Local || qualifiers.storage == Storage::ParameterInOut) {
    qualifiers.storage = Storage::Global;
  }
  qualifiers.precision = check_precision(checker, written.given.precision, line_type, declaration.type.location);
  std::vector<Variable*> variables;
  if (declaration.declarators.empty()) refuse_shader_layout(checker, written);
  for (const syntax::Declarator& declarator : declaration.declarators) {
    if (Variable* variable = declare_one_variable(checker, written, qualifiers, line_type, declarator))
      variables.push_back(variable);
  }
  return variables;
}

std::vector<Variable*> declare(Checker& checker, const syntax::Declaration& declaration) {
  switch (declaration.kind) {
    case syntax::DeclarationKind::Variables: return declare_variables(checker, declaration.as<syntax::Variables>());
    case syntax::DeclarationKind::Block: declare_block(checker, declaration.as<syntax::Block>()); break;
    case syntax::DeclarationKind::Precision:
      declare_default_precision(checker, declaration.as<syntax::Precision>());
      break;
    case syntax::DeclarationKind::Qualifiers:
      declare_qualifiers_alone(checker, declaration.as<syntax::QualifierDeclaration>());
      break;
    case syntax::DeclarationKind::Function: break;
  }
  return {};
}

}  // namespace sheen::glsl
