#include <algorithm>

#include "analysis/interface.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/debug_info.h"
#include "ir/entry_points.h"
#include "ir/walk.h"
#include "passes/edit/stale_types.h"
#include "passes/interface/blocks.h"

namespace sheen {
namespace {

constexpr uint32_t dead_member = UINT32_MAX;

// A member is live if any code names it in any value of its type, so the types change in place.
class MemberRemover {
 public:
  MemberRemover(PassContext& context, DeadMembers options)
      : context_(context), shader_(context.shader), options_(options) {}

  bool run() {
    for (const Id id : shader_.globals) survey_global(id);
    for_each_in_shader(shader_, [&](Id id) { survey(id); });
    std::vector<Id> shrinking;
    for (const Id id : shader_.globals) {
      if (shader_.op(id) == Op::TypeStruct && renumber(id)) shrinking.push_back(id);
    }
    if (shrinking.empty()) return false;
    for (const Id variable : global_variables(shader_, modes::uniform | modes::storage | modes::push_constant))
      report(variable);
    for_each_in_shader(shader_, [&](Id id) { rewrite(id); });
    for (const Id type : shrinking) shrink(type);
    return true;
  }

 private:
  void keep_whole(Id root) {
    for (std::vector<Id> pending{root}; !pending.empty();) {
      const Id type = take_last(pending);
      if (!type || !shader_[type].has(Trait::Type) || std::exchange(is_whole_[type], true)) continue;
      pending.insert(pending.end(), shader_[type].operands().begin(), shader_[type].operands().end());
    }
  }

  void keep(Id type, uint32_t member) {
    live_[type].resize(element_count(shader_, type));
    live_[type][member] = true;
  }

  void survey_global(Id id) {
    const Inst& inst = shader_[id];
    if (inst.removed() || is_debug_info(shader_, id)) return;
    if (inst.op == Op::TypePointer && mode_of_type(shader_, id) == Mode::PhysicalStorageBuffer) keep_whole(id);
    if (inst.op == Op::UntypedVariableKHR) {
      for (const Id operand : inst.operands()) keep_whole(operand);
    }
    if (inst.op != Op::Variable) {
      if (inst.op != Op::Undef && inst.op != Op::ConstantNull) keep_whole(inst.type);
      return;
    }
    const Modes open =
        modes::uniform | modes::push_constant | modes::local | (options_.storage_buffers ? modes::storage : 0);
    if ((mode_bit(shader_, id) & open) == 0 || is_linked(shader_, id)) keep_whole(inst.type);
  }

  // Calls `action` with each struct on an instruction's way into a composite, and the place of its index.
  template <class Action>
  void for_each_member_step(Inst& inst, Action action) {
    const bool is_chain = is_access_chain(inst.op);
    Id type = is_chain || inst.op == Op::ArrayLength ? held_type(shader_, base_of(inst))
                                                     : shader_.type_of(inst.operands().back());
    const size_t count = is_chain ? indices_of(inst).size() : inst.literals().size();
    for (size_t level = 0; level < count; ++level) {
      const uint32_t index =
          is_chain ? constant_index(shader_, indices_of(inst)[level]).value_or(0) : inst.literal(level);
      if (shader_.op(type) == Op::TypeStruct) action(type, index, level);
      type = element_type(shader_, type, index);
    }
  }

  static bool names_members(Op op) {
    return is_access_chain(op) || op == Op::ArrayLength || op == Op::CompositeExtract || op == Op::CompositeInsert;
  }

  void survey(Id id) {
    Inst& inst = shader_[id];
    if (is_debug_info(shader_, id)) return;
    if (names_members(inst.op)) {
      for_each_member_step(inst, [&](Id type, uint32_t index, size_t /*level*/) { keep(type, index); });
      return;
    }
    if (inst.op == Op::Load || inst.op == Op::Variable || inst.op == Op::CopyObject) return;
    keep_whole(inst.type);
    for (const Id operand : inst.operands())
      keep_whole(shader_[operand].has(Trait::Type) ? operand : shader_.type_of(operand));
  }

  // Returns whether any member goes.
  bool renumber(Id type) {
    if (is_whole_.get(type) || !has_decoration_within(shader_, type, {spv::Decoration::Offset})) return false;
    std::vector<bool>& live = live_[type];
    if (live.empty() && !options_.empty_structs) keep(type, 0);
    live.resize(element_count(shader_, type));
    if (std::ranges::count(live, false) == 0) return false;
    for (uint32_t next = 0; const bool is_live : live) numbers_[type].push_back(is_live ? next++ : dead_member);
    return true;
  }

  uint32_t new_number(Id type, uint32_t member) const {
    return numbers_.get(type).empty() ? member : numbers_.get(type)[member];
  }

