// Turns local variables into SSA values. A load becomes the value last stored, an access to a part becomes an extract
// or an insert, and where paths with different values meet there is a Param.
#include <algorithm>
#include <ranges>
#include <utility>

#include "analysis/memory.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/walk.h"
#include "passes/edit/ssa_builder.h"
#include "passes/opt/passes.h"
#include "passes/opt/promotable_variables.h"

namespace sheen {
namespace {

// From a variable to the part that a deref names.
struct Path {
  SmallVector<uint32_t> indices;
  Id lane;  // a last index into a vector, if it is not a constant
};

class Promoter {
 public:
  Promoter(Shader& shader, const PromotableVariables& found) : shader_(shader), found_(found), ssa_(shader) {
    for (const PromotableVariables::Variable& variable : found.variables()) {
      const Inst& inst = shader[variable.id];
      ssa_.add_slot(pointee_type(shader, inst.type), inst.flags & Flag::RelaxedPrecision, variable.depth());
    }
  }

  void run(Id function) {
    walk(shader_, body_of(shader_, function), *this);
    for (const Id id : obsolete_) shader_.remove(id);
  }

  void enter_block(Id block) {
    ssa_.enter_block(block);
    if (const Id owner = shader_[block].owner(); shader_.op(owner) == Op::Loop) {
      SmallVector<uint32_t> written;
      for (const uint32_t slot : found_.written_in(owner)) {
        if (found_.variables()[slot].promotable) written.push_back(slot);
      }
      ssa_.add_loop_params(block, written);
    }
    describe_params(block);
  }

  void leave_block(Id /*block*/) { ssa_.leave_block(); }

  void leave(Id construct) {
    ssa_.close_construct(construct);
    describe_params(construct);
  }

  void visit(Id id) {
    const Inst& inst = shader_[id];
    if (inst.op == Op::Load || inst.op == Op::Store) {
      if (is_promoted(pointer_of(inst))) inst.op == Op::Load ? load(id) : store(id);
    } else if (inst.op == Op::Variable || is_access_chain(inst.op)) {
      if (!is_promoted(id)) return;
      obsolete_.push_back(id);
      if (inst.op == Op::Variable) ssa_.write(slot_of(id), initializer_of(inst));
    } else if (inst.has(Trait::Construct)) {
      ssa_.open_construct(id);
    } else if (is_exit(inst.op)) {
      ssa_.visit_exit(id);
    } else if (inst.op == Op::DebugDeclare && shader_.op(inst.operand(1)) == Op::Variable &&
               is_promoted(inst.operand(1))) {
      declare(id);
    }
  }

 private:
  uint32_t slot_of(Id deref) const { return found_.number_of(deref) - 1; }
  bool is_promoted(Id deref) const {
    return found_.number_of(deref) != 0 && found_.variables()[slot_of(deref)].promotable;
  }

  void find_path(Id deref, Path& path) const {
    for (; shader_.op(deref) != Op::Variable; deref = base_of(shader_[deref])) {
      std::span<const Id> indices = indices_of(shader_[deref]);
      if (found_.has_unknown_lane(deref)) {
        path.lane = indices.back();
        indices = indices.first(indices.size() - 1);
      }
      for (const Id index : std::views::reverse(indices))
        path.indices.push_back(constant_index(shader_, index).value_or(0));
    }
    std::ranges::reverse(path.indices);
  }

  void load(Id id) {
    const Inst& inst = shader_[id];
    Id value = ssa_.read(slot_of(pointer_of(inst)));
    if (shader_.op(pointer_of(inst)) != Op::Variable) {
      Path path;
      find_path(pointer_of(inst), path);
      Builder builder(shader_, id);
      const Flags flags = inst.flags & Flag::RelaxedPrecision;
      if (!path.indices.empty()) value = builder.extract(value, path.indices, flags);
      if (path.lane) value = builder.emit(Op::VectorExtractDynamic, inst.type, {value, path.lane}, {}, flags);
    }
    shader_.replace(id, value);
  }

  void store(Id id) {
    const Inst& inst = shader_[id];
    const uint32_t slot = slot_of(pointer_of(inst));
    Id value = stored_value(inst);
    Builder builder(shader_, id);
    if (shader_.op(pointer_of(inst)) != Op::Variable) {
      Path path;
      find_path(pointer_of(inst), path);
      const Flags flags = shader_[found_.variables()[slot].id].flags & Flag::RelaxedPrecision;
      const Id whole = ssa_.read(slot);
      if (path.lane) {
        const Id vector = path.indices.empty() ? whole : builder.extract(whole, path.indices, flags);
        value = builder.emit(Op::VectorInsertDynamic, shader_.type_of(vector), {vector, value, path.lane}, {}, flags);
      }
      if (!path.indices.empty()) value = builder.insert(value, whole, path.indices, flags);
    }
    ssa_.write(slot, value);
    describe_value(builder, slot, value);
    shader_.remove(id);
  }

  // An inlined callee declares its argument again; the variable then goes on under both names.
  void declare(Id declaration) {
    const Id variable = shader_[declaration].operand(1);
    earlier_declaration_[declaration] = std::exchange(last_declaration_[variable], declaration);
    obsolete_.push_back(declaration);
    Builder builder(shader_, declaration);
    if (const Id value = ssa_.read(slot_of(variable)); !is_undef(shader_, value)) {
      emit_debug_value(builder, declaration, value);
    }
  }

  void describe_params(Id label) {
    if (ssa_.new_params().empty()) return;
    Builder builder(shader_, after_params(shader_, label));
    for (const auto& [slot, param] : ssa_.new_params()) {
      const Id variable = found_.variables()[slot].id;
      // If it cannot be optimised away, the message should name the variable.
      if (shader_.contents(shader_.type_of(param)).any(Content::Handle | Content::LogicalPointer)) {
        set_name(shader_, param, name_of(shader_, variable));
      }
      describe_value(builder, slot, param);
    }
  }

  void describe_value(Builder& builder, uint32_t slot, Id value) {
    const Id variable = found_.variables()[slot].id;
    for (Id id = last_declaration_.get(variable); id; id = earlier_declaration_.get(id))
      emit_debug_value(builder, id, value);
  }

  void emit_debug_value(Builder& builder, Id declaration, Id value) {
    const Inst& inst = shader_[declaration];
    SmallVector<Id> operands(inst.operands());
    operands[1] = value;
    const Id note = builder.emit(Op::DebugValue, inst.type, operands);
    // The scope says which inlined copy of the variable this is.
    SourceLocation place = shader_[builder.location()];
    const SourceLocation declared = shader_[inst.location()];
    if (place.scope && place.inlined_at == declared.inlined_at) return;
    place.scope = declared.scope;
    place.inlined_at = declared.inlined_at;
    shader_[note].set_location(shader_.add_location(place));
  }

  Shader& shader_;
  const PromotableVariables& found_;
  SsaBuilder ssa_;
  std::vector<Id> obsolete_;
  SideTable<Id> last_declaration_;  // by variable
  SideTable<Id> earlier_declaration_;
};

bool promote(PassContext& context, Id function, bool carried_too) {
  if (!context.analyses.inventory(function).holds(Op::Variable)) return false;
  PromotableVariables found(context.shader, function);
  if (!carried_too) found.exclude_carried();
  if (std::ranges::none_of(found.variables(), &PromotableVariables::Variable::promotable)) return false;
  Promoter(context.shader, found).run(function);
  return true;
}

}  // namespace

bool promote_variables(PassContext& context, Id function) { return promote(context, function, true); }
bool promote_uncarried_variables(PassContext& context, Id function) { return promote(context, function, false); }

}  // namespace sheen
