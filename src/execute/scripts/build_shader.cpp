#include "execute/scripts/build_shader.h"

#include <cstring>

#include "execute/interpreter/execute.h"
#include "execute/scripts/glsl_module.h"
#include "external/spirv_tools/spirv_tools.h"
#include "support/failure.h"
#include "support/located_error.h"

namespace sheen::script {
namespace {

constexpr LayoutRules device_layout{.scalar_block = true, .workgroup_scalar_block = true};

std::string translate(const ShaderSource& source, const Options& options, const std::string& target,
                      std::vector<Diagnostic>& warnings) {
  const TargetEnv& env = find_target_env(target);
  GlslOptions glsl = options.glsl;
  glsl.stage = source.ray_stage ? stage_info(*source.ray_stage).extension : "comp";
  std::string module =
      source.language == SourceLanguage::Glsl
          ? compile_glsl(source.path, source.content, env, glsl, warnings)
          : assemble_spirv(glsl.debug_info ? with_own_lines(source.path, source.content) : source.content, target);
  validate_spirv(module, env, device_layout, "the shader");
  return module;
}

// Also sets the options' target.
std::string translate_for_oldest(const ShaderSource& source, Options& options, uint32_t minor,
                                 std::vector<Diagnostic>& warnings) {
  constexpr uint32_t newest_minor = 6;
  std::optional<LocatedError> error;
  for (; minor <= newest_minor; minor = std::max(minor + 1, 3U)) {
    options.target_env = formatted("spv1.{}", minor);
    std::vector<Diagnostic> attempt;
    try {
      std::string module = translate(source, options, options.target_env, attempt);
      warnings.insert(warnings.end(), attempt.begin(), attempt.end());
      return module;
    } catch (const LocatedError& next) {
      // A later version accepts all GLSL that an earlier one does, but not all assembly.
      if (!error || source.language == SourceLanguage::Glsl) error = next;
    }
  }
  throw LocatedError(error->diagnostic);
}

}  // namespace

void Context::dispatch(run::ComputePipeline& pipeline, const run::Dispatch& work) {
  constexpr size_t lines_before_fault = 100;
  const auto add = [&](std::span<const std::string> lines) {
    for (const std::string& line : lines) log += line.ends_with('\n') ? line : line + '\n';
  };
  try {
    add(pipeline.dispatch(work).printed);
  } catch (const run::cpu::Fault& fault) {
    const size_t left_out = fault.printed.size() - std::min(fault.printed.size(), lines_before_fault);
    if (left_out > 0) log += formatted("({} earlier lines are left out)\n", left_out);
    add(std::span(fault.printed).subspan(left_out));
    throw;
  }
}

Options for_device(Options options) {
  options.format = options.passes.empty() ? Format::Spirv : Format::Sir;  // passes may lower it
  options.validate = true;
  options.layout = device_layout;
  return options;
}

std::string compile_or_throw(const std::string& path, std::string_view input, const Options& options,
                             Context& context) {
  Result result = context.compile(path, input, options);
  context.moves = std::move(result.moves);
  return output_or_throw(std::move(result), context.warnings, context.log);
}

std::string build_shader(const ShaderSource& source, const Options& given, uint32_t oldest_minor, Context& context) {
  Options options = given;
  if (!source.target_env.empty()) options.target_env = source.target_env;
  std::string module = source.content;
  try {
    if (source.language == SourceLanguage::Binary) {
      options.target_env.clear();
    } else if (options.target_env.empty()) {
      module = translate_for_oldest(source, options, oldest_minor, context.warnings);
      // Some passes need the next version that scripts use.
      if (!options.passes.empty() && options.target_env == "spv1.0") options.target_env = "spv1.3";
    } else {
      module = translate(source, options, options.target_env, context.warnings);
    }
    return compile_for_device("shader.spv", module, options, context);
  } catch (LocatedError& error) {
    // What has no line of its own is left to the script's.
    if (error.diagnostic.line == 0) error.diagnostic.file.clear();
    if (error.diagnostic.line != 0 && error.diagnostic.file.empty()) error.diagnostic.file = source.path;
    throw;
  }
}

std::vector<uint32_t> words_of(std::string_view module) {
  std::vector<uint32_t> words((module.size() + 3) / sizeof(uint32_t), '\n' * 0x01010101U);
  std::memcpy(words.data(), module.data(), module.size());
  return words;
}

}  // namespace sheen::script
