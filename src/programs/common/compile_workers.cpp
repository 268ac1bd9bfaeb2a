#include "programs/common/compile_workers.h"

#include <utility>

#include "platform/files.h"
#include "platform/workers.h"
#include "programs/common/arguments.h"
#include "programs/common/messages.h"

namespace sheen::cli {
namespace {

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

bool is_read_safely(const std::string& input) {
  const std::string extension = extension_of(input);
  return extension == "spv" || extension == "sir";
}

bool compile_in_workers(std::span<const Job> jobs, const CompileJob& compile, unsigned workers,
                        const ReportJob& report) {
  CompileTasks tasks(jobs, compile, report);
  run_in_workers(tasks, jobs.size(), workers);
  return tasks.all_ok();
}

int run_contained(std::span<const std::string> inputs, const std::function<bool()>& command) {
  Job suspects;
  for (const std::string& input : inputs) {
    if (!is_read_safely(input)) suspects.input += suspects.input.empty() ? input : " or " + input;
  }
  const auto run = [&](const Job& /*job*/) { return Result{.ok = command()}; };
  const auto report_crash = [](const Job& /*job*/, const Result& result) { print_messages(result); };
  const bool ok = suspects.input.empty() ? command() : compile_in_workers({&suspects, 1}, run, 1, report_crash);
  return ok ? 0 : exit_failure;
}

}  // namespace sheen::cli
