#include "calls.h"

#include "support/format.h"

namespace sheen::testing {
namespace {

using namespace glsl;

struct StageText {
  Stage stage;
  std::string_view name;
  std::string_view layout;
};

constexpr StageText stage_texts[] = {
    {Stage::Fragment, "frag", ""},
    {Stage::Compute, "comp", ""},
    {Stage::Geometry, "geom", "layout(points) in; layout(points, max_vertices = 1) out;"},
    {Stage::TessControl, "tesc", "layout(vertices = 1) out;"},
    {Stage::Mesh, "mesh", "layout(points, max_vertices = 1, max_primitives = 1) out;"},
    {Stage::RayGeneration, "rgen", ""},
    {Stage::Intersection, "rint", ""},
    {Stage::AnyHit, "rahit", ""},
};

const StageText& text_of(Stage stage) { return *std::ranges::find(stage_texts, stage, &StageText::stage); }

Stage first_stage_of(const Section& section) {
  return std::ranges::find_if(stage_texts, [&](const StageText& text) { return includes(section.stages, text.stage); })
      ->stage;
}

bool is_value(const BuiltinParameter& parameter) { return parameter.is_numeric() || parameter.is_long_vector(); }

std::string_view format_for(Base base) {
  if (base == Base::Float) return "r32f";
  if (bit_width(base) == 64) return base == Base::Int64 ? "r64i" : "r64ui";
  return base == Base::Int ? "r32i" : "r32ui";
}

std::string_view semantics_for(Op op) {
  if (op == Op::AtomicLoad || op == Op::ControlBarrierWaitINTEL) return "gl_SemanticsAcquire";
  if (op == Op::AtomicStore || op == Op::ControlBarrierArriveINTEL) return "gl_SemanticsRelease";
  return "gl_SemanticsAcquireRelease";
}

bool is_wrong_in_glslang(const Overload& overload) {
  const bool is_misspelt = overload.name() == "halfBitsToInt16" && overload.result().rows == 3;
  const bool crashes = overload.has(Role::Texel) && overload.has(Role::Dx) && overload.has(Role::Compare);
  const bool loses_bias = overload.name() == "texture" && overload.has(Role::Compare) && overload.has(Role::Bias);
  const bool swaps_stores = overload.name().ends_with("mulExtended") && overload.parameter(0).is_long_vector();
  return is_misspelt || crashes || loses_bias || swaps_stores;
}

}  // namespace

bool can_write_call(const Overload& overload) {
  if (is_wrong_in_glslang(overload)) return false;
  for (size_t index = 0; index < overload.parameter_count; ++index) {
    const BuiltinParameter& parameter = overload.parameter(index);
    if (!is_value(parameter) && parameter.kind < TypeKind::Sampler) return false;
  }
  return overload.recipe().form != Form::Launch && overload.recipe().form != Form::NewTensor &&
         overload.recipe().form != Form::Abort;
}

CallWriter::CallWriter(const Section& section, Variant variant)
    : variant_(std::move(variant)), stage_(first_stage_of(section)) {
  extensions_ = {"GL_EXT_shader_explicit_arithmetic_types", "GL_KHR_memory_scope_semantics",
                 "GL_EXT_shader_atomic_int64", "GL_EXT_shader_image_int64"};
  for (const char* type : {"int8", "int16", "int64", "float16"})
    extensions_.insert(formatted("GL_EXT_shader_subgroup_extended_types_{}", type));
  if (section.availability.desktop == 0) extensions_.emplace(name_of(section.availability.extensions[0]));
  if (extensions_.contains("GL_EXT_shader_quad_control")) extensions_.insert("GL_KHR_shader_subgroup_vote");
  if (stage_ == Stage::RayGeneration) extensions_.insert("GL_EXT_ray_tracing");
}

std::string CallWriter::type_of(const BuiltinParameter& parameter) {
  if (parameter.base == Base::BFloat16) extensions_.insert("GL_EXT_bfloat16");
  if (parameter.kind == TypeKind::HitObjectNV) extensions_.insert("GL_NV_shader_invocation_reorder");
  if (parameter.kind == TypeKind::AccelerationStructure) extensions_.insert("GL_EXT_ray_query");
  if (parameter.kind == TypeKind::RayQuery) extensions_.insert("GL_EXT_ray_query");
  if (parameter.is_long_vector()) {
    extensions_.insert("GL_EXT_long_vector");
    return type_name(names_, types_.long_vector(parameter.base, {5}));
  }
  return type_name(names_, parameter.is_numeric() ? basic_type(parameter.base, parameter.rows, parameter.columns)
                                                  : types_.opaque(parameter.kind, parameter.base, parameter.image));
}

std::string CallWriter::declare(const std::string& name, const std::string& declaration) {
  if (declared_.insert(name).second) declarations_ += declaration + ";\n";
  return name;
}

std::string CallWriter::element(const BuiltinParameter& parameter, size_t index) {
  const std::string type = type_of(parameter);
  const bool is_relaxed =
      variant_.mediump && parameter.is_numeric() && bit_width(parameter.base) == 32 && parameter.base != Base::Bool;
  const bool is_volatile = variant_.vulkan_memory_model && parameter.role == Role::Memory;
  const std::string length = parameter.length == 0 ? "" : formatted("[{}]", parameter.length);
  std::string name = formatted("{}_{}{}", type, parameter.length, is_volatile ? "_volatile" : "");
  std::erase_if(name, [](char letter) { return std::string_view("<, >").find(letter) != std::string_view::npos; });
  declare(name, formatted("layout(binding = {}) {}buffer Of_{} {{ {}{} {}[]{}; }}", declared_.size() + 1,
                          is_volatile ? "volatile " : "", name, is_relaxed ? "mediump " : "", type, name, length));
  return formatted("{}[{}]", name, index);
}

std::string CallWriter::resource(const BuiltinParameter& parameter) {
  const std::string type = type_of(parameter);
  const size_t number = declared_.size() + 1;
  std::string qualifiers = formatted("layout(binding = {}) uniform", number);
  if (parameter.kind >= TypeKind::RayQuery) qualifiers = "";
  if (parameter.kind == TypeKind::Attachment) qualifiers = formatted("layout(location = {}) tileImageEXT", number);
  if (parameter.kind == TypeKind::SubpassInput) qualifiers += formatted(" layout(input_attachment_index = {})", number);
  if (parameter.kind == TypeKind::Image)
    qualifiers +=
        formatted(" layout({}){}", format_for(parameter.base), variant_.vulkan_memory_model ? " volatile" : "");
  if (variant_.mediump && bit_width(parameter.base) == 32) qualifiers += " mediump";
  return declare("the_" + type, formatted("{} {} the_{}", qualifiers, type, type));
}

std::string CallWriter::argument(const Overload& overload, size_t index) {
  const BuiltinParameter& parameter = overload.parameter(index);
  if (!is_value(parameter)) return resource(parameter);
  const std::string type = type_of(parameter);
  const auto located = [&](const std::string& keyword) {
    declare(keyword, formatted("layout(location = 1) {} vec4 the_{}", keyword, keyword));
    return "1";
  };
  switch (parameter.role) {
    case Role::Payload: return located("rayPayloadEXT");
    case Role::Callable: return located("callableDataEXT");
    case Role::Attributes: return located("hitObjectAttributeEXT");
    case Role::AttributesNV: return located("hitObjectAttributeNV");
    case Role::Interpolant:
      return declare("in_" + type,
                     formatted("layout(location = {}) flat in {} in_{}", 2 * declared_.size(), type, type));
    case Role::Execution: return "gl_ScopeSubgroup";
    case Role::Scope: return overload.name().starts_with("controlBarrier") ? "gl_ScopeSubgroup" : "gl_ScopeDevice";
    case Role::Storage: return "gl_StorageSemanticsBuffer | gl_StorageSemanticsImage";
    case Role::Semantics: return std::string(semantics_for(overload.recipe().op));
    case Role::UnequalStorage: return "gl_StorageSemanticsBuffer";
    case Role::UnequalSemantics: return "gl_SemanticsAcquire";
    case Role::Offsets: return "ivec2[](ivec2(1), ivec2(2), ivec2(3), ivec2(4))";
    case Role::Offset: return overload.has(Role::Component) ? element(parameter, index) : type + "(3)";
    case Role::Lane: return "3u";
    default: break;
  }
  if (parameter.passing == Passing::Const) return type + "(2)";
  return element(parameter, parameter.is_written() ? 16 * (calls_.size() + 1) + index : index);
}

void CallWriter::add(const Overload& overload) {
  if (overload.has(Role::Texel)) extensions_.insert("GL_ARB_sparse_texture2");
  std::string call = formatted("{}(", overload.name());
  for (size_t index = 0; index < overload.parameter_count; ++index)
    call += (index == 0 ? "" : ", ") + argument(overload, index);
  if (is_value(overload.result())) call = element(overload.result(), 16 * (calls_.size() + 1) + 15) + " = " + call;
  calls_.push_back(call + ");");
}

std::string CallWriter::stage() const { return std::string(text_of(stage_).name); }

std::string CallWriter::source() const {
  std::string text = "#version 460\n";
  for (const std::string& extension : extensions_) text += formatted("#extension {} : require\n", extension);
  if (variant_.vulkan_memory_model) text += "#pragma use_vulkan_memory_model\n";
  text += formatted("{}\nlayout(binding = 0) buffer Marks {{ int marks[]; }};\n{}void main() {{\n",
                    text_of(stage_).layout, declarations_);
  for (size_t index = 0; index < calls_.size(); ++index)
    text += formatted("  marks[{0}] = {0}; {1}\n", index, calls_[index]);
  return text + "}\n";
}

}  // namespace sheen::testing
