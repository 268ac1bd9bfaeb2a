#include "passes/interface/interface.h"

#include <utility>
#include <vector>

#include "ir/annotations.h"
#include "ir/debug_info.h"
#include "ir/types.h"
#include "ir/walk.h"

namespace sheen {
namespace {

// The globals and functions that some roots need, directly or not.
class NeededGlobals {
 public:
  explicit NeededGlobals(Shader& shader) : shader_(shader) {}

  bool has(Id id) const { return needed_.get(id); }

  void add(Id root) {
    for (note(root); !waiting_.empty();) {
      const Id id = take_last(waiting_);
      note_parts(id);
      if (shader_.op(id) == Op::Function) for_each_in_function(shader_, id, [&](Id code) { note_parts(code); });
    }
  }

 private:
  void note(Id id) {
    if (id && shader_.is_global(id) && !shader_[id].removed() && !std::exchange(needed_[id], true))
      waiting_.push_back(id);
  }

  void note_parts(Id user) {
    // Debug information can do without a variable or a function, but not without the length of an array.
    const bool is_debug = is_debug_info(shader_, user);
    note(shader_.type_of(user));
    for (const Id operand : shader_[user].operands()) {
      if (!is_debug || shader_[operand].has(Trait::Constant)) note(operand);
    }
    for (const Id id : annotations_of(shader_, user)) {
      const Inst& annotation = shader_[id];
      if (is_name(annotation.op) || decoration_of(annotation) == spv::Decoration::CounterBuffer) continue;
      for (const Id operand : annotation.operands()) note(operand);
    }
  }

  Shader& shader_;
  SideTable<bool> needed_;
  std::vector<Id> waiting_;
};

// The initialiser is a write.
bool is_initialised_output(const Shader& shader, Id id) {
  return shader.op(id) == Op::Variable && mode_of(shader, id) == Mode::Output && !shader[id].operands().empty();
}

bool stays_unused(const Shader& shader, Id global, const KeptDeclarations& kept) {
  const auto has = [&](spv::Decoration decoration) { return has_decoration(shader, global, decoration); };
  const Inst& inst = shader[global];
  if (inst.has(Trait::Type)) return kept.types;
  if (inst.has(Trait::Constant)) return has(spv::Decoration::BuiltIn) || kept.spec_constants;
  if (!is_global_variable(shader, global)) return true;
  return kept.variables || has(spv::Decoration::LinkageAttributes) || is_initialised_output(shader, global) ||
         (kept.bindings && (has(spv::Decoration::DescriptorSet) || has(spv::Decoration::Binding)));
}

template <class Predicate>
bool keep_in_interface(Shader& shader, Id entry_point, Predicate stays) {
  SmallVector<Id> operands;
  for (const Id id : shader[entry_point].operands()) {
    if (stays(id)) operands.push_back(id);
  }
  if (operands.size() == shader[entry_point].operands().size()) return false;
  shader.set_operands(entry_point, operands);
  return true;
}

}  // namespace

std::vector<Id> find_unused_declarations(Shader& shader, const KeptDeclarations& kept) {
  NeededGlobals needed(shader);
  for (const Id id : kept.others) needed.add(id);
  for (const Id function : shader.functions) needed.add(function);
  for (const Id mode : shader.execution_modes) needed.add(mode);
  for (const Id global : shader.globals) {
    if (!shader[global].removed() && stays_unused(shader, global, kept)) needed.add(global);
  }
  for (const Id entry_point : shader.entry_points) {
    for (const Id id : interface_of(shader[entry_point])) {
      if (shader[id].removed()) continue;
      if (kept.interface || (kept.outputs && mode_of(shader, id) == Mode::Output)) needed.add(id);
    }
  }

  std::vector<Id> unused;
  for (const Id global : shader.globals) {
    if (shader[global].removed() || needed.has(global)) continue;
    if (is_global_variable(shader, global) || has_decoration(shader, global, spv::Decoration::SpecId))
      unused.push_back(global);
  }
  return unused;
}

bool remove_unused_declarations(Shader& shader, const KeptDeclarations& kept) {
  const std::vector<Id> unused = find_unused_declarations(shader, kept);
  for (const Id id : unused) {
    if (is_global_variable(shader, id)) {
      shader.remove(id);
    } else {
      // Unused types may still name it. Like them, a constant without decorations is not written.
      shader.clear_annotations(id);
    }
  }
  for (const Id entry_point : shader.entry_points)
    keep_in_interface(shader, entry_point, [&](Id id) { return !shader[id].removed(); });
  return !unused.empty();
}

bool trim_interfaces(Shader& shader, Ids kept) {
  bool progress = false;
  for (const Id entry_point : shader.entry_points) {
    NeededGlobals needed(shader);
    needed.add(entry_function_of(shader[entry_point]));
    for (const Id id : kept) needed.add(id);
    progress |= keep_in_interface(shader, entry_point,
                                  [&](Id id) { return needed.has(id) || is_initialised_output(shader, id); });
  }
  return progress;
}

}  // namespace sheen
