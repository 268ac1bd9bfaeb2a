#include "passes/link/rewrite.h"

#include <utility>

#include "ir/annotations.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "passes/edit/declarations.h"
#include "passes/edit/repairs.h"
#include "support/small_vector.h"

namespace sheen::linking {
namespace {

class AccessRewriter {
 public:
  AccessRewriter(Shader& shader, const Access& access, std::span<const Home> homes)
      : shader_(shader),
        old_(shader[access.instruction]),
        builder_(shader, access.instruction),
        vertex_(shader.resolve(access.vertex)),
        homes_(homes.subspan(access.first)) {}

  Id load(Id type) {
    if (is_scalar(shader_, type)) return load_scalar(type, take(1)[0]);
    SmallVector<Id> parts;
    for (uint32_t index = 0; index < element_count(shader_, type); ++index)
      parts.push_back(load(element_type(shader_, type, index)));
    return builder_.emit(Op::CompositeConstruct, type, parts, {}, precision());
  }

  void store(Id value) {
    const Id type = shader_.type_of(value);
    if (is_vector(shader_, type)) {
      store_vector(value, take(lane_count(shader_, type)));
    } else if (is_scalar(shader_, type)) {
      store_scalar(value, take(1)[0]);
    } else {
      for (uint32_t index = 0; index < element_count(shader_, type); ++index) store(builder_.extract(value, {index}));
    }
  }

 private:
  Flags precision() const { return old_.flags & Flag::RelaxedPrecision; }

  std::span<const Home> take(size_t count) { return std::exchange(homes_, homes_.subspan(count)).first(count); }

  Id pointer_to(Id variable) { return vertex_ ? builder_.access_chain(variable, {vertex_}) : variable; }

  // Of the same kind as the old access, which may be an interpolation.
  Id load_scalar(Id type, Home home) {
    if (!home.holder) return undef(shader_, type);
    if (shader_.op(home.holder) != Op::Variable) return home.holder;
    if (home.holder != loaded_variable_) {
      SmallVector<Id> operands(old_.operands());
      operands[0] = pointer_to(home.holder);
      loaded_ = builder_.emit(old_.op, held_type(shader_, operands[0]), operands, {}, old_.flags);
      loaded_variable_ = home.holder;
    }
    return is_vector(shader_, shader_.type_of(loaded_)) ? builder_.extract(loaded_, {home.lane}, precision()) : loaded_;
  }

  void store_scalar(Id value, Home home) {
    if (!home.holder) return;
    const Id whole = pointer_to(home.holder);
    const bool is_lane = is_vector(shader_, held_type(shader_, whole));
    builder_.store(is_lane ? builder_.access_chain(whole, {uint_constant(shader_, home.lane)}) : whole, value);
  }

  // The lanes of an output that stay are in one variable, in their old order.
  void store_vector(Id value, std::span<const Home> homes) {
    SmallVector<uint32_t> lanes;
    for (uint32_t lane = 0; lane < homes.size(); ++lane) {
      if (homes[lane].holder) lanes.push_back(lane);
    }
    if (lanes.empty()) return;
    const Id pointer = pointer_to(homes[lanes[0]].holder);
    if (lanes.size() == 1)
      value = builder_.extract(value, lanes);
    else if (lanes.size() < homes.size())
      value = builder_.emit(Op::VectorShuffle, held_type(shader_, pointer), {value, value}, lanes);
    builder_.store(pointer, value);
  }

  Shader& shader_;
  const Inst& old_;
  Builder builder_;
  Id vertex_;
  std::span<const Home> homes_;  // of the scalars that are still to come
  Id loaded_variable_;
  Id loaded_;
};

}  // namespace

Id declare_leaf(Varyings& varyings, const Leaf& leaf, uint32_t lanes) {
  Shader& shader = varyings.shader;
  Id type = vector_type(shader, scalar_type(shader, leaf.type), lanes);
  if (const Id vertices = varyings.all[leaf.varying].vertices)
    type = shader.intern(Op::TypeArray, {}, {type, vertices});
  const Id variable = add_global_variable(shader, varyings.mode, type);
  if (!leaf.name.empty()) set_name(shader, variable, leaf.name);
  decorate(shader, variable, spv::Decoration::Location, {leaf.location});
  if (leaf.component != 0) decorate(shader, variable, spv::Decoration::Component, {leaf.component});
  for (const spv::Decoration decoration : qualifier_list) {
    if ((leaf.qualifiers & qualifier(decoration)) == 0) continue;
    if (decoration == spv::Decoration::RelaxedPrecision)
      shader[variable].flags |= Flag::RelaxedPrecision;
    else
      decorate(shader, variable, decoration);
  }
  return variable;
}

void rehome(Varyings& varyings, const Varying& varying, std::span<const Home> homes) {
  Shader& shader = varyings.shader;
  for (const Access& access : varying.accesses) {
    Inst& inst = shader[access.instruction];
    shader.resolve_operands(inst);
    AccessRewriter rewriter(shader, access, homes);
    if (inst.type) {
      shader.replace(access.instruction, rewriter.load(inst.type));
      continue;
    }
    if (!varying.is_whole) rewriter.store(stored_value(inst));
    shader.remove(access.instruction);
  }
  for (const Id chain : varying.chains) shader.remove(chain);
  shader.remove(varying.variable);
}

bool make_private(Varyings& outputs, const Varying& varying) {
  Shader& shader = outputs.shader;
  const Inst& output = shader[varying.variable];
  const Id type = held_type(shader, varying.variable);
  // The members of a block have decorations that only an interface may.
  if (varying.escapes || shares_outputs(shader) || !type_allows(shader, type, TypeUse::Store) ||
      has_any_decoration(shader, without_array_levels(shader, type)))
    return false;
  const Id variable = add_global_variable(shader, Mode::Private, type, initializer_of(output));
  shader[variable].flags = output.flags & Flag::RelaxedPrecision;
  shader.replace(varying.variable, variable);
  fixup_deref_modes(shader);
  return true;
}

}  // namespace sheen::linking
