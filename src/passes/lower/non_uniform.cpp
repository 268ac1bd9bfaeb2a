// Puts an access through a NonUniform index into an array of descriptors in a loop. Each iteration takes the index of
// one invocation that is still waiting, and serves all that have the same.
#include <algorithm>

#include "analysis/resources.h"
#include "ir/walk.h"
#include "passes/lower/image_access.h"
#include "passes/lower/lowerings.h"

namespace sheen {
namespace {

using enum Op;

// Whether it leads from a variable towards a descriptor's user.
bool passes_descriptor_on(const Shader& shader, const Inst& inst) {
  return is_access_chain(inst.op) || inst.op == SampledImage || inst.op == Image || inst.op == ImageTexelPointer ||
         ((inst.op == Load || inst.op == CopyObject) && shader.contents(inst.type).any(Content::Handle)) ||
         (inst.op == CopyObject && is_pointer(shader, inst.type));
}

// How many of its first operands may be descriptors, or pointers into them.
size_t descriptor_operands(const Inst& inst) {
  if (inst.op == CopyMemory || inst.op == SampledImage) return 2;
  constexpr Op others[] = {
      Load, Store, ArrayLength, ImageQuerySize, ImageQuerySizeLod, ImageQueryLevels, ImageQuerySamples, ImageQueryLod};
  return is_image_access(inst.op) || is_atomic(inst.op) || std::ranges::count(others, inst.op) != 0 ? 1 : 0;
}

// For one access.
class DescriptorLoop {
 public:
  DescriptorLoop(Shader& shader, Id access, Modes chosen) : shader_(shader), access_(access), math_(shader, access) {
    find_steps(chosen);
    for (const Step& step : steps_) find_indices(step, chosen);
  }

  bool run() {
    const Inst& inst = shader_[access_];
    if (indices_.empty() || has_unknown_origin_ || (inst.type && !type_allows(shader_, inst.type, TypeUse::Merge)))
      return false;
    const Id result = inst.has(Trait::Convergent) ? loop_together() : loop_apart();
    result ? shader_.replace(access_, result) : shader_.remove(access_);
    return true;
  }

 private:
  // An instruction on the way from a variable to the access.
  struct Step {
    Id id;
    bool is_non_uniform;  // it says so, or a later step does
  };
  struct Index {
    Id value;
    Id uniform;
  };

  // Each step comes before those that it is made from. A copy's side in memory of another kind has none.
  void find_steps(Modes chosen) {
    const auto add = [&](const Inst& user, size_t count, bool is_non_uniform) {
      for (const Id operand : user.operands().first(count)) {
        const bool is_left_out = user.op == CopyMemory && (mode_bit(shader_, root_of(shader_, operand)) & chosen) == 0;
        if (is_left_out || shader_.op(operand) == Variable) continue;
        if (passes_descriptor_on(shader_, shader_[operand]))
          steps_.push_back({operand, is_non_uniform || shader_[operand].flags.any(Flag::NonUniform)});
        else
          has_unknown_origin_ = true;
      }
    };
    add(shader_[access_], descriptor_operands(shader_[access_]), false);
    for (size_t next = 0; next < steps_.size(); ++next) {  // NOLINT(modernize-loop-convert): the list grows
      const Step step = steps_[next];
      add(shader_[step.id], shader_.op(step.id) == SampledImage ? 2 : 1, step.is_non_uniform);
    }
  }

  // How many of a chain's indices choose a descriptor.
  size_t descriptor_levels(Id chain, Modes chosen) const {
    Id root = base_of(shader_[chain]);
    size_t earlier = 0;
    for (; is_access_chain(shader_.op(root)) || shader_.op(root) == CopyObject; root = base_of(shader_[root]))
      earlier += indices_of(shader_[root]).size();
    if (shader_.op(root) != Variable || (mode_bit(shader_, root) & chosen) == 0) return 0;
    size_t levels = 0;
    for (Id type = held_type(shader_, root); is_array(shader_, type); type = shader_[type].operand(0)) ++levels;
    return std::min(levels - std::min(levels, earlier), indices_of(shader_[chain]).size());
  }

  void find_indices(const Step& step, Modes chosen) {
    if (!is_access_chain(shader_.op(step.id))) return;
    const size_t levels = descriptor_levels(step.id, chosen);
    for (const Id index : indices_of(shader_[step.id]).first(levels)) {
      const bool varies =
          !shader_.is_global(index) && (step.is_non_uniform || shader_[index].flags.any(Flag::NonUniform));
      if (varies && std::ranges::count(indices_, index, &Index::value) == 0) indices_.push_back({index, {}});
    }
  }

