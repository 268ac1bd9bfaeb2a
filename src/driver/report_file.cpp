#include "driver/report_file.h"

#include <utility>

#include "driver/failure.h"
#include "driver/language.h"
#include "support/error.h"
#include "system/files.h"

namespace sheen {

Result report_file(const Job& job, const Options& options, Reporter report) {
  const std::string_view name = job.input == standard_stream ? std::string_view("<stdin>") : job.input;
  Result result;
  try {
    if (language_from_path(job.output) || (job.output == job.input && job.output != standard_stream))
      fail("will not write a report to {}, which is named like a shader", job.output);
    result = report(name, read_file(job.input), options);
    if (result.ok) write_file(job.output, std::exchange(result.output, {}));
  } catch (...) {
    result.ok = false;
    result.diagnostics.push_back(describe_current_exception(name));
  }
  return result;
}

}  // namespace sheen
