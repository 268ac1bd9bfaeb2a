// Names from Vulkan's header, as lists in which a space follows each name.
#pragma once

#include <optional>
#include <string_view>

#include "support/source_text.h"

namespace sheen::run::vulkan {

// format_names: the uncompressed formats, by number.
// subgroup_bit_names: the kinds of subgroup operation, by bit.
// all_flag_names: each feature structure, and then its Boolean members.
// spirv_enables: a line for each extension and capability of SPIR-V, with a list after a colon.
#include "generated/vulkan_names.inc"

inline std::string_view take_name(std::string_view& names) {
  const std::string_view name = names.substr(0, names.find(' '));
  names.remove_prefix(name.size() + 1);
  return name;
}

inline std::optional<uint32_t> index_of_name(std::string_view names, std::string_view name) {
  for (uint32_t index = 0; !names.empty(); ++index) {
    if (take_name(names) == name) return index;
  }
  return std::nullopt;
}

inline std::string_view flag_names(std::string_view structure) {
  std::string_view names = all_flag_names;
  // An extension's structure may have become another name for a promoted one.
  const auto stem = [](std::string_view name) { return name.substr(0, name.find_last_not_of("EXTKHR") + 1); };
  while (!names.empty() && stem(take_name(names)) != stem(structure)) {
  }
  return names.substr(0, names.find("VkPhysicalDevice"));
}

// The versions, extensions, features and properties of which any one admits this extension or capability of SPIR-V.
inline std::string_view ways_to_enable(std::string_view spirv_name) {
  for (std::string_view lines = spirv_enables; !lines.empty();) {
    std::string_view line = take_line(lines);
    if (take_prefix(line, spirv_name) && take_prefix(line, ":")) return line;
  }
  return {};
}

}  // namespace sheen::run::vulkan
