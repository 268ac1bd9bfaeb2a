#include "reports/lint/lint.h"

#include <deque>
#include <iterator>

#include "analysis/resources.h"
#include "passes/link/link.h"
#include "passes/opt/functions/functions.h"
#include "passes/opt/passes.h"
#include "reports/lint/divergent_values.h"
#include "reports/lint/rules/rules.h"

namespace sheen::linting {
namespace {

class CodeCheck {
 public:
  explicit CodeCheck(Subject& subject) : subject_(subject), shader_(subject.shader), context_{shader_} {}

  void run() {
    remove_dead_functions(context_);
    for (const Id function : shader_.functions) {
      check_mediump_constants(subject_, function);
      mark_missing_values(subject_, function);
    }
    inline_all_but(fresh_context(), {}, {});
    make_globals_local();
    for (const Id function : shader_.functions) check_function(function);
  }

 private:
  // Marks are added between the passes, so no analysis lasts.
  PassContext& fresh_context() {
    context_.analyses.keep_only({});
    return context_;
  }

  void make_globals_local() {
    const std::vector<Id> globals = global_variables(shader_, modes::local);
    lower_global_vars_to_local(fresh_context());
    for (const Id global : globals) shader_[shader_.resolve(global)].set_location(shader_[global].location());
  }

  void make_values(Id function, Id entry_point) {
    if (entry_point) mark_outputs(subject_, entry_point);
    split_variables(fresh_context(), function);
    mark_unwritten_variables(subject_, function);
    promote_variables(fresh_context(), function);
    mark_descriptor_indices(subject_, function);
    pin_divisions_by_zero(subject_, function);
    is_alternative_ = find_alternatives(shader_, function);
    simplify(fresh_context(), function, Simplification::All);
    // Constant arguments have now become indices.
    const bool split = split_variables(fresh_context(), function);
    if (promote_variables(fresh_context(), function) || split) simplify(fresh_context(), function, Simplification::All);
  }

  void check_function(Id function) {
    const auto is_its_entry = [&](Id id) { return entry_function_of(shader_[id]) == function; };
    const auto found = std::ranges::find_if(shader_.entry_points, is_its_entry);
    const Id entry_point = found == shader_.entry_points.end() ? Id{} : *found;
    make_values(function, entry_point);
    // Folding leaves undefined arithmetic without users.
    check_arithmetic(subject_, function, is_alternative_, false);
    check_indices(subject_, function);

    // The rest does harm only through its result.
    remove_dead_code(fresh_context(), function);
    check_arithmetic(subject_, function, is_alternative_, true);
    check_unwritten_values(subject_, function);
    check_scratch_arrays(subject_, function);
    if (!entry_point) return;
    check_barriers(subject_, entry_point);
    check_derivatives(subject_, entry_point);
    check_descriptor_indices(subject_, entry_point);
    check_shared_memory(subject_, entry_point);
    if (subject_.next_stage != nullptr)
      subject_.next_stage->uniform_inputs = find_uniform_outputs(subject_, entry_point);
  }

  Subject& subject_;
  Shader& shader_;
  PassContext context_;
  SideTable<bool> is_alternative_;
};

std::vector<linking::Stage*> find_pipeline(std::vector<linking::Stage>& stages, Grouping grouping) try {
  return stages.size() > 1 && grouping != Grouping::Apart ? linking::in_pipeline_order(stages)
                                                          : std::vector<linking::Stage*>();
} catch (const linking::StageError&) {
  if (grouping == Grouping::Together) throw;
  return {};
}

}  // namespace

std::vector<Finding> find_bugs(std::vector<linking::Stage> stages, Grouping grouping, const RuleSet& rules,
                               const TargetEnv& target) {
  const std::vector<linking::Stage*> order = find_pipeline(stages, grouping);
  std::deque<Subject> subjects;
  if (order.empty()) {
    for (linking::Stage& stage : stages) subjects.emplace_back(stage.path, std::move(stage.shader), rules);
  }
  std::vector<PipelineStage> pipeline;
  for (linking::Stage* stage : order) {
    Subject& subject = subjects.emplace_back(stage->path, stage->shader.clone(), rules);
    if (!pipeline.empty()) pipeline.back().subject.next_stage = &subject;
    pipeline.push_back({subject, *stage});
  }
  check_stages(pipeline);

  std::vector<Finding> findings;
  for (Subject& subject : subjects) {
    check_bindings(subject);
    check_locations(subject);
    check_limits(subject, target);
    CodeCheck(subject).run();
    std::ranges::move(subject.findings, std::back_inserter(findings));
  }
  return findings;
}

}  // namespace sheen::linting
