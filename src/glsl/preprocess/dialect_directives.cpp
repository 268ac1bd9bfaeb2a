#include "glsl/preprocess/dialect_directives.h"

#include <algorithm>

#include "support/source_text.h"

namespace sheen::glsl {
namespace {

constexpr auto extension_count = static_cast<uint16_t>(Extension::Count);

bool needs_spirv_1_4(Extension extension) {
  using enum Extension;
  return extension == EXT_ray_tracing || extension == EXT_mesh_shader || extension == NV_ray_tracing_motion_blur;
}

bool needs_spirv_1_3(Extension extension) {
  using enum Extension;
  return extension == NV_cooperative_matrix2 || extension == NV_cooperative_matrix_decode_vector ||
         extension == EXT_cooperative_matrix_maintenance1;
}

bool* switch_named(Pragmas& pragmas, std::string_view name) {
  if (name == "use_storage_buffer") return &pragmas.use_storage_buffer;
  if (name == "use_vulkan_memory_model") return &pragmas.use_vulkan_memory_model;
  if (name == "use_variable_pointers") return &pragmas.use_variable_pointers;
  if (name == "shader_64bit_indexing") return &pragmas.shader_64bit_indexing;
  if (name == "promote_uint32_indices") return &pragmas.promote_uint32_indices;
  return name == "use_replicated_composites" ? &pragmas.use_replicated_composites : nullptr;
}

// The word in `name(word)`, or null.
const Token* sole_argument(std::span<const Token> words) {
  const bool fits =
      words.size() == 5 && words[1].kind == TokenKind::LeftParen && words[3].kind == TokenKind::RightParen;
  return fits ? &words[2] : nullptr;
}

}  // namespace

Version DialectDirectives::read_version(std::span<const Token> words) {
  std::string_view digits = names[words[0].name];
  Version version;
  if (!take_number(digits, version.number) || !digits.empty()) {
    messages.fatal(words[0].place, "expected a version such as 450 or 310 es");
  }
  if (words.size() == 2) return version;
  const std::optional<Profile> profile = find_profile(spelling_of(words[1], names));
  if (!profile) messages.fatal(words[1].place, "expected the profile 'core' or 'es'");
  if (words.size() > 3) messages.error(words[2].place, "expected the end of the line");
  version.profile = *profile;
  return version;
}

void DialectDirectives::set_version(Version version, Place place) {
  const uint32_t number = version.number;
  const bool is_es_number = number == 100 || number == 300 || number == 310 || number == 320;
  if (!is_glsl_version(number)) messages.fatal(place, "there is no GLSL version {}", number);
  if (number < (is_es_number ? 310 : 140)) {
    messages.fatal(place, "Vulkan needs GLSL version 140 or later, or 310 es or later{}",
                   place.offset == 0 ? "; start the file with a line such as `#version 450`" : "");
  }
  if (is_es_number != (version.profile == Profile::Es)) {
    messages.error(place, "version {} {} the profile 'es'", number, is_es_number ? "needs" : "does not have");
  } else if (version.profile == Profile::Compatibility) {
    messages.error(place, "SPIR-V has no compatibility profile");
  } else if (number < 150 && version.profile != Profile::None) {
    messages.error(place, "versions before 150 have no profiles");
  }
  dialect.version = number;
  dialect.es = is_es_number;
}

void DialectDirectives::extension(std::span<const Token> words, Location from) {
  if (words.size() != 4 || words[0].kind != TokenKind::Identifier || words[1].kind != TokenKind::Colon) {
    return messages.error(words[0].place, "expected `#extension NAME : require`, or enable, warn or disable");
  }
  const Place place = words[0].place;
  const std::string_view name = names[words[0].name];
  const std::string_view word = spelling_of(words[2], names);
  if (word != "require" && word != "enable" && word != "warn" && word != "disable") {
    messages.error(words[2].place, "expected require, enable, warn or disable");
  }
  using enum Dialect::Behavior;
  const Dialect::Behavior behavior = word == "disable" ? Disable : word == "warn" ? Warn : Enable;

  if (name == "all") {
    if (behavior == Enable) return messages.error(words[2].place, "'all' takes only warn or disable");
    for (uint16_t index = 1; index < extension_count; ++index) dialect.set_behavior(Extension{index}, behavior, from);
    return;
  }
  const Extension extension = find_extension(name);
  if (extension == Extension::None) {
    if (word == "require") {
      messages.error(place, "the extension {} is unknown", name);
    } else {
      messages.warning(place, "the extension {} is unknown", name);
    }
    NearestSpelling nearest(name);
    for (uint16_t index = 1; index < extension_count; ++index) nearest.consider(name_of(Extension{index}));
    return messages.did_you_mean(nearest.best());
  }

  const uint32_t spirv_minor = needs_spirv_1_4(extension) ? 4 : needs_spirv_1_3(extension) ? 3 : 0;
  if (behavior != Disable && dialect.target.spirv_minor < spirv_minor) {
    messages.error(place, "{} needs SPIR-V 1.{}; pass --target-env=vulkan1.{} or later", name, spirv_minor,
                   spirv_minor - 2);
  }
  if (behavior != Disable && extension == Extension::ARB_bindless_texture) {
    messages.error(place, "{} is not available in Vulkan", name);
  }
  dialect.set_behavior(extension, behavior, from);
}

void DialectDirectives::pragma(std::span<const Token> words) {
  const Place place = words[0].place;
  const std::string_view name = spelling_of(words[0], names);
  const Token* const argument = sole_argument(words);
  const std::string_view value = argument ? spelling_of(*argument, names) : "";

  if (bool* const setting = switch_named(dialect.pragmas, name)) {
    *setting = true;
    if (words.size() > 2) messages.error(words[1].place, "expected the end of the line");
    if (name == "use_variable_pointers" && dialect.target.spirv_minor < 3) {
      messages.error(place, "variable pointers need SPIR-V 1.3; pass --target-env=vulkan1.1 or later");
    }
  } else if (name == "optimize" || name == "debug") {
    if (!argument) messages.error(place, "expected `#pragma {0}(on)` or `#pragma {0}(off)`", name);
  } else if (name == "STDGL" && words.size() > 2 && spelling_of(words[1], names) == "invariant") {
    const Token* const which = sole_argument(words.subspan(1));
    dialect.pragmas.invariant_all |= which && spelling_of(*which, names) == "all";
  } else if (name == "once") {
    messages.warning(place, "GLSL ignores `#pragma once`; guard the file with #ifndef");
  } else if (name == "shader_stage" && !ignores_named_stage) {
    const std::optional<Stage> stage = find_stage(value);
    if (!compiles && (!stage || named_stage)) return;
    if (!stage) messages.fatal(argument ? argument->place : place, "{}", unknown_stage(value));
    if (named_stage && named_stage != stage) messages.fatal(argument->place, "an earlier pragma names another stage");
    named_stage = stage;
  }
}

}  // namespace sheen::glsl
