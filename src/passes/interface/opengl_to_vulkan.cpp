// Gives an OpenGL shader Vulkan's bindings, uniforms and origin. What vulkan_port.cpp refuses is then mostly gone.
#include <algorithm>
#include <bit>
#include <map>

#include "ir/annotations.h"
#include "ir/entry_points.h"
#include "ir/walk.h"
#include "passes/edit/declarations.h"
#include "passes/edit/math.h"
#include "passes/interface/blocks.h"
#include "passes/interface/descriptors.h"
#include "passes/interface/interface.h"
#include "passes/interface/stages.h"

namespace sheen {
namespace {

class OpenGlPorter {
 public:
  OpenGlPorter(PassContext& context, const OpenGlPort& options)
      : context_(context), shader_(context.shader), options_(options) {}

  void run() {
    if (shader_.entry_points.size() != 1) fail("an OpenGL shader has one entry point; extract one first");
    const Stage stage = stage_of(model_of(shader_, shader_.entry_points[0])).value_or(Stage::Compute);
    if (!global_variables(shader_, modes::push_constant).empty())
      fail("the shader has push constants, so it is for Vulkan");
    if (stage == Stage::Fragment) port_fragment_coordinates();
    if (options_.position && options_.flip) flip_y(context_, {});
    if (options_.position && options_.depth) remap_depth(context_, {});
    reverse_tessellation_winding();

    split_mixed_uniforms(context_);
    bind_resources();
    const BindingSlot slot{options_.set, shifted_number(options_.uniforms, static_cast<int64_t>(stage))};
    if (gather_loose_uniforms(context_, slot)) claim(slot.binding, &OpenGlPort::uniforms, "the loose uniforms");
    std::vector<Id> counters = global_variables(shader_, modes::other);
    std::erase_if(counters, [&](Id id) { return mode_of(shader_, id) != Mode::AtomicCounter; });
    expose_uses(context_, counters);
    port_to_vulkan(context_, {options_.set, options_.counters}, true);
  }

 private:
  // The option that holds the first binding of a kind.
  using BindingRange = uint32_t OpenGlPort::*;

  BindingRange range_for(Id variable) const {
    switch (kind_of_descriptor(shader_, variable).value_or(DescriptorKind::Heap)) {
      case DescriptorKind::UniformBuffer: return &OpenGlPort::uniform_blocks;
      case DescriptorKind::StorageBuffer: return &OpenGlPort::storage_blocks;
      case DescriptorKind::StorageImage:
      case DescriptorKind::StorageTexelBuffer: return &OpenGlPort::images;
      default: return &OpenGlPort::textures;
    }
  }

  void claim(uint32_t binding, BindingRange range, const std::string& name) {
    const auto& [owner_range, owner] = owners_.try_emplace(binding, range, name).first->second;
    if (owner_range != range)
      fail("{} and {} would both have binding {}; give their kinds more room", owner, name, binding);
  }

  // Those without a binding come last, and take the lowest numbers of their kind that are left.
  void bind_resources() {
    std::vector<Id> resources = global_variables(shader_, modes::uniform | modes::storage | modes::handle);
    std::erase_if(resources, [&](Id id) { return kind_of_descriptor(shader_, id) == DescriptorKind::LooseUniform; });
    std::ranges::stable_partition(resources,
                                  [&](Id id) { return has_decoration(shader_, id, spv::Decoration::Binding); });
    for (const Id variable : resources) {
      const InterfaceSite from = site_of(shader_, variable);
      if (from.set.value_or(0) != 0)
        fail("{} is in set {}, so the shader is for Vulkan", describe_variable(shader_, variable), *from.set);
      const BindingRange range = range_for(variable);
      uint32_t binding = shifted_number(options_.*range, from.binding.value_or(0));
      while (!from.binding && owners_.contains(binding)) binding = shifted_number(binding, 1);
      claim(binding, range, describe_variable(shader_, variable));
      remove_decorations(shader_, variable, {spv::Decoration::Location, spv::Decoration::Binding});
      set_slot(shader_, variable, {options_.set, binding});
      context_.moves.push_back({from, site_of(shader_, variable)});
    }
  }

