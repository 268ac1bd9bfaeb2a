// The variety of GLSL that a shader is written in: its version, stage, target, extensions and pragmas.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "glsl/location.h"
#include "ir/stages.h"
#include "ir/target_env.h"
#include "support/id.h"

namespace sheen::glsl {

class Messages;

// Named without "GL_", as in Extension::EXT_ray_query.
enum class Extension : uint16_t {
  None,
#define EXTENSION(name, desktop_macro, es_macro, front_end) name,
#include "glsl/extensions.inc"
#undef EXTENSION
  Count,
};

using Extensions = ListView<Extension>;

// Which dialects have a feature.
struct Availability {
  uint16_t desktop = 0;  // the versions that made it core; 0 for none
  uint16_t es = 0;
  std::array<Extension, 4> extensions{};  // any one of these adds it

  Extensions listed_extensions() const;
};
inline constexpr Availability in_every_version{100, 100};

constexpr Availability with_extension(Extension first, Extension second = {}, Extension third = {},
                                      Extension fourth = {}) {
  return {0, 0, {first, second, third, fourth}};
}

// Both with "GL_". The second gives None for a name that is unknown.
std::string_view name_of(Extension extension);
Extension find_extension(std::string_view name);

// Whether glslc defines a macro of the extension's name in this version.
bool has_macro(Extension extension, uint32_t version, bool es);
// Whether a shader that uses the extension is handed over to glslang.
bool needs_glslang(Extension extension);

struct Pragmas {
  bool use_storage_buffer = false;
  bool use_vulkan_memory_model = false;
  bool use_variable_pointers = false;
  bool use_replicated_composites = false;
  bool shader_64bit_indexing = false;
  bool promote_uint32_indices = false;
  bool invariant_all = false;  // STDGL invariant(all)
};

// The preprocessor fills it in, and it is complete before parsing starts.
class Dialect {
 public:
  enum class Behavior : uint8_t { Disable, Warn, Enable };

  explicit Dialect(Messages& messages) : messages_(messages) {}

  uint32_t version = 0;
  bool es = false;
  bool compatibility = false;
  Stage stage = Stage::Vertex;
  TargetEnv target{};
  bool is_vulkan = true;  // false only to preprocess for no client
  Pragmas pragmas;

  // Whether the version is at least the one for its profile. 0 stands for never.
  bool at_least(uint32_t desktop_version, uint32_t es_version) const {
    const uint32_t needed = es ? es_version : desktop_version;
    return needed != 0 && version >= needed;
  }

  // An extension that another implies counts too, such as the `_int8` part of the explicit arithmetic types.
  bool enabled(Extension extension) const { return ever_enabled_[static_cast<size_t>(extension)]; }  // anywhere
  bool enabled(Extension extension, Location at) const {
    return enabled(extension) && behavior(extension, at) != Behavior::Disable;
  }
  bool any_enabled(Extensions extensions) const;
  bool any_enabled(Extensions extensions, Location at) const;

  // Whether one of `extensions` is enabled there. If none is, reports "WHAT needs an extension" with the line to add
  // for the first.
  bool require(Location at, Extensions extensions, std::string_view what) const;
  // The same for what became core in a version (see at_least). `extensions` may be empty.
  bool require(Location at, uint32_t desktop_version, uint32_t es_version, Extensions extensions,
               std::string_view what) const;

  // Those that a #extension line enables by name, for OpSourceExtension. Sorted by name.
  std::vector<Extension> requested() const;

  // From the token `from` on, with the extensions that it implies.
  void set_behavior(Extension extension, Behavior behavior, Location from);

 private:
  struct Change {
    Location from;
    Behavior behavior;
  };
  static constexpr size_t count = static_cast<size_t>(Extension::Count);

  Behavior behavior(Extension extension, Location at) const;
  void change(Extension extension, Behavior behavior, Location from);

  Messages& messages_;
  std::array<bool, count> ever_enabled_{};
  std::array<bool, count> requested_{};
  mutable std::array<bool, count> advised_{};  // an error has named it
  std::array<std::vector<Change>, count> changes_;
};

bool is_available(const Dialect& dialect, const Availability& availability, Location location);
// The same, but it reports what is missing.
bool require_available(const Dialect& dialect, const Availability& availability, Location location,
                       std::string_view what);
// For a word of the source, which the message quotes.
bool require_word(const Dialect& dialect, const Availability& availability, Location location, std::string_view word);

}  // namespace sheen::glsl
