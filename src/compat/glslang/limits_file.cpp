#include "compat/glslang/limits_file.h"

#include <algorithm>

#include "glsl/resource_limits.h"
#include "support/format.h"
#include "support/source_text.h"

namespace sheen::glslang_cli {
namespace {

constexpr std::string_view limit_names[] = {
#define SHEEN_LIMIT(name, field, value) #name,
#include "glsl/resource_limits.inc"
};

std::string_view take_word(std::string_view& text) {
  text = trimmed(text);
  const std::string_view word = text.substr(0, text.find_first_of(" \t\n"));
  text.remove_prefix(word.size());
  return word;
}

}  // namespace

std::string default_limits_file() {
  const glsl::ResourceLimits limits(other_default_limits);
  std::string text;
  for (const std::string_view name : limit_names) text += formatted("{} {}\n", name, limits[name]);
  return text;
}

std::string read_limits(std::string_view file_text, std::vector<std::string>& warnings) {
  std::string settings(other_default_limits);
  for (std::string_view name; !(name = take_word(file_text)).empty();) {
    const std::string_view value = take_word(file_text);
    if (std::ranges::count(limit_names, name) != 0) {
      settings += formatted(" {} {}", name, value);
    } else {
      warnings.push_back(formatted("unrecognized limit ({}) in configuration file", printable(name)));
    }
  }
  [[maybe_unused]] const glsl::ResourceLimits checked(settings);
  return settings;
}

}  // namespace sheen::glslang_cli
