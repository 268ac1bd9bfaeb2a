#include "programs/sheen/run_jobs.h"

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "api/batch/depfile.h"
#include "platform/files.h"
#include "platform/process.h"
#include "programs/common/arguments.h"
#include "programs/common/compile_workers.h"
#include "programs/common/messages.h"
#include "support/error.h"

namespace sheen::cli {
namespace {

class ProgressBar {
 public:
  explicit ProgressBar(size_t total) : total_(total), enabled_(total > 1 && takes_escape_codes(stderr)) {}

  void advance() {
    ++done_;
    if (!enabled_ || (visible_ && Clock::now() - drawn_at_ < redraw_interval)) return;
    std::string bar(width * done_ / total_, '#');
    bar.resize(width, ' ');
    std::fprintf(stderr, "\r[%s] %zu/%zu", bar.c_str(), done_, total_);
    visible_ = true;
    drawn_at_ = Clock::now();
  }

  void erase() {
    if (visible_) std::fputs("\r\033[K", stderr);
    visible_ = false;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr size_t width = 30;
  static constexpr std::chrono::milliseconds redraw_interval{50};

  size_t total_;
  size_t done_ = 0;
  bool enabled_;
  bool visible_ = false;
  Clock::time_point drawn_at_;
};

bool run_all(std::span<const Job> jobs, const Options& options, unsigned threads, std::span<const std::string> axes,
             const ReportJob& report) {
  if (!axes.empty()) {
    // Threads in one worker, so that glslang starts only once.
    const auto permute = [&](const Job& job) { return compile_permutations(job, axes, options, threads); };
    return compile_in_workers(jobs, permute, 1, report);
  }
  const CompileJob compile = [&](const Job& job) { return compile_file(job, options); };
  // Among threads, one would take Ctrl-C while another's draft has a name. A process can put it off.
  if (jobs.size() > 1 && threads != 1) return compile_in_workers(jobs, compile, threads, report);
  return compile_in_turn(jobs, compile, report);
}

std::optional<std::string> rule_for(const Job& job, std::span<const std::string> includes) try {
  return make_rule(make_target(job.output), job.input, includes);
} catch (const CompileError& error) {
  print_diagnostic({.file = name_in_messages(job.input), .message = error.what()});
  return std::nullopt;
}

bool all_have_rules(std::span<const Job> jobs) {
  return std::ranges::all_of(jobs, [](const Job& job) { return rule_for(job, {}).has_value(); });
}

// Includes are known only once the output is written. If it stayed without its rule, Make would take it for done.
bool add_rule(const Job& job, const Result& result, std::string& rules) {
  const std::optional<std::string> rule = rule_for(job, result.includes);
  rules += rule.value_or("");
  if (!rule && job.output != standard_stream) remove_regular_file(job.output);
  return rule.has_value();
}

}  // namespace

void refuse_binary_on_terminal(const std::string& output, Format format) {
  if (format == Format::Spirv && output == "-" && is_terminal(stdout))
    usage_error("will not write binary SPIR-V to a terminal; redirect it, or pass --emit=spvasm");
}

int run_jobs(const Batch& batch, const Options& options, unsigned threads, const BuildFlags& build) {
  for (const Job& job : batch.jobs) {
    if (job.array.empty()) refuse_binary_on_terminal(job.output, options.format);
  }
  if (!build.depfile.empty() && !all_have_rules(batch.jobs)) return exit_failure;
  print_diagnostics(batch.errors);
  ProgressBar progress(batch.jobs.size());
  std::string rules;
  bool rules_are_whole = true;
  bool depfile_is_in_use = false;
  const auto is_depfile = [&](const std::string& path) { return is_same_regular_file(path, build.depfile); };
  const bool all_ok = run_all(batch.jobs, options, threads, build.axes, [&](const Job& job, const Result& result) {
    const bool axes_are_bad = !build.axes.empty() && !result.ok && result.diagnostics.back().file.empty();
    if (axes_are_bad) usage_error(result.diagnostics.back().message);
    if (!build.depfile.empty()) {
      rules_are_whole &= !result.ok || add_rule(job, result, rules);
      depfile_is_in_use |=
          is_depfile(job.input) || is_depfile(job.output) || std::ranges::any_of(result.includes, is_depfile);
    }
    if (!result.trace.empty() || !result.diagnostics.empty()) {
      progress.erase();
      print_messages(result);
    }
    progress.advance();
  });
  progress.erase();
  if (!all_ok || !rules_are_whole || !batch.errors.empty()) return exit_failure;
  if (depfile_is_in_use) usage_error("--depfile needs a file of its own");
  if (!build.depfile.empty()) write_file(build.depfile, rules);
  return 0;
}

}  // namespace sheen::cli
