#include "passes/edit/repairs.h"

#include <ankerl/unordered_dense.h>

#include <vector>

#include "analysis/structure.h"
#include "ir/annotations.h"
#include "ir/builder.h"
#include "ir/types.h"
#include "ir/walk.h"
#include "support/error.h"

namespace sheen {
namespace {

class SsaRepair {
 public:
  SsaRepair(Shader& shader, Id function) : shader_(shader), function_(function), structure_(shader, function) {}

  void run(Ids strays) {
    SideTable<bool> is_stray;
    for (const Id value : strays) is_stray[value] = true;
    for_each_in_function(shader_, function_, [&](Id id) {
      const Inst& inst = shader_[id];
      if (any_id(inst.operands(), [&](Id value) { return is_stray.get(value); }) && !inst.has(Trait::Weak))
        repair_operands(id, construct_of(shader_, id));
    });
    // In order, so that each edge's values line up with its label's Params. The list grows meanwhile.
    for (size_t index = 0; index < carriers_.size(); ++index) {  // NOLINT(modernize-loop-convert)
      const Carrier carrier = carriers_[index];
      structure_.for_each_edge(carrier.construct,
                               [&](Id edge) { shader_.append_operand(edge, carried_to(carrier.value, edge)); });
    }
  }

 private:
  struct Carrier {
    Id value;
    Id construct;
  };

  bool is_visible(Id value, Id place) const {
    return shader_.is_global(value) || !shader_.type_of(value) || structure_.dominates(value, place);
  }

  void repair_operands(Id user, Id place) {
    for (unrepaired_.assign(1, user); !unrepaired_.empty();) {
      const Id id = take_last(unrepaired_);
      for (Id& operand : shader_[id].operands()) {
        // A copy has operands that were repaired for the place of its original.
        const Id value = originals_.get(operand) ? originals_.get(operand) : operand;
        if (is_visible(value, place) || !is_rebuilt(shader_, value)) {
          operand = carried_to(value, place);
          continue;
        }
        construct_hiding(value, place);
        operand = Builder(shader_, id == user ? place : id).copy(value);
        originals_[operand] = value;
        unrepaired_.push_back(operand);
      }
    }
  }

  // The outermost construct that holds `value` but not `place`.
  Id construct_hiding(Id value, Id place) const {
    Id holder = value;
    while (structure_.parent(holder) && !structure_.encloses(structure_.parent(holder), place)) {
      holder = shader_[structure_.parent(holder)].owner();
    }
    if (holder == value || !structure_.dominates(holder, place)) {
      fail("{} is used where its definition does not dominate", describe(shader_, value));
    }
    return holder;
  }

  Id carried_to(Id value, Id place) {
    if (is_visible(value, place)) return value;
    const Id construct = construct_hiding(value, place);
    Id& param = params_[pair_key(value, construct)];
    if (!param) {
      Id& last = last_param_[construct];
      param = Builder(shader_, after_params(shader_, last ? last : construct))
                  .param(shader_.type_of(value), shader_[value].flags & (Flag::RelaxedPrecision | Flag::NonUniform));
      last = param;
      originals_[param] = value;
      carriers_.push_back({value, construct});
    }
    return param;
  }

  Shader& shader_;
  Id function_;
  Structure structure_;
  ankerl::unordered_dense::map<uint64_t, Id> params_;  // by value and construct
  SideTable<Id> last_param_;
  SideTable<Id> originals_;  // by the Params and copies made here, which structure_ does not know
  std::vector<Carrier> carriers_;
  std::vector<Id> unrepaired_;
};

}  // namespace

bool is_rebuilt(const Shader& shader, Id value) {
  const Inst& inst = shader[value];
  if (inst.op == Op::Load) {
    return shader.contents(inst.type).any(Content::Handle) &&
           mode_of(shader, pointer_of(inst)) == Mode::UniformConstant;
  }
  if (inst.op == Op::Select && type_allows(shader, inst.type, TypeUse::Merge)) return false;  // a variable pointer
  return !inst.has(Trait::Reads | Trait::Writes | Trait::Convergent) && inst.op != Op::Param &&
         inst.op != Op::Variable && shader.contents(inst.type).any(Content::Handle | Content::LogicalPointer);
}

void repair_ssa(Shader& shader, Id function, Ids strays) { SsaRepair(shader, function).run(strays); }

}  // namespace sheen
