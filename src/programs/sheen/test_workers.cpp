#include "programs/sheen/test_workers.h"

#include <stdexcept>

#include "platform/process.h"
#include "platform/workers.h"

namespace sheen::cli {
namespace {

class ScriptTasks : public Tasks {
 public:
  ScriptTasks(const TestPlan& plan, const std::function<void(TestResult)>& report)
      : plan_(plan), report_(report), results_(plan.scripts.size()), device_errors_(plan.scripts.size()) {}

  void run(size_t script) override {
    if (!executor_) executor_.emplace(plan_.device);
    limit_time(plan_.timeout_seconds);
    if (const std::optional<Diagnostic> error = executor_->open()) {
      device_errors_[script] = error->message;
    } else {
      results_[script] = executor_->test(plan_.scripts[script], plan_.options);
    }
    limit_time(0);
  }

  bool carry_result(size_t script, Channel& channel) override {
    TestResult& result = results_[script];
    return channel.carry(device_errors_[script], result.path, result.verdict, result.skip_reason, result.log,
                         result.seconds, result.diagnostics);
  }

  void fail(size_t script, const WorkerEnd& end) override {
    const std::string& path = plan_.scripts[script];
    const std::string cause = end.ran_out_of_time() ? "did not end within " + std::to_string(plan_.timeout_seconds) +
                                                          " s; --timeout sets the limit"
                                                    : end.describe();
    results_[script] = {
        .path = path, .diagnostics = {{.file = path, .message = "the script " + cause}}, .seconds = end.seconds};
  }

  void report(size_t script) override {
    if (!device_errors_[script].empty()) throw std::runtime_error(device_errors_[script]);
    report_(std::move(results_[script]));
  }

 private:
  const TestPlan& plan_;
  const std::function<void(TestResult)>& report_;
  std::vector<TestResult> results_;
  std::vector<std::string> device_errors_;  // why the device did not open for a script
  std::optional<Executor> executor_;        // in a worker
};

}  // namespace

void test_in_workers(const TestPlan& plan, const std::function<void(TestResult)>& report) {
  ScriptTasks tasks(plan, report);
  run_in_workers(tasks, plan.scripts.size(), plan.workers);
}

}  // namespace sheen::cli
