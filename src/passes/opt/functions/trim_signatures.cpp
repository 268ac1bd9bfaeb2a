// Removes what calls pass for nothing: parameters that are unused or the same global in every call, results and members
// of results that no caller reads, and whole calls that have neither an effect nor a reader.
#include <algorithm>
#include <ranges>

#include "analysis/changing_reads.h"
#include "analysis/memory.h"
#include "ir/annotations.h"
#include "ir/walk.h"
#include "passes/opt/functions/call_sites.h"
#include "passes/opt/functions/functions.h"
#include "passes/opt/functions/signature.h"
#include "support/bits.h"

namespace sheen {
namespace {

// A bit for each member of a struct that is read; all bits for any other use.
using Members = uint64_t;
constexpr uint32_t most_members = 64;
constexpr Members all_members = ~Members{0};

class SignatureTrimmer {
 public:
  explicit SignatureTrimmer(Shader& shader) : shader_(shader), sites_(shader), memory_(shader) {}

  bool run() {
    for (const Id function : sites_.graph().bottom_up())
      for_each_in_function(shader_, function, [&](Id id) { survey(function, shader_[id]); });
    // Callers go first, so that a global is handed down a chain of calls at once.
    for (const Id function : std::views::reverse(sites_.graph().bottom_up())) {
      if (sites_.may_change_signature(function)) trim(function);
    }
    return progress_;
  }

 private:
  void survey(Id function, const Inst& user) {
    if (user.has(Trait::Weak)) return;
    if (has_effect(user)) has_effects_[function] = true;
    for (const Id operand : user.operands()) {
      if (shader_.op(operand) != Op::Param && shader_.op(operand) != Op::FunctionCall) continue;
      const bool reads_member = user.op == Op::CompositeExtract && can_lose_members(shader_.type_of(operand));
      read_[operand] |= reads_member ? Members{1} << user.literal(0) : all_members;
    }
  }

  bool has_effect(const Inst& inst) {
    if (inst.op == Op::FunctionCall) return has_effects_.get(callee_of(inst)) || is_imported(shader_, callee_of(inst));
    if (changing_read(shader_, memory_, inst) != Changing::No) return true;
    if (inst.op != Op::Store) return inst.has(Trait::Writes) && !is_return(inst.op);
    if (!is_plain_access(inst) || memory_.root(pointer_of(inst)).is_volatile) return true;
    const Id root = root_of(shader_, pointer_of(inst));
    return shader_.op(root) != Op::Variable || shader_.is_global(root);
  }

  bool can_lose_members(Id type) const {
    return shader_.op(type) == Op::TypeStruct && element_count(shader_, type) <= most_members &&
           type_allows(shader_, type, TypeUse::Constant);
  }

  void trim(Id function) {
    calls_.clear();
    Members read = 0;
    for (const CallSite site : sites_.of(function)) {
      if (!sites_.graph().is_reachable(site.caller) || read_.get(site.call) != 0 || has_effects_.get(function)) {
        calls_.push_back(site.call);
        read |= sites_.graph().is_reachable(site.caller) ? read_.get(site.call) : all_members;
      } else {
        shader_.remove(site.call);
        progress_ = true;
      }
    }
    if (calls_.empty()) return;
    trim_parameters(function);
    const Id type = shader_.type_of(function);
    const Members whole = can_lose_members(type) ? low_mask(element_count(shader_, type)) : all_members;
    if (shader_.op(type) != Op::TypeVoid && (read & whole) != whole) trim_result(function, read);
  }

  // The global that every call passes, leaving aside those that pass nothing in particular.
  Id common_global(size_t index) const {
    Id common = argument_of(shader_, calls_.front(), index);
    for (const Id call : calls_) {
      const Id argument = argument_of(shader_, call, index);
      if (is_undef(shader_, common)) common = argument;
      if (argument != common && !is_undef(shader_, argument)) return {};
    }
    return shader_.is_global(common) ? common : Id{};
  }

  void trim_parameters(Id function) {
    const std::vector<Id> params = parameters_of(shader_, function);
    SmallVector<size_t> kept;
    for (size_t index = 0; index < params.size(); ++index) {
      const Id param = params[index];
      if (const Id global = common_global(index); global && !shader_[param].flags.any(Flag::Pinned)) {
        shader_.replace(param, global);
      } else if (read_.get(param) == 0) {
        shader_.remove(param);
      } else {
        kept.push_back(index);
      }
    }
    if (kept.size() == params.size()) return;
    for (const Id call : calls_) {
      for (size_t place = 0; const size_t index : kept)
        shader_[call].operand(++place) = argument_of(shader_, call, index);
      shader_.truncate_operands(call, kept.size() + 1);
    }
    update_signature(shader_, function, shader_.type_of(function));
    progress_ = true;
  }

  // Both sides convert to and from the old struct, which the next simplification folds away.
  void trim_result(Id function, Members read) {
    const Id old_type = shader_.type_of(function);
    SmallVector<uint32_t> members;
    SmallVector<Id> types;
    for (; read != 0; read &= read - 1) {
      members.push_back(static_cast<uint32_t>(std::countr_zero(read)));
      types.push_back(element_type(shader_, old_type, members.back()));
    }
    const Id new_type = result_type_for(shader_, types);
    for (const Id exit : returns_of(shader_, function)) {
      Builder builder(shader_, exit);
      SmallVector<Id> values;
      for (const uint32_t member : members) values.push_back(builder.extract(shader_[exit].operand(0), {member}));
      set_results(builder, new_type, values);
    }
    update_signature(shader_, function, new_type);
    for (const Id call : calls_) rewrite_call(call, members);
    progress_ = true;
  }

  void rewrite_call(Id call, std::span<const uint32_t> members) {
    const Inst& inst = shader_[call];
    Builder builder(shader_, call);
    const SmallVector<Id> results = emit_call(builder, callee_of(inst), arguments_of(inst), members.size());
    if (members.empty()) {
      shader_.remove(call);
      return;
    }
    Id whole = undef(shader_, inst.type);
    for (size_t index = 0; index < members.size(); ++index)
      whole = builder.insert(results[index], whole, {members[index]});
    shader_.replace(call, whole);
  }

  Shader& shader_;
  CallSites sites_;
  MemoryModel memory_;
  SideTable<Members> read_;  // of each Param and call
  FunctionSet has_effects_;
  std::vector<Id> calls_;  // of the function in hand
  bool progress_ = false;
};

}  // namespace

bool trim_signatures(PassContext& context) { return SignatureTrimmer(context.shader).run(); }

}  // namespace sheen
