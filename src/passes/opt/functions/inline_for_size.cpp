// Chooses the functions that stay out of line at -Os, by comparing their size with that of the copies that inlining
// would leave. Sizes are in SPIR-V instructions.
#include <ankerl/unordered_dense.h>

#include <algorithm>

#include "analysis/memory.h"
#include "ir/walk.h"
#include "passes/edit/clone.h"
#include "passes/opt/functions/legality.h"

namespace sheen {
namespace {

// The copies are measured for this many calls at most, which keeps the cost linear.
constexpr size_t most_samples = 8;
// OpFunction, OpFunctionEnd, and an allowance for what only shows once the code is in its caller.
constexpr double function_overhead = 4;
// A call hides its arguments and result from the rules, and ends what is known of memory.
constexpr double call_overhead = 2;
// What a value is taken to cost if another copy in the same caller computes it, since that one may not dominate it.
constexpr double repeated_value_size = 0.25;
// A private variable that a callee uses stays in memory in its callers too.
constexpr double private_access_size = -1;

class SizeModel {
 public:
  SizeModel(PassContext& context, const FunctionAction& optimise)
      : context_(context), shader_(context.shader), optimise_(optimise), memory_(shader_) {}

  // Callees have to be asked about before their callers.
  bool is_smaller_out_of_line(Id function, std::span<const CallSite> sites) {
    double out_of_line = function_overhead + call_overhead * static_cast<double>(sites.size());
    for_each_in_function(shader_, function, [&](Id id) { out_of_line += size_of(shader_[id]); });
    computed_.clear();
    const size_t samples = std::min(sites.size(), most_samples);
    double copies = 0;
    for (size_t index = 0; index < samples; ++index) {
      copies += size_of_copy(function, sites[index * sites.size() / samples]);
      if (copies > out_of_line) return true;
    }
    const double average = copies / static_cast<double>(samples);
    if (average * static_cast<double>(sites.size()) > out_of_line) return true;
    growth_of_call_[function] = average - 1;
    return false;
  }

 private:
  double size_of(const Inst& inst) const {
    if (inst.op == Op::FunctionCall) return 1 + growth_of_call_.get(callee_of(inst));
    if (inst.op == Op::Block || inst.has(Trait::Weak)) return 0;
    return inst.has(Trait::Construct) || is_conditional_exit(inst.op) ? 2 : 1;
  }

  // A function outside the shader's list, with the call's constant arguments folded in; none if it has no such.
  Id specialise(Id function, Id call) {
    const auto is_constant = [&](Id argument) { return is_known_constant(shader_, argument); };
    if (std::ranges::none_of(shader_[call].operands(), is_constant)) return {};
    const Inst& original = shader_[function];
    const Id body = shader_.create(Op::Block);
    const Id copy =
        shader_.create(Op::Function, original.type, {function_type_of(original), body}, original.literals());
    shader_[body].set_owner(copy);
    Builder builder(shader_, body);
    Cloner cloner(shader_);
    const Id source = body_of(shader_, function);
    for (size_t index = 0; const Id param : params_of(shader_, source)) {
      const Id argument = argument_of(shader_, call, index++);
      const Id own = builder.copy(param);
      cloner.map(param, is_constant(argument) ? argument : own);
    }
    cloner.clone_range(after_params(shader_, source), source, body);
    optimise_(copy);
    context_.analyses.keep_only({});
    return copy;
  }

  double size_of_copy(Id function, CallSite site) {
    if (const Id specialised = optimise_ ? specialise(function, site.call) : Id{}) function = specialised;
    const Id body = body_of(shader_, function);
    double size = 0;
    for (size_t index = 0; const Id param : params_of(shader_, body)) {
      arguments_[param] = argument_of(shader_, site.call, index++);
      numbers_[param] = mix_hash(0, arguments_[param].index) | 1;
    }
    for_each_in_block(shader_, body, [&](Id id) {
      if (!arguments_.get(id) && id != terminator_of(shader_, body)) size += size_in_caller(id, site.caller);
    });
    return size;
  }

