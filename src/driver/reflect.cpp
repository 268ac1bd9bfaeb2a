#include "sheen/reflect.h"

#include "driver/report_file.h"
#include "driver/steps.h"
#include "eval/partial.h"
#include "ir/constants.h"
#include "ir/grammar.h"
#include "ir/walk.h"
#include "reflect/describe.h"

namespace sheen {
namespace {

Id default_of(Shader& shader, const Inst& inst, Ids values) {
  switch (inst.op) {
    case Op::SpecConstant: return shader.intern(Op::Constant, inst.type, {}, inst.literals());
    case Op::SpecConstantTrue: return bool_constant(shader, true);
    case Op::SpecConstantFalse: return bool_constant(shader, false);
    case Op::SpecConstantComposite: return composite_constant(shader, inst.type, values);
    case Op::SpecConstantOp:
      return evaluate_partly(shader, find_op(OpSet::Core, inst.literal(0)).value_or(Op::Nop), inst.type, values,
                             inst.literals().subspan(1), {});
    default: return {};
  }
}

SideTable<Id> default_values(Shader& shader) {
  SideTable<Id> defaults;
  for (const Id id : std::vector(shader.globals)) {
    SmallVector<Id> values;
    for (const Id operand : shader[id].operands()) values.push_back(defaults.get(operand));
    if (is_known_constant(shader, id)) {
      defaults[id] = id;
    } else if (std::ranges::count(values, Id{}) == 0) {
      defaults[id] = default_of(shader, shader[id], values);
    }
  }
  return defaults;
}

}  // namespace

Result reflect(std::string_view path, std::string_view input, const Options& options) {
  Options to_module = options;
  to_module.format = Format::Spirv;
  to_module.keep_unknown = false;
  return result_of(path, options, [&](Result& result) {
    Shader shader = read_binary(compile_or_throw(path, input, to_module, result.diagnostics, result.trace));
    resolve_all_operands(shader);
    result.output = describe_as_json(shader, default_values(shader));
  });
}

Result reflect_file(const Job& job, const Options& options) { return report_file(job, options, reflect); }

}  // namespace sheen
