// Makes a Vulkan shader of an OpenGL one. What Vulkan lacks, or means otherwise, is rewritten or refused by name.
#include <algorithm>
#include <map>
#include <vector>

#include "analysis/resources.h"
#include "ir/annotations.h"
#include "ir/builder.h"
#include "ir/entry_points.h"
#include "ir/preamble.h"
#include "ir/walk.h"
#include "passes/edit/declarations.h"
#include "passes/interface/interface.h"
#include "passes/legalize/illegal.h"
#include "passes/legalize/legalize.h"

namespace sheen {
namespace {

using spv::BuiltIn;
using spv::Decoration;

constexpr std::pair<spv::Capability, std::string_view> only_in_opengl[] = {
    {spv::Capability::SampledRect, "rectangle textures"},
    {spv::Capability::ImageRect, "rectangle images"},
    {spv::Capability::BindlessTextureNV, "bindless textures"},
    {spv::Capability::ShaderStereoViewNV, "stereo view rendering"},
};

// OpenGL numbers the bindings of each on their own.
enum class BindingPoint : uint8_t { None, UniformBlock, StorageBlock, Texture, Image };

class VulkanPort {
 public:
  explicit VulkanPort(PassContext& context) : context_(context), shader_(context.shader) {}

  bool run(const LoweringOptions::AtomicCounters& counters, bool origin_is_ported) {
    for (const auto& [capability, name] : only_in_opengl) {
      if (shader_.has_capability(capability)) fail("Vulkan has no {}", name);
    }
    const bool has_counters = shader_.has_capability(spv::Capability::AtomicStorage);
    for_each_in_shader(shader_, [&](Id id) { survey(id); });
    for (const Id variable : descriptors()) port_descriptor(variable);
    progress_ |= flatten_descriptors(context_);
    for (const Id variable : descriptors()) {
      if (is_nested_descriptor_array(shader_, variable))
        fail("{} is an array of arrays that is used whole, and Vulkan has none", describe(shader_, variable));
    }
    port_vertex_built_ins();
    if (!origin_is_ported) port_origin(has_counters || context_.for_opengl);
    return lower_atomic_counters(context_, counters) || progress_;
  }

 private:
  void survey(Id id) {
    const Inst& inst = shader_[id];
    if (inst.has(Trait::Weak)) return;
    for (const Id operand : inst.operands()) {
      if (is_global_variable(shader_, operand)) is_used_[operand] = true;
    }
    if (inst.op == Op::DPdy || inst.op == Op::DPdyFine || inst.op == Op::DPdyCoarse) along_y_ = "dFdy";
    if (inst.op == Op::InterpolateAtOffset) along_y_ = "interpolateAtOffset";
  }

  std::vector<Id> descriptors() const {
    return global_variables(shader_, modes::uniform | modes::storage | modes::handle);
  }

  BindingPoint binding_point(Id variable) const {
    constexpr size_t sampled = 4;
    const Modes mode = mode_bit(shader_, variable);
    if (mode != modes::handle) return mode == modes::uniform ? BindingPoint::UniformBlock : BindingPoint::StorageBlock;
    const Inst& type = shader_[without_array_levels(shader_, held_type(shader_, variable))];
    if (type.op == Op::TypeSampledImage) return BindingPoint::Texture;
    return type.op == Op::TypeImage && type.literal(sampled) == 2 ? BindingPoint::Image : BindingPoint::None;
  }

  void port_descriptor(Id variable) {
    const Id type = without_array_levels(shader_, held_type(shader_, variable));
    // The name of a block may be on its type alone.
    const std::string name = describe(shader_, name_of(shader_, variable).empty() ? type : variable);
    const bool is_handle = shader_.contents(type).any(Content::Handle) && shader_.op(type) != Op::TypeStruct;
    if (mode_of(shader_, variable) == Mode::UniformConstant && !is_handle)
      fail("{} is a uniform outside a block, which Vulkan does not have", name);
    const std::optional<uint32_t> binding = decoration_value(shader_, variable, Decoration::Binding);
    if (!binding) fail("{} has no binding, which Vulkan needs", name);
    progress_ |= remove_annotations_if(shader_, variable,
                                       [](const Inst& note) { return is_decoration(note, Decoration::Location); });
    if (!has_decoration(shader_, variable, Decoration::DescriptorSet)) {
      decorate(shader_, variable, Decoration::DescriptorSet, {0});
      progress_ = true;
    }
    const BindingPoint point = binding_point(variable);
    if (!is_used_.get(variable) || point == BindingPoint::None) return;
    const Owner& owner = owners_.try_emplace(binding_of(shader_, variable), Owner{point, name}).first->second;
    if (owner.point != point)
      fail("{} and {} both have binding {}, and Vulkan numbers all resources together", owner.name, name, *binding);
  }

  Id find_input(BuiltIn built_in) const {
    for (const Id variable : global_variables(shader_, modes::input)) {
      if (built_in_of(shader_, variable) == built_in) return variable;
    }
    return {};
  }

