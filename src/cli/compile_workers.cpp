#include "cli/compile_workers.h"

#include <csignal>
#include <utility>

#include "cli/workers.h"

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
    if (end.signal == SIGPIPE) std::raise(SIGPIPE);  // whoever read the output has gone, which is no fault of the file
    results_[job] = {
        .diagnostics = {{.file = name_in_messages(jobs_[job].input), .message = "compiling it " + end.describe()}}};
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

}  // namespace sheen::cli
