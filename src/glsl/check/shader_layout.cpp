#include "glsl/check/shader_layout.h"

#include "glsl/check/builtin_constants.h"
#include "glsl/check/extents.h"
#include "glsl/check/transform_feedback.h"

namespace sheen::glsl {
namespace {

using spv::ExecutionMode;

// Modes with the same number, other than 0, exclude each other.
int exclusive_group(ExecutionMode mode) {
  using enum ExecutionMode;
  if (mode >= SpacingEqual && mode <= SpacingFractionalOdd) return 1;
  if (mode == VertexOrderCw || mode == VertexOrderCcw) return 2;
  if (mode >= DepthGreater && mode <= DepthUnchanged) return 3;
  if (mode >= PixelInterlockOrderedEXT && mode <= SampleInterlockUnorderedEXT) return 4;
  return mode == DerivativeGroupQuadsKHR || mode == DerivativeGroupLinearKHR ? 5 : 0;
}

bool has_mode_like(const ShaderModes& modes, ExecutionMode like) {
  for (const ExecutionMode mode : modes.flags) {
    if (exclusive_group(mode) != 0 && exclusive_group(mode) == exclusive_group(like)) return true;
  }
  return false;
}

void report_contradiction(Checker& checker, const ShaderLayoutItem& item) {
  checker.messages.error(item.location, "'{}' contradicts an earlier layout", checker.names[item.name]);
}

void set_shader_number(Checker& checker, LayoutValue& setting, const ShaderLayoutItem& item,
                       std::string_view limit = {}) {
  if (setting && *setting != item.value) {
    checker.messages.error(item.location, "'{}' is already {}", checker.names[item.name], *setting);
    return;
  }
  setting = item.value;
  if (!limit.empty() && static_cast<int64_t>(item.value) > checker.limits[limit]) {
    checker.messages.error(item.location, "'{}' is {}, and the limit {} is {}", checker.names[item.name], item.value,
                           limit, checker.limits[limit]);
  }
}

// The end of the names of the limits on task and mesh shaders.
std::string_view mesh_vendor(const Dialect& dialect) { return has_older_meshes(dialect) ? "NV" : "EXT"; }

std::string local_size_limit(const Dialect& dialect, uint32_t axis) {
  const Stage stage = dialect.stage;
  const char letter = static_cast<char>('X' + axis);
  if (stage == Stage::Compute) return formatted("MaxComputeWorkGroupSize{}", letter);
  return formatted("Max{}WorkGroupSize{}_{}", stage == Stage::Task ? "Task" : "Mesh", letter, mesh_vendor(dialect));
}

std::string vertex_limit(const Dialect& dialect) {
  if (dialect.stage == Stage::TessControl) return "MaxPatchVertices";
  if (dialect.stage == Stage::Geometry) return "MaxGeometryOutputVertices";
  return formatted("MaxMeshOutputVertices{}", mesh_vendor(dialect));
}

bool applies_to(const ShaderLayoutItem& item, Storage storage, Stage stage) {
  switch (item.setting) {
    case ShaderSetting::Vertices:
    case ShaderSetting::Primitives:
    case ShaderSetting::Blending: return storage == Storage::Output;
    case ShaderSetting::PrimitiveCulling: return storage == Storage::Local;
    case ShaderSetting::Primitive: {
      const auto primitive = static_cast<Primitive>(item.which);
      const bool is_strip = primitive == Primitive::LineStrip || primitive == Primitive::TriangleStrip;
      if (storage == Storage::Input) return stage != Stage::Mesh && !is_strip;
      return storage == Storage::Output && (stage == Stage::Mesh || is_strip || primitive == Primitive::Points);
    }
    default: return storage == Storage::Input;
  }
}

void apply_shader_setting(Checker& checker, const ShaderLayoutItem& item, Storage storage) {
  ShaderModes& modes = checker.modes;
  const Dialect& dialect = checker.dialect;
  switch (item.setting) {
    case ShaderSetting::Mode: {
      const auto mode = static_cast<ExecutionMode>(item.which);
      if (mode == ExecutionMode::PixelCenterInteger ||
          (mode >= ExecutionMode::DepthReplacing && mode <= ExecutionMode::DepthUnchanged)) {
        checker.messages.error(item.location, "'{}' belongs on a declaration of 'gl_FragCoord' or 'gl_FragDepth'",
                               checker.names[item.name]);
      }
      if (mode == ExecutionMode::PostDepthCoverage && checker.dialect.enabled(Extension::ARB_post_depth_coverage))
        modes.add(ExecutionMode::EarlyFragmentTests);
      add_execution_mode(checker, item);
      return;
    }
    case ShaderSetting::Primitive: {
      Primitive& primitive = storage == Storage::Input ? modes.input_primitive : modes.output_primitive;
      if (primitive == Primitive::None) primitive = static_cast<Primitive>(item.which);
      if (primitive != static_cast<Primitive>(item.which)) report_contradiction(checker, item);
      return;
    }
    case ShaderSetting::LocalSize:
      set_shader_number(checker, modes.local_size[item.which], item, local_size_limit(dialect, item.which));
      return;
    case ShaderSetting::LocalSizeId: set_shader_number(checker, modes.local_size_id[item.which], item); return;
    case ShaderSetting::Vertices: set_shader_number(checker, modes.vertices, item, vertex_limit(dialect)); return;
    case ShaderSetting::Primitives:
      set_shader_number(checker, modes.primitives, item, formatted("MaxMeshOutputPrimitives{}", mesh_vendor(dialect)));
      return;
    case ShaderSetting::Invocations: set_shader_number(checker, modes.invocations, item); return;
    case ShaderSetting::PrimitiveCulling: modes.primitive_culling = true; return;
    case ShaderSetting::Views:
    case ShaderSetting::Blending: return;
  }
}

// Within one declaration, the last of several values counts.
bool is_overridden(const WrittenQualifiers& written, size_t index) {
  const ShaderLayoutItem& item = written.shader_layout[index];
  for (size_t later = index + 1; later < written.shader_layout.size(); ++later) {
    const ShaderLayoutItem& other = written.shader_layout[later];
    if (other.setting == item.setting && (other.which == item.which || item.setting == ShaderSetting::Primitive))
      return true;
  }
  return false;
}

void set_default_layout(Checker& checker, const WrittenQualifiers& written) {
  DeclarationState& state = checker.declared;
  const Storage storage = written.given.storage;
  LayoutQualifiers rest = written.given.layout;
  if (storage == Storage::Uniform || storage == Storage::Buffer || storage == Storage::Shared) {
    LayoutQualifiers& defaults = storage == Storage::Uniform  ? state.uniform_defaults
                                 : storage == Storage::Buffer ? state.buffer_defaults
                                                              : state.shared_defaults;
    if (storage == Storage::Uniform && rest.packing == Packing::Std430)
      checker.dialect.require(written.first_layout->location, {Extension::EXT_scalar_block_layout},
                              "'std430' for uniform blocks");
    if (rest.buffer_reference_align) defaults.buffer_reference_align = std::exchange(rest.buffer_reference_align, {});
    if (rest.packing != Packing::None) defaults.packing = std::exchange(rest.packing, {});
    if (rest.order != MatrixOrder::None) defaults.order = std::exchange(rest.order, {});
  } else if (storage == Storage::Output) {
    LayoutQualifiers& defaults = state.output_defaults;
    if (rest.stream) defaults.stream = std::exchange(rest.stream, {});
    if (rest.xfb_buffer) defaults.xfb_buffer = std::exchange(rest.xfb_buffer, {});
    if (rest.xfb_stride)
      set_feedback_stride(checker, *defaults.xfb_buffer, *std::exchange(rest.xfb_stride, {}),
                          written.first_layout->location);
  }
  if (rest != LayoutQualifiers{})
    checker.messages.error(written.first_layout->location,
                           "this layout cannot be a default; it needs a variable or block");
}

void check_stage_is_available(Checker& checker) {
  using enum Extension;
  const Dialect& dialect = checker.dialect;
  Availability availability = in_every_version;
  if (dialect.stage == Stage::Geometry) availability = {150, 320, {EXT_geometry_shader, OES_geometry_shader}};
  if (includes(in_stage::tessellation, dialect.stage))
    availability = {400, 320, {ARB_tessellation_shader, EXT_tessellation_shader, OES_tessellation_shader}};
  if (dialect.stage == Stage::Compute) availability = {430, 310, {ARB_compute_shader}};
  if (includes(in_stage::task | in_stage::mesh, dialect.stage))
    availability = with_extension(EXT_mesh_shader, NV_mesh_shader);
  if (includes(in_stage::ray_tracing, dialect.stage)) availability = {460, 0};
  const Location end = checker.unit.declarations.empty() ? Location{} : checker.unit.declarations.back()->location;
  require_available(dialect, availability, end, shader_noun(dialect.stage));
  if (dialect.enabled(EXT_mesh_shader) && dialect.enabled(NV_mesh_shader))
    checker.messages.error(Location{}, "a shader cannot use both GL_EXT_mesh_shader and GL_NV_mesh_shader");
  if (includes(in_stage::task | in_stage::mesh | in_stage::ray_tracing, dialect.stage) && !has_older_meshes(dialect) &&
      dialect.target.spirv_minor < 4)
    checker.messages.error(Location{}, "{} needs SPIR-V 1.4; compile for vulkan1.2 or later",
                           shader_noun(dialect.stage));
}

void check_derivative_groups(Checker& checker) {
  const ShaderModes& modes = checker.modes;
  if (modes.has_specialized_size()) return;
  const uint64_t x = modes.local_size[0].value_or(1), y = modes.local_size[1].value_or(1);
  if (modes.has(ExecutionMode::DerivativeGroupQuadsKHR) && (x % 2 != 0 || y % 2 != 0))
    checker.messages.error(Location{}, "derivatives in quads need an even 'local_size_x' and 'local_size_y'");
  if (modes.has(ExecutionMode::DerivativeGroupLinearKHR) && x * y * modes.local_size[2].value_or(1) % 4 != 0)
    checker.messages.error(Location{}, "linear derivatives need a workgroup whose size is a multiple of 4");
}

}  // namespace

void add_execution_mode(Checker& checker, const ShaderLayoutItem& item) {
  const auto mode = static_cast<ExecutionMode>(item.which);
  if (!checker.modes.has(mode) && has_mode_like(checker.modes, mode)) report_contradiction(checker, item);
  checker.modes.add(mode);
}

void declare_shader_layout(Checker& checker, const WrittenQualifiers& written, Location location) {
  const Storage storage = written.given.storage;
  refuse_qualifiers(checker, written, written.given.flags, "a declaration without a type");
  if (written.given.precision != Precision::None) checker.messages.error(location, "a precision needs a type");
  if (written.first_layout != nullptr && !checker.scopes.is_global())
    checker.messages.error(location, "a layout cannot be declared in a function");
  const bool takes_defaults = storage == Storage::Input || storage == Storage::Output || storage == Storage::Uniform ||
                              storage == Storage::Buffer || storage == Storage::Shared;
  if (!takes_defaults) refuse_storage(checker, written, "a declaration without a type");
  for (size_t index = 0; index < written.shader_layout.size(); ++index) {
    const ShaderLayoutItem& item = written.shader_layout[index];
    if (!applies_to(item, storage, checker.dialect.stage)) {
      checker.messages.error(item.location, "'{}' does not apply to '{}'", checker.names[item.name],
                             storage_name(storage));
    } else if (!is_overridden(written, index)) {
      apply_shader_setting(checker, item, storage);
    }
  }
  set_default_layout(checker, written);
  update_workgroup_size(checker);
  size_arrayed_interfaces(checker);
}

void finish_shader_layout(Checker& checker) {
  ShaderModes& modes = checker.modes;
  const Stage stage = checker.dialect.stage;
  check_stage_is_available(checker);
  const auto need = [&](bool is_given, std::string_view example) {
    if (!is_given && !checker.messages.failed())
      checker.messages.error(Location{}, "{} needs a layout such as `{}`", shader_noun(stage), example);
  };
  if (stage == Stage::TessControl) need(static_cast<bool>(modes.vertices), "layout(vertices = 3) out;");
  if (stage == Stage::TessEvaluation || stage == Stage::Geometry)
    need(modes.input_primitive != Primitive::None, "layout(triangles) in;");
  if (stage == Stage::Geometry)
    need(modes.output_primitive != Primitive::None && modes.vertices, "layout(triangle_strip, max_vertices = 3) out;");
  if (stage == Stage::Mesh) {
    need(modes.output_primitive != Primitive::None && modes.vertices.value_or(0) != 0 &&
             modes.primitives.value_or(0) != 0,
         "layout(triangles, max_vertices = 3, max_primitives = 1) out;");
  }
  if (modes.has(ExecutionMode::PostDepthCoverage))
    need(modes.has(ExecutionMode::EarlyFragmentTests), "layout(early_fragment_tests) in;");
  if (includes(in_stage::workgroups, stage) && checker.dialect.enabled(Extension::KHR_compute_shader_derivatives))
    need(has_mode_like(modes, ExecutionMode::DerivativeGroupQuadsKHR), "layout(derivative_group_quadsKHR) in;");
  check_derivative_groups(checker);

  const auto default_to = [&](ExecutionMode mode) {
    if (!has_mode_like(modes, mode)) modes.add(mode);
  };
  if (stage == Stage::Fragment) modes.add(ExecutionMode::OriginUpperLeft);
  if (stage == Stage::TessEvaluation) {
    default_to(ExecutionMode::SpacingEqual);
    default_to(ExecutionMode::VertexOrderCcw);
  }
  if (checker.code.interlock_calls != 0) default_to(ExecutionMode::PixelInterlockOrderedEXT);
  if (modes.transform_feedback) modes.add(ExecutionMode::Xfb);
}

}  // namespace sheen::glsl