  double size_in_caller(Id id, Id caller) {
    const Inst& inst = shader_[id];
    if (inst.has(Trait::Weak)) return 0;
    if (is_return(inst.op)) return 2;
    if (inst.op == Op::Load || inst.op == Op::Store || is_access_chain(inst.op)) {
      const Id root = root_of(shader_, inst.operand(0));
      if (mode_of(shader_, root) == Mode::Private) return private_access_size;
    }
    numbers_[id] = value_number(inst);
    if (inst.op == Op::CompositeExtract && is_built_by_caller(inst.operand(0))) return 0;
    // The struct of results goes, and so does an extract for each member.
    if (inst.op == Op::CompositeConstruct && shader_.op(inst.type) == Op::TypeStruct &&
        is_return(shader_.op(next_code(shader_, id)))) {
      return -static_cast<double>(inst.operands().size());
    }
    const bool is_repeated = numbers_[id] != 0 && !computed_.insert(pair_key(caller, Id{numbers_[id]})).second;
    return is_repeated ? repeated_value_size : size_of(inst);
  }

  bool is_built_by_caller(Id param) const {
    const Op op = shader_.op(arguments_.get(param));
    return op == Op::CompositeConstruct || op == Op::CompositeInsert;
  }

  // A hash of how a value follows from the arguments and from read-only memory, or 0 if it does not.
  uint32_t value_number(const Inst& inst) {
    if (!inst.type || inst.op == Op::Param || inst.op == Op::Variable) return 0;
    if (inst.op == Op::Load ? !memory_.root(pointer_of(inst)).immutable : inst.has(Trait::Reads | Trait::Writes))
      return 0;
    uint32_t hash = mix_hash(static_cast<uint32_t>(inst.op), inst.type.index);
    for (const Id operand : inst.operands()) {
      const uint32_t number = shader_.is_global(operand) ? operand.index : numbers_.get(operand);
      if (number == 0) return 0;
      hash = mix_hash(hash, number);
    }
    for (const uint32_t literal : inst.literals()) hash = mix_hash(hash, literal);
    return hash | 1;
  }

  PassContext& context_;
  Shader& shader_;
  const FunctionAction& optimise_;
  MemoryModel memory_;
  SideTable<double> growth_of_call_;  // for the functions that will be inlined
  SideTable<Id> arguments_;           // by parameter, in the copy in hand
  SideTable<uint32_t> numbers_;
  ankerl::unordered_dense::set<uint64_t> computed_;  // callers and value numbers
};

// A pointer other than a variable may turn into one that no call accepts when the caller is inlined, and NonUniform has
// to reach the access that it is about.
bool has_fragile_argument(const Shader& shader, CallSite site) {
  return std::ranges::any_of(arguments_of(shader[site.call]), [&](Id argument) {
    return shader[argument].flags.any(Flag::NonUniform) ||
           (shader.contents(shader.type_of(argument)).any(Content::Handle | Content::LogicalPointer) &&
            shader.op(argument) != Op::Variable);
  });
}

}  // namespace

bool inline_unshared_functions(PassContext& context, const FunctionAction& optimise) {
  const Shader& shader = context.shader;
  const CallGraph& calls = context.analyses.call_graph();
  FunctionSet kept;
  for (const Id function : calls.bottom_up()) {
    kept[function] =
        (calls.call_count(function) > 1 || asks_for(shader[function], spv::FunctionControlMask::DontInline)) &&
        !has_illegal_signature(shader, function);
  }
  return inline_all_but(context, std::move(kept), optimise);
}

bool inline_where_smaller(PassContext& context, const FunctionAction& optimise) {
  Shader& shader = context.shader;
  const CallSites sites(shader);
  const FunctionSet illegal = find_illegal_functions(shader, sites);
  SizeModel model(context, optimise);
  FunctionSet kept;
  for (const Id function : sites.graph().bottom_up()) {
    const std::vector<CallSite>& calls = sites.of(function);
    if (calls.empty() || illegal.get(function)) continue;
    const auto is_fragile = [&](CallSite site) { return has_fragile_argument(shader, site); };
    kept[function] =
        asks_for(shader[function], spv::FunctionControlMask::DontInline) || sites.graph().is_root(function) ||
        (calls.size() > 1 && std::ranges::none_of(calls, is_fragile) && model.is_smaller_out_of_line(function, calls));
  }
  return inline_all_but(context, std::move(kept), {});
}

}  // namespace sheen
