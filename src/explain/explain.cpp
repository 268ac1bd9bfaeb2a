#include "sheen/explain.h"

#include "driver/report_file.h"
#include "driver/steps.h"
#include "driver/trace.h"
#include "explain/page.h"
#include "ir/walk.h"

namespace sheen {

Result explain(std::string_view path, std::string_view input, const Options& options) {
  Options with_lines = options;
  with_lines.glsl.debug_lines = true;
  return result_of(path, options, [&](Result& result) {
    Shader shader = read_shader(path, input, with_lines, result);
    resolve_all_operands(shader);
    History history(shader);
    Trace trace(path, options, result.trace);
    run_pipeline(shader, {.level = options.level,
                          .passes = options.passes,
                          .exact_float = options.exact_float,
                          .lowering = options.lowering,
                          .check_passes = options.check_passes,
                          .after_pass = [&](const Shader& changed, const PassReport& report) {
                            history.after_pass(changed, report);
                            trace.after_pass(changed, report);
                          }});
    trace.finish();
    result.output = write_page(path, history);
  });
}

Result explain_file(const Job& job, const Options& options) { return report_file(job, options, explain); }

}  // namespace sheen
