#include "passes/manager/pass_runner.h"

#include <chrono>
#include <utility>

#include "ir/check/verify.h"
#include "ir/text/text.h"
#include "ir/walk.h"
#include "passes/interface/clspv_reflection.h"
#include "support/error.h"

namespace sheen {
namespace {

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

PassRunner::PassRunner(Shader& shader, const PipelineOptions& options)
    : context_{shader}, options_(options), arguments_{options.lowering} {
  context_.prefer_size = options.level == Level::Size;
  context_.for_opengl = options.for_opengl;
}

bool PassRunner::run(std::string_view name) {
  const Pass& pass = find_pass(name);
  if (!pass.is_per_function) return run(name, {});
  bool progress = false;
  for (const Id function : context_.shader.functions) progress |= run(name, function);
  return progress;
}

bool PassRunner::run(std::string_view name, Id function) {
  const Pass& pass = find_pass(name);
  return observe(pass, [&] { return pass.run(context_, function, arguments_); });
}

bool PassRunner::call(std::string_view call) {
  PassArguments usual = arguments_;
  read_pass_arguments(call, arguments_);
  const bool progress = run(pass_name(call));
  arguments_ = std::move(usual);
  return progress;
}

bool PassRunner::run_as(std::string_view name, const std::function<bool()>& action) {
  return observe(find_pass(name), action);
}

template <class Action>
bool PassRunner::observe(const Pass& pass, const Action& action) {
  if (options_.before_pass) {
    const auto called = std::chrono::steady_clock::now();
    resolve_all_operands(context_.shader);
    options_.before_pass(context_.shader, pass.name);
    reported_seconds_ += seconds_since(called);
  }
  const std::string before = options_.check_passes ? snapshot() : std::string();
  const double reported_before = reported_seconds_;
  const auto start = options_.after_pass ? std::chrono::steady_clock::now() : std::chrono::steady_clock::time_point();
  // A pass may run others, and then their progress is its own too.
  const bool progress_before = std::exchange(made_progress_, false);
  const bool progress = action() || made_progress_;
  if (progress) context_.analyses.keep_only(pass.preserves);
  made_progress_ = progress_before || progress;
  if (!context_.moves.empty()) {
    update_clspv_reflection(context_.shader, context_.moves);
    if (options_.moves) options_.moves->push_back({pass.name, std::move(context_.moves)});
    context_.moves.clear();
  }

  const double seconds = options_.after_pass ? seconds_since(start) - (reported_seconds_ - reported_before) : 0;
  if (options_.check_passes) check(pass, progress, before);
  if (options_.check_passes && pass.finishes && progress && action())
    fail("internal error: pass '{}' makes progress when it runs a second time", pass.name);
  if (options_.after_pass) {
    resolve_all_operands(context_.shader);
    options_.after_pass(context_.shader, {pass.name, progress, seconds});
    reported_seconds_ = reported_before + seconds_since(start);
  }
  return progress;
}

std::string PassRunner::snapshot() {
  resolve_all_operands(context_.shader);
  return print_sir(context_.shader);
}

void PassRunner::check(const Pass& pass, bool progress, const std::string& before) {
  resolve_all_operands(context_.shader);
  try {
    verify(context_.shader);
  } catch (const CompileError& error) {
    fail("internal error: after pass '{}': {}", pass.name, error.what());
  }
  if (!progress && snapshot() != before)
    fail("internal error: pass '{}' changed the shader but reported no progress", pass.name);
  if (const char* stale = context_.analyses.find_stale()) {
    fail("internal error: pass '{}' claims to preserve {}, but does not", pass.name, stale);
  }
}

}  // namespace sheen
