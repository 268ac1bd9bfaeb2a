#include "compat/glslang/run.h"

#include <algorithm>
#include <deque>
#include <iterator>
#include <set>

#include "api/session/with_extras.h"
#include "compat/common/glslang_optimiser.h"
#include "compat/common/limits_file.h"
#include "compat/common/stages_agree.h"
#include "compat/glslang/includer.h"
#include "compat/glslang/report.h"
#include "external/glslang/log.h"
#include "external/glslang/program.h"
#include "platform/files.h"
#include "support/failure.h"
#include "support/source_text.h"

namespace sheen::glslang_cli {
namespace {

using Goal = GlslangJob::Goal;

std::string read_input(const std::string& path) try { return read_file(path); } catch (const CompileError& error) {
  fail("unable to open input file {}: {}", name_in_messages(path), error.what());
}

Options options_for(const Input& input, Options options) {
  options.glsl.stage = stage_info(input.stage).extension;
  options.glsl.includer = make_includer(options.glsl.include_folders);
  return options;
}

// Runs `work`, and reports what it throws as an error of compilation.
template <class Work>
auto reporting_errors(const CommandLine& line, Work work) -> decltype(work()) try {
  return work();
} catch (const std::exception&) {
  const Diagnostic error = describe_current_exception("");
  report_log(line, to_glslang_log({&error, 1}, line.job.log.columns));
  return report_failure(line, Status::CompileFailed);
}

}  // namespace

Run::Run(CommandLine line) : line_(std::move(line)) {
  line_.extras.stops_before_glslang = true;
  line_.options.glsl.limits = glslang_default_limits;
  if (!line_.limits_file.empty())
    line_.options.glsl.limits += read_limits(clean_text(read_input(line_.limits_file)), line_.warnings);
  for (const Input& input : line_.inputs) texts_.push_back(read_input(input.path));
  for (const std::string& warning : line_.warnings) print(stdout, formatted("Warning: {}.\n", warning));
}

// Sheen's front end has only Vulkan's rules, and takes one file at a time.
std::optional<Status> Run::without_glslang() const try {
  const GlslangJob& job = line_.job;
  const bool shows_glslang = job.log.syntax_tree || job.log.builtin_symbols || job.reflection.is_printed || line_.lists;
  if (shows_glslang) return std::nullopt;
  if (job.goal == Goal::Preprocess) return preprocess_alone();
  if (job.goal != Goal::Generate || (line_.inputs.size() > 1 && !stages_stand_apart())) return std::nullopt;
  return reporting_errors(line_, [&] { return compile_alone(); });
} catch (const GlslangIsNeeded&) {
  return std::nullopt;
}

Status Run::with_glslang() const {
  return reporting_errors(line_, [&] { return ask_glslang(); });
}

// Whether no file or flag makes one module depend on another file.
bool Run::stages_stand_apart() const {
  std::set<Stage> stages;
  for (const Input& input : line_.inputs) stages.insert(input.stage);
  const GlslOptions& glsl = line_.options.glsl;
  return stages.size() == line_.inputs.size() && !glsl.auto_bindings && !glsl.auto_locations &&
         !line_.job.optimises_across_stages && !line_.job.validates_stage_io;
}

std::vector<Result> Run::compile_each(const Options& shared) const {
  std::vector<Result> results;
  for (const Input& input : line_.inputs) {
    results.push_back(compile_with_extras(input.name(), texts_[results.size()], options_for(input, shared),
                                          line_.extras, kept_by_glslang(shared)));
  }
  return results;
}

std::map<Stage, std::string> Run::modules_in(const std::vector<Result>& results) const {
  std::map<Stage, std::string> modules;
  for (const Result& result : results) modules.emplace(line_.inputs[&result - results.data()].stage, result.output);
  return modules;
}

bool Run::plainly_link(const std::vector<Result>& results) const {
  Options whole = line_.options;
  whole.level = Level::Off;
  whole.strip_debug = false;
  std::vector<StageModule> stages;
  for (auto& [stage, module] : modules_in(leaves_module_alone(line_.options) ? results : compile_each(whole)))
    stages.push_back({stage, std::move(module)});
  return stages_plainly_agree(stages);
}

std::optional<Status> Run::compile_alone() const {
  std::vector<Result> results = compile_each(line_.options);
  const bool ok = std::ranges::all_of(results, &Result::ok);
  if (ok && results.size() > 1 && !plainly_link(results)) return std::nullopt;

  bool compiled = true;
  std::string link_log;
  std::set<std::string> includes;
  for (size_t index = 0; Result& result : results) {
    const Input& input = line_.inputs[index++];
    for (Diagnostic& diagnostic : result.diagnostics) {
      if (line_.job.log.absolute_paths) diagnostic.file = joined_path(resolved_path("."), diagnostic.file);
      if (diagnostic.severity == Severity::Error && !is_link_error(diagnostic)) compiled = false;
    }
    report_input(line_, input, to_glslang_log(result.diagnostics, line_.job.log.columns));
    link_log += to_glslang_link_log(result.diagnostics, input.stage);
    includes.insert(result.includes.begin(), result.includes.end());
  }
  if (ok) return deliver(line_, modules_in(results), includes);
  report_log(line_, link_log);
  return report_failure(line_, compiled ? Status::LinkFailed : Status::CompileFailed);
}

// The source may be for OpenGL, so whatever draws a message here is glslang's to judge.
std::optional<Status> Run::preprocess_alone() const {
  if (line_.has_preamble_text) return std::nullopt;
  std::vector<std::string> outputs;
  std::set<std::string> includes;
  for (const Input& input : line_.inputs) {
    Options options = options_for(input, line_.options);
    options.target_env = "vulkan1.4";  // which allows every extension
    Result result = preprocess(input.name(), texts_[outputs.size()], options, line_.extras);
    if (!result.diagnostics.empty()) return std::nullopt;
    outputs.push_back(std::move(result.output));
    includes.insert(result.includes.begin(), result.includes.end());
  }
  for (size_t index = 0; index < outputs.size(); ++index) report_input(line_, line_.inputs[index], "", outputs[index]);
  return deliver(line_, {}, includes);
}

Status Run::ask_glslang() const {
  const TargetEnv target =
      glsl::with_spirv_version(find_target_env(line_.options.target_env), line_.extras.spirv_version);
  std::deque<glsl::SourceFiles> files;
  std::deque<glsl::Settings> settings;
  std::vector<GlslangUnit> units;
  for (const Input& input : line_.inputs) {
    files.emplace_back(input.name(), clean_text(texts_[units.size()]), std::vector<std::string>(),
                       make_includer(line_.options.glsl.include_folders));
    settings.push_back({files.back(), input.stage, target, line_.options.glsl, line_.extras});
    units.push_back({settings.back(), input.stage});
  }
  GlslangAnswer answer = run_glslang(units, line_.job);

  for (size_t index = 0; const GlslangAnswer::Unit& unit : answer.units)
    report_input(line_, line_.inputs[index++], unit.log, unit.text);
  report_log(line_, answer.link_log);
  if (answer.failure == GlslangAnswer::Failure::Compiling) return report_failure(line_, Status::CompileFailed);
  if (answer.failure == GlslangAnswer::Failure::Linking) return report_failure(line_, Status::LinkFailed);
  if (line_.job.goal == Goal::Check) return Status::Success;
  if (!answer.modules.empty() && lacks_entry_point(answer.link_log)) {
    report_log(line_, "ERROR: the source has no function with the entry point's name; give the right one with -e\n");
    return report_failure(line_, Status::LinkFailed);
  }

  std::vector<Diagnostic> warnings;
  for (auto& [stage, module] : answer.modules) module = finish_as_glslang(std::move(module), line_.options, warnings);
  report_log(line_, to_glslang_log(warnings));
  std::set<std::string> includes;
  for (const glsl::SourceFiles& of_unit : files)
    std::ranges::copy(of_unit.included(), std::inserter(includes, includes.end()));
  return deliver(line_, answer.modules, includes);
}

}  // namespace sheen::glslang_cli
