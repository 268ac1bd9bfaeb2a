#include "reports/lint/agreed_comparisons.h"

#include <numeric>

#include "analysis/divergence.h"
#include "analysis/structure.h"
#include "ir/constants.h"
#include "ir/types.h"
#include "ir/walk.h"

namespace sheen::linting {
namespace {

// An integer as a sum.
struct Terms {
  std::vector<Id> divergent;
  uint32_t divisor = 0;  // of all the other terms
};

class Sums {
 public:
  Sums(Shader& shader, Id function, const SideTable<Id>& causes)
      : shader_(shader), structure_(shader, function), causes_(causes) {}

  Terms terms_of(Id value) const {
    Terms terms;
    add(value, terms, 0);
    std::ranges::sort(terms.divergent);
    return terms;
  }

 private:
  void add(Id value, Terms& terms, int depth) const {
    constexpr int deepest = 6;
    const Inst& inst = shader_[value];
    if (!causes_.get(value)) {
      terms.divisor = std::gcd(terms.divisor, constant_index(shader_, value).value_or(1));
    } else if (depth < deepest && (inst.op == Op::IAdd || inst.op == Op::Bitcast)) {
      for (const Id operand : inst.operands()) add(operand, terms, depth + 1);
    } else if (const auto [start, step] = as_counter(value); start && depth < deepest) {
      add(start, terms, depth + 1);
      add(step, terms, depth + 1);
    } else {
      terms.divergent.push_back(value);
    }
  }

  // A loop's Param that gains something uniform in each iteration.
  std::pair<Id, Id> as_counter(Id param) const {
    const Id body = shader_.op(param) == Op::Param ? structure_.label_of(param) : Id{};
    if (shader_.op(body) != Op::Block || shader_.op(shader_[body].owner()) != Op::Loop) return {};
    const Inst& back_edge = shader_[terminator_of(shader_, body)];
    if (back_edge.op != Op::Exit || exit_label(back_edge) != body) return {};
    const Inst& next = shader_[edge_values(back_edge)[structure_.index_of(param)]];
    if (next.op != Op::IAdd || std::ranges::count(next.operands(), param) != 1) return {};
    const Id step = next.operand(next.operand(0) == param ? 1 : 0);
    if (causes_.get(step)) return {};
    return {shader_[body].operand(structure_.index_of(param)), step};
  }

  const Shader& shader_;
  Structure structure_;
  const SideTable<Id>& causes_;
};

// The last step of a reduction, `most = max(most, partial[i])`, where each invocation's own value is among the parts.
bool ends_reduction(const Shader& shader, const Inst& inst, const SideTable<Id>& causes) {
  const bool chooses = in_family(inst.op, Family::FloatMinMax) || inst.op == Op::UMin || inst.op == Op::UMax ||
                       inst.op == Op::SMin || inst.op == Op::SMax;
  return chooses && std::ranges::any_of(inst.operands(), [&](Id operand) {
           const Inst& load = shader[operand];
           return load.op == Op::Load && mode_of(shader, pointer_of(load)) == Mode::Workgroup && !causes.get(operand);
         });
}

}  // namespace

std::vector<Id> find_agreed_comparisons(Shader& shader, Id function, const SideTable<Id>& causes,
                                        const InvocationIds& ids) {
  // Only Params pass this on.
  const SideTable<Id> reduced = trace_divergence(shader, function, [&](Id id) {
    return ends_reduction(shader, shader[id], causes) ? Nature::Divergent : Nature::Uniform;
  });
  const Sums sums(shader, function, causes);
  return find_in_function(shader, function, [&](Id id) {
    const Inst& inst = shader[id];
    if (!is_comparison(inst.op) || !causes.get(id)) return false;
    const auto is_agreed = [&](Id operand) { return reduced.get(operand) || !causes.get(operand); };
    if (std::ranges::all_of(inst.operands(), is_agreed)) return true;
    if (!in_family(inst.op, Family::IntegerComparison)) return false;
    // As in `for (i = first + tid; i < last + tid; i += step)`.
    const Terms left = sums.terms_of(inst.operand(0));
    const Terms right = sums.terms_of(inst.operand(1));
    if (left.divergent == right.divergent) return true;
    // As in `for (i = tid; i < 256; i += 64)`, in a workgroup of 64.
    if ((inst.op != Op::ULessThan && inst.op != Op::SLessThan) || left.divergent.size() != 1 ||
        !right.divergent.empty())
      return false;
    const std::optional<InvocationId> invocation = ids.find(left.divergent[0]);
    return invocation && invocation->count != 0 && std::gcd(left.divisor, right.divisor) % invocation->count == 0;
  });
}

}  // namespace sheen::linting
