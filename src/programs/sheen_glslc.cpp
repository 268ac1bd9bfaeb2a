// sheen-glslc, which takes glslc's command line.

#include <cstdio>

#include "compat/glslc/command_line.h"
#include "compat/glslc/file_names.h"
#include "programs/common/compile_workers.h"
#include "programs/common/start_program.h"

namespace sheen::glslc {
namespace {

class Messages {
 public:
  void print(Diagnostic diagnostic) {
    ++(diagnostic.severity == Severity::Error ? errors_ : warnings_);
    if (diagnostic.file.empty()) diagnostic.file = "sheen-glslc";
    std::fputs(message_line(std::move(diagnostic)).c_str(), stderr);
  }

  void print_totals() const {
    if (warnings_ + errors_ == 0) return;
    std::fprintf(stderr, "%s%s%s generated.\n", counted(warnings_, "warning").c_str(),
                 warnings_ > 0 && errors_ > 0 ? " and " : "", counted(errors_, "error").c_str());
  }

 private:
  static std::string counted(size_t count, const char* noun) {
    return count == 0 ? "" : std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
  }

  size_t warnings_ = 0;
  size_t errors_ = 0;
};

bool run(const CommandLine& line) {
  if (!line.answer.empty()) return std::fputs(line.answer.c_str(), stdout) >= 0 && std::fflush(stdout) == 0;
  for (const std::string& warning : line.warnings)
    Messages().print({.severity = Severity::Warning, .message = warning});
  refuse_clashing_files(line);
  Messages messages;
  bool ok = true;
  const auto report = [&](const Job& /*job*/, const Result& result) {
    for (const Diagnostic& diagnostic : result.diagnostics) messages.print(diagnostic);
    ok = ok && result.ok;
  };

  // A worker process starts only once an input needs one.
  std::span<const Input> inputs = line.inputs;
  for (; !inputs.empty(); inputs = inputs.subspan(1)) {
    const std::optional<Result> result = compile_input_safely(line, inputs[0]);
    if (!result) break;
    report({}, *result);
  }
  std::vector<Job> jobs;
  for (const Input& input : inputs) jobs.push_back({.input = input.path});
  // One worker keeps standard output in order, and starts glslang once.
  cli::compile_in_workers(
      jobs, [&](const Job& job) { return compile_input(line, inputs[&job - jobs.data()]); }, 1, report);
  messages.print_totals();
  return ok;
}

}  // namespace
}  // namespace sheen::glslc

int main(int count, char** words) {
  using namespace sheen::glslc;
  try {
    return run(parse_command_line(sheen::cli::start_program(count, words).subspan(1))) ? 0 : 1;
  } catch (const std::exception& error) {
    Messages().print({.message = error.what()});
    return 1;
  }
}
