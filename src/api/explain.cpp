#include "sheen/explain.h"

#include "api/session/jobs.h"
#include "api/session/session.h"
#include "ir/walk.h"
#include "reports/explain/history.h"

namespace sheen {

Result explain(std::string_view path, std::string_view input, const Options& options) {
  return result_of(path, options, [&](Result& result) {
    Session session(path, options, result, {.glsl = {.switches = {.debug_lines = true}}});
    Shader shader = session.read(input);
    resolve_all_operands(shader);
    History history(shader);
    // After a fall-back, the page shows the steps that led to it.
    session.optimise(shader, [&](Shader& watched, const PipelineOptions& traced) {
      PipelineOptions pipeline = traced;
      pipeline.before_pass = std::bind_front(&History::before_pass, &history);
      pipeline.after_pass = [&](const Shader& changed, const PassReport& report) {
        history.after_pass(changed, report);
        if (traced.after_pass) traced.after_pass(changed, report);
      };
      return run_pipeline(watched, pipeline);
    });
    result.output = write_page(path, history);
    session.finish_trace();
  });
}

Result explain_file(const Job& job, const Options& options) { return report_file(job, options, explain); }

}  // namespace sheen
