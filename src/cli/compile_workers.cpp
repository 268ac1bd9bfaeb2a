#include "cli/compile_workers.h"

#include <csignal>
#include <utility>

#include "cli/workers.h"

namespace sheen::cli {
namespace {

class CompileTasks : public Tasks {
 public:
  using Report = std::function<void(const Job&, const Result&)>;

  CompileTasks(std::span<const Job> jobs, const Options& options, const Report& report)
      : jobs_(jobs), options_(options), report_(report), results_(jobs.size()) {}

  void run(size_t job) override { results_[job] = compile_file(jobs_[job], options_); }

  bool carry_result(size_t job, Channel& channel) override {
    Result& result = results_[job];
    return channel.carry(result.ok, result.diagnostics, result.trace);
  }

  void fail(size_t job, const WorkerEnd& end) override {
    if (end.signal == SIGPIPE) std::raise(SIGPIPE);  // whoever read the output has gone, which is no fault of the file
    results_[job] = {.diagnostics = {{.file = jobs_[job].input, .message = "compiling it " + end.describe()}}};
  }

  void report(size_t job) override {
    all_ok_ = all_ok_ && results_[job].ok;
    report_(jobs_[job], std::exchange(results_[job], {}));
  }

  bool all_ok() const { return all_ok_; }

 private:
  std::span<const Job> jobs_;
  const Options& options_;
  const Report& report_;
  std::vector<Result> results_;
  bool all_ok_ = true;
};

}  // namespace

bool compile_in_workers(std::span<const Job> jobs, const Options& options, unsigned workers,
                        const std::function<void(const Job&, const Result&)>& report) {
  CompileTasks tasks(jobs, options, report);
  run_in_workers(tasks, jobs.size(), workers);
  return tasks.all_ok();
}

}  // namespace sheen::cli
