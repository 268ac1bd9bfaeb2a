// Turns accesses to input and output variables into loads and stores of up to one location each. They still name the
// variable, whose decorations say how it is interpolated.

#include "analysis/memory.h"
#include "analysis/resources.h"
#include "ir/walk.h"
#include "passes/edit/declarations.h"
#include "passes/lower/aggregates.h"
#include "passes/lower/lowerings.h"

namespace sheen {
namespace {

using Kind = InterfacePlace::Kind;

class InterfaceLowering {
 public:
  InterfaceLowering(Shader& shader, Kind kind) : shader_(shader), interface_(shader), kind_(kind), counts_(shader) {}

  bool run(const std::vector<Id>& variables) {
    bool found = false;
    bool progress = false;
    for (const Id variable : variables) {
      if (!has_kind(variable)) continue;
      chosen_[variable] = found = true;
      if (shader_[variable].operands().empty() || shares_outputs(shader_) ||
          !counts_.can_unroll(held_type(shader_, variable)))
        continue;
      store_initializer(shader_, variable);
      progress = true;
    }
    if (!found) return false;
    for (const Id function : shader_.functions) {
      const bool changed = change_each(shader_, function, [&](Id id) { return visit(id); });
      if (changed) remove_unused_derefs(shader_, function);
      progress |= changed;
    }
    return progress;
  }

 private:
  struct Target {
    Id variable;
    Id vertex;
    Id offset;  // the part that is not constant, if there is one
    InterfacePlace place;
  };

  // The members of a block are all built-in, or none is.
  bool has_kind(Id variable) const {
    const Id type = interface_.type_of(variable);
    if (interface_.locations(type) == 0) return false;
    const InterfacePlace place = interface_.place_of(variable);
    const Id block = without_array_levels(shader_, type);
    return (shader_.op(block) == Op::TypeStruct ? interface_.part(place, block, 0) : place).kind == kind_;
  }

  bool visit(Id id) {
    const Inst& inst = shader_[id];
    const bool interpolates = is_interpolation(inst.op);
    if (inst.op != Op::Load && inst.op != Op::Store && (!interpolates || kind_ != Kind::Location)) return false;
    if (!chosen_.get(root_of(shader_, pointer_of(inst)))) return false;
    const Id type = held_type(shader_, pointer_of(inst));
    if (!counts_.can_unroll(type)) return false;
    if (!interpolates && (has_columns_or_members(shader_, type) || interface_.locations(type) > 1)) {
      split_access(shader_, id);
      return true;
    }
    DerefPath path(shader_, pointer_of(inst));
    if (const uint32_t lanes = lanes_to_choose_from(path); lanes != 0) {
      const size_t level = path.indices.size() - 1;
      search_index(shader_, id, std::move(path), level, lanes);
      return true;
    }
    Math math(shader_, id);
    const Id result = emit(math, inst, locate(math, path));
    inst.type ? shader_.replace(id, result) : shader_.remove(id);
    return true;
  }

  // 0 unless the last index picks a component at run time.
  uint32_t lanes_to_choose_from(const DerefPath& path) const {
    if (path.indices.empty() || constant_index(shader_, path.indices.back())) return 0;
    const Id type = type_at_place(shader_, {path.root, std::span(path.indices).first(path.indices.size() - 1)});
    return is_vector(shader_, type) ? lane_count(shader_, type) : 0;
  }

  Target locate(Math& math, const DerefPath& path) const {
    Target target{path.root, math.word(0), {}, interface_.place_of(path.root)};
    std::span<const Id> indices = path.indices;
    if (interface_.is_per_vertex(path.root)) {
      target.vertex = math.resize(math.word_type(), indices[0], true);
      indices = indices.subspan(1);
    }
    Id type = interface_.type_of(path.root);
    for (const Id index : indices) {
      const std::optional<uint32_t> known = constant_index(shader_, index);
      const Id element = element_type(shader_, type, known.value_or(0));
      if (known) {
        target.place = interface_.part(target.place, type, *known);
      } else {
        const Id number = math.resize(math.word_type(), index, true);
        const Id steps = math.times(number, math.word(interface_.locations(element)));
        target.offset = math.plus(target.offset, steps);
      }
      type = element;
    }
    return target;
  }

  Id emit(Math& math, const Inst& access, const Target& target) const {
    const InterfacePlace& place = target.place;
    const bool is_built_in = kind_ == Kind::BuiltIn;
    SmallVector<Id> operands{target.variable, target.vertex,
                             math.plus(target.offset, math.word(is_built_in ? place.offset : 0))};
    if (access.op != Op::Load)
      operands.append(access.operands().subspan(1, access.op == Op::InterpolateAtCentroid ? 0 : 1));
    Op op = Op::InterpolateInput;
    if (access.op == Op::Store) op = is_built_in ? Op::StoreBuiltIn : Op::StoreOutput;
    if (access.op == Op::Load) op = mode_of(shader_, target.variable) == Mode::Input ? Op::LoadInput : Op::LoadOutput;
    if (access.op == Op::Load && is_built_in) op = Op::LoadBuiltIn;
    return math.emit(op, access.type, operands, {place.number + (is_built_in ? 0 : place.offset), place.component},
                     access.flags & Flag::RelaxedPrecision);
  }

  Shader& shader_;
  Interface interface_;
  Kind kind_;
  ScalarCounts counts_;
  SideTable<bool> chosen_;
};

}  // namespace

bool lower_interface_accesses(Shader& shader, Modes chosen, Kind kind) {
  const std::vector<Id> variables = global_variables(shader, chosen & (modes::input | modes::output));
  return !variables.empty() && InterfaceLowering(shader, kind).run(variables);
}

bool lower_io(PassContext& context, const LoweringOptions::Io& options) {
  return lower_interface_accesses(context.shader, options.modes, Kind::Location);
}

}  // namespace sheen
