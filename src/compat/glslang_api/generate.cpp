// GlslangToSpv.

#include <cstdio>

#include "compat/common/glslang_optimiser.h"
#include "compat/glslang_api/program.h"
#include "external/spirv_tools/spirv_tools.h"
#include "support/failure.h"

namespace sheen::glslang_calls {
namespace {

void add_line(std::string& lines, std::string_view line) { lines.append(lines.empty() ? "" : "\n").append(line); }

std::string compiled_module(Unit& unit, unsigned how) {
  if (!unit.is_parsed()) fail("the shader was not parsed, or has errors");
  if (unit.needs_no_module()) fail("the shader was not parsed for SPIR-V; call setEnvTarget, or pass EShMsgSpvRules");
  const Variant variant{.lines = (how & SHEEN_GLSLANG_LINES) != 0,
                        .debug_info = (how & SHEEN_GLSLANG_DEBUG_INFO) != 0,
                        .debug_source = (how & SHEEN_GLSLANG_DEBUG_SOURCE) != 0,
                        .no_link = (how & SHEEN_GLSLANG_NO_LINK) != 0,
                        .is_mapped = unit.was_mapped};
  const std::shared_ptr<Program> program = unit.program.lock();
  return program ? program->module(unit, variant) : unit.module(variant);
}

std::string finished(std::string module, Unit& unit, unsigned how) {
  const Options options{.level = (how & SHEEN_GLSLANG_FOR_SIZE) != 0    ? Level::Size
                                 : (how & SHEEN_GLSLANG_FOR_SPEED) != 0 ? Level::Speed
                                                                        : Level::Off,
                        .target_env = unit.target_env(),
                        .strip_debug = (how & SHEEN_GLSLANG_STRIP) != 0,
                        .keep_unknown = true};
  std::vector<Diagnostic> warnings;
  module = finish_as_glslang(std::move(module), options, warnings);
  for (const Diagnostic& warning : warnings) add_line(unit.texts[SHEEN_GLSLANG_OUTPUT_WARNINGS], warning.message);
  return module;
}

}  // namespace

bool generate(Unit& unit, unsigned how) {
  std::string& module = unit.texts[SHEEN_GLSLANG_OUTPUT];
  module.clear();
  unit.texts[SHEEN_GLSLANG_OUTPUT_WARNINGS].clear();
  unit.texts[SHEEN_GLSLANG_OUTPUT_ERRORS].clear();
  try {
    module = finished(compiled_module(unit, how), unit, how);
    if ((how & SHEEN_GLSLANG_PRINT) != 0) std::fputs(disassemble_spirv(module).c_str(), stdout);
    // glslang lets the validator assume the layouts that the source asked for.
    if ((how & SHEEN_GLSLANG_VALIDATE) != 0)
      validate_spirv(module, find_target_env(unit.target_env()), {.scalar_block = true, .workgroup_scalar_block = true},
                     "the module");
  } catch (const std::exception&) {
    add_line(unit.texts[SHEEN_GLSLANG_OUTPUT_ERRORS], describe_current_exception("").message);
  }
  return !module.empty();
}

}  // namespace sheen::glslang_calls
