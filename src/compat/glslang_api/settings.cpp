#include "compat/glslang_api/settings.h"

#include <cstring>

#include "compat/common/named.h"
#include "glsl/limit_fields.h"
#include "support/error.h"

namespace sheen::glslang_calls {
namespace {

constexpr auto shared_switches = std::to_array<Named<bool GlslSwitches::*>>({
    {"invert-y", &GlslSwitches::invert_y},
    {"nan-clamp", &GlslSwitches::nan_clamp},
    {"discard-terminates", &GlslSwitches::discard_terminates},
    {"combine-samplers", &GlslSwitches::combine_samplers},
    {"hlsl-bindings", &GlslSwitches::hlsl_bindings},
});
constexpr auto hlsl_settings = std::to_array<Named<bool HlslSwitches::*>>({
    {"flatten-uniform-arrays", &HlslSwitches::flatten_uniform_arrays},
    {"dx-position-w", &HlslSwitches::dx_position_w},
    {"hlsl-functionality1", &HlslSwitches::functionality1},
});
constexpr auto glslang_settings = std::to_array<Named<bool GlslangSwitches::*>>({
    {"relaxed-rules", &GlslangSwitches::relaxed_vulkan_rules},
    {"no-storage-format", &GlslangSwitches::no_storage_format},
    {"bindings-per-kind", &GlslangSwitches::bindings_per_kind},
    {"no-link", &GlslangSwitches::no_link},
});

bool set_switch(Request& request, std::string_view name, bool on) {
  if (const auto shared = look_up(shared_switches, name)) {
    request.extras.switches.** shared = on;
  } else if (const auto of_hlsl = look_up(hlsl_settings, name)) {
    request.extras.hlsl.** of_hlsl = on;
  } else if (const auto of_glslang = look_up(glslang_settings, name)) {
    request.extras.glslang.switches.** of_glslang = on;
  } else if (name == "auto-bindings") {
    request.options.glsl.auto_bindings = on;
  } else if (name == "auto-locations") {
    request.options.glsl.auto_locations = on;
  } else {
    return false;
  }
  return true;
}

// glslang numbers the kinds as BindingBase does.
void shift(GlslExtras& extras, const SettingValue& value, std::optional<uint32_t> set) {
  if (value.second == 0 && (set || value.first == EResTensor)) return;  // glslang takes that for no shift at all
  if (value.first > EResAs) fail("Sheen cannot shift the bindings of resource type {}", value.first);
  extras.binding_bases.push_back({static_cast<BindingBase::Kind>(value.first), "", value.second, set});
}

GlslangExtras::Block& named(GlslangExtras::Block& block, const char* usual_name) {
  if (block.name.empty()) block.name = usual_name;
  return block;
}

bool set_for_glslang(GlslangExtras& extras, std::string_view name, const SettingValue& value) {
  if (name == "no-resource-bindings") {
    extras.resource_bindings.clear();
  } else if (name == "resource-binding") {
    extras.resource_bindings.resize(1);
    extras.resource_bindings[0].words.push_back(value.text);
  } else if (name == "uniform-location") {
    extras.uniform_locations.emplace_back(value.text, value.first);
  } else if (name == "first-uniform-location") {
    extras.first_uniform_location = value.first;
  } else if (name == "uniform-block-name") {
    extras.uniform_block.name = value.text;
  } else if (name == "uniform-block-set") {
    named(extras.uniform_block, "gl_DefaultUniformBlock").set = value.first;
  } else if (name == "uniform-block-binding") {
    named(extras.uniform_block, "gl_DefaultUniformBlock").binding = value.first;
  } else if (name == "counter-block-name") {
    extras.counter_block.name = value.text;
  } else if (name == "counter-block-set") {
    named(extras.counter_block, "gl_AtomicCounterBlock").set = value.first;
  } else if (name == "block-storage") {
    std::erase_if(extras.block_backings, [&](const auto& earlier) { return earlier.first == value.text; });
    if (value.first < EbsNone)
      extras.block_backings.emplace_back(value.text, static_cast<GlslangExtras::Backing>(value.first));
  } else {
    return false;
  }
  return true;
}

// The bits of the messages and the three parts of the environment each have a say.
void choose_target(Request& request, const Settings& settings, unsigned messages) {
  const bool is_vulkan =
      (messages & EShMsgVulkanRules) != 0 || settings.dialect == EShClientVulkan || settings.client == EShClientVulkan;
  const bool is_for_spirv = (messages & EShMsgSpvRules) != 0 || settings.spirv_version != 0;
  const unsigned minor = settings.client == EShClientVulkan ? settings.client_version >> 12 & 0x3FF : 0;
  request.options.target_env = !is_vulkan && is_for_spirv ? "opengl" : formatted("vulkan1.{}", minor);
  request.extras.spirv_version = formatted("spv1.{}", settings.spirv_version >> 8 & 0xFF);
  request.extras.switches.no_client = !is_vulkan && !is_for_spirv;
}

void choose_version(GlslExtras& extras, const ParseArguments& arguments) {
  extras.default_version = static_cast<uint32_t>(arguments.version);
  if (!arguments.forces_version) return;
  const char* const profile = arguments.profile == EEsProfile              ? "es"
                              : arguments.profile == ECoreProfile          ? "core"
                              : arguments.profile == ECompatibilityProfile ? "compatibility"
                                                                           : "";
  extras.version = formatted("{}{}", arguments.version, profile);
}

// Programs leave some limits uninitialised, and a bool that is neither 0 nor 1 cannot be read as one.
int value_of_limit(const int& limit) { return limit; }
int value_of_limit(const bool& limit) {
  unsigned char byte = 0;
  std::memcpy(&byte, &limit, 1);
  return byte != 0 ? 1 : 0;
}

}  // namespace

void apply_setting(Settings& settings, std::string_view name, const SettingValue& value) {
  GlslExtras& extras = settings.request.extras;
  if (name == "input") {
    settings.language = value.first;
    settings.dialect = value.second;
  } else if (name == "client") {
    settings.client = value.first;
    settings.client_version = value.second;
  } else if (name == "target") {
    settings.spirv_version = value.first == EShTargetSpv ? value.second : 0;
  } else if (name == "version") {
    extras.version_number = value.first;
  } else if (name == "entry-point") {
    settings.request.options.glsl.entry_point = value.text;
  } else if (name == "source-entry-point") {
    extras.source_entry_point = value.text;
  } else if (name == "source-file") {
    settings.source_file = value.text;
  } else if (name == "shift") {
    shift(extras, value, std::nullopt);
  } else if (name == "shift-for-set") {
    shift(extras, value, value.third);
  } else if (!set_switch(settings.request, name, value.first != 0) && !set_for_glslang(extras.glslang, name, value)) {
    fail("this release of Sheen has no setting '{}'", name);
  }
}

Request make_request(const Settings& settings, const ParseArguments& arguments) {
  if (!settings.fault.empty()) throw CompileError(settings.fault);
  const auto has = [&](EShMessages bit) { return (arguments.messages & bit) != 0; };
  Request request = settings.request;
  auto& [options, extras] = request;
  choose_target(request, settings, arguments.messages);
  options.level = Level::Off;
  options.keep_unknown = true;
  options.warnings = has(EShMsgSuppressWarnings) ? Warnings::Hide : Warnings::Report;
  options.glsl.limits = arguments.limits;
  options.glsl.all_errors = has(EShMsgCascadingErrors);
  extras.any_name = true;
  extras.preamble = arguments.preamble;
  if (!extras.preamble.empty() && !extras.preamble.ends_with('\n')) extras.preamble += '\n';
  extras.switches.include_needs_extension = true;
  extras.switches.hlsl_offsets = has(EShMsgHlslOffsets);
  extras.glslang.switches.relaxed_errors = has(EShMsgRelaxedErrors);
  extras.glslang.switches.relaxed_binding_limits = has(EShMsgRelaxSetBindingLimits);
  extras.glslang.switches.keep_uncalled = has(EShMsgKeepUncalled);

  if (settings.language == EShSourceHlsl || (settings.language == EShSourceNone && has(EShMsgReadHlsl))) {
    options.glsl.language = SourceLanguage::Hlsl;
    extras.hlsl.types_16bit = has(EShMsgHlslEnable16BitTypes);
    extras.hlsl.dx9 = has(EShMsgHlslDX9Compatible);
  } else {
    options.glsl.language = SourceLanguage::Glsl;
    choose_version(extras, arguments);
    if (extras.source_entry_point.empty()) options.glsl.entry_point.clear();
  }
  return request;
}

std::string limits_as_text(const TBuiltInResource& limits) {
  const std::array values{
#define SHEEN_LIMIT(name, field, value) value_of_limit(limits.field),
#include "glsl/resource_limits.inc"
  };
  std::string text;
  const glsl::ResourceLimits defaults("");
  for (size_t index = 0; index < values.size(); ++index) {
    if (values[index] != defaults.values()[index])
      text += formatted("{} {}\n", glsl::limit_names[index], values[index]);
  }
  return text;
}

TBuiltInResource limits_from_text(std::string_view text) {
  return glsl::limits_as<TBuiltInResource>(glsl::ResourceLimits(text).values());
}

}  // namespace sheen::glslang_calls
