// A GPU cannot index its registers freely, so a local array with a run-time index tends to live in slow memory.
#include "analysis/memory.h"
#include "analysis/structure.h"
#include "analysis/trip_count.h"
#include "ir/walk.h"
#include "reports/lint/marks.h"
#include "reports/lint/rules/rules.h"

namespace sheen::linting {
namespace {

class Unrolled {
 public:
  Unrolled(Shader& shader, Id function) : shader_(shader), structure_(shader, function) {}

  // Whether a driver will know the value once it has unrolled the short loops.
  bool becomes_constant(Id value, int depth = 0) {
    constexpr int deepest = 4;
    const Inst& inst = shader_[value];
    if (inst.has(Trait::Constant)) return true;
    if (inst.op == Op::Param) return is_short_loop(structure_.label_of(value));
    return depth < deepest && (inst.has(Trait::Componentwise) || inst.op == Op::Bitcast) &&
           std::ranges::all_of(inst.operands(), [&](Id operand) { return becomes_constant(operand, depth + 1); });
  }

 private:
  bool is_short_loop(Id body) {
    constexpr uint32_t most_trips = 32;
    if (shader_.op(body) != Op::Block || shader_.op(shader_[body].owner()) != Op::Loop) return false;
    const Id loop = shader_[body].owner();
    std::optional<bool>& is_short = is_short_[loop];
    if (!is_short)
      is_short = asks_for(shader_[loop], spv::LoopControlMask::Unroll) || count_trips(shader_, loop, most_trips);
    return *is_short;
  }

  Shader& shader_;
  Structure structure_;
  SideTable<std::optional<bool>> is_short_;
};

}  // namespace

void check_scratch_arrays(Subject& subject, Id function) {
  constexpr uint32_t most_selected = 4;  // drivers choose among so few elements with selects
  if (!subject.wants(Rule::ScratchArray)) return;
  Shader& shader = subject.shader;
  Unrolled unrolled(shader, function);
  SideTable<bool> varies;  // a table of constants needs no scratch memory
  const std::vector<Id> chains = find_in_function(shader, function, [&](Id id) {
    const Inst& inst = shader[id];
    if (inst.op == Op::Store && mark_of(shader[stored_value(inst)]) == Mark::None &&
        !is_known_constant(shader, stored_value(inst)))
      varies[root_of(shader, pointer_of(inst))] = true;
    return is_access_chain(inst.op) && mode_of(shader, id) == Mode::Function;
  });
  for (const Id chain : chains) {
    const Id variable = root_of(shader, chain);
    const Id original = subject.origins.original(variable);
    Id type = held_type(shader, base_of(shader[chain]));
    for (const Id index : indices_of(shader[chain])) {
      if (varies.get(variable) && !is_global_variable(shader, original) && shader.op(type) == Op::TypeArray &&
          element_count(shader, type) > most_selected && !unrolled.becomes_constant(index)) {
        varies[variable] = false;  // once is enough
        subject.report(Rule::ScratchArray, chain,
                       formatted("this index is known only at run time, so {} may be kept in scratch memory",
                                 quoted_name(shader, original, "the array")));
      }
      type = element_type(shader, type, constant_index(shader, index).value_or(0));
    }
  }
}

}  // namespace sheen::linting
