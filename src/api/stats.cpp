#include "sheen/stats.h"

#include "api/session/jobs.h"
#include "api/session/session.h"
#include "platform/files.h"
#include "reports/stats/count.h"
#include "support/error.h"
#include "support/failure.h"

namespace sheen {
namespace {

ModuleStats count(std::string_view path, std::string_view input) {
  const Language language = detect_language(path, input);
  if (is_source(language)) fail("not binary SPIR-V; compile it with `sheen opt` first");
  Result ignored;
  Session session(path, {.keep_unknown = true}, ignored);
  try {
    Shader shader = session.read(input);
    ModuleStats stats = count_instructions(language == Language::Spirv ? input : module_of(shader));
    count_values(std::move(shader), stats);
    return stats;
  } catch (const UnknownFeatureError& error) {
    return count_instructions(session.copy_unread(error));  // counting needs less of a module than reading does
  }
}

}  // namespace

ModuleStats measure(std::string_view path, std::string_view module) {
  try {
    return count(path, module);
  } catch (...) {
    return {.error = describe_current_exception(path)};
  }
}

ModuleStats measure_file(const std::string& path) {
  try {
    return measure(name_in_messages(path), read_file(path));
  } catch (...) {
    return {.error = describe_current_exception(path)};
  }
}

}  // namespace sheen
