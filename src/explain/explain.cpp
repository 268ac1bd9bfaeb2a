#include "sheen/explain.h"

#include "driver/report_file.h"
#include "driver/steps.h"
#include "driver/trace.h"
#include "explain/page.h"
#include "ir/walk.h"

namespace sheen {

Result explain(std::string_view path, std::string_view input, const Options& options) {
  Options reading = options;
  reading.validate = false;
  return result_of(path, options, [&](Result& result) {
    Shader shader = read_shader(path, input, reading, result, {.switches = {.debug_lines = true}});
    resolve_all_operands(shader);
    History history(shader);
    Trace trace(path, options, result.trace);
    PipelineOptions pipeline = pipeline_for(options);
    pipeline.before_pass = std::bind_front(&History::before_pass, &history);
    pipeline.after_pass = [&](const Shader& changed, const PassReport& report) {
      history.after_pass(changed, report);
      trace.after_pass(changed, report);
    };
    run_pipeline(shader, pipeline);
    trace.finish();
    result.output = write_page(path, history);
  });
}

Result explain_file(const Job& job, const Options& options) { return report_file(job, options, explain); }

}  // namespace sheen
