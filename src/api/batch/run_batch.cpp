#include <mutex>

#include "api/batch/c_header.h"
#include "api/session/jobs.h"
#include "platform/in_parallel.h"
#include "sheen/batch.h"

namespace sheen {

Format format_for(std::string_view output_path) {
  const std::optional<Language> language = language_from_path(output_path);
  if (language == Language::Sir) return Format::Sir;
  return language == Language::SpirvAssembly ? Format::SpirvAssembly : Format::Spirv;
}

Result compile_file(const Job& job, const Options& options) {
  const auto module = [&](std::string_view path, std::string_view input) {
    if (!job.moves.empty() && options.passes.empty()) fail("only passes that are named move anything");
    return compile(path, input, options);
  };
  if (job.array.empty()) return run_job(job, module);
  const auto header = [&](std::string_view path, std::string_view input) {
    check_array_name(job.array);
    if (options.format != Format::Spirv) fail("a header can hold only binary SPIR-V");
    Result result = module(path, input);
    if (result.ok) result.output = c_header_of(result.output, job.array);
    return result;
  };
  return run_job(job, header, refuse_source_as_header);
}

bool run_batch(std::span<const Job> jobs, const Options& options, unsigned threads,
               const std::function<void(const Job&, const Result&)>& report) {
  std::mutex mutex;
  std::vector<std::optional<Result>> waiting(jobs.size());  // for the earlier jobs to be reported
  size_t reported = 0;
  bool all_ok = true;
  in_parallel(jobs.size(), threads, [&](size_t index) {
    Result result = compile_file(jobs[index], options);
    const std::scoped_lock lock(mutex);
    all_ok = all_ok && result.ok;
    waiting[index] = std::move(result);
    for (; reported < jobs.size() && waiting[reported]; ++reported) {
      report(jobs[reported], *waiting[reported]);
      waiting[reported].reset();
    }
  });
  return all_ok;
}

}  // namespace sheen