  // Vulkan's domain has its origin at the upper left, which mirrors every triangle.
  void reverse_tessellation_winding() {
    using enum spv::ExecutionMode;
    for (const Id id : shader_.execution_modes) {
      const spv::ExecutionMode mode = execution_mode_of(shader_[id]);
      if (mode == VertexOrderCw || mode == VertexOrderCcw)
        shader_[id].literals()[0] = static_cast<uint32_t>(mode == VertexOrderCw ? VertexOrderCcw : VertexOrderCw);
    }
  }

  bool take_mode(spv::ExecutionMode mode) {
    return std::erase_if(shader_.execution_modes, [&](Id id) { return execution_mode_of(shader_[id]) == mode; }) != 0;
  }

  Id framebuffer_height(Math& math) {
    if (!height_) {
      height_ = add_global_variable(shader_, Mode::UniformConstant, float_type(shader_, 32));
      set_name(shader_, height_, "sheen_FramebufferHeight");
    }
    return math.load(height_);
  }

  static Id with_y_from(Math& math, Id top, Id vector) {
    return math.insert(math(Op::FSub, {top, math.extract(vector, {1})}), vector, {1});
  }

  // `adjust` takes the whole vector as Vulkan gives it.
  template <class Adjust>
  void adjust_reads(spv::BuiltIn built_in, Adjust adjust) {
    for (const Id variable : global_variables(shader_, modes::input)) {
      if (built_in_of(shader_, variable) != built_in) continue;
      expose_uses(context_, {variable});
      for (const VariableUse& use : UserLists(shader_).uses_of(variable)) {
        if (shader_.op(use.user) != Op::Load) fail("{} is not only loaded", describe_variable(shader_, variable));
        Math math(shader_, use.user);
        Id value = adjust(math, math.load(variable));
        if (!use.indices.empty())
          value = math.emit(Op::VectorExtractDynamic, shader_.type_of(use.user), {value, use.indices[0]});
        shader_.replace(use.user, value);
      }
      remove_abandoned_accesses(shader_);
    }
  }

  // Without a flip, Vulkan's rows have OpenGL's numbers, so only what counts from the top has to change.
  void port_fragment_coordinates() {
    const bool counts_from_bottom = take_mode(spv::ExecutionMode::OriginLowerLeft);
    const bool has_integer_centres = take_mode(spv::ExecutionMode::PixelCenterInteger);
    if (counts_from_bottom) {
      shader_.execution_modes.push_back(shader_.create(Op::ExecutionMode, {},
                                                       {entry_function_of(shader_[shader_.entry_points[0]])},
                                                       {static_cast<uint32_t>(spv::ExecutionMode::OriginUpperLeft)}));
    }
    adjust_reads(spv::BuiltIn::FragCoord, [&](Math& math, Id place) {
      if (counts_from_bottom == options_.flip) place = with_y_from(math, framebuffer_height(math), place);
      for (uint32_t axis = 0; has_integer_centres && axis < 2; ++axis) {
        const Id centre = math.extract(place, {axis});
        place = math.insert(math(Op::FSub, {centre, math.real(centre, 0.5)}), place, {axis});
      }
      return place;
    });
    adjust_reads(options_.flip ? spv::BuiltIn::SamplePosition : spv::BuiltIn::PointCoord, [&](Math& math, Id place) {
      return with_y_from(math, constant_of(shader_, float_type(shader_, 32), std::bit_cast<uint32_t>(1.0F)), place);
    });
    if (options_.flip) for_each_in_shader(shader_, [&](Id id) { reverse_steps_along_y(id); });
  }

  // The derivative of -f is that of f along the other direction.
  void reverse_steps_along_y(Id id) {
    Inst& inst = shader_[id];
    if (inst.op == Op::DPdy || inst.op == Op::DPdyFine || inst.op == Op::DPdyCoarse) {
      inst.operand(0) = Math(shader_, id)(Op::FNegate, {inst.operand(0)});
    } else if (inst.op == Op::InterpolateAtOffset) {
      Math math(shader_, id);
      Id& offset = inst.operand(1);
      offset = math.insert(math(Op::FNegate, {math.extract(offset, {1})}), offset, {1});
    }
  }

  PassContext& context_;
  Shader& shader_;
  const OpenGlPort& options_;
  std::map<uint32_t, std::pair<BindingRange, std::string>> owners_;  // by binding, with their names
  Id height_;
};

}  // namespace

bool opengl_to_vulkan(PassContext& context, const OpenGlPort& options) {
  OpenGlPorter(context, options).run();
  return true;
}

}  // namespace sheen
