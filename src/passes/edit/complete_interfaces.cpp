#include "passes/edit/repairs.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "ir/types.h"
#include "ir/walk.h"

namespace sheen {
namespace {

class InterfaceCompleter {
 public:
  explicit InterfaceCompleter(Shader& shader) : shader_(shader) {}

  void complete(Id entry_point) {
    const Id function = entry_function_of(shader_[entry_point]);
    SmallVector<Id> operands{function};
    const auto list = [&](Id id) {
      if (is_listable(id) && std::exchange(listed_by_[id], entry_point) != entry_point) operands.push_back(id);
    };
    for (const Id id : interface_of(shader_[entry_point])) list(id);
    const auto is_unlisted = [&](Id id) { return is_listable(id) && listed_by_.get(id) != entry_point; };
    if (std::ranges::any_of(shader_.globals, is_unlisted)) {
      for (std::vector<Id> pending{function}; !pending.empty();) {
        const Id id = take_last(pending);
        if (std::exchange(reached_by_[id], entry_point) == entry_point) continue;
        list(id);
        const std::vector<Id>& named = named_by(id);
        pending.insert(pending.end(), named.rbegin(), named.rend());
      }
    }
    if (!std::ranges::equal(operands, shader_[entry_point].operands())) shader_.set_operands(entry_point, operands);
  }

 private:
  struct Names {
    std::vector<Id> ids;
    bool are_known = false;
  };

  bool is_listable(Id id) const {
    if (!is_global_variable(shader_, id)) return false;
    return shader_.version >= spirv_version(1, 4) || mode_of(shader_, id) == Mode::Input ||
           mode_of(shader_, id) == Mode::Output;
  }

  // The globals and functions that may lead to a variable. To spirv-val, debug information uses what it names.
  const std::vector<Id>& named_by(Id owner) {
    Names& names = names_[owner];
    if (std::exchange(names.are_known, true)) return names.ids;
    const auto note = [&](Id user) {
      const Inst& inst = shader_[user];
      const bool calls = !inst.has(Trait::Weak) && !is_ext_inst(inst.op);
      for (const Id id : inst.operands()) {
        if (!shader_.is_global(id) || shader_[id].removed() || shader_[id].has(Trait::Type | Trait::Constant)) continue;
        if (shader_.op(id) == Op::Function && !calls) continue;
        if (std::exchange(last_namer_[id], owner) != owner) names.ids.push_back(id);
      }
    };
    shader_.op(owner) == Op::Function ? for_each_in_function(shader_, owner, note) : note(owner);
    return names.ids;
  }

  Shader& shader_;
  SideTable<Id> listed_by_;
  SideTable<Id> reached_by_;
  SideTable<Id> last_namer_;
  SideTable<Names> names_;
};

}  // namespace

void complete_interfaces(Shader& shader) {
  InterfaceCompleter completer(shader);
  for (const Id entry_point : shader.entry_points) completer.complete(entry_point);
}

}  // namespace sheen
