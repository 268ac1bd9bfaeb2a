#include "sheen/reflect.h"

#include "api/session/jobs.h"
#include "api/session/session.h"
#include "ir/constants.h"
#include "ir/walk.h"
#include "passes/specialize/values.h"
#include "reports/reflect/describe.h"

namespace sheen {
namespace {

SideTable<Id> default_values(Shader& shader) {
  SideTable<Id> defaults;
  for (const Id id : std::vector(shader.globals)) {
    SmallVector<Id> values;
    for (const Id operand : shader[id].operands()) values.push_back(defaults.get(operand));
    if (is_known_constant(shader, id)) {
      defaults[id] = id;
    } else if (std::ranges::count(values, Id{}) == 0) {
      defaults[id] = default_value(shader, shader[id], shader.type_of(id), values);
    }
  }
  return defaults;
}

}  // namespace

Result reflect(std::string_view path, std::string_view input, const Options& options) {
  return result_of(path, options, [&](Result& result) {
    Session session(path, options, result);
    Shader shader = session.read(input);
    session.optimise(shader);
    shader = read_binary(session.write(shader, Format::Spirv));
    resolve_all_operands(shader);
    result.output = describe_as_json(shader, default_values(shader));
  });
}

Result reflect_file(const Job& job, const Options& options) { return report_file(job, options, reflect); }

}  // namespace sheen