  // A struct that a block holds twice is listed where it first is.
  void report(Id variable) {
    const InterfaceSite block = site_of(shader_, variable);
    SideTable<bool> seen;
    std::vector<std::pair<std::string, BufferPart>> pending{
        {block.name, {without_array_levels(shader_, held_type(shader_, variable))}}};
    for (size_t next = 0; next < pending.size(); ++next) {  // NOLINT(modernize-loop-convert): the list grows
      const auto [name, part] = pending[next];
      if (is_array(shader_, part.type)) pending.emplace_back(name + "[0]", part.at(shader_, 0));
      if (shader_.op(part.type) != Op::TypeStruct || std::exchange(seen[part.type], true)) continue;
      for (uint32_t index = 0; index < element_count(shader_, part.type); ++index) {
        const std::string path = path_to_member(shader_, name, part.type, index);
        if (new_number(part.type, index) == dead_member)
          context_.moves.push_back({site_of_part(shader_, block, path, part.at(shader_, index)), {}});
        else
          pending.emplace_back(path, part.at(shader_, index));
      }
    }
  }

  void rewrite(Id id) {
    Inst& inst = shader_[id];
    if (!names_members(inst.op)) return;
    for_each_member_step(inst, [&](Id type, uint32_t index, size_t level) {
      const uint32_t number = new_number(type, index);
      if (!is_access_chain(inst.op))
        inst.literals()[level] = number;
      else if (number != index)
        indices_of(inst)[level] = uint_constant(shader_, number);
    });
  }

  void shrink(Id type) {
    SmallVector<Id> members;
    for (uint32_t index = 0; index < element_count(shader_, type); ++index) {
      if (new_number(type, index) != dead_member) members.push_back(element_type(shader_, type, index));
    }
    shader_.set_operands(type, members);
    remove_annotations_if(shader_, type, [&](Inst& note) {
      return annotated_member(note) && (note.literals()[0] = new_number(type, note.literal(0))) == dead_member;
    });
  }

  PassContext& context_;
  Shader& shader_;
  DeadMembers options_;
  SideTable<bool> is_whole_;
  SideTable<std::vector<bool>> live_;
  SideTable<std::vector<uint32_t>> numbers_;  // empty for a struct that stays as it is
};

// Whether the host, and no other stage, is on the other side of it.
bool faces_host(const Shader& shader, Id variable) {
  const Stage outermost = mode_of(shader, variable) == Mode::Input ? Stage::Vertex : Stage::Fragment;
  return std::ranges::all_of(shader.entry_points, [&](Id id) {
    return !lists_variable(shader[id], variable) || stage_of(model_of(shader, id)) == outermost;
  });
}

Id with_first_parts(Shader& shader, Id type, uint32_t count) {
  if (is_array(shader, type))
    return shader.intern(Op::TypeArray, {}, {shader[type].operand(0), uint_constant(shader, count)});
  const Id shorter = shader.add_global(Op::TypeStruct, {}, shader[type].operands().first(count));
  copy_annotations(shader, type, shorter);
  remove_annotations_if(shader, shorter, [&](const Inst& note) { return annotated_member(note) >= count; });
  return shorter;
}

bool shorten_variable(PassContext& context, const Interface& interface, const UserLists& lists, Id variable) {
  Shader& shader = context.shader;
  const Id type = interface.type_of(variable);
  const size_t level = interface.is_per_vertex(variable) ? 1 : 0;
  const std::vector<VariableUse> uses = lists.uses_of(variable);
  uint32_t count = 1;
  for (const VariableUse& use : uses) {
    if (use.indices.size() <= level || !constant_index(shader, use.indices[level])) return false;
    count = std::max(count, *constant_index(shader, use.indices[level]) + 1);
  }
  if (!is_aggregate(shader, type) || count >= element_count(shader, type)) return false;

  InterfaceSite from{.kind = mode_of(shader, variable) == Mode::Input ? "input" : "output",
                     .name = std::string(interface_name(shader, variable)),
                     .location = decoration_value(shader, variable, spv::Decoration::Location),
                     .count = interface.locations(type)};
  InterfaceSite to = from;
  to.count = 0;
  for (uint32_t index = 0; index < count; ++index) *to.count += interface.locations(element_type(shader, type, index));
  context.moves.push_back({std::move(from), std::move(to)});

  Id shorter = with_first_parts(shader, type, count);
  if (level == 1) shorter = shader.intern(Op::TypeArray, {}, {shorter, shader[held_type(shader, variable)].operand(1)});
  retype_variable(shader, variable, shorter);
  for (const VariableUse& use : uses) redirect_use(shader, use, variable, use.indices);
  return true;
}

}  // namespace

bool remove_dead_members(PassContext& context, DeadMembers options) { return MemberRemover(context, options).run(); }

bool remove_dead_components(PassContext& context, DeadComponents options) {
  Shader& shader = context.shader;
  const Interface interface(shader);
  const UserLists lists(shader);
  bool progress = false;
  for (const Id variable : global_variables(shader, options.modes & (modes::input | modes::output))) {
    const bool is_fixed =
        initializer_of(shader[variable]) ||
        has_decoration_within(shader, variable, {spv::Decoration::BuiltIn, spv::Decoration::XfbBuffer});
    if (!is_fixed && (options.between_stages || faces_host(shader, variable)))
      progress |= shorten_variable(context, interface, lists, variable);
  }
  if (progress) remove_abandoned_accesses(shader);
  return progress;
}

}  // namespace sheen
