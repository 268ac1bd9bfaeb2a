// The functions of shaderc.h that set options.

#include <new>
#include <span>

#include "compat/shaderc/objects.h"
#include "glsl/limit_fields.h"
#include "support/failure.h"

namespace sheen::shaderc {
namespace {

// A setter that fails makes every compilation with these options fail.
template <class Change>
void change(shaderc_compile_options_t options, Change work) {
  attempt(options->fault, "", work);
}

template <class Table, class Index>
auto entry_of(const Table& table, Index index, const char* what) {
  const auto number = static_cast<size_t>(index);
  if (number >= table.size()) fail("there is no {} {}", what, static_cast<int>(index));
  return table[number];
}

std::string stage_for_option(shaderc_shader_kind kind) {
  std::string stage = forced_stage(kind);
  if (stage.empty()) fail("the shader kind {} names no stage", static_cast<int>(kind));
  return stage;
}

void set_binding_base(glslc::CommandLine& line, std::string stage, shaderc_uniform_kind kind, uint32_t base) {
  using enum BindingBase::Kind;
  constexpr std::array kinds_of_uniforms{Image, Sampler, Texture, UniformBuffer, StorageBuffer, UnorderedAccess};
  line.extras.binding_bases.push_back({entry_of(kinds_of_uniforms, kind, "uniform kind"), std::move(stage), base});
}

}  // namespace
}  // namespace sheen::shaderc

using sheen::shaderc::change;
using sheen::shaderc::entry_of;

shaderc_compile_options_t shaderc_compile_options_initialize() { return shaderc_compile_options_clone(nullptr); }

shaderc_compile_options_t shaderc_compile_options_clone(shaderc_compile_options_t options) try {
  return options != nullptr ? new shaderc_compile_options(*options) : new shaderc_compile_options;
} catch (const std::bad_alloc&) {
  return nullptr;
}

void shaderc_compile_options_release(shaderc_compile_options_t options) { delete options; }

void shaderc_compile_options_add_macro_definition(shaderc_compile_options_t options, const char* name,
                                                  size_t name_length, const char* value, size_t value_length) {
  change(options,
         [&] { options->macros[{name, name_length}] = value != nullptr ? std::string(value, value_length) : ""; });
}

void shaderc_compile_options_set_include_callbacks(shaderc_compile_options_t options,
                                                   shaderc_include_resolve_fn resolve,
                                                   shaderc_include_result_release_fn release, void* user_data) {
  options->resolve = resolve;
  options->release = release;
  options->user_data = user_data;
}

void shaderc_compile_options_set_source_language(shaderc_compile_options_t options, shaderc_source_language language) {
  options->is_hlsl = language == shaderc_source_language_hlsl;
}

void shaderc_compile_options_set_forced_version_profile(shaderc_compile_options_t options, int version,
                                                        shaderc_profile profile) {
  constexpr std::array profiles{"", "core", "compatibility", "es"};
  change(options,
         [&] { options->line.extras.version = std::to_string(version) + entry_of(profiles, profile, "profile"); });
}

// shaderc numbers the limits in glslang's order.
void shaderc_compile_options_set_limit(shaderc_compile_options_t options, shaderc_limit limit, int value) {
  change(options, [&] {
    const auto names = std::span(sheen::glsl::limit_names).first<shaderc_limit_max_dual_source_draw_buffers_ext + 1>();
    options->line.options.glsl.limits += sheen::formatted(" {} {}", entry_of(names, limit, "limit"), value);
  });
}

void shaderc_compile_options_set_suppress_warnings(shaderc_compile_options_t options) {
  options->line.no_warnings = true;
}

void shaderc_compile_options_set_warnings_as_errors(shaderc_compile_options_t options) {
  options->line.extras.switches.warnings_are_errors = true;
}

void shaderc_compile_options_set_target_env(shaderc_compile_options_t options, shaderc_target_env target,
                                            uint32_t version) {
  options->target = target;
  options->target_version = version;
}

void shaderc_compile_options_set_target_spirv(shaderc_compile_options_t options, shaderc_spirv_version version) {
  change(options, [&] {
    options->line.extras.spirv_version = sheen::formatted("spv{}.{}", version >> 16, version >> 8 & 0xFF);
  });
}

void shaderc_compile_options_set_optimization_level(shaderc_compile_options_t options,
                                                    shaderc_optimization_level level) {
  options->line.options.level = level == shaderc_optimization_level_performance ? sheen::Level::Speed
                                : level == shaderc_optimization_level_size      ? sheen::Level::Size
                                                                                : sheen::Level::Off;
}

void shaderc_compile_options_set_generate_debug_info(shaderc_compile_options_t options) {
  options->line.extras.switches.debug_lines = true;
}

// The bound is for spirv-opt, which can run out of ids. Sheen numbers them afresh.
void shaderc_compile_options_set_max_id_bound(shaderc_compile_options_t /*options*/, uint32_t /*bound*/) {}

void shaderc_compile_options_set_binding_base(shaderc_compile_options_t options, shaderc_uniform_kind kind,
                                              uint32_t base) {
  change(options, [&] { sheen::shaderc::set_binding_base(options->line, "", kind, base); });
}

void shaderc_compile_options_set_binding_base_for_stage(shaderc_compile_options_t options, shaderc_shader_kind stage,
                                                        shaderc_uniform_kind kind, uint32_t base) {
  change(options,
         [&] { sheen::shaderc::set_binding_base(options->line, sheen::shaderc::stage_for_option(stage), kind, base); });
}

void shaderc_compile_options_set_hlsl_register_set_and_binding(shaderc_compile_options_t options, const char* name,
                                                               const char* set, const char* binding) {
  change(options, [&] { options->line.hlsl_registers.push_back({"", {name, set, binding}}); });
}

void shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(shaderc_compile_options_t options,
                                                                         shaderc_shader_kind stage, const char* name,
                                                                         const char* set, const char* binding) {
  change(options, [&] {
    options->line.hlsl_registers.push_back({sheen::shaderc::stage_for_option(stage), {name, set, binding}});
  });
}

#define SHEEN_SHADERC_SWITCH(name, field) \
  void shaderc_compile_options_set_##name(shaderc_compile_options_t options, bool on) { options->line.field = on; }

SHEEN_SHADERC_SWITCH(auto_bind_uniforms, options.glsl.auto_bindings)
SHEEN_SHADERC_SWITCH(auto_map_locations, options.glsl.auto_locations)
SHEEN_SHADERC_SWITCH(auto_combined_image_sampler, extras.switches.combine_samplers)
SHEEN_SHADERC_SWITCH(preserve_bindings, preserves_bindings)
SHEEN_SHADERC_SWITCH(invert_y, extras.switches.invert_y)
SHEEN_SHADERC_SWITCH(nan_clamp, extras.switches.nan_clamp)
SHEEN_SHADERC_SWITCH(vulkan_rules_relaxed, extras.glslang.switches.relaxed_vulkan_rules)
SHEEN_SHADERC_SWITCH(hlsl_io_mapping, extras.switches.hlsl_bindings)
SHEEN_SHADERC_SWITCH(hlsl_offsets, extras.switches.hlsl_offsets)
SHEEN_SHADERC_SWITCH(hlsl_functionality1, extras.hlsl.functionality1)
SHEEN_SHADERC_SWITCH(hlsl_16bit_types, extras.hlsl.types_16bit)

#undef SHEEN_SHADERC_SWITCH
