#include "reports/reflect/usage.h"

#include "analysis/memory.h"
#include "analysis/workgroup.h"
#include "ir/debug_info.h"
#include "ir/walk.h"

namespace sheen {
namespace {

bool add_user(Users& users, uint32_t entry) {
  if (!users.empty() && users.back() == entry) return false;
  users.push_back(entry);
  return true;
}

}  // namespace

Usage::Usage(const Shader& shader) : shader_(shader) {
  Id workgroup_size;
  for (const Id id : shader.globals) {
    if (is_workgroup_size(shader, id)) workgroup_size = id;
  }
  for (; entry_ < shader.entry_points.size(); ++entry_) {
    const Inst& entry = shader[shader.entry_points[entry_]];
    reach(entry.operand(0));
    for (const Id mode : shader.execution_modes) {
      if (shader[mode].operand(0) == entry.operand(0)) visit(mode);
    }
    if (has_workgroups(entry)) reach(workgroup_size);
    // The lengths of these shape the pipeline, used or not.
    for (const Id variable : entry.operands().subspan(1)) {
      const Mode mode = mode_of(shader, variable);
      if (mode == Mode::Input || mode == Mode::Output) reach(shader.type_of(variable));
      if (mode == Mode::Output && shader.op(variable) == Op::Variable && !shader[variable].operands().empty()) {
        reach(variable);
        add_user(use_of(variable).of_all, entry_);
      }
    }
    while (!pending_.empty()) {
      const Id id = take_last(pending_);
      if (shader.op(id) == Op::Function)
        for_each_in_function(shader, id, [&](Id code) { visit(code); });
      else
        visit(id);
    }
  }
}

Use& Usage::use_of(Id global) {
  Use*& use = uses_[global];
  if (use == nullptr) use = &storage_.emplace_back();
  return *use;
}

Use& Usage::member_of(Use& whole, uint32_t index) {
  Use*& member = whole.members[index];
  if (member == nullptr) member = &storage_.emplace_back();
  add_user(member->of_some, entry_);
  return *member;
}

void Usage::reach(Id id) {
  if (id && shader_.is_global(id) && add_user(use_of(id).of_some, entry_)) pending_.push_back(id);
}

void Usage::visit(Id id) {
  if (is_debug_info(shader_, id)) return;
  const Inst& inst = shader_[id];
  reach(inst.type);
  for (const Id operand : inst.operands()) reach(operand);
  if (is_access_chain(inst.op)) {
    follow_chain(id);
    return;
  }
  for (const Id operand : inst.operands()) {
    Use* use = uses_.get(operand);
    if (use == nullptr) continue;
    if (inst.op == Op::ArrayLength)
      member_of(*use, inst.literal(0));
    else
      add_user(use->of_all, entry_);
  }
}

void Usage::follow_chain(Id chain) {
  const Place place = place_of(shader_, chain);
  Use* use = uses_.get(place.root);
  if (use == nullptr) return;
  Id type = held_type(shader_, place.root);
  for (const Id index : place.path) {
    const uint32_t known = constant_index(shader_, index).value_or(0);
    if (shader_.op(type) == Op::TypeStruct) use = &member_of(*use, known);
    type = element_type(shader_, type, known);
  }
  uses_[chain] = use;
}

bool has_workgroups(const Inst& entry_point) {
  using enum spv::ExecutionModel;
  const auto stage = static_cast<spv::ExecutionModel>(entry_point.literal(0));
  return stage == GLCompute || stage == TaskEXT || stage == MeshEXT || stage == TaskNV || stage == MeshNV;
}

}  // namespace sheen
