#include "api/session/language.h"

#include <algorithm>

#include "external/glslang/stage.h"
#include "platform/files.h"
#include "support/error.h"
#include "support/source_text.h"

namespace sheen {
namespace {

// Sources that serve both languages have marks of each, and count as GLSL.
bool looks_like_hlsl(std::string_view text) {
  const auto holds_any = [&](std::initializer_list<std::string_view> marks) {
    return std::ranges::any_of(marks, [&](std::string_view mark) { return text.find(mark) != std::string_view::npos; });
  };
  return !holds_any({"#version", "void main()", "void main(void)", "gl_", "layout(", "layout ("}) &&
         holds_any({": SV_", ":SV_", "[numthreads(", ": register("});
}

void reject_other_languages(std::string_view path) {
  const std::string extension = extension_of(path);
  if (extension == "slang" || extension == "wgsl" || extension == "metal") {
    fail("Sheen does not read .{} files; compile it to SPIR-V and give Sheen the result", extension);
  }
}

// Of C and its relatives, of other languages that embed shaders, and of shading languages besides GLSL.
bool is_named_like_host_source(std::string_view path) {
  constexpr std::string_view extensions =
      " h hh hp hpp hxx h++ c cc cp cpp cxx c++ inc inl ipp tcc tpp txx ixx cppm ccm cxxm c++m i ii def m mm cu cuh hip"
      " cl cs rs zig go java kt swift js mjs ts py hlsl hlsli fx fxh slang wgsl metal msl glsli glslh ";
  return extensions.find(sheen::formatted(" {} ", extension_of(path))) != std::string_view::npos;
}

Language language_from_start(std::string_view text) {
  bool has_comment = false;
  for (text = trimmed(text); text.starts_with(';') || text.starts_with("//"); text = trimmed(text)) {
    has_comment |= take_line(text).starts_with(';');
  }
  if (text.starts_with("sir ")) return Language::Sir;
  return has_comment || text.starts_with("OpCapability") ? Language::SpirvAssembly : Language::Glsl;
}

}  // namespace

std::optional<Language> language_from_path(std::string_view path) {
  const std::string extension = extension_of(path);
  if (extension == "spv") return Language::Spirv;
  if (extension == "spvasm") return Language::SpirvAssembly;
  if (extension == "sir") return Language::Sir;
  if (extension == "hlsl" || extension == "hlsli" || extension == "fx") return Language::Hlsl;
  if (extension == "glsl" || stage_from_path(path)) return Language::Glsl;
  return std::nullopt;
}

void refuse_source_as_output(std::string_view path) {
  if (language_from_path(path) == Language::Glsl)
    fail("will not write to {}, which is named like GLSL source; add .spv", path);
  if (is_named_like_host_source(path)) {
    fail("will not write to {}, which is named like a source or header file; add .spv{}", path,
         extension_of(path) == "h" ? ", or make a header with `sheen opt --header`" : "");
  }
}

Language detect_language(std::string_view path, std::string_view bytes) {
  if (bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03")) return Language::Spirv;
  if (trimmed(bytes).empty()) fail("the file is empty");
  reject_known_impostors(bytes);
  reject_other_languages(path);
  std::optional<Language> language = language_from_path(path);
  if (language == Language::Spirv) {
    const bool is_text = bytes.size() > 4 && bytes.find('\0') == std::string_view::npos;
    fail("the file does not start with SPIR-V's magic number{}",
         is_text ? "; if it is text, give it its language's extension, such as .spvasm or .frag" : "");
  }
  return language ? *language : language_from_start(clean_text(bytes));
}

SourceLanguage source_language(Language found, const GlslOptions& options, std::string_view text) {
  if (options.language != SourceLanguage::Automatic) return options.language;
  if (found == Language::Hlsl) return SourceLanguage::Hlsl;
  if (looks_like_hlsl(text))
    fail("this looks like HLSL; name it .hlsl, or pass --language hlsl (to sheen-glslc, -x hlsl)");
  return SourceLanguage::Glsl;
}

}  // namespace sheen
