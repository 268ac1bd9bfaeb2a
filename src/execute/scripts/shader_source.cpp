#include "execute/scripts/script.h"

#include <utility>

#include "execute/scripts/reader.h"
#include "support/source_text.h"

namespace sheen::script {

void set_source_text(ShaderSource& shader, const std::string& path, std::string_view content, uint32_t first_line) {
  shader.path = path;
  const std::string padding(first_line - 1, '\n');
  // GLSL for embedded systems allows nothing before its #version.
  std::string_view rest = trimmed(content);
  const std::string_view version = take_line(rest);
  if (shader.language == SourceLanguage::Glsl && version.starts_with("#version") &&
      version.find("es") != std::string_view::npos) {
    const size_t at = version.data() - content.data();
    shader.content =
        formatted("{}{}{}{}", version, padding, content.substr(0, at), content.substr(at + version.size()));
  } else {
    shader.content = formatted("{}{}\n", padding, content);
  }
}

void set_source_hex(ShaderSource& shader, const std::string& path, std::string_view content, uint32_t first_line) {
  set_source_text(shader, path, content, first_line);
  const std::string text = std::exchange(shader.content, "");
  std::vector<Diagnostic> warnings;
  for (Reader reader(path, text, warnings); reader.next_statement();)
    shader.content += static_cast<char>(reader.hexadecimal_byte());
}

}  // namespace sheen::script
