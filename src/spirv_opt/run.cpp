#include <chrono>

#include "driver/pass_runner.h"
#include "driver/steps.h"
#include "ir/walk.h"
#include "lower/legalize.h"
#include "spirv_opt/recipe.h"
#include "spirv_opt/values.h"
#include "spirv_tools/spirv_tools.h"

namespace sheen::spirv_opt {
namespace {

bool is_legal(Shader& shader) try {
  require_legal(shader);
  return true;
} catch (const IllegalShaderError&) {
  return false;
}

std::string write_module(Shader& shader) {
  resolve_all_operands(shader);
  return module_of(shader);
}

void apply(const Step& step, const Recipe& recipe, Shader& shader) {
  if (step.edit) step.edit(shader, recipe, step.value);
  const PipelineOptions options{.level = step.level};
  PassRunner runner(shader, options);
  runner.context().must_unroll = true;  // --loop-unroll has no budget for the loops that ask for it
  for (const std::string_view pass : split_words(step.passes)) runner.run(pass);
  if (step.level != Level::Off) run_pipeline(shader, options);
}

class RecipeRun {
 public:
  RecipeRun(const Recipe& recipe, std::string_view module, Result& result)
      : recipe_(recipe), module_(module), result_(result) {}

  void run(std::string_view path) {
    Shader shader = read();  // first, because it is safe on any bytes, which the validator is not
    if (!recipe_.skip_validation) check_input(shader);
    try {
      transform(shader, true);
    } catch (const IllegalShaderError& error) {
      // A valid function may return one of two resources, which is illegal only once it is inlined.
      shader = read();
      if (!is_legal(shader)) throw;
      result_.diagnostics.push_back({.severity = Severity::Warning,
                                     .file = std::string(path),
                                     .message = format("{}; left without inlining", error.what())});
      transform(shader, false);
    }
    std::string output = write_module(shader);
    if (recipe_.print_all) result_.trace += format("; IR after last pass\n{}\n", disassemble_spirv(output));
    if (recipe_.validate || recipe_.validate_after_all) validate(output, "the output");
    result_.output = std::move(output);
  }

 private:
  Shader read() const { return read_binary(module_, {.strip_debug = recipe_.strip_debug}); }

  void check_input(const Shader& shader) const {
    if (shader.version > recipe_.env.spirv_version())
      fail("the module is SPIR-V 1.{}, which {} does not admit", shader.version >> 8 & 0xFF, recipe_.env.name);
    if (recipe_.validate || recipe_.validate_after_all) validate(module_, "the input");
  }

  void transform(Shader& shader, bool may_inline) {
    bool may_be_illegal = false;
    for (const Step& step : recipe_.steps) {
      if (!may_inline && (step.level != Level::Off || step.passes == "inline")) continue;
      run_step(step, shader);
      may_be_illegal = step.level == Level::Off && (may_be_illegal || !step.passes.empty());
    }
    if (!may_be_illegal || is_legal(shader)) return;
    // Sheen's passes may leave resources in places that only the whole pipeline takes them out of.
    if (Shader input = read(); is_legal(input)) run_pipeline(shader, {});
  }

  void run_step(const Step& step, Shader& shader) {
    if (recipe_.print_all)
      result_.trace += format("; IR before pass {}\n{}\n", step.flag, disassemble_spirv(write_module(shader)));
    const auto start = std::chrono::steady_clock::now();
    apply(step, recipe_, shader);
    if (recipe_.time_report) {
      const auto time = std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - start);
      result_.trace += format("{:>9} us  {}\n", time.count(), step.flag);
    }
    if (recipe_.validate_after_all) validate(write_module(shader), format("the module after {}", step.flag));
  }

  void validate(std::string_view module, std::string_view subject) const {
    validate_spirv(module, recipe_.env, recipe_.layout, subject, recipe_.leniency);
  }

  const Recipe& recipe_;
  std::string_view module_;
  Result& result_;
};

}  // namespace

Result run(const Recipe& recipe, std::string_view path, std::string_view module) {
  return result_of(path, {}, [&](Result& result) {
    if (detect_language(path, module) != Language::Spirv) fail("this is text, not a SPIR-V module; try `sheen opt`");
    RecipeRun(recipe, module, result).run(path);
  });
}

}  // namespace sheen::spirv_opt
