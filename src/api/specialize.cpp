#include "sheen/specialize.h"

#include "api/session/jobs.h"
#include "api/session/session.h"
#include "passes/debug/debug_edits.h"
#include "passes/edit/float_controls.h"
#include "passes/specialize/blueprint.h"
#include "platform/files.h"
#include "support/failure.h"

namespace sheen {

namespace {

// The interpreter evaluates these constants itself, and varies only those that have an id.
Shader with_values(Shader shader, std::span<const SpecBits> values, Unset unset) {
  set_spec_defaults(shader, values);
  for (const auto& [constant, spec_id] : find_settable_constants(shader)) {
    if (unset == Unset::TakeDefaults || find_bits(values, spec_id)) shader.clear_annotations(constant);
  }
  return shader;
}

PipelineOptions for_specialization(PipelineOptions pipeline) {
  pipeline.specializing = true;
  return pipeline;
}

// All the steps at once, on a shader from with_values.
bool replay_specialization(Shader& shader, const PipelineOptions& pipeline) {
  if (!pipeline.passes.empty()) return run_pipeline(shader, pipeline);
  if (pipeline.exact_float) require_exact_floats(shader);
  prepare_for_specialization(shader, for_specialization(pipeline));
  run_pipeline(shader, {.passes = {"fold-spec-constants"}, .after_pass = pipeline.after_pass});
  finish_specialization(shader, for_specialization(pipeline), false);
  return true;
}

}  // namespace

struct PreparedModule::State {
  // `input` gives the bytes.
  template <class Input>
  State(std::string_view path, Options options, Input input);
  void prepare(std::string_view path, std::string_view input, const Options& options);
  template <class Values>
  Result attempt(Values values, Unset unset) const;
  void specialize(std::span<const SpecBits> values, Unset unset, Result& result) const;

  Result reading;
  std::optional<Session> session;
  Shader prepared;
  std::optional<Blueprint> blueprint;
  bool is_legal = true;
};

template <class Input>
PreparedModule::State::State(std::string_view path, Options options, Input input) {
  options.passes.clear();
  if (const std::optional<Diagnostic> error = check_options(options)) {
    reading.diagnostics.push_back(*error);
    return;
  }
  sheen::attempt(reading, path, [&] {
    prepare(path, input(), options);
    reading.ok = true;
  });
}

void PreparedModule::State::prepare(std::string_view path, std::string_view input, const Options& options) {
  // Values may be given by name.
  session.emplace(path, options, reading,
                  SessionExtras{.needs_names = true, .output_in_messages = "with these values, the output"});
  Shader shader = session->read(input);
  if (options.exact_float) require_exact_floats(shader);
  PipelineOptions pipeline = for_specialization(session->pipeline());
  pipeline.after_pass = nullptr;  // the trace is of each specialisation
  is_legal = prepare_for_specialization(shader, pipeline);
  prepared = copy_of(shader);
  blueprint.emplace(prepared);
}

void PreparedModule::State::specialize(std::span<const SpecBits> values, Unset unset, Result& result) const {
  Session own(*session, result);
  own.set_original([&] { return with_values(session->original(), values, unset); });
  Specialized copy = sheen::specialize(*blueprint, values, unset);
  const auto finish = [&](Shader& shader, const PipelineOptions& pipeline) {
    if (own.options().strip_debug) strip_debug(shader);  // sooner than the session would, to spare the passes
    finish_specialization(shader, for_specialization(pipeline), is_legal);
    return true;
  };
  if ((copy.changed || !is_legal) && !own.optimise(copy.shader, finish)) {
    if (own.options().exact_float) require_exact_floats(copy.shader);
    fold_spec_constants(copy.shader);
  }
  result.output = own.write(copy.shader, own.options().format, replay_specialization);
}

// `values` is called with the result, and gives the bits.
template <class Values>
Result PreparedModule::State::attempt(Values values, Unset unset) const {
  if (!reading.ok) return {.diagnostics = {reading.diagnostics.back()}};
  return result_of(session->path(), {}, [&](Result& result) { specialize(values(result), unset, result); });
}

PreparedModule PreparedModule::read(std::string_view path, std::string_view input, const Options& options) {
  return PreparedModule(std::make_shared<State>(path, options, [&] { return input; }));
}

PreparedModule PreparedModule::read_file(const std::string& path, const Options& options) {
  return PreparedModule(
      std::make_shared<State>(name_in_messages(path), options, [&] { return sheen::read_file(path); }));
}

bool PreparedModule::ok() const { return state_->reading.ok; }
const std::vector<Diagnostic>& PreparedModule::diagnostics() const { return state_->reading.diagnostics; }

Result PreparedModule::specialize(std::span<const SpecValue> values, Unset unset) const {
  const auto parse = [&](Result& result) {
    return parse_spec_values(state_->session->path(), state_->prepared, state_->blueprint->settable, values,
                             result.diagnostics);
  };
  return state_->attempt(parse, unset);
}

Result PreparedModule::specialize(std::span<const SpecBits> values, Unset unset) const {
  return state_->attempt([&](const Result& /*result*/) { return values; }, unset);
}

Result specialize_file(const Job& job, std::span<const SpecValue> values, Unset unset, const Options& options) {
  return run_job(job, [&](std::string_view path, std::string_view bytes) {
    const PreparedModule module = PreparedModule::read(path, bytes, options);
    if (!module.ok()) return Result{.diagnostics = module.diagnostics()};
    Result result = module.specialize(values, unset);
    result.diagnostics.insert(result.diagnostics.begin(), module.diagnostics().begin(), module.diagnostics().end());
    return result;
  });
}

}  // namespace sheen
