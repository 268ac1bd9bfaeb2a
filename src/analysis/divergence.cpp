// Divergence spreads from its sources to the users of each value. A divergent condition splits a construct, which makes
// its results divergent, and splits each construct that an exit within it leaves for. No value outlives its construct
// except as a result, so that covers loops that invocations leave at different times.
#include "analysis/divergence.h"

#include <algorithm>
#include <vector>

#include "analysis/continue_scope.h"
#include "analysis/memory.h"
#include "analysis/structure.h"
#include "ir/annotations.h"
#include "ir/lowered.h"
#include "ir/walk.h"

namespace sheen {
namespace {

// Whether all invocations see the same there.
bool is_common_memory(const Shader& shader, Id pointer) {
  switch (mode_of(shader, pointer)) {
    case Mode::Uniform:
    case Mode::UniformConstant:
    case Mode::StorageBuffer:
    case Mode::PhysicalStorageBuffer:
    case Mode::PushConstant:
    case Mode::Workgroup: return true;
    case Mode::Input: return is_uniform_built_in(built_in_of(shader, root_of(shader, pointer)));
    default: return false;
  }
}

bool reduces(const Inst& inst) {
  return static_cast<spv::GroupOperation>(inst.literal(0)) == spv::GroupOperation::Reduce;
}

class Spreader {
 public:
  Spreader(Shader& shader, Id function, const NatureOf& nature)
      : shader_(shader), nature_(nature), structure_(shader, function) {
    walk(shader, body_of(shader, function), *this);
  }

  SideTable<bool> divergent;
  SideTable<Id> causes;

  void mark(Id id, Id cause) {
    if (std::exchange(divergent[id], true)) return;
    causes[id] = cause;
    pending_.push_back(id);
  }

  void run() {
    while (!pending_.empty()) {
      const Id id = take_last(pending_);
      if (shader_[id].has(Trait::Construct)) split(id);
      for (uint32_t link = last_link_.get(id); link != 0; link = links_[link].earlier) mark(links_[link].dependent, id);
    }
  }

  void enter_block(Id block) { link_edge(block, block); }
  void leave(Id construct) { exits_in_[construct].second = exits_.size(); }

  void visit(Id id) {
    const Inst& inst = shader_[id];
    if (inst.has(Trait::Construct)) {
      exits_in_[id].first = exits_.size();
      if (inst.op == Op::If || inst.op == Op::Switch) link(inst.operand(0), id);
    } else if (is_exit(inst.op)) {
      link_edge(id, exit_label(inst));
      exits_.push_back(construct_of(shader_, exit_label(inst)));
      if (inst.op != Op::Exit) link(exit_condition(inst), exits_.back());
    } else if (inst.op == Op::WriteRegister) {
      link_register(id);
    } else if (inst.op == Op::ReadRegister) {
      link(inst.operand(0), id);
    } else if (inst.type && !inst.has(Trait::Weak)) {
      const Nature nature = nature_(id);
      if (nature == Nature::Divergent) mark(id, id);
      for (const Id operand : nature == Nature::FollowsOperands ? inst.operands() : Ids{}) link(operand, id);
    }
  }

 private:
  struct Link {
    Id dependent;
    uint32_t earlier = 0;
  };

  void link(Id cause, Id dependent) {
    if (shader_.is_global(cause)) return;
    links_.push_back({dependent, std::exchange(last_link_[cause], static_cast<uint32_t>(links_.size()))});
  }

  void link_edge(Id edge, Id label) {
    const std::span<const Id> values = edge_values(shader_[edge]);
    if (values.empty()) return;
    for (size_t index = 0; const Id param : params_of(shader_, label)) link(values[index++], param);
  }

  // A register differs too if only some of the invocations that hold it write it.
  void link_register(Id write) {
    const Id target = shader_[write].operand(0);
    link(shader_[write].operand(1), target);
    for (Id block = structure_.parent(write);
         block != structure_.parent(target) && std::exchange(linked_[block], target) != target;) {
      const Id construct = structure_.parent(block);
      link(construct, target);
      block = structure_.parent(construct);
    }
  }

  void split(Id construct) {
    for (const Id param : params_of(shader_, construct)) mark(param, construct);
    for (const Id block : shader_.op(construct) == Op::Switch ? blocks_of(shader_[construct]) : Ids{}) {
      for (const Id param : params_of(shader_, block)) mark(param, construct);
    }
    for (size_t index = exits_in_[construct].first; index < exits_in_[construct].second; ++index) {
      if (structure_.encloses(exits_[index], construct)) mark(exits_[index], construct);
    }
  }

