#include "sheen/summary.h"

#include "api/module_state.h"
#include "api/session/jobs.h"
#include "reports/summary/gather.h"

namespace sheen {

std::vector<EntrySummary> Module::summaries() {
  std::vector<EntrySummary> found;
  state().attempt([&] {
    state().check_edits();
    found = gather_summaries(state().shader);
  });
  return found;
}

Result summarise(std::string_view path, std::string_view input, const Options& options) {
  return result_of(path, options, [&](Result& result) {
    Session session(path, options, result);
    Shader shader = session.read(input);
    session.optimise(shader);
    result.output = summaries_as_json(gather_summaries(shader));
    session.finish_trace();
  });
}

Result summarise_file(const Job& job, const Options& options) { return report_file(job, options, summarise); }

}  // namespace sheen
