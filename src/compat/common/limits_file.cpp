#include "compat/common/limits_file.h"

#include <algorithm>

#include "glsl/limit_fields.h"
#include "support/format.h"
#include "support/source_text.h"

namespace sheen {
namespace {

std::string_view take_conf_word(std::string_view& text) {
  text = trimmed(text);
  const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n"));
  text.remove_prefix(word.size());
  return word;
}

}  // namespace

const std::string& default_limits_file() {
  static const std::string file = [] {
    const glsl::ResourceLimits limits(glslang_default_limits);
    std::string text;
    for (const std::string_view name : glsl::limit_names) text += formatted("{} {}\n", name, limits[name]);
    return text;
  }();
  return file;
}

std::string read_limits(std::string_view file_text, std::vector<std::string>& warnings) {
  std::string settings;
  for (std::string_view name; !(name = take_conf_word(file_text)).empty();) {
    if (std::ranges::count(glsl::limit_names, name) != 0) {
      settings += formatted(" {} {}", name, take_conf_word(file_text));
    } else if (name.find_first_not_of("+-0123456789") != std::string_view::npos) {
      warnings.push_back(formatted("unrecognized limit ({}) in configuration file", printable(name)));
    }
  }
  [[maybe_unused]] const glsl::ResourceLimits checked(settings);
  return settings;
}

}  // namespace sheen
