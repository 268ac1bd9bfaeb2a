#include "sheen/link.h"

#include "driver/failure.h"
#include "driver/steps.h"
#include "link/link.h"
#include "system/files.h"

namespace sheen {
namespace {

class LinkJob {
 public:
  LinkJob(const Options& options, LinkResult& result) : options_(options), result_(result) {}

  void run(std::span<const LinkInput> inputs, const LinkOptions& linking) {
    if (options_.verify) fail("--verify runs one stage at a time, so it cannot check a link");
    if (inputs.size() < 2) fail("linking needs two stages or more");
    Options each = options_;
    each.format = Format::Spirv;
    each.strip_debug = each.keep_unknown = false;  // messages need the names, and linking the IR
    std::vector<linking::Stage> stages;
    for (const auto& [path, bytes] : inputs) stages.push_back({std::string(path), optimise(path, bytes, each)});

    each.validate = false;
    const auto again = [&](linking::Stage& stage) {
      stage.shader = optimise(stage.path, module_of(stage.shader), each);
    };
    const auto warn = [&](const linking::Stage& stage, const std::string& message) {
      result_.diagnostics.push_back({.severity = Severity::Warning, .file = stage.path, .message = message});
    };
    linking::link(stages, {linking.pack, options_.exact_float, again, warn});

    std::vector<std::string> outputs;
    for (linking::Stage& stage : stages) outputs.push_back(emit(stage));
    result_.outputs = std::move(outputs);
    result_.ok = true;
  }

 private:
  std::string compile_stage(std::string_view path, std::string_view bytes, const Options& options) {
    return compile_or_throw(path, bytes, options, result_.diagnostics, result_.trace);
  }

  Shader optimise(std::string_view path, std::string_view bytes, const Options& options) {
    return read_binary(compile_stage(path, bytes, options));
  }

  std::string emit(linking::Stage& stage) {
    const std::string module = module_of(stage.shader);
    validate_if_asked(module, stage.shader.version, options_,
                      format("internal error: Sheen's output for {}", stage.path));
    return compile_stage(stage.path, module,
                         {.level = Level::None, .format = options_.format, .strip_debug = options_.strip_debug});
  }

  const Options& options_;
  LinkResult& result_;
};

void write_stages(std::span<const Job> jobs, std::span<const std::string> outputs) {
  std::vector<FileContents> files;
  for (const Job& job : jobs) files.push_back({job.output, outputs[files.size()]});
  write_files(files);
}

}  // namespace

LinkResult link_stages(std::span<const LinkInput> stages, const Options& options, const LinkOptions& linking) {
  LinkResult result;
  try {
    LinkJob(options, result).run(stages, linking);
  } catch (const linking::StageError& error) {
    result.diagnostics.push_back({.file = error.path, .message = error.what()});
  } catch (...) {
    result.diagnostics.push_back(describe_current_exception(""));
  }
  return result;
}

LinkResult link_files(std::span<const Job> stages, const Options& options, const LinkOptions& linking) {
  LinkResult result;
  try {
    std::vector<std::string> contents(stages.size());
    std::vector<LinkInput> inputs;
    for (const Job& job : stages) {
      refuse_source_as_output(job.output);
      inputs.push_back({job.input, contents[inputs.size()] = read_file(job.input)});
    }
    result = link_stages(inputs, options, linking);
    if (result.ok) write_stages(stages, result.outputs);
  } catch (...) {
    result.ok = false;
    result.diagnostics.push_back(describe_current_exception(""));
  }
  result.outputs.clear();
  return result;
}

}  // namespace sheen
