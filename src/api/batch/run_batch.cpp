#include <mutex>

#include "api/session/jobs.h"
#include "platform/in_parallel.h"
#include "sheen/batch.h"

namespace sheen {
namespace {

// Takes results in any order, and reports them in the jobs' order.
class OrderedReports {
 public:
  using Report = std::function<void(const Job&, const Result&)>;

  OrderedReports(std::span<const Job> jobs, const Report& report)
      : jobs_(jobs), report_(report), waiting_(jobs.size()) {}

  void add(size_t index, Result result) {
    const std::scoped_lock lock(mutex_);
    all_ok_ = all_ok_ && result.ok;
    waiting_[index] = std::move(result);
    for (; reported_ < jobs_.size(); ++reported_) {
      std::optional<Result>& next = waiting_[reported_];
      if (!next) break;
      report_(jobs_[reported_], *next);
      next.reset();
    }
  }

  bool all_ok() const { return all_ok_; }

 private:
  std::span<const Job> jobs_;
  const Report& report_;
  std::mutex mutex_;
  std::vector<std::optional<Result>> waiting_;
  size_t reported_ = 0;
  bool all_ok_ = true;
};

}  // namespace

Format format_for(std::string_view output_path) {
  const std::optional<Language> language = language_from_path(output_path);
  if (language == Language::Sir) return Format::Sir;
  return language == Language::SpirvAssembly ? Format::SpirvAssembly : Format::Spirv;
}

Result compile_file(const Job& job, const Options& options) {
  return run_job(job, [&](std::string_view path, std::string_view input) { return compile(path, input, options); });
}

bool run_batch(std::span<const Job> jobs, const Options& options, unsigned threads,
               const std::function<void(const Job&, const Result&)>& report) {
  OrderedReports reports(jobs, report);
  in_parallel(jobs.size(), threads, [&](size_t index) { reports.add(index, compile_file(jobs[index], options)); });
  return reports.all_ok();
}

}  // namespace sheen
