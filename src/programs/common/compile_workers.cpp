#include "programs/common/compile_workers.h"

#include <algorithm>
#include <utility>

#include "api/session/language.h"
#include "external/glslang/put_off.h"
#include "platform/files.h"
#include "platform/workers.h"
#include "programs/common/arguments.h"
#include "programs/common/messages.h"

namespace sheen::cli {
namespace {

bool is_read_safely(const std::string& input) {
  const std::string extension = extension_of(input);
  return !workers_are_processes || extension == "spv" || extension == "sir";
}

// It can be read again, and only glslang could crash on it.
bool may_be_tried_here(const std::string& input) {
  return is_read_safely(input) || (language_from_path(input) == Language::Glsl && is_file(input));
}

// Gives nothing if the job needs glslang.
std::optional<Result> try_here(const CompileJob& compile, const Job& job) try {
  const GlslangPutOff put_off(workers_are_processes);
  return compile(job);
} catch (const GlslangIsNeeded&) {
  return std::nullopt;
}

class CompileTasks : public Tasks {
 public:
  CompileTasks(std::span<const Job> jobs, const CompileJob& compile, const ReportJob& report)
      : jobs_(jobs), compile_(compile), report_(report), results_(jobs.size()) {}

  void run(size_t job) override { results_[job] = compile_(jobs_[job]); }

  bool carry_result(size_t job, Channel& channel) override {
    Result& result = results_[job];
    return channel.carry(result.ok, result.diagnostics, result.trace, result.includes);
  }

  void fail(size_t job, const WorkerEnd& end) override {
    const std::string& input = jobs_[job].input;
    const bool may_be_deep = end.touched_bad_memory && !is_read_safely(input);
    const char* const hint = may_be_deep ? "; is an expression too long or too deep for glslang's stack?" : "";
    results_[job] = {
        .diagnostics = {{.file = name_in_messages(input), .message = "compiling it " + end.description + hint}}};
  }

  void report(size_t job) override {
    all_ok_ = all_ok_ && results_[job].ok;
    report_(jobs_[job], std::exchange(results_[job], {}));
  }

  bool all_ok() const { return all_ok_; }

 private:
  std::span<const Job> jobs_;
  const CompileJob& compile_;
  const ReportJob& report_;
  std::vector<Result> results_;
  bool all_ok_ = true;
};

}  // namespace

bool compile_in_workers(std::span<const Job> jobs, const CompileJob& compile, unsigned workers,
                        const ReportJob& report) {
  CompileTasks tasks(jobs, compile, report);
  run_in_workers(tasks, jobs.size(), workers);
  return tasks.all_ok();
}

bool compile_in_turn(std::span<const Job> jobs, const CompileJob& compile, const ReportJob& report) {
  bool all_ok = true;
  for (; !jobs.empty() && may_be_tried_here(jobs[0].input); jobs = jobs.subspan(1)) {
    const std::optional<Result> result = try_here(compile, jobs[0]);
    if (!result) break;
    all_ok = all_ok && result->ok;
    report(jobs[0], *result);
  }
  return compile_in_workers(jobs, compile, 1, report) && all_ok;
}

int run_contained(std::span<const std::string> inputs, const std::function<bool()>& command, Restart restart) {
  Job suspects;
  for (const std::string& input : inputs) {
    if (!is_read_safely(input)) suspects.input += suspects.input.empty() ? input : " or " + input;
  }
  const auto run = [&](const Job& /*job*/) { return Result{.ok = command()}; };
  if (restart == Restart::IsHarmless && std::ranges::all_of(inputs, may_be_tried_here)) {
    if (const std::optional<Result> result = try_here(run, suspects)) return result->ok ? 0 : exit_failure;
  }
  const auto report_crash = [](const Job& /*job*/, const Result& result) { print_messages(result); };
  const bool ok = suspects.input.empty() ? command() : compile_in_workers({&suspects, 1}, run, 1, report_crash);
  return ok ? 0 : exit_failure;
}

}  // namespace sheen::cli
