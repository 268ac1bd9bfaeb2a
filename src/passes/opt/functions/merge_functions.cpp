// Merges the functions that are identical but for names and debug information.
#include <numeric>
#include <utility>

#include "ir/annotations.h"
#include "ir/walk.h"
#include "passes/opt/functions/functions.h"
#include "passes/opt/passes.h"

namespace sheen {
namespace {

// A function as words that do not depend on the ids of its own instructions.
class Spelling {
 public:
  explicit Spelling(const Shader& shader) : shader_(shader) {}

  std::vector<uint32_t> of(Id function) {
    local_count_ = 0;
    add_form(shader_[function], shader_[function].operands().first(1));
    add_decorations(function);
    for_each_in_function(shader_, function, [&](Id id) {
      if (shader_[id].has(Trait::Weak)) return;
      add_id(id);
      add_form(shader_[id], shader_[id].operands());
      add_decorations(id);
    });
    return std::exchange(words_, {});
  }

 private:
  void add_id(Id id) {
    if (shader_.is_global(id)) {
      words_.push_back(id.index);
      return;
    }
    uint32_t& number = numbers_[id];
    if (number == 0) number = ++local_count_;
    words_.push_back(~number);
  }

  void add_form(const Inst& inst, Ids operands) {
    words_.push_back(static_cast<uint32_t>(inst.op) << 16 | inst.flags.bits());
    words_.push_back(static_cast<uint32_t>(operands.size() << 16 | inst.literals().size()));
    words_.push_back(inst.type.index);
    for (const Id operand : operands) add_id(operand);
    words_.insert(words_.end(), inst.literals().begin(), inst.literals().end());
  }

  void add_decorations(Id target) {
    for (const Id id : annotations_of(shader_, target)) {
      if (!is_name(shader_.op(id))) add_form(shader_[id], shader_[id].operands().subspan(1));
    }
    words_.push_back(0);
  }

  const Shader& shader_;
  SideTable<uint32_t> numbers_;
  uint32_t local_count_ = 0;
  std::vector<uint32_t> words_;
};

}  // namespace

// Callees go first, so that functions which differ only in calling twins are twins too.
bool merge_functions(PassContext& context) {
  Shader& shader = context.shader;
  const CallGraph calls(shader);
  Spelling spelling(shader);
  SideTable<std::vector<uint32_t>> spellings;
  SideTable<Id> twins;
  HashStack<Id> originals;
  bool progress = false;
  for (const Id function : calls.bottom_up()) {
    for_each_in_function(shader, function, [&](Id id) {
      Inst& inst = shader[id];
      if (inst.op == Op::FunctionCall && twins.get(callee_of(inst))) callee_of(inst) = twins.get(callee_of(inst));
    });
    if (calls.is_root(function)) continue;
    const std::vector<uint32_t>& words = spellings[function] = spelling.of(function);
    const uint32_t hash = std::accumulate(words.begin(), words.end(), 0U, mix_hash);
    if (const Id* twin = originals.find(hash, [&](Id other) { return spellings.get(other) == words; })) {
      twins[function] = *twin;
      progress = true;
    } else {
      originals.push(hash, function);
    }
  }
  if (!progress) return false;
  context.analyses.keep_only({});
  remove_dead_functions(context);
  return true;
}

}  // namespace sheen
