#include "glsl/extensions.h"

#include <algorithm>
#include <utility>

#include "glsl/messages.h"

namespace sheen::glsl {
namespace {

enum class CompiledBy : uint8_t { Sheen, Glslang };

// The name is in place, so that the table needs no relocations.
struct ExtensionFacts {
  char name[52];
  uint16_t desktop_macro;
  uint16_t es_macro;
  CompiledBy front_end;
};

constexpr ExtensionFacts extension_table[] = {
    {},
#define EXTENSION(name, desktop_macro, es_macro, front_end) \
  {"GL_" #name, desktop_macro, es_macro, CompiledBy::front_end},
#include "glsl/extensions.inc"
#undef EXTENSION
};

constexpr std::string_view name_in(const ExtensionFacts& facts) { return facts.name; }
static_assert(std::ranges::is_sorted(extension_table, {}, name_in));

const ExtensionFacts& facts_of(Extension extension) { return extension_table[static_cast<size_t>(extension)]; }

struct Implication {
  Extension from;
  Extension to;
};

constexpr auto implications = [] {
  using enum Extension;
  return std::to_array<Implication>({
      {ANDROID_extension_pack_es31a, EXT_geometry_shader},
      {ANDROID_extension_pack_es31a, EXT_gpu_shader5},
      {ANDROID_extension_pack_es31a, EXT_primitive_bounding_box},
      {ANDROID_extension_pack_es31a, EXT_tessellation_shader},
      {ANDROID_extension_pack_es31a, EXT_texture_buffer},
      {ANDROID_extension_pack_es31a, EXT_texture_cube_map_array},
      {ANDROID_extension_pack_es31a, KHR_blend_equation_advanced},
      {ANDROID_extension_pack_es31a, OES_sample_variables},
      {ANDROID_extension_pack_es31a, OES_shader_image_atomic},
      {ANDROID_extension_pack_es31a, OES_shader_multisample_interpolation},
      {ANDROID_extension_pack_es31a, OES_texture_storage_multisample_2d_array},
      {EXT_buffer_reference2, EXT_buffer_reference},
      {EXT_buffer_reference_uvec2, EXT_buffer_reference},
      {EXT_geometry_shader, EXT_shader_io_blocks},
      {EXT_shader_explicit_arithmetic_types, EXT_shader_explicit_arithmetic_types_float16},
      {EXT_shader_explicit_arithmetic_types, EXT_shader_explicit_arithmetic_types_float32},
      {EXT_shader_explicit_arithmetic_types, EXT_shader_explicit_arithmetic_types_float64},
      {EXT_shader_explicit_arithmetic_types, EXT_shader_explicit_arithmetic_types_int16},
      {EXT_shader_explicit_arithmetic_types, EXT_shader_explicit_arithmetic_types_int32},
      {EXT_shader_explicit_arithmetic_types, EXT_shader_explicit_arithmetic_types_int64},
      {EXT_shader_explicit_arithmetic_types, EXT_shader_explicit_arithmetic_types_int8},
      {EXT_shader_subgroup_extended_types_float16, EXT_shader_explicit_arithmetic_types_float16},
      {EXT_shader_subgroup_extended_types_int16, EXT_shader_explicit_arithmetic_types_int16},
      {EXT_shader_subgroup_extended_types_int64, EXT_shader_explicit_arithmetic_types_int64},
      {EXT_shader_subgroup_extended_types_int8, EXT_shader_explicit_arithmetic_types_int8},
      {EXT_tessellation_shader, EXT_shader_io_blocks},
      {KHR_shader_subgroup_arithmetic, KHR_shader_subgroup_basic},
      {KHR_shader_subgroup_ballot, KHR_shader_subgroup_basic},
      {KHR_shader_subgroup_clustered, KHR_shader_subgroup_basic},
      {KHR_shader_subgroup_quad, KHR_shader_subgroup_basic},
      {KHR_shader_subgroup_rotate, KHR_shader_subgroup_basic},
      {KHR_shader_subgroup_shuffle, KHR_shader_subgroup_basic},
      {KHR_shader_subgroup_shuffle_relative, KHR_shader_subgroup_basic},
      {KHR_shader_subgroup_vote, KHR_shader_subgroup_basic},
      {NV_cooperative_matrix2, KHR_cooperative_matrix},
      {NV_integer_cooperative_matrix, NV_cooperative_matrix},
      {NV_shader_subgroup_partitioned, KHR_shader_subgroup_basic},
      {OES_geometry_shader, OES_shader_io_blocks},
      {OES_tessellation_shader, OES_shader_io_blocks},
  });
}();

}  // namespace

std::string_view name_of(Extension extension) { return facts_of(extension).name; }

Extension find_extension(std::string_view name) {
  const ExtensionFacts* const found = std::ranges::lower_bound(extension_table, name, {}, name_in);
  if (found == std::end(extension_table) || found->name != name) return Extension::None;
  return static_cast<Extension>(found - extension_table);
}

bool has_macro(Extension extension, uint32_t version, bool es) {
  const uint32_t since = es ? facts_of(extension).es_macro : facts_of(extension).desktop_macro;
  return since != 0 && version >= since;
}

bool needs_glslang(Extension extension) { return facts_of(extension).front_end == CompiledBy::Glslang; }

Extensions Availability::listed_extensions() const {
  return {extensions.begin(), std::ranges::find(extensions, Extension::None)};
}

bool Dialect::any_enabled(Extensions extensions) const {
  return std::ranges::any_of(extensions, [&](Extension extension) { return enabled(extension); });
}

bool Dialect::any_enabled(Extensions extensions, Location at) const {
  return std::ranges::any_of(extensions, [&](Extension extension) { return enabled(extension, at); });
}

bool Dialect::require(Location at, Extensions extensions, std::string_view what) const {
  return require(at, 0, 0, extensions, what);
}

bool Dialect::require(Location at, uint32_t desktop_version, uint32_t es_version, Extensions extensions,
                      std::string_view what) const {
  if (at_least(desktop_version, es_version)) return true;
  Extension warned = Extension::None;
  for (const Extension extension : extensions) {
    const Behavior given = behavior(extension, at);
    if (given == Behavior::Enable) return true;
    if (given == Behavior::Warn) warned = extension;
  }
  if (warned != Extension::None) {
    messages_.warning(at, "{} uses {}", what, name_of(warned));
    return true;
  }

  // The first that this profile is known to have, or else the first.
  const auto fits = [&](Extension extension) { return has_macro(extension, version, es); };
  const auto fitting = std::ranges::find_if(extensions, fits);
  const Extension advised = fitting != extensions.end() ? *fitting
                            : extensions.empty()        ? Extension::None
                                                        : extensions[0];
  const uint32_t needed = es ? es_version : desktop_version;
  const std::string newer = formatted("`#version {}{}`", needed, es ? " es" : "");
  if (advised == Extension::None && needed == 0) {
    messages_.error(at, "{} is not available in {}", what, es ? "GLSL ES" : "desktop GLSL");
  } else if (advised == Extension::None) {
    messages_.error(at, "{} needs {}", what, newer);
  } else if (std::exchange(advised_[static_cast<size_t>(advised)], true)) {
    messages_.repeat_error();  // one missing line is one mistake
  } else {
    messages_.error(at, "{} needs {}`#extension {} : require`", what, needed ? newer + " or " : "", name_of(advised));
  }
  return false;
}

std::vector<Extension> Dialect::requested() const {
  std::vector<Extension> extensions;
  for (size_t index = 0; index < count; ++index) {
    if (requested_[index]) extensions.push_back(static_cast<Extension>(index));
  }
  return extensions;
}

void Dialect::set_behavior(Extension extension, Behavior behavior, Location from) {
  requested_[static_cast<size_t>(extension)] |= behavior != Behavior::Disable;
  change(extension, behavior, from);
}

void Dialect::change(Extension extension, Behavior behavior, Location from) {
  std::vector<Change>& changes = changes_[static_cast<size_t>(extension)];
  if (behavior != (changes.empty() ? Behavior::Disable : changes.back().behavior)) changes.push_back({from, behavior});
  if (behavior == Behavior::Disable) return;  // what it implied may have been asked for by name too
  ever_enabled_[static_cast<size_t>(extension)] = true;
  for (const Implication& implication : implications) {
    if (implication.from == extension) change(implication.to, behavior, from);
  }
}

Dialect::Behavior Dialect::behavior(Extension extension, Location at) const {
  const std::vector<Change>& changes = changes_[static_cast<size_t>(extension)];
  const auto next = at ? std::ranges::upper_bound(changes, at, {}, &Change::from) : changes.end();
  return next == changes.begin() ? Behavior::Disable : (next - 1)->behavior;
}

bool is_available(const Dialect& dialect, const Availability& availability, Location location) {
  return dialect.at_least(availability.desktop, availability.es) ||
         dialect.any_enabled(availability.listed_extensions(), location);
}

bool require_available(const Dialect& dialect, const Availability& availability, Location location,
                       std::string_view what) {
  if (dialect.at_least(availability.desktop, availability.es)) return true;
  return dialect.require(location, availability.desktop, availability.es, availability.listed_extensions(), what);
}

bool require_word(const Dialect& dialect, const Availability& availability, Location location, std::string_view word) {
  return dialect.at_least(availability.desktop, availability.es) ||
         require_available(dialect, availability, location, formatted("'{}'", word));
}

}  // namespace sheen::glsl
