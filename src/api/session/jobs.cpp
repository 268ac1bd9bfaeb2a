#include "api/session/jobs.h"

#include <algorithm>

#include "support/failure.h"

namespace sheen {
namespace {

// Standard output and devices have no folder to write beside them in.
void save_reproducer(const Job& job, Result& result) {
  const bool has_folder = job.output != standard_stream && !names_device(job.output);
  const std::string path = (has_folder ? job.output : "sheen") + ".repro.sir";
  write_file(path, result.reproducer);
  result.diagnostics.back().message += formatted("; the reproducer is {}", path);
}

void treat_warnings(Warnings warnings, Result& result) {
  if (warnings == Warnings::Hide) {
    std::erase_if(result.diagnostics, [](const Diagnostic& each) { return each.severity == Severity::Warning; });
  } else if (warnings == Warnings::AreErrors) {
    for (Diagnostic& diagnostic : result.diagnostics) diagnostic.severity = Severity::Error;
    result.ok = result.diagnostics.empty();
  }
}

}  // namespace

Result result_of(std::string_view path, const Options& options, const std::function<void(Result&)>& work) {
  if (const std::optional<Diagnostic> error = check_options(options)) return {.diagnostics = {*error}};
  Result result;
  attempt(result, path, [&] {
    work(result);
    result.ok = true;
  });
  treat_warnings(options.warnings, result);
  if (!result.ok) result.output = result.moves = {};
  return result;
}

std::vector<std::string> sources_of(std::string_view path, std::string_view input, const Result& compiled) {
  std::vector<std::string> sources = compiled.includes;
  if (compiled.ok && is_source(detect_language(path, input))) sources.emplace_back(path);
  return sources;
}

void write_files_sparing(std::span<const std::string> sources, const std::vector<FileContents>& files) {
  for (const FileContents& file : files) {
    const auto is_replaced = [&](const std::string& source) { return is_same_regular_file(file.path, source); };
    if (std::ranges::any_of(sources, is_replaced))
      fail("will not write to {}, which is source that it read", file.path);
  }
  write_files(files);
}

void check_moves_path(const Job& job) {
  if (job.moves.empty()) return;
  if (job.moves == job.output || is_same_regular_file(job.moves, job.output))
    fail("the moves need a file of their own");
  if (language_from_path(job.moves) || is_same_regular_file(job.moves, job.input))
    fail("will not write the moves to {}, which is named like a shader", job.moves);
}

std::vector<FileContents> files_of(const Job& job, const Result& result) {
  std::vector<FileContents> files{{job.output, result.output}};
  if (!job.moves.empty()) files.push_back({job.moves, result.moves});
  return files;
}

Result run_job(const Job& job, const std::function<Result(std::string_view path, std::string_view input)>& produce,
               void (*check_output)(std::string_view path)) {
  const std::string name = name_in_messages(job.input);
  Result result;
  attempt(result, name, [&] {
    check_output(job.output);
    check_moves_path(job);
    const std::string input = read_file(job.input);
    result = produce(name, input);
    if (result.ok) write_files_sparing(sources_of(job.input, input, result), files_of(job, result));
    if (!result.reproducer.empty()) save_reproducer(job, result);
  });
  std::string().swap(result.output);
  return result;
}

Result report_file(const Job& job, const Options& options, Reporter report) {
  return run_job(job, [&](std::string_view path, std::string_view input) {
    if (language_from_path(job.output) || is_same_regular_file(job.output, job.input))
      fail("will not write a report to {}, which is named like a shader", job.output);
    return report(path, input, options);
  });
}

}  // namespace sheen
