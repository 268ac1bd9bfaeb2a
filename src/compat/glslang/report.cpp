#include "compat/glslang/report.h"

#include <deque>

#include "api/batch/depfile.h"
#include "compat/common/outputs.h"
#include "external/glslang/program.h"
#include "external/spirv_tools/spirv_tools.h"
#include "spirv/bytes.h"
#include "support/failure.h"
#include "support/source_text.h"

namespace sheen::glslang_cli {
namespace {

std::string as_c_source(std::string_view module, const std::string& array_name) {
  std::string version(followed_version);
  std::erase(version, ':');
  const std::string words = hex_words(module, 8, "\n\t");
  if (array_name.empty()) return formatted("\t// {}\n\t{}\n", version, words);
  return formatted("\t// {}\n\t #pragma once\nconst uint32_t {}[] = {{\n\t{}\n}};\n", version, array_name, words);
}

// Any layout passes that some device feature allows, since glslang has no flags to name them.
void validate(const CommandLine& line, std::string_view module) {
  const TargetEnv& named = find_target_env(line.options.target_env);
  const uint32_t version = words_in(module)[1];
  const TargetEnv& env = named.opengl || version <= named.spirv_version() ? named : oldest_vulkan_for(version);
  validate_spirv(module, env, {.scalar_block = true, .workgroup_scalar_block = true}, "the module",
                 {.before_legalization = line.extras.hlsl.stays_illegal});
}

std::string output_path(const CommandLine& line, Stage stage) {
  return line.output.empty() ? formatted("{}.spv", stage_info(stage).extension) : line.output;
}

// The depfile goes first, so that a new output never has an old one.
void write_modules(const CommandLine& line, const std::map<Stage, std::string>& modules,
                   const std::set<std::string>& includes) {
  std::vector<std::string> sources;
  for (const Input& input : line.inputs) {
    if (input.path != standard_stream) sources.push_back(input.path);
  }
  sources.insert(sources.end(), includes.begin(), includes.end());

  std::string rules;
  std::deque<std::string> texts;
  std::vector<FileContents> files;
  for (const auto& [stage, module] : modules) {
    const std::string path = output_path(line, stage);
    if (!line.depfile.empty()) rules += make_rule(make_target(path), std::string(standard_stream), sources);
    files.push_back({path, line.as_hex ? texts.emplace_back(as_c_source(module, line.array_name)) : module});
  }
  if (!line.depfile.empty()) files.insert(files.begin(), {line.depfile, rules});
  if (!line.limits_file.empty()) sources.push_back(line.limits_file);
  write_sparing_inputs(files, sources);
}

}  // namespace

void print(std::FILE* stream, std::string_view text) {
  if (text.empty()) return;
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

void report_input(const CommandLine& line, const Input& input, std::string_view log, std::string_view text) {
  const GlslangJob::Goal goal = line.job.goal;
  const std::string name = printable(input.name()) + '\n';
  if (goal == GlslangJob::Goal::Preprocess) {
    if (!text.empty()) print(stdout, formatted("{}\n", text));
    print(stderr, log);
  } else if (line.is_silent) {
    return;
  } else if (goal != GlslangJob::Goal::Check) {
    print(stderr, formatted("{}{}", line.is_quiet ? "" : name, log));
  } else if (!log.empty()) {
    print(stdout, formatted("{}{}\n", name, log));
  } else if (line.inputs.size() > 1) {
    print(stdout, name);
  }
}

void report_log(const CommandLine& line, std::string_view log) {
  if (!line.is_silent) print(line.job.goal == GlslangJob::Goal::Check ? stdout : stderr, log);
}

Status report_failure(const CommandLine& line, Status status) {
  if (line.job.goal == GlslangJob::Goal::Generate)
    print(stdout, "SPIR-V is not generated for failed compile or link\n");
  return status;
}

Status deliver(const CommandLine& line, const std::map<Stage, std::string>& modules,
               const std::set<std::string>& includes) {
  for (const auto& [stage, module] : modules) {
    if (line.validates) validate(line, module);
    if (line.disassembles) print(stdout, disassemble_spirv(module));
    if (line.lists) print(stdout, list_as_glslang(module));
  }
  try {
    write_modules(line, modules, includes);
  } catch (const CompileError&) {
    const Diagnostic error = describe_current_exception("");
    print(stdout,
          printable(formatted("ERROR: {}{}{}", error.file, error.file.empty() ? "" : ": ", error.message)) + '\n');
    return Status::BadUsage;
  }
  return Status::Success;
}

}  // namespace sheen::glslang_cli
