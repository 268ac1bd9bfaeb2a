#include "sheen/link.h"

#include <algorithm>
#include <iterator>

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
    try {
      link_all(inputs, linking);
    } catch (const linking::StageError& error) {
      result_.diagnostics.push_back({.file = error.path, .message = error.what()});
    } catch (...) {
      result_.diagnostics.push_back(describe_current_exception(""));
    }
  }

  void write(std::span<const Job> jobs) const {
    std::vector<FileContents> files;
    for (const Job& job : jobs) files.push_back({job.output, result_.outputs[files.size()]});
    write_files_sparing(sources_, files);
  }

 private:
  void link_all(std::span<const LinkInput> inputs, const LinkOptions& linking) {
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

  std::string compile_stage(std::string_view path, std::string_view bytes, const Options& options) {
    Result compiled = compile(path, bytes, options);
    std::ranges::copy(sources_of(path, bytes, compiled), std::back_inserter(sources_));
    return output_or_throw(std::move(compiled), result_.diagnostics, result_.trace);
  }

  Shader optimise(std::string_view path, std::string_view bytes, const Options& options) {
    return read_binary(compile_stage(path, bytes, options));
  }

  std::string emit(linking::Stage& stage) {
    const std::string module = module_of(stage.shader);
    validate_if_asked(module, stage.shader.version, options_,
                      format("internal error: Sheen's output for {}", stage.path));
    return compile_stage(stage.path, module,
                         {.level = Level::Off, .format = options_.format, .strip_debug = options_.strip_debug});
  }

  const Options& options_;
  LinkResult& result_;
  std::vector<std::string> sources_;
};

}  // namespace

LinkResult link_stages(std::span<const LinkInput> stages, const Options& options, const LinkOptions& linking) {
  LinkResult result;
  LinkJob(options, result).run(stages, linking);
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
    LinkJob job(options, result);
    job.run(inputs, linking);
    if (result.ok) job.write(stages);
  } catch (...) {
    result.ok = false;
    result.diagnostics.push_back(describe_current_exception(""));
  }
  result.outputs.clear();
  return result;
}

}  // namespace sheen
