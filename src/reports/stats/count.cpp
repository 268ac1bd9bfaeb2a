#include "reports/stats/count.h"

#include <set>
#include "analysis/divergence.h"
#include "analysis/liveness.h"
#include "ir/strings.h"
#include "ir/walk.h"
#include "spirv/binary.h"
#include "spirv/bytes.h"
#include "support/error.h"

namespace sheen {

void count_values(Shader shader, ModuleStats& stats) {
  for (const Id function : shader.functions) {
    const SideTable<bool> divergent = find_divergent(shader, function);
    for_each_in_function(shader, function, [&](Id id) {
      const Id type = shader.type_of(id);
      stats.divergent += type && shader.op(type) != Op::TypeVoid && divergent.get(id);
    });
  }
  const Pressure pressure = register_pressure(shader);
  stats.live = pressure.values;
  stats.pressure = pressure.words;
}

ModuleStats count_instructions(std::string_view module) {
  const std::vector<uint32_t> words = words_in(module);
  Binary binary(words);
  ModuleStats stats{.bytes = module.size()};
  std::set<uint32_t> non_semantic_sets;
  bool in_function = false;
  for (uint32_t offset = header_words; offset < binary.size();) {
    const RawInst inst = binary.at(offset);
    offset = inst.end();
    if (inst.op == Op::ExtInstImport) {
      const uint32_t id = inst.word(0);
      if (string_in(inst.words.subspan(1)).starts_with("NonSemantic.")) non_semantic_sets.insert(id);
    }
    if (inst.op == Op::Function || inst.op == Op::FunctionEnd) {
      in_function = inst.op == Op::Function;
      stats.functions += in_function;
      continue;
    }
    stats.blocks += inst.op == Op::Label;
    stats.loops += inst.op == Op::LoopMerge;
    stats.calls += inst.op == Op::FunctionCall;
    if (!in_function || inst.op == Op::Label || inst.op == Op::Line || inst.op == Op::NoLine) continue;
    stats.instructions += !is_ext_inst(inst.op) || !non_semantic_sets.contains(inst.word(2));
  }
  if (in_function) fail("the file ends inside a function");
  return stats;
}

}  // namespace sheen
