#include "passes/edit/repairs.h"

#include <algorithm>
#include <vector>

#include "analysis/continue_scope.h"
#include "ir/walk.h"
#include "passes/edit/reroute.h"

namespace sheen {
namespace {

class ExitLegalizer {
 public:
  static constexpr bool visits_only_outline = true;

  explicit ExitLegalizer(Shader& shader) : shader_(shader) {}

  bool progress = false;

  void visit(Id id) {
    if (shader_[id].has(Trait::Construct)) open(id);
    if (is_exit(shader_.op(id))) classify(id);
  }

  // The exits that rerouting puts after the construct are visited next, and take their own next step.
  void leave(Id construct) {
    std::vector<Id> blocked = take(blocked_, construct);
    open_.pop_back();
    if (blocked.empty()) return;
    std::vector<Id> own_exits = take(own_, construct);
    while (!blocked.empty()) {
      const Id label = exit_label(shader_[blocked.back()]);
      const auto group =
          std::ranges::stable_partition(blocked, [&](Id exit) { return exit_label(shader_[exit]) != label; });
      reroute_exits(shader_, construct, label, group, own_exits);
      blocked.erase(group.begin(), group.end());
    }
    progress = true;
  }

 private:
  // What an exit can reach from directly inside `construct`.
  struct Reach {
    Id construct;
    Id breakable;  // the innermost loop, switch or scope that is written as a switch
    Id loop;
    Id continue_scope;
    uint32_t switches = 0;  // inside the loop, counting the scopes that are written as one
  };

  void open(Id construct) {
    Reach reach = open_.empty() ? Reach{} : open_.back();
    reach.construct = construct;
    if (shader_.op(construct) != Op::If && construct != reach.continue_scope) {
      reach.breakable = construct;
      ++reach.switches;
    }
    if (shader_.op(construct) == Op::Loop) {
      reach.loop = construct;
      reach.switches = 0;
      reach.continue_scope = continue_scope_of(shader_, construct);
    }
    depth_[construct] = static_cast<uint32_t>(open_.size());
    open_.push_back(reach);
  }

  void classify(Id exit) {
    const Reach& reach = open_.back();
    const Id label = exit_label(shader_[exit]);
    const Id target = construct_of(shader_, label);
    // SPIR-V lets a continue leave any number of switches, but Mesa may then go on after the innermost.
    const bool continues = label == reach.continue_scope && reach.switches < 2;
    const bool is_direct = target == reach.construct || label == reach.breakable || label == reach.loop || continues;
    const auto is_crossed = [&](Id construct) { return construct && depth_.get(construct) > depth_.get(target); };
    if (is_direct) {
      add(own_, label, exit);
    } else if (is_crossed(reach.loop)) {
      add(blocked_, reach.loop, exit);
    } else {
      add(blocked_, is_crossed(reach.breakable) ? reach.breakable : reach.construct, exit);
    }
  }

  void add(SideTable<Id>& lists, Id construct, Id exit) { earlier_[exit] = std::exchange(lists[construct], exit); }

  std::vector<Id> take(const SideTable<Id>& lists, Id construct) const {
    std::vector<Id> exits;
    for (Id exit = lists.get(construct); exit; exit = earlier_.get(exit)) exits.push_back(exit);
    return exits;
  }

  Shader& shader_;
  SmallVector<Reach> open_;
  SideTable<uint32_t> depth_;
  // For each construct, the last of the exits that name it, and of those that have to stop at it on their way.
  SideTable<Id> own_;
  SideTable<Id> blocked_;
  SideTable<Id> earlier_;
};

}  // namespace

bool legalize_exits(Shader& shader, Id function) {
  resolve_all_operands(shader, function);  // the walk looks ahead into loops
  ExitLegalizer legalizer(shader);
  walk(shader, body_of(shader, function), legalizer);
  return legalizer.progress;
}

}  // namespace sheen
