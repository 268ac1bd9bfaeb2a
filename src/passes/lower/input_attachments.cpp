// Turns input attachments into sampled images at the same bindings, and reads of them into fetches at the fragment's
// position.
#include "analysis/resources.h"
#include "ir/annotations.h"
#include "ir/preamble.h"
#include "ir/walk.h"
#include "passes/lower/built_in_inputs.h"
#include "passes/lower/image_access.h"
#include "passes/lower/lowerings.h"

namespace sheen {
namespace {

using ReadLayer = LoweringOptions::InputAttachments::Layer;

void fetch_at_fragment(Shader& shader, BuiltInInputs& inputs, Id read, ReadLayer layer) {
  Math math(shader, read);
  ImageAccess access(shader[read]);
  const Id integer = int_type(shader, 32, true);
  const Id position = inputs.load(math, spv::BuiltIn::FragCoord, vector_type(shader, float_type(shader, 32), 4));
  access.coordinate =
      math.tabulate(vector_type(shader, integer, layer == ReadLayer::Ignored ? 2 : 3), [&](uint32_t axis) {
        if (axis == 2)
          return inputs.load(math, layer == ReadLayer::View ? spv::BuiltIn::ViewIndex : spv::BuiltIn::Layer, integer);
        const Id pixel = math.typed(Op::ConvertFToS, integer, {math.element(position, axis)});
        return math.plus(pixel, math.resize(integer, math.element(access.coordinate, axis), true));
      });
  access.op = Op::ImageFetch;
  if (!access.sample) access.lod = constant_of(shader, integer, 0);
  access.visible_scope = {};
  access.hints &= static_cast<uint32_t>(ImageOperands::SignExtend | ImageOperands::ZeroExtend);

  // A fetch always gives four components.
  const Id type = shader.type_of(read);
  const Id fetch = math.copy(read);
  access.write_to(shader, fetch);
  shader[fetch].type = vector_type(shader, scalar_type(shader, type), 4);
  const auto component = [&](uint32_t lane) { return math.element(fetch, lane); };
  shader.replace(read, shader.type_of(fetch) == type ? fetch : math.tabulate(type, component));
}

void declare_as_sampled(Shader& shader, ReadLayer layer) {
  using spv::Capability, spv::Decoration;
  for (const Id variable : global_variables(shader, modes::handle)) {
    if (descriptor_kind(shader, Mode::UniformConstant, held_type(shader, variable)) != DescriptorKind::InputAttachment)
      continue;
    remove_annotations_if(shader, variable, [](const Inst& note) {
      constexpr Decoration unsuited[] = {Decoration::InputAttachmentIndex, Decoration::NonWritable,
                                         Decoration::NonReadable, Decoration::Coherent, Decoration::Volatile};
      return !is_name(note.op) && std::ranges::count(unsuited, decoration_of(note)) != 0;
    });
  }
  change_image_types(shader, [&](ImageType& type) {
    if (type.dim != spv::Dim::SubpassData) return;
    type = {spv::Dim::Dim2D, 0, layer != ReadLayer::Ignored, type.is_multisampled, 1, spv::ImageFormat::Unknown};
  });
  remove_capabilities(shader, {Capability::InputAttachment});
  if (remove_capabilities(shader, {Capability::InputAttachmentArrayDynamicIndexing}))
    add_capability(shader, Capability::SampledImageArrayDynamicIndexing);
  if (remove_capabilities(shader, {Capability::InputAttachmentArrayNonUniformIndexing}))
    add_capability(shader, Capability::SampledImageArrayNonUniformIndexing);
}

}  // namespace

bool lower_input_attachments(PassContext& context, const LoweringOptions::InputAttachments& options) {
  Shader& shader = context.shader;
  const auto is_attachment = [&](Id id) {
    return shader.op(id) == Op::TypeImage && static_cast<spv::Dim>(shader[id].literal(0)) == spv::Dim::SubpassData;
  };
  if (std::ranges::none_of(shader.globals, is_attachment)) return false;
  ReadLayer layer = options.layer;
  if (layer == ReadLayer::Auto)
    layer = shader.has_capability(spv::Capability::MultiView) ? ReadLayer::View : ReadLayer::Layer;
  for (const Id function : shader.functions) {
    BuiltInInputs inputs(shader, function);
    for_each_in_function(shader, function, [&](Id id) {
      if (shader.op(id) == Op::ImageRead && is_attachment(shader.type_of(image_of(shader[id]))))
        fetch_at_fragment(shader, inputs, id, layer);
    });
  }
  declare_as_sampled(shader, layer);
  return true;
}

}  // namespace sheen
