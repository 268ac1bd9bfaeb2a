// sheen-glslang, which takes glslang's command line.

#include "compat/glslang/report.h"
#include "platform/workers.h"
#include "programs/common/start_program.h"
#include "support/source_text.h"

namespace sheen::glslang_cli {
namespace {

// Output that was cut short must not pass for whole.
Status if_printed(Status status) {
  if (std::ferror(stdout) == 0) return status;
  print(stderr, "sheen-glslang: Error: cannot write to standard output\n");
  return Status::BadUsage;
}

// In a worker, so that a crash of glslang gets a message and an exit status.
class GlslangTask : public Tasks {
 public:
  GlslangTask(const CommandLine& line, const Run& run) : line_(line), run_(run) {}

  void run(size_t /*task*/) override { status = if_printed(run_.with_glslang()); }
  bool carry_result(size_t /*task*/, Channel& channel) override { return channel.carry(status); }
  void report(size_t /*task*/) override {}
  void fail(size_t /*task*/, const WorkerEnd& end) override {
    report_log(line_, formatted("ERROR: compiling {}\n", end.description));
    status = report_failure(line_, Status::CompileFailed);
  }

  Status status = Status::Success;

 private:
  const CommandLine& line_;
  const Run& run_;
};

Status run_command_line(const CommandLine& line) {
  print(stdout, line.answer);
  if (line.inputs.empty()) return if_printed(Status::Success);
  const Run run(line);
  if (const std::optional<Status> status = run.without_glslang()) return if_printed(*status);
  GlslangTask task(line, run);
  run_in_workers(task, 1, 1);
  return task.status;
}

}  // namespace
}  // namespace sheen::glslang_cli

int main(int count, char** words) {
  using namespace sheen::glslang_cli;
  try {
    return static_cast<int>(run_command_line(parse_command_line(sheen::cli::start_program(count, words).subspan(1))));
  } catch (const UsageError& error) {
    print(stdout, sheen::printable_lines(sheen::trimmed(error.what())) + '\n');
  } catch (const std::exception& error) {
    print(stderr, sheen::formatted("sheen-glslang: Error: {} (use -h for usage)\n", sheen::printable(error.what())));
  }
  return static_cast<int>(Status::BadUsage);
}
