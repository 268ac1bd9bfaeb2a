#include "sheen/reflect.h"

#include <cstring>

#include "driver/failure.h"
#include "driver/report_file.h"
#include "eval/partial.h"
#include "ir/constants.h"
#include "ir/grammar.h"
#include "ir/walk.h"
#include "reflect/describe.h"
#include "spirv/reader.h"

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
  Result result = compile(path, input, to_module);
  if (!result.ok) return result;
  try {
    std::vector<uint32_t> words(result.output.size() / sizeof(uint32_t));
    std::memcpy(words.data(), result.output.data(), result.output.size());
    result.output.clear();
    Shader shader = read_spirv(words);
    resolve_all_operands(shader);
    result.output = describe_as_json(shader, default_values(shader));
  } catch (...) {
    result.ok = false;
    result.diagnostics.push_back(describe_current_exception(path));
  }
  return result;
}

Result reflect_file(const Job& job, const Options& options) { return report_file(job, options, reflect); }

}  // namespace sheen
