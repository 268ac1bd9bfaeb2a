// The capabilities, extensions and instruction sets that a shader declares.
#pragma once

#include <algorithm>

#include "ir/shader.h"
#include "ir/strings.h"

namespace sheen {

inline bool has_variable_pointers(const Shader& shader) {
  return shader.has_capability(spv::Capability::VariablePointers) ||
         shader.has_capability(spv::Capability::VariablePointersStorageBuffer);
}

// Returns whether it is new.
inline bool add_capability(Shader& shader, spv::Capability capability) {
  if (shader.has_capability(capability)) return false;
  shader.preamble.insert(shader.preamble.begin(),
                         shader.create(Op::Capability, {}, {}, {static_cast<uint32_t>(capability)}));
  return true;
}

// Empty for any other instruction.
inline std::string_view extension_name(const Inst& inst) {
  return inst.op == Op::Extension ? string_in(inst.literals()) : "";
}
inline bool has_extension(const Shader& shader, std::string_view name) {
  return std::ranges::any_of(shader.preamble, [&](Id id) { return extension_name(shader[id]) == name; });
}
inline void add_extension(Shader& shader, std::string_view name) {
  if (has_extension(shader, name)) return;
  const auto place = std::ranges::find_if(shader.preamble, [&](Id id) { return shader.op(id) != Op::Capability; });
  shader.preamble.insert(place, shader.create(Op::Extension, {}, {}, string_words(name)));
}
// These return whether they removed any.
inline bool remove_extensions(Shader& shader, ListView<std::string_view> names) {
  return std::erase_if(shader.preamble, [&](Id id) { return std::ranges::count(names, extension_name(shader[id])); }) !=
         0;
}
inline bool remove_capabilities(Shader& shader, ListView<spv::Capability> capabilities) {
  const auto is_listed = [&](Id id) {
    return shader.op(id) == Op::Capability && std::ranges::count(capabilities, spv::Capability{shader[id].literal(0)});
  };
  return std::erase_if(shader.preamble, is_listed) != 0;
}

inline bool is_non_semantic_import(const Inst& inst) {
  return inst.op == Op::ExtInstImport && string_in(inst.literals()).starts_with("NonSemantic.");
}

}  // namespace sheen
