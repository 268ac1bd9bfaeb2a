#include "api/report_file.h"

#include "api/steps.h"
#include "platform/files.h"
#include "support/error.h"

namespace sheen {

Result report_file(const Job& job, const Options& options, Reporter report) {
  return run_job(job, [&](std::string_view path, std::string_view input) {
    if (language_from_path(job.output) || is_same_regular_file(job.output, job.input))
      fail("will not write a report to {}, which is named like a shader", job.output);
    return report(path, input, options);
  });
}

}  // namespace sheen
