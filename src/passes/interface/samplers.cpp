#include <algorithm>
#include <map>
#include <tuple>

#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/walk.h"
#include "passes/edit/declarations.h"
#include "passes/edit/stale_types.h"
#include "passes/interface/descriptors.h"
#include "passes/interface/numbering.h"
#include "passes/interface/variable_uses.h"

namespace sheen {
namespace {

std::vector<Id> handles_of_kind(const Shader& shader, DescriptorKind kind) {
  std::vector<Id> variables = global_variables(shader, modes::handle);
  std::erase_if(variables, [&](Id variable) { return kind_of_descriptor(shader, variable) != kind; });
  return variables;
}

std::vector<VariableUse> handle_loads(const Shader& shader, const UserLists& lists, Id variable) {
  std::vector<VariableUse> loads = lists.uses_of(variable);
  for (const VariableUse& use : loads) {
    if (shader.op(use.user) != Op::Load)
      fail("{} is used by {}, and not only loaded", describe_variable(shader, variable), op_name(shader.op(use.user)));
  }
  return loads;
}

Id load_handle(Builder& builder, Id variable, const VariableUse& like, Flags more = {}) {
  const Flags flags = (like.flags | builder.shader()[like.user].flags | more) & Flag::NonUniform;
  const Id load = builder.load(pointer_into(builder, variable, like.indices, flags), flags);
  builder.shader()[load].flags |= builder.shader()[variable].flags & Flag::RelaxedPrecision;
  return load;
}

Id declare_twin(Shader& shader, Id variable, Id element) {
  const Id type = with_array_element(shader, held_type(shader, variable), element);
  const Id twin = add_global_variable(shader, Mode::UniformConstant, type, {}, variable);
  copy_annotations(shader, variable, twin);
  shader[twin].flags = shader[variable].flags;
  return twin;
}

void add_name_suffix(Shader& shader, Id variable, std::string_view suffix) {
  const std::string_view name = name_of(shader, variable);
  if (!name.empty() && !suffix.empty()) set_name(shader, variable, formatted("{}_{}", name, suffix));
}

// The variable stays, as the image, so that debug information still names something. Returns the sampler.
Id split_sampler(Shader& shader, const UserLists& lists, Id variable) {
  const std::vector<VariableUse> loads = handle_loads(shader, lists, variable);
  const Id combined = without_array_levels(shader, held_type(shader, variable));
  retype_variable(shader, variable,
                  with_array_element(shader, held_type(shader, variable), shader[combined].operand(0)));
  const Id sampler = declare_twin(shader, variable, shader.intern(Op::TypeSampler));
  add_name_suffix(shader, variable, "image");
  add_name_suffix(shader, sampler, "sampler");
  for (const VariableUse& use : loads) {
    Builder builder(shader, use.user);
    const Id image = load_handle(builder, variable, use);
    const Id both =
        builder.emit(Op::SampledImage, combined, {image, load_handle(builder, sampler, use)}, {}, shader[image].flags);
    shader.replace(use.user, both);
  }
  return sampler;
}

class SamplerCombiner {
 public:
  // Any sampler may be paired, so all are exposed.
  SamplerCombiner(PassContext& context, std::vector<Id> images)
      : context_(context), shader_(context.shader), images_(std::move(images)) {
    std::vector<Id> all = images_;
    all.insert(all.end(), samplers_.begin(), samplers_.end());
    expose_uses(context, all);
    const UserLists lists(shader_);
    for (const Id variable : all) {
      sites_[variable] = site_of(shader_, variable);
      for (VariableUse& use : handle_loads(shader_, lists, variable)) {
        loads_of_[variable].push_back(use.user);
        loads_[use.user] = {variable, use};
      }
    }
  }

  void combine_all() {
    for_each_pair([&](Id pair, const HandleLoad& image, const HandleLoad& sampler) {
      if (!image.variable || !sampler.variable) fail("an image or a sampler comes from a heap or a parameter");
      use_combined(pair, combined_for(image, sampler), image);
    });
    finish_images();
    for (const Id sampler : samplers_) {
      if (!is_paired_.get(sampler)) context_.moves.push_back({sites_.get(sampler), {}});
      shader_.remove(sampler);
    }
    remove_abandoned_accesses(shader_);
  }

  void convert_in_place() {
    for (const Id image : images_) declare_combined(image);
    for_each_pair([&](Id pair, const HandleLoad& image, const HandleLoad& sampler) {
      if (image.variable && sampler.variable &&
          slot_of(shader_, image.variable) == slot_of(shader_, sampler.variable) &&
          image.use.indices == sampler.use.indices)
        use_combined(pair, image.variable, image);
    });
    finish_images();
    remove_abandoned_accesses(shader_);
  }

 private:
  struct HandleLoad {
    Id variable;
    VariableUse use;
  };

  const HandleLoad& load_behind(Id handle) const {
    while (shader_.op(handle) == Op::CopyObject) handle = shader_[handle].operand(0);
    return loads_.get(handle);
  }

  template <class Action>
  void for_each_pair(Action action) {
    for (const Id function : shader_.functions) {
      for (const Id id :
           find_in_function(shader_, function, [&](Id each) { return shader_.op(each) == Op::SampledImage; }))
        action(id, load_behind(shader_[id].operand(0)), load_behind(shader_[id].operand(1)));
    }
  }

  // None if the sampler is the element of its array that the image is of its own.
  std::optional<uint32_t> sampler_element(const HandleLoad& image, const HandleLoad& sampler) const {
    const bool is_parallel = sites_.get(image.variable).count == sites_.get(sampler.variable).count;
    if (sampler.use.indices.empty() || (is_parallel && sampler.use.indices == image.use.indices)) return std::nullopt;
    const std::optional<uint32_t> element = constant_index(shader_, sampler.use.indices[0]);
    if (!element || sampler.use.indices.size() > 1)
      fail("the sampler in {} is chosen at run time, apart from the image",
           describe_variable(shader_, sampler.variable));
    return element;
  }

