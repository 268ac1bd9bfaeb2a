#include <algorithm>
#include <chrono>

#include "api/session/drop_ins.h"
#include "api/session/jobs.h"
#include "api/session/session.h"
#include "compat/spirv_opt/recipe.h"
#include "compat/spirv_opt/values.h"
#include "external/spirv_tools/spirv_tools.h"
#include "ir/walk.h"
#include "passes/debug/debug_edits.h"
#include "passes/manager/pass_runner.h"
#include "spirv/canonical_ids.h"

namespace sheen::spirv_opt {
namespace {

bool has_level(const Step& step) { return step.level != Level::Off; }

Options options_for(const Recipe& recipe) {
  return {.level = std::ranges::any_of(recipe.steps, has_level) ? Level::Speed : Level::Off,
          .strip_debug = recipe.strip_debug,
          .validate = recipe.validate || recipe.validate_after_all,
          .layout = recipe.layout};
}

SessionExtras extras_for(const Recipe& recipe) {
  return {.env = recipe.env,
          .leniency = recipe.leniency,
          .trusts_input = recipe.skip_validation,
          .output_in_messages = "the output"};
}

class RecipeRun {
 public:
  RecipeRun(const Recipe& recipe, std::string_view path, Result& result)
      : recipe_(recipe), result_(result), session_(path, options_for(recipe), result, extras_for(recipe)) {}

  std::string run(std::string_view module) {
    Shader shader = session_.read(module);
    if (!recipe_.skip_validation && shader.version > recipe_.env.spirv_version())
      fail("the module is SPIR-V 1.{}, which {} does not admit", shader.version >> 8 & 0xFF, recipe_.env.name);
    if (recipe_.steps.empty() && !recipe_.strip_debug) return in_own_byte_order(module);

    const auto all_steps = [&](Shader& input, const PipelineOptions&) { return transform(input, true); };
    if (!session_.optimise(shader, all_steps)) transform(shader, false);
    resolve_all_operands(shader);
    std::string output = session_.write(shader, Format::Spirv);
    if (recipe_.canonical_ids) {
      output = bytes_in(with_canonical_ids(words_in(output)));
      if (session_.options().validate) session_.validate_output(output, shader.version, "the output");
    }
    if (recipe_.print_all) result_.trace += formatted("; IR after last pass\n{}\n", disassemble_spirv(output));
    return output;
  }

 private:
  bool transform(Shader& shader, bool may_inline) {
    bool may_be_illegal = false;
    done_ = {};
    for (Step step : recipe_.steps) {
      if (!may_inline && step.passes == "inline") continue;
      if (!may_inline && has_level(step)) {
        step.level = Level::Off;
        step.passes = "dead-functions dce";  // so that what is unused still goes
      }
      run_step(step, shader);
      may_be_illegal = !has_level(step) && (may_be_illegal || !step.passes.empty());
    }
    // Sheen's passes may leave resources in places that only the whole pipeline takes them out of.
    if (may_be_illegal && !is_legal(shader)) {
      if (Shader input = session_.original(); is_legal(input)) run_pipeline(shader, {});
    }
    return true;
  }

  void run_step(const Step& step, Shader& shader) {
    const auto module = [&] {
      resolve_all_operands(shader);
      return module_of(shader);
    };
    if (recipe_.print_all)
      result_.trace += formatted("; IR before pass {}\n{}\n", step.flag, disassemble_spirv(module()));
    const auto start = std::chrono::steady_clock::now();
    apply(step, shader);
    if (recipe_.time_report) {
      const auto time = std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - start);
      result_.trace += formatted("{:>9} us  {}\n", time.count(), step.flag);
    }
    if (recipe_.validate_after_all)
      session_.validate_output(module(), shader.version, formatted("the module after {}", step.flag));
  }

  void apply(const Step& step, Shader& shader) {
    // Sheen's levels drop unused extensions, which spirv-opt would still see.
    if (step.removes.unused && !done_.optimised) done_.drop_unused = originals_drop_unused(shader);
    done_.optimised |= has_level(step);
    done_.stripped |= step.passes == "strip-non-semantic";

    const PipelineOptions options{.level = step.level};
    PassRunner runner(shader, options);
    if (step.pass_for) runner.call(step.pass_for(shader, step.value));
    for (const std::string_view pass : split_words(step.passes)) runner.call(pass);
    // Once is enough for `--legalize-hlsl -O`.
    if (std::exchange(done_.last_level, step.level) != step.level && has_level(step)) run_pipeline(shader, options);

    const auto input = [&] { return edited_input(); };
    if (step.removes.unused && done_.drop_unused) {
      done_.spared = drop_as_the_originals(shader, kept_by(step), input);
    } else if (step.removes.from_interfaces && done_.optimised && !done_.drop_unused) {
      done_.spared = find_spared(shader, false, input);
    }
    if (step.removes.from_interfaces) trim_interfaces(shader, done_.spared);
  }

  Shader edited_input() const {
    Shader input = session_.original();
    if (done_.stripped) strip_non_semantic(input);  // debug printf uses things
    return input;
  }

  KeptDeclarations kept_by(const Step& step) const {
    return {.interface = recipe_.preserve_interface || step.value == preserves_interface,
            .outputs = step.value != removes_outputs,
            .bindings = recipe_.preserve_bindings,
            .spec_constants = recipe_.preserve_spec_constants};
  }

  const Recipe& recipe_;
  Result& result_;
  Session session_;
  // Of the steps so far.
  struct {
    Level last_level = Level::Off;
    bool optimised = false;
    bool stripped = false;
    bool drop_unused = false;
    std::vector<Id> spared;
  } done_;
};

}  // namespace

Result run(const Recipe& recipe, std::string_view path, std::string_view module) {
  return result_of(path, {}, [&](Result& result) {
    if (detect_language(path, module) != Language::Spirv) fail("this is text, not a SPIR-V module; try `sheen opt`");
    result.output = RecipeRun(recipe, path, result).run(module);
  });
}

}  // namespace sheen::spirv_opt
