#include "glsl/settings.h"

#include <algorithm>
#include <array>

#include "glsl/resource_limits.h"
#include "support/error.h"
#include "support/source_text.h"

namespace sheen::glsl {
namespace {

// Not by <cctype>, which follows the locale.
bool is_identifier(std::string_view name) {
  const auto is_part = [](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || letter == '_';
  };
  return !name.empty() && std::ranges::all_of(lower_case(name), is_part) && name[0] > '9';
}

void check_macro_name(char flag, std::string_view given, std::string_view name) {
  if (!is_identifier(name)) fail("-{}{}: a macro's name must be an identifier", flag, given);
  if (name.starts_with("GL_")) fail("-{}{}: names that begin with GL_ are reserved", flag, name);
}

}  // namespace

bool is_glsl_version(uint32_t number) {
  constexpr auto numbers =
      std::to_array<uint32_t>({100, 110, 120, 130, 140, 150, 300, 310, 320, 330, 400, 410, 420, 430, 440, 450, 460});
  return std::ranges::count(numbers, number) != 0;
}

std::optional<Profile> find_profile(std::string_view word) {
  if (word.empty()) return Profile::None;
  if (word == "core") return Profile::Core;
  if (word == "compatibility") return Profile::Compatibility;
  return word == "es" ? std::optional(Profile::Es) : std::nullopt;
}

FrontEnd front_end_named(std::string_view name) {
  if (name != "sheen" && name != "glslang") fail("unknown front end '{}'; choose from sheen glslang", name);
  return name == "sheen" ? FrontEnd::Sheen : FrontEnd::Glslang;
}

Version parse_glsl_version(std::string_view text) {
  if (text.empty()) return {};
  std::string_view rest = text;
  uint32_t number = 0;
  take_number(rest, number);
  const std::optional<Profile> profile = find_profile(rest);
  if (!is_glsl_version(number) || !profile) {
    fail("unknown GLSL version '{}'; give one such as 450, 450core or 310es", text);
  }
  return {number, *profile};
}

TargetEnv with_spirv_version(TargetEnv env, std::string_view name) {
  if (name.empty()) return env;
  if (!name.starts_with("spv")) fail("unknown SPIR-V version '{}'; choose from spv1.0 to spv1.6", name);
  env.spirv_minor = find_target_env(name).spirv_minor;
  return env;
}

std::map<std::string_view, std::string_view> definitions_by_name(const GlslOptions& options) {
  std::map<std::string_view, std::string_view> definitions;
  for (const std::string_view definition : options.defines) {
    const std::string_view head = definition.substr(0, definition.find('='));
    const std::string_view name = head.substr(0, head.find('('));
    check_macro_name('D', definition, name);
    const size_t comment = definition.rfind("/*");
    const bool opens_comment =
        comment != std::string_view::npos && definition.find("*/", comment + 2) == std::string_view::npos;
    const bool breaks_line = definition.find_first_of(std::string_view("\r\n\0", 3)) != std::string_view::npos;
    if (breaks_line || definition.ends_with('\\') || opens_comment) {
      fail("-D{}: a definition must be one line, without an open comment", head);
    }
    definitions[name] = definition;
  }
  for (const std::string_view name : options.undefines) {
    check_macro_name('U', name, name);
    definitions.erase(name);
  }
  return definitions;
}

std::string definition_lines(const GlslOptions& options, std::string_view separator) {
  std::string lines;
  for (const auto& [name, definition] : definitions_by_name(options)) {
    const std::string_view head = definition.substr(0, definition.find('='));
    lines +=
        formatted("#define {} {}{}", head, head == definition ? "1" : definition.substr(head.size() + 1), separator);
  }
  return lines;
}

std::string_view setting_that_needs_glslang(const Settings& settings) {
  const GlslExtras& extras = settings.extras;
  if (settings.options.language == SourceLanguage::Hlsl) return "HLSL";
  if (settings.target.opengl) return "a shader for OpenGL";
  const bool has_other_entry = !extras.source_entry_point.empty() && extras.source_entry_point != "main";
  return has_other_entry || extras.glslang != GlslangExtras{} ? "one of the options" : "";
}

void check_glsl_options(const GlslOptions& options) {
  if (!options.stage.empty()) stage_named(options.stage);
  definitions_by_name(options);
  static_cast<void>(ResourceLimits(options.limits));
  if (options.entry_point.find('\0') != std::string::npos) fail("an entry point's name cannot hold a zero byte");
}

void check_glsl_extras(const GlslExtras& extras) {
  for (const BindingBase& base : extras.binding_bases) {
    if (!base.stage.empty()) stage_named(base.stage);
  }
  for (const GlslangExtras::ResourceBindings& bindings : extras.glslang.resource_bindings) {
    if (!bindings.stage.empty()) stage_named(bindings.stage);
  }
  parse_glsl_version(extras.version);
  with_spirv_version({}, extras.spirv_version);
}

void fail_for_want_of_stage() {
  fail(
      "the file is not SPIR-V, and as source it has no stage; give it an extension such as .frag, "
      "add `#pragma shader_stage(fragment)` or pass --stage (to sheen-glslc, -fshader-stage)");
}

}  // namespace sheen::glsl
