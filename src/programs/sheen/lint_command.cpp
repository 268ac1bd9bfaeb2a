#include <map>
#include <set>

#include "api/batch/find_shaders.h"
#include "api/lint/lint_flags.h"
#include "api/lint/lint_inputs.h"
#include "api/session/language.h"
#include "ir/stages.h"
#include "platform/files.h"
#include "platform/workers.h"
#include "programs/common/compile_workers.h"
#include "programs/common/messages.h"
#include "programs/sheen/commands.h"
#include "programs/sheen/compile_flags.h"
#include "support/failure.h"

namespace sheen::cli {
namespace {

using Files = std::vector<std::string>;

struct StageFile {
  std::optional<Stage> stage;  // none unless its name has a graphics stage
  std::string pipeline;        // the same for x.vert and x.frag, or for x.vert.spv and x.frag.spv
};

StageFile stage_file(std::string_view path) {
  const std::string_view staged = find_stage(extension_of(path)) ? path : without_extension(path);
  const std::optional<Stage> stage = find_stage(extension_of(staged));
  if (!stage || stage == Stage::Compute || is_ray_stage(stage_info(*stage).model)) return {};
  return {stage, formatted("{}.*{}", without_extension(staged), path.substr(staged.size()))};
}

// In a folder that has a geometry or tessellation shader of another name, x.vert may not feed x.frag directly.
std::vector<Files> group_by_name(const Files& files) {
  std::map<std::string_view, std::set<std::string>> middle_stages;  // their pipelines, by folder
  for (const std::string& file : files) {
    if (const auto [stage, pipeline] = stage_file(file); stage == Stage::Geometry || stage == Stage::TessEvaluation)
      middle_stages[folder_of(file)].insert(pipeline);
  }
  std::vector<Files> groups;
  std::map<std::string, size_t> numbers;
  for (const std::string& file : files) {
    const auto [stage, pipeline] = stage_file(file);
    const std::set<std::string>& between = middle_stages[folder_of(file)];
    const bool is_alone = !stage || (!between.empty() && !between.contains(pipeline));
    const size_t number = is_alone ? groups.size() : numbers.try_emplace(pipeline, groups.size()).first->second;
    if (number == groups.size()) groups.emplace_back();
    groups[number].push_back(file);
  }
  return groups;
}

struct LintPlan {
  std::vector<Files> groups;
  linting::Grouping grouping = linting::Grouping::IfPipeline;
  Options options;
  LintOptions linting;

  LintResult run(const Files& group) const {
    std::vector<LintResult> results{{.ok = true}};
    std::vector<std::pair<std::string, std::string>> read;
    for (const std::string& file : group)
      attempt(results[0], name_in_messages(file), [&] { read.emplace_back(name_in_messages(file), read_file(file)); });
    std::vector<LinkInput> inputs;
    for (const auto& [name, bytes] : read) inputs.push_back({name, bytes});
    if (!inputs.empty())
      results.push_back(lint_inputs(inputs, results[0].ok ? grouping : linting::Grouping::Apart, options, linting));
    return joined_results(std::move(results));
  }
};

class LintTasks : public Tasks {
 public:
  explicit LintTasks(const LintPlan& plan) : results(plan.groups.size()), plan_(plan) {}

  std::vector<LintResult> results;

  void run(size_t group) override { results[group] = plan_.run(plan_.groups[group]); }

  bool carry_result(size_t group, Channel& channel) override {
    LintResult& result = results[group];
    size_t count = result.findings.size();
    if (!channel.carry(result.ok, result.diagnostics, result.includes, count)) return false;
    result.findings.resize(count);
    return std::ranges::all_of(result.findings, [&](Finding& one) { return channel.carry(one.rule, one.diagnostic); });
  }

  void fail(size_t group, const WorkerEnd& end) override {
    results[group] = {.diagnostics = {{.file = name_in_messages(plan_.groups[group][0]),
                                       .message = "checking it " + end.description}}};
  }

  void report(size_t /*group*/) override {}

 private:
  const LintPlan& plan_;
};

// Returns whether the shaders are clean.
bool write_findings(const LintResult& result, LintFormat format, const std::string& output) {
  print_diagnostics(result.diagnostics);
  std::string text;
  if (format == LintFormat::Text && output == standard_stream && prints_in_color(stdout)) {
    for (const Finding& finding : result.findings) text += to_colored_string(finding);
  } else {
    text = lint_report(result, format);
  }
  const int status = exit_status_of([&] {
    for (const std::string& include : result.includes) {
      if (is_same_regular_file(include, output)) fail("will not write to {}, which is source that it read", output);
    }
    write_file(output, text);
    return 0;
  });
  return status == 0 && result.ok && result.findings.empty();
}

LintFormat lint_format_for(std::string_view output) {
  const std::string extension = extension_of(output);
  return extension == "sarif" ? LintFormat::Sarif : extension == "json" ? LintFormat::Json : LintFormat::Text;
}

}  // namespace

int lint_command(Arguments& arguments) {
  Files inputs;
  std::string output(standard_stream);
  std::string jobs = "0";
  bool together = false;
  LintFlags lint_flags;
  arguments.required("INPUT", inputs, "GLSL, SPIR-V, .spvasm or .sir files, folders of them, or - for standard input");
  arguments.option("-o,--output", "FILE", output, "Write the findings here, and not to standard output");
  arguments.option("-j,--jobs", "N", jobs, "Check N files at once (default: one for each core)");
  arguments.flag("--together", together, "The inputs are the stages of one pipeline, whatever their names");
  lint_flags.declare(arguments);
  CompileFlags flags(arguments, CompileFlags::Purpose::Lint);
  arguments.parse();

  if (!lint_flags.axes().empty()) take_axes(inputs, lint_flags.axes());
  const unsigned workers = parse_count("-j", "processes", jobs);
  LintPlan plan{.options = flags.options(Level::Off, Format::Spirv)};
  LintFormat format = lint_format_for(output);
  try {
    plan.linting = lint_flags.options();
    format = lint_flags.format(format);
    if (!language_from_path(output)) refuse_source_as_output(output);
  } catch (const CompileError& error) {
    usage_error(error.what());
  }

  Files files;
  LintResult listing;
  for (const std::string& input : inputs) {
    if (!is_folder(input)) {
      files.push_back(input);
      continue;
    }
    for (const std::string& shader : find_shaders(input, "", listing.diagnostics))
      files.push_back(joined_path(input, shader));
  }
  listing.ok = listing.diagnostics.empty();
  const auto is_output = [&](const std::string& file) { return is_same_regular_file(file, output); };
  if (output != standard_stream && (language_from_path(output) || std::ranges::any_of(files, is_output)))
    usage_error(formatted("will not write a report to {}, which is named like a shader", output));
  plan.groups = together && !files.empty() ? std::vector<Files>(1, files) : group_by_name(files);
  if (together) plan.grouping = linting::Grouping::Together;

  const auto finish = [&](std::vector<LintResult> results) {
    results.insert(results.begin(), listing);
    return write_findings(joined_results(std::move(results)), format, output);
  };
  if (plan.groups.size() == 1) return run_contained(files, [&] { return finish({plan.run(plan.groups[0])}); });
  LintTasks tasks(plan);
  run_in_workers(tasks, plan.groups.size(), workers);
  return finish(std::move(tasks.results)) ? 0 : exit_failure;
}

}  // namespace sheen::cli