  Shader& shader_;
  const NatureOf& nature_;
  Structure structure_;
  SideTable<uint32_t> last_link_;
  SideTable<Id> linked_;  // by block: the register that was last linked to the constructs around it
  SideTable<std::pair<size_t, size_t>> exits_in_;
  std::vector<Link> links_{1};
  std::vector<Id> exits_;  // the constructs that they name
  std::vector<Id> pending_;
};

}  // namespace

bool is_uniform_built_in(spv::BuiltIn built_in) {
  using enum spv::BuiltIn;
  constexpr spv::BuiltIn uniform[] = {NumWorkgroups, WorkgroupSize, WorkgroupId, SubgroupSize, NumSubgroups, SubgroupId,
                                      BaseVertex,    BaseInstance,  DrawIndex,   DeviceIndex,  LaunchSizeKHR};
  return std::ranges::count(uniform, built_in) != 0;
}

Nature nature_of(const Shader& shader, const Inst& inst) {
  if (in_family(inst.op, Family::Vote | Family::Broadcast)) return Nature::Uniform;
  if (in_family(inst.op, Family::Reduction)) return reduces(inst) ? Nature::Uniform : Nature::Divergent;
  if (inst.op == Op::GroupNonUniformElect || inst.op == Op::GroupNonUniformInverseBallot) return Nature::Divergent;
  if (inst.op == Op::GroupNonUniformBallotBitCount && !reduces(inst)) return Nature::Divergent;
  bool follows =
      !inst.has(Trait::Reads | Trait::Writes) && inst.op != Op::InterpolateInput && !is_interpolation(inst.op);
  if (inst.op == Op::Load) follows = is_common_memory(shader, pointer_of(inst));
  if (inst.op == Op::LoadMemory) follows = memory_access(inst).space != MemorySpace::Scratch;
  if (inst.op == Op::LoadBuiltIn) follows = is_uniform_built_in(static_cast<spv::BuiltIn>(inst.literal(0)));
  // An input attachment is read at the fragment's own position.
  if (inst.op == Op::ImageRead)
    follows = static_cast<spv::Dim>(shader[shader.type_of(image_of(inst))].literal(0)) != spv::Dim::SubpassData;
  return follows || inst.op == Op::Register ? Nature::FollowsOperands : Nature::Divergent;
}

SideTable<bool> find_divergent(Shader& shader, Id function) {
  const NatureOf within_subgroup = [&](Id id) { return nature_of(shader, shader[id]); };
  Spreader spreader(shader, function, within_subgroup);
  for (const Id param : params_of(shader, body_of(shader, function))) spreader.mark(param, param);
  spreader.run();
  return std::move(spreader.divergent);
}

SideTable<Id> trace_divergence(Shader& shader, Id function, const NatureOf& nature) {
  Spreader spreader(shader, function, nature);
  spreader.run();
  return std::move(spreader.causes);
}

bool UniformityGuess::guess(Id value, int depth) {
  constexpr int deepest = 12;
  value = shader_.resolve(value);
  if (shader_.is_global(value)) return true;
  if (const std::optional<bool> known = known_.get(value)) return *known;
  if (depth == deepest) return false;
  const Inst& inst = shader_[value];
  bool uniform = false;
  if (inst.op == Op::Param) {
    uniform = is_uniform_counter(value, depth);
  } else if (const Nature nature = nature_of(shader_, inst); nature != Nature::Divergent && inst.op != Op::Variable) {
    uniform = nature == Nature::Uniform ||
              std::ranges::all_of(inst.operands(), [&](Id operand) { return guess(operand, depth + 1); });
  }
  known_[value] = uniform;
  return uniform;
}

// A loop's Param that starts uniform, and steps by one operation with something uniform.
bool UniformityGuess::is_uniform_counter(Id param, int depth) {
  constexpr size_t most_params = 32;
  size_t index = 0;
  Id body = shader_[param].prev;
  for (; shader_.op(body) == Op::Param && index < most_params; body = shader_[body].prev) ++index;
  if (shader_.op(body) != Op::Block || shader_.op(shader_[body].owner()) != Op::Loop ||
      !loop_repeats(shader_, shader_[body].owner()))
    return false;
  const Inst& step = shader_[shader_.resolve(edge_values(shader_[terminator_of(shader_, body)])[index])];
  known_[param] = false;  // ends cycles through other Params
  const auto fits = [&](Id operand) { return shader_.resolve(operand) == param || guess(operand, depth + 1); };
  return step.has(Trait::Componentwise) && fits(shader_[body].operand(index)) &&
         std::ranges::all_of(step.operands(), fits);
}

}  // namespace sheen
