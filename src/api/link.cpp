#include "sheen/link.h"

#include <algorithm>
#include <deque>
#include <iterator>

#include "api/session/jobs.h"
#include "api/session/session.h"
#include "passes/link/link.h"
#include "platform/files.h"
#include "support/failure.h"

namespace sheen {
namespace {

class LinkJob {
 public:
  LinkJob(const Options& options, LinkResult& result) : options_(options), result_(result) {}

  void run(std::span<const LinkInput> inputs, const LinkOptions& linking) {
    try {
      result_.outputs = link_all(inputs, linking);
      result_.ok = true;
    } catch (const linking::StageError& error) {
      messages_.diagnostics.push_back({.file = error.path, .message = error.what()});
    } catch (...) {
      messages_.diagnostics.push_back(describe_current_exception(""));
    }
    result_.diagnostics = std::move(messages_.diagnostics);
    result_.trace = std::move(messages_.trace);
  }

  void write(std::span<const Job> jobs) const {
    std::vector<FileContents> files;
    for (const Job& job : jobs) files.push_back({job.output, result_.outputs[files.size()]});
    write_files_sparing(sources_, files);
  }

 private:
  std::vector<std::string> link_all(std::span<const LinkInput> inputs, const LinkOptions& linking) {
    if (const std::optional<Diagnostic> error = check_options(options_)) throw LocatedError(*error);
    if (options_.verify) fail("--verify runs one stage at a time, so it cannot check a link");
    if (inputs.size() < 2) fail("linking needs two stages or more");
    std::vector<std::string> outputs(inputs.size());
    for (size_t index = 0; index < inputs.size(); ++index)
      outputs[index] = blaming(inputs[index].path, [&] { return add_stage(inputs[index]); });

    const auto again = [&](linking::Stage& stage) {
      Session& session = sessions_[static_cast<size_t>(&stage - stages_.data())];
      session.set_original([module = module_of(stage.shader)] { return read_binary(module); });
      stage.shader = blaming(stage.path, [&] { return optimised(session, session.original()); });
    };
    const auto warn = [&](const linking::Stage& stage, const std::string& message) {
      if (options_.warnings == Warnings::AreErrors) throw LocatedError({.file = stage.path, .message = message});
      if (options_.warnings == Warnings::Hide) return;
      messages_.diagnostics.push_back({.severity = Severity::Warning, .file = stage.path, .message = message});
    };
    if (std::ranges::all_of(outputs, &std::string::empty)) {
      linking::link(stages_, {linking.pack, options_.exact_float, again, warn});
    } else {
      warn({}, "the stages are not linked, since Sheen cannot read them all");
    }

    for (size_t index = 0; index < outputs.size(); ++index) {
      if (!outputs[index].empty()) continue;
      outputs[index] =
          blaming(stages_[index].path, [&] { return sessions_[index].write(stages_[index].shader, options_.format); });
    }
    return outputs;
  }

  // Returns the output of a stage that can only be copied, and nothing for any other.
  std::string add_stage(const LinkInput& input) {
    // Messages about mismatches need the names.
    Session& session = sessions_.emplace_back(input.path, options_, messages_, SessionExtras{.needs_names = true});
    linking::Stage& stage = stages_.emplace_back(linking::Stage{.path = session.path()});
    std::string copied;
    try {
      stage.shader = optimised(session, session.read(input.bytes));
    } catch (const UnknownFeatureError& error) {
      copied = session.copy_unread(error);
    }
    std::ranges::copy(sources_of(input.path, input.bytes, {.ok = true, .includes = messages_.includes}),
                      std::back_inserter(sources_));
    return copied;
  }

  // The linker wants a shader as the reader leaves it.
  static Shader optimised(Session& session, Shader shader) {
    session.optimise(shader);
    return read_binary(module_of(shader));
  }

  const Options& options_;
  LinkResult& result_;
  Result messages_;  // of all the sessions
  std::deque<Session> sessions_;
  std::vector<linking::Stage> stages_;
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
  attempt(result, "", [&] {
    std::vector<std::string> contents(stages.size());
    std::vector<LinkInput> inputs;
    for (const Job& job : stages) {
      refuse_source_as_output(job.output);
      inputs.push_back({job.input, contents[inputs.size()] = read_file(job.input)});
    }
    LinkJob job(options, result);
    job.run(inputs, linking);
    if (result.ok) job.write(stages);
  });
  result.outputs.clear();
  return result;
}

}  // namespace sheen
