#include "glsl/glsl.h"

#include <algorithm>
#include <cctype>

#include "glsl/debug_repair.h"
#include "glsl/log.h"
#include "glsl/sources.h"
#include "system/located_error.h"
#include "system/plugin.h"
#include "system/source_text.h"

namespace sheen {
namespace {

bool is_identifier(std::string_view name) {
  const auto is_part = [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; };
  return !name.empty() && std::ranges::all_of(name, is_part) && !std::isdigit(name[0]);
}

std::string define_directive(std::string_view definition) {
  const std::string_view head = definition.substr(0, definition.find('='));
  if (!is_identifier(head.substr(0, head.find('(')))) fail("-D{}: a macro's name must be an identifier", definition);
  const bool opens_comment = definition.find("/*") != std::string_view::npos;
  if (definition.find_first_of("\r\n") != std::string_view::npos || definition.ends_with('\\') || opens_comment) {
    fail("-D{}: a definition must be one line, without a block comment", head);
  }
  return format("#define {} {}\n", head, head.size() < definition.size() ? definition.substr(head.size() + 1) : "1");
}

std::string preamble_for(const GlslOptions& options) {
  std::string preamble = "#extension GL_GOOGLE_include_directive : enable\n";
  for (const std::string& definition : options.defines) preamble += define_directive(definition);
  return preamble;
}

Stage choose_stage(std::string_view path, std::string_view source, const GlslOptions& options) {
  if (!options.stage.empty()) return stage_named(options.stage);
  if (const std::optional<Stage> stage = stage_from_pragma(source)) return *stage;
  if (const std::optional<Stage> stage = stage_from_path(path)) return *stage;
  fail(
      "the file is not SPIR-V, and as GLSL it has no stage; give it an extension such as .frag, "
      "add `#pragma shader_stage(fragment)` or pass --stage");
}

void find_include(void* sources, const abi::Include* include, abi::SourceFile* found) noexcept {
  *found = static_cast<Sources*>(sources)->include(*include);
}

}  // namespace

void check_glsl_options(const GlslOptions& options) {
  if (!options.stage.empty()) stage_named(options.stage);
  for (const std::string& definition : options.defines) define_directive(definition);
}

std::string compile_glsl(std::string_view path, std::string source, const TargetEnv& env, const GlslOptions& options,
                         std::vector<Diagnostic>& warnings) {
  const Stage stage = choose_stage(path, source, options);
  const std::string preamble = preamble_for(options);
  Sources sources(options.include_folders);
  const abi::GlslRequest request{.source = sources.add(std::string(path), std::move(source)),
                                 .preamble = preamble.c_str(),
                                 .stage = stage,
                                 .env = env,
                                 .debug_info = options.debug_info,
                                 .context = &sources,
                                 .include = find_include};
  static auto* const compile = find_plugin_function<abi::GlslRequest>("glsl", "sheen_compile_glsl");
  PluginReply reply;
  compile(&request, reply.receiver());

  for (Diagnostic& diagnostic : parse_glslang_log(reply.log)) {
    diagnostic.excerpt = line_of(sources.text_of(diagnostic.file), diagnostic.line);
    if (diagnostic.file.empty()) diagnostic.file = path;
    if (diagnostic.severity == Severity::Warning) {
      warnings.push_back(std::move(diagnostic));
      continue;
    }
    if (!sources.include_failure().empty()) diagnostic.message = sources.include_failure();
    throw LocatedError(std::move(diagnostic));
  }
  if (!reply.ok) fail("glslang failed: {}", trimmed(reply.log));
  return options.debug_info ? repair_debug_info(reply.output, sources) : std::move(reply.output);
}

}  // namespace sheen