  // The first takes the image's place, and the others new bindings.
  Id declare_combined(Id image) {
    Id combined = image;
    if (const Id type = combined_types_.get(image)) {
      combined = declare_twin(shader_, image, type);
      const uint32_t set = slot_of(shader_, image).set;
      set_slot(shader_, combined, {set, next_free_binding(shader_, set)});
    } else {
      const Id held = held_type(shader_, image);
      combined_types_[image] = shader_.intern(Op::TypeSampledImage, {}, {without_array_levels(shader_, held)});
      retype_variable(shader_, image, with_array_element(shader_, held, combined_types_[image]));
    }
    context_.moves.push_back({sites_.get(image), site_of(shader_, combined)});
    return combined;
  }

  Id combined_for(const HandleLoad& image, const HandleLoad& sampler) {
    const std::optional<uint32_t> element = sampler_element(image, sampler);
    Id& combined = pairs_[{image.variable, sampler.variable, element}];
    if (combined) return combined;
    combined = declare_combined(image.variable);
    if (combined != image.variable) add_name_suffix(shader_, combined, name_of(shader_, sampler.variable));
    context_.moves.back().to = site_of(shader_, combined);
    context_.moves.push_back({sites_.get(sampler.variable), site_of(shader_, combined)});
    context_.moves.back().from.element = element;
    is_paired_[sampler.variable] = true;
    return combined;
  }

  // The image's type may differ from the pair's in whether it is for depth, which means nothing to Vulkan.
  void use_combined(Id pair, Id combined, const HandleLoad& image) {
    Builder builder(shader_, pair);
    shader_.replace(pair, load_handle(builder, combined, image.use, shader_[pair].flags));
  }

  // Fetches and queries take the image out of its first pair.
  void finish_images() {
    for (const Id image : images_) {
      if (!combined_types_.get(image)) continue;
      for (const Id load : loads_of_.get(image)) {
        Builder builder(shader_, load);
        const Id combined = load_handle(builder, image, loads_.get(load).use);
        shader_.replace(load, builder.emit(Op::Image, shader_.type_of(load), {combined}, {}, shader_[combined].flags));
      }
    }
    // As does what took it out of a pair, whose type may have differed.
    for_each_in_shader(shader_, [&](Id id) {
      Inst& inst = shader_[id];
      if (inst.op == Op::Image) inst.type = shader_[shader_.type_of(inst.operand(0))].operand(0);
      if (inst.op == Op::CopyObject) inst.type = shader_.type_of(inst.operand(0));
    });
  }

  PassContext& context_;
  Shader& shader_;
  std::vector<Id> images_;
  std::vector<Id> samplers_ = handles_of_kind(shader_, DescriptorKind::Sampler);
  SideTable<InterfaceSite> sites_;  // as they were
  SideTable<HandleLoad> loads_;
  SideTable<std::vector<Id>> loads_of_;
  SideTable<Id> combined_types_;
  SideTable<bool> is_paired_;
  std::map<std::tuple<Id, Id, std::optional<uint32_t>>, Id> pairs_;
};

}  // namespace

bool split_samplers(PassContext& context, SamplerSplit options) {
  Shader& shader = context.shader;
  const std::vector<Id> variables = handles_of_kind(shader, DescriptorKind::CombinedImageSampler);
  if (variables.empty()) return false;
  expose_uses(context, variables);
  const UserLists lists(shader);
  std::vector<InterfaceSite> origins;
  std::vector<Id> samplers;
  std::vector<BindingSlot> slots;
  for (const Id variable : variables) {
    const BindingSlot slot = slot_of(shader, variable);
    origins.push_back(site_of(shader, variable));
    samplers.push_back(split_sampler(shader, lists, variable));
    slots.push_back({options.set.value_or(slot.set), shifted_number(slot.binding, options.shift)});
  }
  remove_abandoned_accesses(shader);
  const size_t earlier = context.moves.size();
  move_descriptors(context, samplers, slots);
  context.moves.resize(earlier);  // the samplers were nowhere before
  for (size_t index = 0; index < variables.size(); ++index) {
    context.moves.push_back({origins[index], site_of(shader, variables[index])});
    context.moves.push_back({origins[index], site_of(shader, samplers[index])});
  }
  return true;
}

bool combine_samplers(PassContext& context) {
  if (handles_of_kind(context.shader, DescriptorKind::Sampler).empty()) return false;
  SamplerCombiner(context, handles_of_kind(context.shader, DescriptorKind::SampledImage)).combine_all();
  return true;
}

bool images_to_combined(PassContext& context, const std::vector<BindingSlot>& slots) {
  const Shader& shader = context.shader;
  const auto is_chosen = [&](Id variable) { return std::ranges::count(slots, slot_of(shader, variable)) != 0; };
  std::vector<Id> images = handles_of_kind(shader, DescriptorKind::SampledImage);
  std::erase_if(images, [&](Id image) { return !is_chosen(image); });
  for (const Id sampler : handles_of_kind(shader, DescriptorKind::Sampler)) {
    const auto is_beside = [&](Id image) { return slot_of(shader, image) == slot_of(shader, sampler); };
    if (is_chosen(sampler) && std::ranges::none_of(images, is_beside))
      fail("{} is a sampler, and no image has its binding", describe_variable(shader, sampler));
  }
  if (images.empty()) return false;
  SamplerCombiner(context, std::move(images)).convert_in_place();
  return true;
}

}  // namespace sheen
