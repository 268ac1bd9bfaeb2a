#include "cli/run_jobs.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>

#include "cli/arguments.h"
#include "cli/compile_workers.h"
#include "cli/depfile.h"
#include "cli/messages.h"

namespace sheen::cli {
namespace {

class ProgressBar {
 public:
  explicit ProgressBar(size_t total) : total_(total), enabled_(total > 1 && isatty(STDERR_FILENO)) {}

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

// Sheen's own readers are safe on any bytes, but glslang is not.
bool runs_in_process(const Job& job) { return job.input.ends_with(".spv") || job.input.ends_with(".sir"); }

bool run_all(std::span<const Job> jobs, const Options& options, unsigned threads, std::span<const std::string> axes,
             const ReportJob& report) {
  if (!axes.empty()) {
    // Threads in one worker, so that glslang starts only once.
    const auto permute = [&](const Job& job) { return compile_permutations(job, axes, options, threads); };
    return compile_in_workers(jobs, permute, 1, report);
  }
  if (std::ranges::all_of(jobs, runs_in_process)) return run_batch(jobs, options, threads, report);
  return compile_in_workers(jobs, [&](const Job& job) { return compile_file(job, options); }, threads, report);
}

}  // namespace

void refuse_binary_on_terminal(const std::string& output, Format format) {
  if (format == Format::Spirv && output == "-" && isatty(STDOUT_FILENO))
    usage_error("will not write binary SPIR-V to a terminal; redirect it, or pass --emit=spvasm");
}

int run_jobs(const Batch& batch, const Options& options, unsigned threads, const BuildFlags& build) {
  for (const Job& job : batch.jobs) refuse_binary_on_terminal(job.output, options.format);
  print_diagnostics(batch.errors);
  ProgressBar progress(batch.jobs.size());
  std::string rules;
  bool depfile_is_in_use = false;
  const auto is_depfile = [&](const std::string& path) {
    std::error_code missing;
    return std::filesystem::is_regular_file(path, missing) && std::filesystem::equivalent(path, build.depfile, missing);
  };
  const bool all_ok = run_all(batch.jobs, options, threads, build.axes, [&](const Job& job, const Result& result) {
    if (!build.depfile.empty()) {
      rules += make_rule(escaped_for_make(job.output), job.input, result.includes);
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
  if (!all_ok || !batch.errors.empty()) return exit_failure;
  if (depfile_is_in_use) usage_error("--depfile needs a file of its own");
  const std::optional<Diagnostic> error = build.depfile.empty() ? std::nullopt : save_file(build.depfile, rules);
  if (error) print_diagnostics({&*error, 1});
  return error ? exit_failure : 0;
}

}  // namespace sheen::cli
