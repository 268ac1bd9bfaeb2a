#include "sheen/explain.h"

#include <cstring>

#include "driver/failure.h"
#include "driver/language.h"
#include "driver/report_file.h"
#include "driver/sir_file.h"
#include "driver/trace.h"
#include "explain/page.h"
#include "glsl/glsl.h"
#include "ir/walk.h"
#include "spirv/reader.h"
#include "spirv_tools/spirv_tools.h"
#include "support/error.h"
#include "system/source_text.h"
#include "transform/strip_debug.h"

namespace sheen {
namespace {

Shader read_with_lines(std::string_view path, std::string_view input, const Options& options, Result& result) {
  const Language language = detect_language(path, input);
  if (language == Language::Sir) return parse_sir_file(clean_text(input));
  std::string module(input);
  if (language == Language::SpirvAssembly) module = assemble_spirv(clean_text(input), options.target_env);
  if (language == Language::Glsl) {
    GlslOptions glsl = options.glsl;
    glsl.debug_lines = true;
    module = compile_glsl(path, clean_text(input), find_target_env(options.target_env), glsl, result.diagnostics);
  }
  if (module.size() % sizeof(uint32_t) != 0) fail("the module ends inside a word; was it cut short?");
  std::vector<uint32_t> words(module.size() / sizeof(uint32_t));
  std::memcpy(words.data(), module.data(), module.size());
  return read_spirv(words);
}

}  // namespace

Result explain(std::string_view path, std::string_view input, const Options& options) {
  if (const std::optional<Diagnostic> error = check_options(options)) return {.diagnostics = {*error}};
  Result result;
  try {
    Shader shader = read_with_lines(path, input, options, result);
    if (options.strip_debug) strip_debug(shader);
    resolve_all_operands(shader);
    History history(shader);
    Trace trace(path, options, result.trace);
    run_pipeline(shader, {.level = options.level,
                          .passes = options.passes,
                          .exact_float = options.exact_float,
                          .lowering = options.lowering,
                          .check_passes = options.check_passes,
                          .after_pass = [&](const Shader& changed, const PassReport& report) {
                            history.after_pass(changed, report);
                            trace.after_pass(changed, report);
                          }});
    trace.finish();
    result.output = write_page(path, history);
    result.ok = true;
  } catch (...) {
    result.diagnostics.push_back(describe_current_exception(path));
  }
  return result;
}

Result explain_file(const Job& job, const Options& options) { return report_file(job, options, explain); }

}  // namespace sheen
