#pragma once

#include "passes/manager/pass_table.h"
#include "passes/manager/pipeline.h"

namespace sheen {

// Runs passes by name: drops the analyses that they do not preserve, and times, checks and reports them on request.
class PassRunner {
 public:
  PassRunner(Shader& shader, const PipelineOptions& options);

  // A function pass runs on every function, unless one is given.
  bool run(std::string_view name);
  bool run(std::string_view name, Id function);
  // Runs `name(key=value,...)`, with those in place of arguments().
  bool call(std::string_view call);
  // For a pass that takes what no text can spell: `action` stands in for the table's entry.
  bool run_as(std::string_view name, const std::function<bool()>& action);

  PassContext& context() { return context_; }
  PassArguments& arguments() { return arguments_; }
  const PipelineOptions& options() const { return options_; }
  bool made_progress() const { return made_progress_; }

 private:
  template <class Action>
  bool observe(const Pass& pass, const Action& action);
  std::string snapshot();
  void check(const Pass& pass, bool progress, const std::string& before);

  PassContext context_;
  const PipelineOptions& options_;
  PassArguments arguments_;
  bool made_progress_ = false;
  double reported_seconds_ = 0;  // so that a pass is not charged for those that it runs
};

}  // namespace sheen
