#include "passes/manager/pipeline.h"

#include <algorithm>
#include <utility>

#include "passes/edit/clone.h"
#include "passes/edit/float_controls.h"
#include "passes/legalize/illegal.h"
#include "passes/manager/pass_runner.h"
#include "passes/opt/functions/functions.h"
#include "passes/opt/passes.h"

namespace sheen {
namespace {

// Each round uncovers one more level of loops whose trip counts depend on an outer loop.
constexpr int most_rounds = 6;

bool variables_to_ssa(PassRunner& runner, Id function) {
  const bool split = runner.run("split-variables", function);
  return runner.run("promote-variables", function) || split;
}

// Enough for a function that is about to be copied into its callers, where the rest is done.
void prepare_function(PassRunner& runner, Id function) {
  variables_to_ssa(runner, function);
  runner.run("simplify", function);
  runner.run("dce", function);
}

// Specialisation runs while a game does, so it lets only a small function grow. The hints stay, for the driver.
bool unroll(PassRunner& runner, Id function) {
  constexpr size_t largest_to_grow = 1000;
  PassContext& context = runner.context();
  const bool is_large = runner.options().specializing && context.analyses.inventory(function).holds(Op::Loop) &&
                        is_larger_than(context.shader, body_of(context.shader, function), largest_to_grow);
  runner.arguments().unroll.may_grow = !is_large;
  return runner.run("unroll", function);
}

void optimise_function(PassRunner& runner, Id function) {
  const auto run = [&](std::string_view pass) { return runner.run(pass, function); };
  variables_to_ssa(runner, function);
  for (int round = 0; round < most_rounds; ++round) {
    run("loop-constants");
    run("simplify");
    bool changed = run("array-copies");
    changed |= unroll(runner, function);
    if (!runner.context().prefer_size) changed |= run("select-elements");
    changed |= variables_to_ssa(runner, function);
    if (!changed) break;
  }
  // Doing all this twice takes a quarter more time, for 1% less code.
  for (int round = runner.context().prefer_size ? 0 : 1; round < 2; ++round) {
    for (const std::string_view pass : {"dissolve-scopes", "hoist", "merge-branches", "if-to-select", "dce"}) run(pass);
    if (round == 0) run("simplify");
  }
  run("shrink-loads");
}

// For a function that was optimised before it was specialised: only the passes that new constants often help.
void refresh_function(PassRunner& runner, Id function) {
  const auto run = [&](std::string_view pass) { return runner.run(pass, function); };
  unroll(runner, function);  // the copy has folded most trip counts, so one round often serves
  for (int round = 0; round < most_rounds; ++round) {
    const bool simplified = run("simplify");
    if (!simplified && round > 0) break;
    const bool unrolled = simplified && unroll(runner, function);
    if (!variables_to_ssa(runner, function) && !unrolled) break;
  }
  for (const std::string_view pass : {"dissolve-scopes", "if-to-select", "dce", "shrink-loads"}) run(pass);
}

// Each round sees the constants and the dead results that the last one uncovered.
void share_functions(PassRunner& runner, Shader& shader, const FunctionAction& optimise) {
  constexpr int most_sharing_rounds = 4;
  runner.run_as("inline-unshared", [&] { return inline_unshared_functions(runner.context(), optimise); });
  for (int round = 0; round < most_sharing_rounds && shader.functions.size() > 1; ++round) {
    bool changed = runner.run("promote-parameters");
    runner.run("global-vars-to-local");
    for (const Id function : shader.functions) optimise(function);
    if (runner.run("trim-signatures")) {
      for (const Id function : shader.functions) optimise(function);
      changed = true;
    }
    runner.run("dead-functions");
    changed |= runner.run("merge-functions");
    changed |= runner.run_as("inline-smaller", [&] { return inline_where_smaller(runner.context(), optimise); });
    if (!changed) break;
  }
}

void remove_leftovers(PassRunner& runner, Shader& shader) {
  if (shader.functions.size() > 1) runner.run("dead-functions");
  if (runner.run("dead-variables")) runner.run("dce");
  runner.run("unused-capabilities");
}

// Earlier passes may have changed code without saying so.
void mark_all_code_unseen(Shader& shader) {
  for (Id id{1}; id.index < shader.id_bound(); ++id.index)
    shader[id].set_novelty(shader.is_global(id) ? Novelty::None : Novelty::Unseen);
}

void optimise(PassRunner& runner, Shader& shader) {
  mark_all_code_unseen(shader);
  runner.context().trusts_novelty = !runner.context().prefer_size;
  runner.run("dead-functions");
  if (runner.context().prefer_size) {
    share_functions(runner, shader, [&](Id callee) { optimise_function(runner, callee); });
  } else {
    const FunctionAction prepare = [&](Id callee) { prepare_function(runner, callee); };
    runner.run_as("inline", [&] { return inline_functions(runner.context(), prepare); });
  }
  runner.run("global-vars-to-local");
  for (const Id function : shader.functions) optimise_function(runner, function);
  remove_leftovers(runner, shader);
  runner.context().trusts_novelty = false;
}

// Tries the remedies that add no code first, and lets the optimiser make the most of each.
void legalize(PassRunner& runner, Shader& shader) {
  constexpr int most_remedies = 40;
  const bool for_opengl = runner.options().for_opengl;
  constexpr std::string_view remedies[] = {"trace-resources",     "trace-params",       "repair-descriptors",
                                           "flatten-descriptors", "trace-interpolants", "demand-inlining",
                                           "demand-unrolling",    "index-by-switch"};
  const auto helps = [&](std::string_view pass) {
    if (for_opengl && pass == "flatten-descriptors") return false;
    // Loops that already ask to be unrolled may only have been over budget.
    const bool lifts_budget = pass == "demand-unrolling" && !std::exchange(runner.arguments().unroll.any_size, true);
    return runner.run(pass) || lifts_budget;
  };
  for (int count = 0; needs_legalization(shader, for_opengl); ++count) {
    if (count == most_remedies || std::ranges::none_of(remedies, helps)) {
      require_legal(shader, for_opengl);
      break;
    }
    optimise(runner, shader);
  }
  if (declares_interlock(shader)) runner.run("place-interlocks");
}

void run_level(PassRunner& runner, Shader& shader, Level level) {
  const bool usual = std::exchange(runner.context().prefer_size, level == Level::Size);
  optimise(runner, shader);
  legalize(runner, shader);
  runner.context().prefer_size = usual;
}

constexpr PassSummary backend{"backend", "Inline and optimise, then lower to scalar registers"};

void run_backend(PassRunner& runner, Shader& shader, std::string_view call) {
  PassArguments given = runner.arguments();
  read_pass_arguments(call, given);
  runner.run("demand-inlining");
  optimise(runner, shader);
  legalize(runner, shader);
  std::swap(given, runner.arguments());
  lower_for_back_end(runner, runner.arguments().backend);
  std::swap(given, runner.arguments());
}

}  // namespace

std::vector<PassSummary> list_passes() {
  std::vector<PassSummary> summaries;
  for (const Pass& pass : all_passes()) summaries.push_back({pass.name, pass.summary});
  summaries.push_back(backend);
  return summaries;
}

void check_pass_call(std::string_view call) {
  if (level_named(call) != Level::Off) return;
  if (pass_name(call) != backend.name) find_pass(pass_name(call));
  PassArguments unused;
  read_pass_arguments(call, unused);
}

bool run_pipeline(Shader& shader, const PipelineOptions& options) {
  for (const std::string& call : options.passes) check_pass_call(call);
  if (options.exact_float) require_exact_floats(shader);
  PassRunner runner(shader, options);
  for (const std::string& call : options.passes) {
    if (pass_name(call) == backend.name)
      run_backend(runner, shader, call);
    else if (level_named(call) != Level::Off)
      run_level(runner, shader, level_named(call));
    else
      runner.call(call);
  }
  if (options.passes.empty() && options.level != Level::Off) run_level(runner, shader, options.level);
  return runner.made_progress();
}

bool prepare_for_specialization(Shader& shader, const PipelineOptions& options) {
  if (options.level == Level::Off) return true;
  PassRunner runner(shader, options);
  optimise(runner, shader);
  if (declares_interlock(shader)) runner.run("place-interlocks");
  return !needs_legalization(shader, options.for_opengl);
}

void finish_specialization(Shader& shader, const PipelineOptions& options, bool is_legal) {
  if (options.level == Level::Off) return;
  PassRunner runner(shader, options);
  if (is_legal && options.level == Level::Speed) {
    runner.context().trusts_novelty = true;
    for (const Id function : shader.functions) refresh_function(runner, function);
    remove_leftovers(runner, shader);
  } else {
    optimise(runner, shader);
    legalize(runner, shader);
  }
}

}  // namespace sheen
