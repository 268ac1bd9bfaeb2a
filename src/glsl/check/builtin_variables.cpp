#include "glsl/check/builtin_variables.h"

#include <algorithm>

#include "glsl/builtins/builtins.h"
#include "glsl/check/builtin_constants.h"
#include "glsl/check/declarations.h"
#include "glsl/check/extents.h"
#include "glsl/check/nodes.h"

namespace sheen::glsl {
namespace {

constexpr auto builtin_variables = [] {
  using enum Extension;
  using namespace in_stage;
  using B = spv::BuiltIn;
  using C = spv::Capability;
  using Shape = BuiltinVariable::Shape;
  using Precision::High, Precision::Medium, Precision::Low, Storage::Input, Storage::Output;
  using BuiltinBlock::PerVertex, BuiltinBlock::MeshVertex, BuiltinBlock::MeshPrimitive;
  constexpr Shape bool1{Base::Bool}, int1{Base::Int}, uint1{Base::Uint}, float1{Base::Float};
  constexpr Shape vec2{Base::Float, 2}, vec3{Base::Float, 3}, vec4{Base::Float, 4};
  constexpr Shape uvec3{Base::Uint, 3}, uvec4{Base::Uint, 4}, ints{Base::Int, 1, 1, -1}, floats{Base::Float, 1, 1, -1};
  constexpr Availability always = in_every_version;
  constexpr Availability draw_parameters = with_extension(ARB_shader_draw_parameters);
  constexpr Availability tessellation_point_size{150, 0, {EXT_tessellation_point_size, OES_tessellation_point_size}};
  constexpr Availability geometry_point_size{150, 0, {EXT_geometry_point_size, OES_geometry_point_size}};
  constexpr Availability layer_array = with_extension(ARB_shader_viewport_layer_array, NV_viewport_array2);
  constexpr Availability shading_rate = with_extension(EXT_fragment_shading_rate);
  constexpr Availability density = with_extension(EXT_fragment_invocation_density);
  constexpr Availability samples{400, 320, {ARB_sample_shading, OES_sample_variables}};
  constexpr Availability subgroups = with_extension(KHR_shader_subgroup_basic);
  constexpr Availability ballot = with_extension(KHR_shader_subgroup_ballot);
  constexpr Availability arb_ballot = with_extension(ARB_shader_ballot);
  constexpr Availability rays = with_extension(EXT_ray_tracing);
  constexpr Availability meshes = with_extension(EXT_mesh_shader);
  constexpr Availability older_meshes = with_extension(NV_mesh_shader);
  constexpr Availability older_rays = with_extension(NV_ray_tracing);
  return std::to_array<BuiltinVariable>({
#include "glsl/check/builtin_variables.inc"
  });
}();

constexpr BuiltinBlockUse builtin_blocks[] = {
    {"gl_PerVertex", "", BuiltinBlock::PerVertex, Storage::Output,
     in_stage::vertex | in_stage::evaluation | in_stage::geometry},
    {"gl_PerVertex", "gl_in", BuiltinBlock::PerVertex, Storage::Input, in_stage::tessellation | in_stage::geometry},
    {"gl_PerVertex", "gl_out", BuiltinBlock::PerVertex, Storage::Output, in_stage::control},
    {"gl_MeshPerVertexEXT", "gl_MeshVerticesEXT", BuiltinBlock::MeshVertex, Storage::Output, in_stage::mesh},
    {"gl_MeshPerPrimitiveEXT", "gl_MeshPrimitivesEXT", BuiltinBlock::MeshPrimitive, Storage::Output, in_stage::mesh},
    {"gl_MeshPerVertexNV", "gl_MeshVerticesNV", BuiltinBlock::MeshVertex, Storage::Output, in_stage::mesh},
    {"gl_MeshPerPrimitiveNV", "gl_MeshPrimitivesNV", BuiltinBlock::MeshPrimitive, Storage::Output, in_stage::mesh},
};
constexpr const BuiltinBlockUse& unnamed_vertex_outputs = builtin_blocks[0];

// What OpenGL has and Vulkan does not.
constexpr struct {
  char name[16];
  char advice[64];
} replaced_builtins[] = {
    {"gl_VertexID", "use 'gl_VertexIndex'"},
    {"gl_InstanceID", "use 'gl_InstanceIndex', which includes the base instance"},
    {"gl_FragColor", "declare `layout(location = 0) out vec4 color;`"},
    {"gl_FragData", "declare an `out` variable for each attachment"},
};

uint16_t row_number(const BuiltinVariable& row) { return static_cast<uint16_t>(&row - builtin_variables.data() + 1); }

bool is_named_alone(const BuiltinVariable& row, Stage stage) {
  return includes(row.stages, stage) &&
         (row.block == BuiltinBlock::None || includes(unnamed_vertex_outputs.stages, stage));
}

const Type* type_of_builtin(Checker& checker, const BuiltinVariable& row) {
  const Type* type = basic_type(row.shape.base, row.shape.rows, row.shape.columns);
  if (row.built_in == spv::BuiltIn::SampleMask)
    return checker.types.array(type, static_cast<uint32_t>(std::max(checker.limits["MaxSamples"], 1) - 1) / 32 + 1);
  if (row.shape.length < 0) return checker.types.unsized_array(type);
  return row.shape.length == 0 ? type : checker.types.array(type, static_cast<uint32_t>(row.shape.length));
}

// Another invocation may resume a ray's shader, a report shortens the ray, and `demote` makes helpers.
bool changes_unseen(const Dialect& dialect, const BuiltinVariable& row) {
  using enum spv::BuiltIn;
  const spv::BuiltIn which = row.built_in;
  if (which == HelperInvocation) return dialect.target.spirv_minor >= 6;
  if (which == RayTmaxKHR) return dialect.stage == Stage::Intersection;
  return includes(in_stage::ray_tracing & ~in_stage::any_hit, dialect.stage) &&
         (which == SubgroupSize || which == SubgroupLocalInvocationId || which == WarpIDNV || which == SMIDNV ||
          (which >= SubgroupEqMask && which <= SubgroupLtMask));
}

Qualifiers qualifiers_of_builtin(const Dialect& dialect, const BuiltinVariable& row, Storage storage) {
  Qualifiers qualifiers{storage};
  const bool is_of_subgroups = row.availability.extensions[0] == Extension::KHR_shader_subgroup_basic ||
                               row.availability.extensions[0] == Extension::KHR_shader_subgroup_ballot;
  if ((dialect.es || is_of_subgroups || row.stages == in_stage::workgroups) && row.shape.base != Base::Bool)
    qualifiers.precision = row.es_precision;
  if (dialect.stage == Stage::Fragment && storage == Storage::Input && is_integer(row.shape.base))
    qualifiers.flags |= Qualifier::Flat;
  if (row.built_in == spv::BuiltIn::TessLevelOuter || row.built_in == spv::BuiltIn::TessLevelInner)
    qualifiers.flags |= Qualifier::Patch;
  if (row.block == BuiltinBlock::MeshPrimitive) qualifiers.flags |= Qualifier::PerPrimitive;
  if (changes_unseen(dialect, row)) qualifiers.flags |= Qualifier::Volatile;
  if (storage == Storage::Output && dialect.pragmas.invariant_all) qualifiers.flags |= Qualifier::Invariant;
  if (storage == Storage::Output) qualifiers.layout = {.xfb_buffer = 0, .stream = 0};
  return qualifiers;
}

// SPIR-V allows one variable for each built-in, and GLSL has several names for some.
Variable* variable_for_builtin(Checker& checker, const BuiltinVariable& row, Name name, const Type* type) {
  Variable*& known = checker.declared.builtins[{row.storage, row.built_in}];
  if (known != nullptr) return known;
  if (checker.names[name] == "gl_HitTEXT") name = checker.names.intern("gl_RayTmaxEXT");
  known = make_variable(checker, name, {}, type, qualifiers_of_builtin(checker.dialect, row, row.storage));
  known->builtin = row_number(row);
  checker.globals.push_back(known);
  if (holds_primitive_indices(*known)) add_arrayed_interface(checker, *known);
  return known;
}

// The low 64 bits of a mask.
Expression* packed_mask(Checker& checker, Expression* mask) {
  const Type* wide = basic_type(Base::Uint64);
  const auto half = [&](int32_t lane) {
    Expression* part =
        make_expression(checker, ExpressionKind::Index, {}, uint_type(), {mask, make_int_constant(checker, {}, lane)});
    return make_expression(checker, ExpressionKind::Convert, {}, wide, {part});
  };
  Expression* high =
      make_expression(checker, ExpressionKind::Binary, {}, wide, {half(1), make_int_constant(checker, {}, 32)});
  high->operation = Operation::ShiftLeft;
  Expression* both = make_expression(checker, ExpressionKind::Binary, {}, wide, {half(0), high});
  both->operation = Operation::BitOr;
  return both;
}

Variable* declare_builtin_variable(Checker& checker, const BuiltinVariable& row, Name name, Location location) {
  const Type* type = type_of_builtin(checker, row);
  const Type* held = type;
  if (type->base == Base::Uint64) held = basic_type(Base::Uint, 4);
  if (type->is_matrix()) held = basic_type(Base::Float, 3, 4);
  if (row.built_in == spv::BuiltIn::ViewIndex && checker.dialect.enabled(Extension::EXT_multiview)) held = int_type();
  if (row.built_in == spv::BuiltIn::SubgroupSize) held = uint_type();
  Variable* variable = variable_for_builtin(checker, row, name, held);
  if (held == type) return variable;

  Variable* other_form = make_variable(checker, name, {}, type, variable->qualifiers);
  Expression* use = make_variable_use(checker, location, *variable);
  other_form->alias = type->is_matrix() ? check_builtin_call(checker, location, "transpose", {&use, 1})
                      : type->base == Base::Uint64
                          ? packed_mask(checker, use)
                          : make_expression(checker, ExpressionKind::Convert, location, type, {use});
  return other_form;
}

void declare_whole_block(Checker& checker, const BuiltinBlockUse& use, Location location) {
  if (use.stages == in_stage::mesh) {
    const bool is_older = std::string_view(use.name).ends_with("NV");
    require_word(checker.dialect, with_extension(is_older ? Extension::NV_mesh_shader : Extension::EXT_mesh_shader),
                 location, use.instance);
  }
  std::vector<Member> members = builtin_members(checker, use, location);
  declare_builtin_block(checker, use, {.name = checker.names.intern(use.name), .members = members}, {});
}

Symbol add_builtin_symbol(Checker& checker, Name name, Variable* variable) {
  const Symbol symbol{.kind = Symbol::Kind::Variable, .variable = variable};
  checker.scopes.add_global(name, symbol);
  return symbol;
}

Symbol add_erroneous_builtin(Checker& checker, Name name) {
  return add_builtin_symbol(checker, name, make_variable(checker, name, {}, error_type(), {Storage::Global}));
}

Symbol declare_vertex_output(Checker& checker, const BuiltinVariable& row, Name name, Location location) {
  if (!require_word(checker.dialect, row.availability, location, row.name)) return add_erroneous_builtin(checker, name);
  if (checker.declared.vertex_outputs == nullptr) {
    declare_whole_block(checker, unnamed_vertex_outputs, location);
    return checker.scopes.find(name);
  }
  checker.messages.error(location, "'{}' is not among the members that this shader gives 'gl_PerVertex'", row.name);
  checker.messages.note(checker.declared.vertex_outputs->location, "it is declared here");
  return add_erroneous_builtin(checker, name);
}

// Before version 420, a fragment shader's colours need no declaration.
Variable* declare_legacy_output(Checker& checker, Name name) {
  const Dialect& dialect = checker.dialect;
  const std::string_view spelling = checker.names[name];
  if (dialect.stage != Stage::Fragment || dialect.at_least(420, 300) ||
      (spelling != "gl_FragColor" && spelling != "gl_FragData"))
    return nullptr;
  const Type* type = basic_type(Base::Float, 4);
  if (spelling == "gl_FragData")
    type = checker.types.array(type, static_cast<uint32_t>(std::max(checker.limits["MaxDrawBuffers"], 1)));
  Qualifiers qualifiers{.storage = Storage::Output, .layout = {.location = 0}};
  if (dialect.pragmas.invariant_all) qualifiers.flags |= Qualifier::Invariant;
  return checker.declared.legacy_output =
             checker.globals.emplace_back(make_variable(checker, name, {}, type, qualifiers));
}

Symbol report_absent_builtin(Checker& checker, Name name, Location location) {
  const std::string_view spelling = checker.names[name];
  for (const auto& replaced : replaced_builtins) {
    if (spelling != replaced.name) continue;
    checker.messages.error(location, "GLSL for Vulkan has no '{}'; {}", spelling, replaced.advice);
    return add_erroneous_builtin(checker, name);
  }
  if (std::ranges::none_of(builtin_variables, [&](const BuiltinVariable& row) { return spelling == row.name; }))
    return {};
  checker.messages.error(location, "{} has no variable '{}'", shader_noun(checker.dialect.stage), spelling);
  return add_erroneous_builtin(checker, name);
}

}  // namespace

const BuiltinVariable& builtin_variable(uint16_t row) { return builtin_variables[row - 1]; }

uint16_t find_builtin_variable(Stage stage, std::string_view name) {
  for (const BuiltinVariable& row : builtin_variables) {
    if (is_named_alone(row, stage) && name == row.name) return row_number(row);
  }
  return 0;
}

Symbol declare_builtin(Checker& checker, Name name, Location location) {
  const Dialect& dialect = checker.dialect;
  const std::string_view spelling = checker.names[name];
  if (const uint16_t number = find_builtin_variable(dialect.stage, spelling)) {
    const BuiltinVariable& row = builtin_variable(number);
    if (row.block != BuiltinBlock::None && dialect.at_least(150, 310))
      return declare_vertex_output(checker, row, name, location);
    require_word(dialect, row.availability, location, spelling);
    return add_builtin_symbol(checker, name, declare_builtin_variable(checker, row, name, location));
  }
  for (const BuiltinBlockUse& use : builtin_blocks) {
    if (!includes(use.stages, dialect.stage) || spelling != use.instance) continue;
    declare_whole_block(checker, use, location);
    return checker.scopes.find(name);
  }
  if (Variable* constant = make_builtin_constant(checker, name, location))
    return add_builtin_symbol(checker, name, constant);
  if (Variable* output = declare_legacy_output(checker, name)) return add_builtin_symbol(checker, name, output);
  return report_absent_builtin(checker, name, location);
}

std::vector<std::string_view> builtin_variable_names(Stage stage) {
  std::vector<std::string_view> names;
  for (const BuiltinVariable& row : builtin_variables) {
    if (is_named_alone(row, stage)) names.emplace_back(row.name);
  }
  for (const BuiltinBlockUse& use : builtin_blocks) {
    if (includes(use.stages, stage)) names.emplace_back(use.instance);
  }
  add_builtin_constant_names(names);
  return names;
}

const BuiltinBlockUse* find_builtin_block(Stage stage, std::string_view name, Storage storage) {
  for (const BuiltinBlockUse& use : builtin_blocks) {
    if (includes(use.stages, stage) && use.storage == storage && name == use.name) return &use;
  }
  return nullptr;
}

std::vector<Member> builtin_members(Checker& checker, const BuiltinBlockUse& use, Location location) {
  std::vector<Member> members;
  for (const BuiltinVariable& row : builtin_variables) {
    if (row.block != use.block || !includes(row.stages, checker.dialect.stage)) continue;
    // GLSL ES has a point size in the block even where only an extension may use it.
    if (row.built_in != spv::BuiltIn::PointSize && !is_available(checker.dialect, row.availability, location)) continue;
    members.push_back({checker.names.intern(row.name),
                       {},
                       type_of_builtin(checker, row),
                       qualifiers_of_builtin(checker.dialect, row, use.storage),
                       row_number(row)});
  }
  return members;
}

bool is_member_of_extension(const BuiltinBlockUse& use, std::string_view name) {
  return std::ranges::any_of(builtin_variables, [&](const BuiltinVariable& row) {
    return row.block == use.block && row.availability.desktop == 0 && name == row.name;
  });
}

Variable& declare_builtin_block(Checker& checker, const BuiltinBlockUse& use, const Structure& body,
                                syntax::ArraySizes sizes) {
  Qualifiers qualifiers = body.qualifiers;
  qualifiers.storage = use.storage;
  if (use.block == BuiltinBlock::MeshPrimitive) qualifiers.flags |= Qualifier::PerPrimitive;
  if (use.storage == Storage::Output && !body.location) qualifiers.layout = {.xfb_buffer = 0, .stream = 0};
  const Type* block = checker.types.structure(TypeKind::Block, body);
  block->structure->qualifiers = qualifiers;
  const Name instance = use.instance[0] == '\0' ? Name{} : checker.names.intern(use.instance);
  Variable& variable = *make_variable(checker, instance, body.location, block, qualifiers);
  checker.globals.push_back(&variable);
  if (instance) {
    variable.type = sizes.empty() ? checker.types.unsized_array(block) : with_array_sizes(checker, block, sizes);
    if (variable.type->is_array()) add_arrayed_interface(checker, variable);
    add_builtin_symbol(checker, instance, &variable);
    return variable;
  }
  checker.declared.vertex_outputs = &variable;
  for (uint32_t index = 0; index < body.members.size(); ++index)
    checker.scopes.add_global(body.members[index].name,
                              {.kind = Symbol::Kind::Member, .member = index, .variable = &variable});
  return variable;
}

void check_member_use(Checker& checker, const Member& member, Location location) {
  if (member.builtin == 0) return;
  const BuiltinVariable& row = builtin_variable(member.builtin);
  require_word(checker.dialect, row.availability, location, row.name);
}

bool holds_primitive_indices(const Variable& variable) {
  if (variable.builtin == 0) return false;
  const spv::BuiltIn which = builtin_variable(variable.builtin).built_in;
  return which == spv::BuiltIn::PrimitiveIndicesNV ||
         (which >= spv::BuiltIn::PrimitivePointIndicesEXT && which <= spv::BuiltIn::PrimitiveTriangleIndicesEXT);
}

}  // namespace sheen::glsl
