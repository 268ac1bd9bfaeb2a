#include "glsl/check/redeclarations.h"

#include <algorithm>

#include "glsl/check/builtin_variables.h"
#include "glsl/check/declarations.h"
#include "glsl/check/extents.h"
#include "glsl/check/shader_layout.h"
#include "glsl/check/storage_rules.h"
#include "glsl/check/transform_feedback.h"

namespace sheen::glsl {
namespace {

bool can_be_redeclared(const Dialect& dialect, const BuiltinVariable& row) {
  using enum spv::BuiltIn;
  switch (row.built_in) {
    case Position:
    case PointSize: return !dialect.at_least(150, 310) && dialect.enabled(Extension::ARB_separate_shader_objects);
    case FragCoord:
    case FragDepth:
    case ClipDistance:
    case CullDistance:
    case Layer:
    case FragStencilRefEXT:
    case ShadingRateKHR:
    case PrimitiveShadingRateKHR:
    case PrimitiveIndicesNV:
    case PrimitivePointIndicesEXT:
    case PrimitiveLineIndicesEXT:
    case PrimitiveTriangleIndicesEXT: return true;
    case SampleMask: return row.storage == Storage::Output;
    default: return false;
  }
}

// The type that a built-in has after it is declared again with `written`.
const Type* redeclared_type(Checker& checker, const Type* known, const Type* written, Name name, Location location) {
  if (written == known || written->is_error()) return known;
  if (known->is_array() && written->is_array() && known->element == written->element) {
    if (written->is_unsized_array()) return known;
    if (known->is_unsized_array()) return fix_size(checker, known, written->length, name, location);
  }
  checker.messages.error(location, "'{}' has the type '{}', not '{}'", checker.names[name],
                         type_name(checker.names, known), type_name(checker.names, written));
  return known;
}

void apply_builtin_layout(Checker& checker, const ShaderLayoutItem& item, const BuiltinVariable& row, bool is_used) {
  using enum spv::ExecutionMode;
  const auto mode = item.setting == ShaderSetting::Mode ? static_cast<spv::ExecutionMode>(item.which) : Max;
  const bool is_of_depth = mode == DepthReplacing || (mode >= DepthGreater && mode <= DepthUnchanged);
  const bool is_of_position = mode == OriginUpperLeft || mode == PixelCenterInteger;
  if (!(row.built_in == spv::BuiltIn::FragDepth && is_of_depth) &&
      !(row.built_in == spv::BuiltIn::FragCoord && is_of_position)) {
    checker.messages.error(item.location, "'{}' does not apply to '{}'", checker.names[item.name], row.name);
  } else if (mode == PixelCenterInteger) {
    checker.messages.error(item.location, "Vulkan has no 'pixel_center_integer'; subtract 0.5 from 'gl_FragCoord.xy'");
  } else if (is_used && !checker.modes.has(mode)) {
    checker.messages.error(item.location, "'{}' must get its layout before it is used", row.name);
  } else if (mode != DepthReplacing) {
    add_execution_mode(checker, item);
  }
}

// Such as gl_MaxDrawBuffers.
bool is_builtin_scalar(const Variable& variable) {
  return !variable.location && variable.value != nullptr && variable.type->is_scalar() &&
         !variable.is_specialization_constant;
}

void redeclare_member(Checker& checker, Member& known, const Member& written) {
  known.type = redeclared_type(checker, known.type, written.type, written.name, written.location);
  known.location = written.location;
  const Qualifiers& given = written.qualifiers;
  LayoutQualifiers other = given.layout;
  other.xfb_buffer = other.xfb_offset = other.xfb_stride = other.stream = {};
  if (other != LayoutQualifiers{})
    checker.messages.error(written.location, "a built-in member takes no layout but that of transform feedback");
  if (given.has(Qualifier::Patch) ||
      given.has(Qualifier::PerPrimitive) != known.qualifiers.has(Qualifier::PerPrimitive))
    checker.messages.error(written.location, "'patch' and 'perprimitiveEXT' must be as they are in the built-in block");
  known.qualifiers.flags |= given.flags;
  known.qualifiers.layout = given.layout;
}

}  // namespace

bool redeclare_builtin_variable(Checker& checker, const WrittenQualifiers& written,
                                const syntax::Declarator& declarator, const Type* type) {
  const uint16_t number = find_builtin_variable(checker.dialect.stage, checker.names[declarator.name]);
  if (number == 0 || !can_be_redeclared(checker.dialect, builtin_variable(number))) return false;
  const BuiltinVariable& row = builtin_variable(number);
  const Location location = declarator.location;
  require_available(
      checker.dialect,
      {130, 320, {Extension::EXT_shader_io_blocks, Extension::OES_shader_io_blocks, Extension::EXT_conservative_depth}},
      location, "declaring a built-in variable again");
  const Symbol symbol = look_up(checker, declarator.name, location);
  if (symbol.variable == nullptr || symbol.variable->type->is_error()) return true;
  Variable& variable = *symbol.variable;
  Member* member = symbol.kind == Symbol::Kind::Member ? &variable.type->members()[symbol.member] : nullptr;
  const Type*& known = member != nullptr ? member->type : variable.type;
  known = redeclared_type(checker, known, type, declarator.name, location);

  if (written.given.storage != row.storage)
    checker.messages.error(location, "'{}' must be declared '{}'", row.name, storage_name(row.storage));
  if (declarator.initializer != nullptr) checker.messages.error(location, "'{}' cannot have an initialiser", row.name);
  if (written.has_object_layout())
    checker.messages.error(written.first_layout->location, "this layout does not apply to '{}'", row.name);
  const QualifierSet allowed =
      Qualifier::Invariant | Qualifier::Precise | Qualifier::Smooth | (variable.qualifiers.flags & Qualifier::Flat);
  refuse_qualifiers(checker, written, written.given.flags - allowed, formatted("'{}'", row.name));
  check_invariant(checker, written, row.storage);
  (member != nullptr ? member->qualifiers : variable.qualifiers).flags |= written.given.flags & allowed;
  for (const ShaderLayoutItem& item : written.shader_layout)
    apply_builtin_layout(checker, item, row, variable.is_used && !variable.location);
  variable.location = location;
  return true;
}

void redeclare_builtin_block(Checker& checker, const syntax::Block& block, const Structure& body) {
  const std::string_view name = checker.names[block.name];
  const BuiltinBlockUse* use = find_builtin_block(checker.dialect.stage, name, body.qualifiers.storage);
  if (use == nullptr) {
    checker.messages.error(block.location, "{} has no built-in '{}' block '{}'", shader_noun(checker.dialect.stage),
                           storage_name(body.qualifiers.storage), name);
    return;
  }
  require_available(checker.dialect, {410, 310, {Extension::ARB_separate_shader_objects}}, block.location,
                    "declaring a built-in block again");
  const std::string_view instance = use->instance;
  if (checker.names[block.instance.name] != instance ||
      block.instance.array_sizes.size() != (instance.empty() ? 0 : 1)) {
    checker.messages.error(block.location, "this block must end in `}}{}{}{};`", instance.empty() ? "" : " ", instance,
                           instance.empty() ? "" : "[]");
    return;
  }
  if (instance.empty() ? checker.declared.vertex_outputs != nullptr
                       : static_cast<bool>(checker.scopes.find(block.instance.name))) {
    checker.messages.error(block.location, "'{}' can be declared only once, and before it is used", name);
    return;
  }
  if (body.qualifiers.layout.location) checker.messages.error(block.location, "a built-in block takes no 'location'");

  std::vector<Member> members = builtin_members(checker, *use, block.location);
  for (const Member& written : body.members) {
    const auto known = std::ranges::find(members, written.name, &Member::name);
    if (known == members.end() && is_member_of_extension(*use, checker.names[written.name])) continue;
    if (known == members.end() || known->location) {
      checker.messages.error(written.location, "'{}' is not a member of the built-in '{}', or is given twice",
                             checker.names[written.name], name);
    } else {
      redeclare_member(checker, *known, written);
    }
  }
  std::erase_if(members, [](const Member& member) { return !member.location; });
  Structure chosen = body;
  chosen.members = members;
  add_to_transform_feedback(checker, declare_builtin_block(checker, *use, chosen, block.instance.array_sizes));
}

void add_qualifiers(Checker& checker, const WrittenQualifiers& written, const syntax::Declarator& name) {
  constexpr QualifierSet addable = Qualifier::Invariant | Qualifier::Precise;
  const Symbol symbol = look_up(checker, name.name, name.location);
  if (symbol.variable == nullptr && is_type_name(checker, name.name, name.location)) {
    return checker.messages.warning(name.location, "this declares nothing; is a name missing?");
  }
  if (symbol.variable == nullptr) {
    if (!was_skipped(checker, name.name))
      checker.messages.error(name.location, "'{}' is not a variable that has been declared", checker.names[name.name]);
    return;
  }
  Variable& variable = *symbol.variable;
  const bool is_member = symbol.kind == Symbol::Kind::Member;
  if (is_builtin_scalar(variable) && written.words.size() == 1 && written.given.layout.constant_id) {
    variable.qualifiers.layout.constant_id = written.given.layout.constant_id;
    make_specialization_constant(checker, variable, name.location);
  } else if (written.storage_keyword != nullptr || written.first_layout != nullptr ||
             written.given.precision != Precision::None || !addable.all(written.given.flags)) {
    checker.messages.error(name.location, "only 'invariant' and 'precise' can be added to a variable that is declared");
  } else if (variable.is_used && !is_member &&
             (variable.storage() == Storage::Input || variable.storage() == Storage::Output)) {
    checker.messages.error(name.location, "'{}' must get its qualifiers before it is used", checker.names[name.name]);
  } else if (!variable.type->is_error()) {
    check_invariant(checker, written, variable.storage());
    (is_member ? variable.type->members()[symbol.member].qualifiers : variable.qualifiers).flags |= written.given.flags;
  }
}

}  // namespace sheen::glsl
