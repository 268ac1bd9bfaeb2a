#include "sheen/specialize.h"

#include "driver/module_state.h"
#include "driver/steps.h"
#include "driver/trace.h"
#include "driver/verification.h"
#include "ir/annotations.h"
#include "ir/walk.h"
#include "specialize/blueprint.h"
#include "spirv_tools/spirv_tools.h"
#include "system/files.h"
#include "text/text.h"
#include "transform/strip_debug.h"

namespace sheen {

struct PreparedModule::State {
  void prepare(std::string_view input);
  template <class Values>
  Result attempt(Values values, Unset unset) const;
  void specialize(std::span<const SpecBits> values, Unset unset, Result& result) const;
  Shader original_with(std::span<const SpecBits> values, Unset unset) const;

  Options options;
  ir::State module;
  std::optional<Blueprint> blueprint;
  std::string original;  // only to verify against
  bool is_legal = true;
};

void PreparedModule::State::prepare(std::string_view input) {
  Options named = options;
  named.strip_debug = false;  // values may be given by name, so each result is stripped instead
  module.read(input, named);
  if (module.failed && options.strip_debug) module.read(input, options);  // some debug information can only be skipped
  if (module.failed) return;
  if (options.verify) {
    Shader copy = sheen::specialize(Blueprint(module.shader), {}, Unset::StaySymbolic).shader;  // writing restructures
    original = module_of(copy);
  }
  module.pipeline.level = options.level;
  module.pipeline.specializing = true;
  is_legal = prepare_for_specialization(module.shader, module.pipeline);
  // A copy lies densely, in the order in which it will be read.
  module.shader = sheen::specialize(Blueprint(module.shader), {}, Unset::StaySymbolic).shader;
  blueprint.emplace(module.shader);
}

// The interpreter evaluates these constants itself, and varies only those that have an id.
Shader PreparedModule::State::original_with(std::span<const SpecBits> values, Unset unset) const {
  Shader shader = read_binary(original);
  set_spec_defaults(shader, values);
  for (const auto& [constant, spec_id] : find_settable_constants(shader)) {
    if (unset == Unset::TakeDefaults || find_bits(values, spec_id)) shader.clear_annotations(constant);
  }
  return shader;
}

void PreparedModule::State::specialize(std::span<const SpecBits> values, Unset unset, Result& result) const {
  result.includes = module.includes;
  Specialized copy = sheen::specialize(*blueprint, values, unset);
  Shader& shader = copy.shader;
  if (options.strip_debug) strip_debug(shader);
  if (copy.changed || !is_legal) {
    Trace trace(module.path, options, result.trace);
    PipelineOptions pipeline = module.pipeline;
    if (trace.watches_passes()) pipeline.after_pass = std::bind_front(&Trace::after_pass, &trace);
    finish_specialization(shader, pipeline, is_legal);
    trace.finish();
  }
  if (options.format == Format::Sir) {
    resolve_all_operands(shader);
    result.output = print_sir(shader);
    if (!options.validate && !options.verify) return;
  }
  std::string bytes = module_of(shader);
  validate_if_asked(bytes, shader.version, options, "with these values, the output");
  if (options.verify) {
    PipelineOptions pipeline = module.pipeline;
    pipeline.exact_float = options.exact_float;
    const auto optimise = [](Shader& input, const PipelineOptions& steps) {
      if (!steps.passes.empty()) return run_pipeline(input, steps);
      prepare_for_specialization(input, steps);
      run_pipeline(input, {.passes = {"fold-spec-constants"}, .after_pass = steps.after_pass});
      finish_specialization(input, steps, false);
      return true;
    };
    verify_output({module.path, [&] { return original_with(values, unset); }, pipeline, optimise}, read_binary(bytes),
                  result);
  }
  if (options.format != Format::Sir)
    result.output = options.format == Format::Spirv ? std::move(bytes) : disassemble_spirv(bytes);
}

// `values` is called with the result, and gives the bits.
template <class Values>
Result PreparedModule::State::attempt(Values values, Unset unset) const {
  if (module.failed) return {.diagnostics = {module.diagnostics.back()}};
  return result_of(module.path, {}, [&](Result& result) { specialize(values(result), unset, result); });
}

PreparedModule PreparedModule::read(std::string_view path, std::string_view input, const Options& options) {
  auto state = std::make_shared<State>();
  state->options = options;
  state->module.path = path;
  state->module.attempt([&] { state->prepare(input); });
  return PreparedModule(std::move(state));
}

PreparedModule PreparedModule::read_file(const std::string& path, const Options& options) {
  auto state = std::make_shared<State>();
  state->options = options;
  state->module.path = name_in_messages(path);
  state->module.attempt([&] { state->prepare(sheen::read_file(path)); });
  return PreparedModule(std::move(state));
}

bool PreparedModule::ok() const { return !state_->module.failed; }
const std::vector<Diagnostic>& PreparedModule::diagnostics() const { return state_->module.diagnostics; }

Result PreparedModule::specialize(std::span<const SpecValue> values, Unset unset) const {
  const auto parse = [&](Result& result) {
    return parse_spec_values(state_->module.path, state_->module.shader, state_->blueprint->settable, values,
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