  // Takes the indices of the first active invocation, or of `lane`. Returns whether this invocation has the same.
  Id choose_indices(Id lane = {}) {
    Id matches;
    for (Index& index : indices_) {
      // Subgroup operations on other widths need a feature.
      const Id own =
          math_.resize(int_type(shader_, 32, is_signed(shader_, math_.type_of(index.value))), index.value, true);
      const Id type = math_.type_of(own);
      index.uniform = math_.in_subgroup(GroupNonUniformBroadcastFirst, type,
                                        {lane ? math_.in_subgroup(GroupNonUniformShuffle, type, {own, lane}) : own});
      const Id equal = math_(IEqual, {own, index.uniform});
      matches = matches ? math_(LogicalAnd, {matches, equal}) : equal;
    }
    return matches;
  }

  Id copy_with_uniform_indices() {
    SmallVector<Index> copies;
    const auto substitute = [](Id& operand, const SmallVector<Index>& among) {
      const Index* found = std::ranges::find(among, operand, &Index::value);
      if (found != among.end()) operand = found->uniform;
    };
    const auto copy = [&](Id original) {
      const Id id = math_.copy(original);
      shader_[id].flags -= Flag::NonUniform;
      for (Id& operand : shader_[id].operands()) {
        substitute(operand, copies);
        if (is_access_chain(shader_.op(id))) substitute(operand, indices_);
      }
      return id;
    };
    for (size_t index = steps_.size(); index-- > 0;) copies.push_back({steps_[index].id, copy(steps_[index].id)});
    return copy(access_);
  }

  // `if matches { make() } else { otherwise }`, where both are none if the access has no result.
  template <class Make>
  Id where(Id matches, Make make, Id otherwise) {
    const Id after = math_.position();
    const Id branch = math_.make_if(matches);
    const Id result = otherwise ? math_.param(math_.type_of(otherwise)) : Id{};
    math_.move_to(then_block(shader_[branch]));
    const Id made = make();
    math_.exit(branch, Ids(&made, result ? 1 : 0));
    math_.move_to(else_block(shader_[branch]));
    math_.exit(branch, Ids(&otherwise, result ? 1 : 0));
    math_.move_to(after);
    return result;
  }

  // An invocation leaves once it is served. The access stands before the exit, since invocations that take an exit in
  // different iterations may meet again behind it.
  Id loop_apart() {
    const Id type = shader_.type_of(access_);
    const Id loop = math_.make_loop({}, {0});
    const Id result = type ? math_.param(type) : Id{};
    const Id body = body_of(shader_, loop);
    math_.move_to(body);
    const Id matches = choose_indices();
    const Id value = where(matches, [&] { return copy_with_uniform_indices(); }, type ? undef(shader_, type) : Id{});
    math_.exit_when(matches, true, loop, Ids(&value, type ? 1 : 0));
    math_.exit(body);
    return result;
  }

  // Derivatives need whole quads, so every invocation samples in every iteration, and keeps the result that is its own.
  Id loop_together() {
    const Id type = shader_.type_of(access_);
    const Id boolean = bool_type(shader_);
    const Id loop = math_.make_loop({bool_constant(shader_, true), undef(shader_, type)}, {0});
    const Id result = math_.param(type);
    const Id body = body_of(shader_, loop);
    math_.move_to(body);
    const Id waited = math_.param(boolean);
    const Id earlier = math_.param(type);
    const Id waiting = math_.in_subgroup(GroupNonUniformBallot, vector_type(shader_, math_.word_type(), 4), {waited});
    const Id matches = choose_indices(math_.in_subgroup(GroupNonUniformBallotFindLSB, math_.word_type(), {waiting}));
    const Id sampled = copy_with_uniform_indices();
    const Id value = where(matches, [&] { return sampled; }, earlier);
    const Id waits = math_(LogicalAnd, {waited, math_(LogicalNot, {matches})});
    math_.exit_when(math_.in_subgroup(GroupNonUniformAny, boolean, {waits}), false, loop, {value});
    math_.exit(body, {waits, value});
    return result;
  }

  Shader& shader_;
  Id access_;
  Math math_;
  SmallVector<Step> steps_;
  SmallVector<Index> indices_;
  bool has_unknown_origin_ = false;  // a descriptor that may stay non-uniform, so the marks have to stay too
};

}  // namespace

bool lower_non_uniform(PassContext& context, Id function, const LoweringOptions::NonUniform& options) {
  Shader& shader = context.shader;
  const Modes chosen = options.modes & (modes::uniform | modes::storage | modes::handle);
  return change_each(shader, function, [&](Id id) {
    const Inst& inst = shader[id];
    return descriptor_operands(inst) != 0 && !passes_descriptor_on(shader, inst) &&
           DescriptorLoop(shader, id, chosen).run();
  });
}

}  // namespace sheen
