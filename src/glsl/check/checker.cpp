#include "glsl/check/checker.h"

#include <algorithm>

#include "glsl/check/builtin_variables.h"
#include "glsl/check/declarations.h"
#include "glsl/check/resolve_type.h"

namespace sheen::glsl {

Checker::Checker(const Compilation& shared, const syntax::Unit& parsed)
    : compilation(shared),
      unit(parsed),
      names(compilation.names),
      messages(compilation.messages),
      dialect(compilation.dialect),
      limits(compilation.options.limits) {
  modes.vulkan_memory_model = dialect.pragmas.use_vulkan_memory_model;
  modes.storage_buffer_class = dialect.pragmas.use_storage_buffer || dialect.target.spirv_minor >= 3;
}

Variable* make_variable(Checker& checker, Name name, Location location, const Type* type,
                        const Qualifiers& qualifiers) {
  return checker.make(Variable{
      .name = name, .location = location, .type = type, .qualifiers = qualifiers, .number = checker.variable_count++});
}

Symbol look_up(Checker& checker, Name name, Location location) {
  const Symbol symbol = checker.scopes.find(name);
  if (!symbol) return checker.names[name].starts_with("gl_") ? declare_builtin(checker, name, location) : symbol;
  if (symbol.kind == Symbol::Kind::Member)
    check_member_use(checker, symbol.variable->type->members()[symbol.member], location);
  return symbol;
}

std::vector<std::string_view> visible_names(const Checker& checker) {
  std::vector<std::string_view> names = builtin_variable_names(checker.dialect.stage);
  for (const Name name : checker.scopes.visible_names()) names.push_back(checker.names[name]);
  return names;
}

bool was_skipped(const Checker& checker, Name name) {
  return std::ranges::binary_search(checker.unit.skipped_names, name);
}

bool check_new_name(Checker& checker, Name name, Location location) {
  const std::string_view spelling = checker.names[name];
  if (spelling.starts_with("gl_") && !checker.dialect.enabled(Extension::EXT_spirv_intrinsics, location)) {
    checker.messages.error(location, "'{}' is reserved: names that start with 'gl_' are GLSL's own", spelling);
    return false;
  }
  const TypeKeyword* keyword = find_type_keyword(checker, name);
  if (keyword == nullptr) return true;
  const bool is_reserved = keyword->is_reserved && checker.dialect.at_least(400, 310);
  if (!is_reserved && !is_available(checker.dialect, keyword->availability, location)) return true;
  checker.messages.error(location, "'{}' is a type, and cannot name anything else", spelling);
  return false;
}

bool check_name_is_free(Checker& checker, Name name, Location location) {
  const Symbol earlier = checker.scopes.find_in_this_scope(name);
  if (!earlier) return true;
  checker.messages.error(location, "'{}' is already declared in this scope", checker.names[name]);
  if (earlier.location) checker.messages.note(earlier.location, "it is declared here");
  return false;
}

void add_to_scope(Checker& checker, Variable& variable) {
  if (!variable.name) return;
  check_new_name(checker, variable.name, variable.location);
  // After a clash, the uses that follow are likelier to mean the new one.
  const bool hides_functions = checker.scopes.find_in_this_scope(variable.name).kind == Symbol::Kind::Functions;
  if (check_name_is_free(checker, variable.name, variable.location) || !hides_functions)
    checker.scopes.add(variable.name,
                       {.kind = Symbol::Kind::Variable, .location = variable.location, .variable = &variable});
}

}  // namespace sheen::glsl
