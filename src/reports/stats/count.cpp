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
namespace {

class Counter {
 public:
  void add(const RawInst& inst) {
    if (inst.op == Op::ExtInstImport) add_import(inst);
    if (inst.op == Op::Function || inst.op == Op::FunctionEnd) {
      in_function_ = inst.op == Op::Function;
      stats_.functions += in_function_;
      return;
    }
    stats_.blocks += inst.op == Op::Label;
    stats_.loops += inst.op == Op::LoopMerge;
    stats_.calls += inst.op == Op::FunctionCall;
    stats_.instructions += in_function_ && is_code(inst);
  }

  ModuleStats finish(size_t bytes) {
    if (in_function_) fail("the file ends inside a function");
    stats_.bytes = bytes;
    return stats_;
  }

 private:
  void add_import(const RawInst& inst) {
    const uint32_t id = inst.word(0);
    if (string_in(inst.words.subspan(1)).starts_with("NonSemantic.")) non_semantic_sets_.insert(id);
  }

  bool is_code(const RawInst& inst) const {
    if (is_ext_inst(inst.op)) {
      return !non_semantic_sets_.contains(inst.word(2));
    }
    return inst.op != Op::Label && inst.op != Op::Line && inst.op != Op::NoLine;
  }

  ModuleStats stats_;
  std::set<uint32_t> non_semantic_sets_;
  bool in_function_ = false;
};

}  // namespace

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
  Counter counter;
  for (uint32_t offset = header_words; offset < binary.size();) {
    const RawInst inst = binary.at(offset);
    counter.add(inst);
    offset = inst.end();
  }
  return counter.finish(module.size());
}

}  // namespace sheen
