// usage: generate_vulkan_names VULKAN_CORE_H VK_XML OUTPUT
// Lists the names of formats and features in Vulkan's header, and what SPIR-V needs by its registry.
// src/execute/vulkan/names.h says what each list holds.

#include <stdexcept>
#include <vector>

#include "generated_file.h"

namespace {

std::vector<std::string> read_words(const char* path) {
  std::ifstream file(path);
  std::vector<std::string> words;
  for (std::string word; file >> word;) words.push_back(word);
  return words;
}

// The enumerants from `first` to `last`, without `prefix`.
std::string enumerants(const std::vector<std::string>& words, const std::string& prefix, const char* first,
                       const char* last) {
  std::string names;
  for (size_t at = 0; at + 1 < words.size(); ++at) {
    if (words[at + 1] != "=" || (names.empty() && words[at] != prefix + first)) continue;
    names += words[at].substr(prefix.size()) + ' ';
    if (words[at] == prefix + last) return '"' + names + '"';
  }
  throw std::runtime_error("Vulkan's header lacks " + prefix + last);
}

bool holds_features(const std::string& structure) {
  const std::string stem = structure.substr(0, structure.find_last_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") + 1);
  return stem.starts_with("VkPhysicalDevice") &&
         (stem.ends_with("Features") || stem.ends_with("FloatControlsProperties"));
}

std::string flags(const std::vector<std::string>& words) {
  std::string names;
  for (size_t at = 0; at + 2 < words.size(); ++at) {
    if (words[at] != "struct" || !holds_features(words[at + 1]) || words[at + 2] != "{") continue;
    names += "\n    \"" + words[at + 1] + ' ';
    for (; words.at(at) != "}"; ++at) {
      if (words[at] == "VkBool32") names += words[at + 1].substr(0, words[at + 1].find_first_of(";[")) + ' ';
    }
    names += '"';
  }
  return names;
}

// Empty if the element lacks it.
std::string attribute(const std::string& element, const std::string& name) {
  const size_t found = element.find(' ' + name + "=\"");
  if (found == std::string::npos) return "";
  const size_t start = found + name.size() + 3;
  return element.substr(start, element.find('"', start) - start);
}

std::string spirv_enables(const char* registry) {
  std::ifstream file(registry);
  std::string text = "\"";
  for (std::string element; std::getline(file, element, '<') && !element.starts_with("/spirvcapabilities");) {
    if (element.starts_with("spirvextension ") || element.starts_with("spirvcapability "))
      text += "\"\n    \"\\n" + attribute(element, "name") + ':';
    if (!element.starts_with("enable ")) continue;
    std::string way = attribute(element, "value");
    if (!way.starts_with("VK_SUBGROUP")) way.clear();
    for (const char* name : {"version", "extension", "feature", "member"}) {
      if (way.empty()) way = attribute(element, name);
    }
    text += way + ' ';
  }
  if (!file) throw std::runtime_error("Vulkan's registry lacks SPIR-V's capabilities");
  return text + '"';
}

std::string list(const std::string& name, const std::string& literal) {
  return "inline constexpr std::string_view " + name + " = " + literal + ";\n";
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 4) return 2;
  const std::vector<std::string> header = read_words(arguments[1]);
  save_generated(arguments[3],
                 list("format_names", enumerants(header, "VK_FORMAT_", "UNDEFINED", "D32_SFLOAT_S8_UINT")) +
                     list("subgroup_bit_names",
                          enumerants(header, "", "VK_SUBGROUP_FEATURE_BASIC_BIT", "VK_SUBGROUP_FEATURE_QUAD_BIT")) +
                     list("all_flag_names", flags(header)) + list("spirv_enables", spirv_enables(arguments[2])));
}