  bool reads(BuiltIn built_in) const { return is_used_.get(find_input(built_in)); }

  void change_built_in(Id variable, BuiltIn built_in, std::string_view name) {
    shader_[find_decoration(shader_, variable, Decoration::BuiltIn)].literals()[1] = static_cast<uint32_t>(built_in);
    if (!name_of(shader_, variable).empty()) set_name(shader_, variable, name);
    progress_ = true;
  }

  // Vulkan's ray-tracing stages have an InstanceId too.
  bool is_vertex_input(Id variable) const {
    return std::ranges::any_of(shader_.entry_points, [&](Id id) {
      return model_of(shader_, id) == spv::ExecutionModel::Vertex && lists_variable(shader_[id], variable);
    });
  }

  void port_vertex_built_ins() {
    for (const Id variable : global_variables(shader_, modes::input)) {
      const bool is_instance = built_in_of(shader_, variable) == BuiltIn::InstanceId && is_vertex_input(variable);
      if (!is_instance && built_in_of(shader_, variable) != BuiltIn::VertexId) continue;
      if (reads(BuiltIn::BaseVertex))
        fail("gl_BaseVertex (BaseVertex) is 0 in OpenGL's draws without indices, and the first vertex in Vulkan's");
      if (is_instance && is_used_.get(variable)) subtract_base_instance(variable);
      is_instance ? change_built_in(variable, BuiltIn::InstanceIndex, "gl_InstanceIndex")
                  : change_built_in(variable, BuiltIn::VertexIndex, "gl_VertexIndex");
    }
  }

  Id base_instance_beside(Id instance) {
    if (const Id base = find_input(BuiltIn::BaseInstance)) {
      for (const Id id : shader_.entry_points) {
        if (lists_variable(shader_[id], instance) && !lists_variable(shader_[id], base))
          shader_.append_operand(id, base);
      }
      return base;
    }
    const Id base = add_global_variable(shader_, Mode::Input, held_type(shader_, instance), {}, instance);
    decorate(shader_, base, Decoration::BuiltIn, {static_cast<uint32_t>(BuiltIn::BaseInstance)});
    if (add_capability(shader_, spv::Capability::DrawParameters) && shader_.version < spirv_version(1, 3))
      add_extension(shader_, "SPV_KHR_shader_draw_parameters");
    return base;
  }

  // OpenGL counts instances from 0, and Vulkan from the draw's first.
  void subtract_base_instance(Id instance) {
    const Id base = base_instance_beside(instance);
    for_each_in_shader(shader_, [&](Id id) {
      Inst& inst = shader_[id];
      if (inst.has(Trait::Weak) || std::ranges::count(inst.operands(), instance) == 0) return;
      if (inst.op != Op::Load) fail("gl_InstanceID (InstanceId) is passed on as a pointer, so it cannot be rebased");
      Builder builder(shader_, id);
      const Id index = builder.copy(id);
      inst.op = Op::ISub;
      shader_.reshape(id, {index, builder.load(base)}, {});
    });
  }

  // Vulkan's y runs down, and a shader does not know the height that would turn it over.
  void port_origin(bool is_for_opengl) {
    if (std::erase_if(shader_.execution_modes, [&](Id id) {
          return execution_mode_of(shader_[id]) == spv::ExecutionMode::PixelCenterInteger;
        })) {
      if (reads(BuiltIn::FragCoord)) fail("Vulkan has no pixel_center_integer (PixelCenterInteger) for gl_FragCoord");
      is_for_opengl = progress_ = true;
    }
    for (const Id id : shader_.execution_modes) {
      if (execution_mode_of(shader_[id]) != spv::ExecutionMode::OriginLowerLeft) continue;
      if (reads(BuiltIn::FragCoord))
        fail(
            "gl_FragCoord counts from the bottom (OriginLowerLeft), and Vulkan's from the top; declare it with "
            "layout(origin_upper_left)");
      shader_[id].literals()[0] = static_cast<uint32_t>(spv::ExecutionMode::OriginUpperLeft);
      is_for_opengl = progress_ = true;
    }
    if (reads(BuiltIn::SamplePosition)) along_y_ = "gl_SamplePosition";
    if (is_for_opengl && !along_y_.empty())
      fail("{} takes y to run up, as with OriginLowerLeft, and Vulkan's runs down", along_y_);
  }

  struct Owner {
    BindingPoint point;
    std::string name;
  };

  PassContext& context_;
  Shader& shader_;
  SideTable<bool> is_used_;
  std::map<std::pair<uint32_t, uint32_t>, Owner> owners_;  // by set and binding
  std::string_view along_y_;                               // something in the code that depends on the direction of y
  bool progress_ = false;
};

}  // namespace

bool port_to_vulkan(PassContext& context, const LoweringOptions::AtomicCounters& counters, bool origin_is_ported) {
  return VulkanPort(context).run(counters, origin_is_ported);
}

}  // namespace sheen
