#include "glsl/check/builtin_constants.h"

#include "glsl/check/declarations.h"
#include "glsl/check/nodes.h"

namespace sheen::glsl {
namespace {

struct BuiltinConstant {
  enum class Kind : uint8_t { Signed, Unsigned, Limit, LimitByAxis };
  char name[56];
  Kind kind;
  int32_t value;
  Availability availability = in_every_version;
};

constexpr auto builtin_constants = [] {
  using enum BuiltinConstant::Kind;
  using enum Extension;
  constexpr Availability scopes{130, 310};
  return std::to_array<BuiltinConstant>({
#include "glsl/check/builtin_constants.inc"
  });
}();

constexpr std::string_view workgroup_size_name = "gl_WorkGroupSize";

Expression* value_of_builtin(Checker& checker, const BuiltinConstant& row) {
  const std::string_view limit = std::string_view(row.name).substr(3);
  const auto on_axis = [&](char axis) { return Component::of_integer(checker.limits[formatted("{}{}", limit, axis)]); };
  switch (row.kind) {
    case BuiltinConstant::Kind::Signed: return make_int_constant(checker, {}, row.value);
    case BuiltinConstant::Kind::Unsigned:
      return make_constant(checker, {}, uint_type(), {Component::of_integer(row.value)});
    case BuiltinConstant::Kind::Limit: return make_int_constant(checker, {}, checker.limits[limit]);
    default: return make_constant(checker, {}, basic_type(Base::Int, 3), {on_axis('X'), on_axis('Y'), on_axis('Z')});
  }
}

Variable* make_workgroup_size(Checker& checker, Name name, Location location) {
  if (!checker.modes.has_size())
    checker.messages.error(location, "'gl_WorkGroupSize' has no value before `layout(local_size_x = ...) in;`");
  const Qualifiers qualifiers{Storage::Global, Precision::High, Qualifier::Const};
  checker.declared.workgroup_size = make_variable(checker, name, {}, basic_type(Base::Uint, 3), qualifiers);
  update_workgroup_size(checker);
  return checker.declared.workgroup_size;
}

}  // namespace

Variable* make_builtin_constant(Checker& checker, Name name, Location location) {
  const std::string_view spelling = checker.names[name];
  if (spelling == workgroup_size_name && includes(in_stage::workgroups, checker.dialect.stage))
    return make_workgroup_size(checker, name, location);
  for (const BuiltinConstant& row : builtin_constants) {
    if (spelling != row.name) continue;
    require_word(checker.dialect, row.availability, location, spelling);
    checker.modes.opacity_micromaps |= row.availability.extensions[0] == Extension::EXT_opacity_micromap;
    Expression* value = value_of_builtin(checker, row);
    const bool is_mediump = checker.dialect.es && row.kind == BuiltinConstant::Kind::Limit;
    Variable* constant =
        make_variable(checker, name, {}, value->type,
                      {Storage::Global, is_mediump ? Precision::Medium : Precision::None, Qualifier::Const});
    constant->value = value;
    return constant;
  }
  return nullptr;
}

void add_builtin_constant_names(std::vector<std::string_view>& names) {
  names.push_back(workgroup_size_name);
  for (const BuiltinConstant& row : builtin_constants) names.emplace_back(row.name);
}

void update_workgroup_size(Checker& checker) {
  Variable* variable = checker.declared.workgroup_size;
  if (variable == nullptr) return;
  std::array<Component, 3> size;
  for (size_t axis = 0; axis < size.size(); ++axis) {
    size[axis] = {checker.modes.local_size[axis].value_or(1)};
    if (checker.modes.local_size_id[axis]) variable->is_specialization_constant = true;
  }
  variable->value = make_constant(checker, {}, variable->type, size);
}

}  // namespace sheen::glsl
