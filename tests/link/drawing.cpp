// Matrices are near the identity and vertices within the picture, so that most pipelines draw something.
#include "link/drawing.h"

#include <cmath>
#include <cstring>
#include <set>

#include "analysis/interface.h"
#include "end_to_end/lavapipe.h"
#include "execute/interpreter/memory.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/entry_points.h"
#include "ir/image_formats.h"
#include "spirv/reader.h"
#include "support/scramble.h"

namespace sheen::test {
namespace {

using run::Numeric;
using spv::Decoration;

constexpr size_t open_array_bytes = 4096;
constexpr size_t most_buffers = 256;
constexpr uint32_t least_descriptors = 4;  // in an array: more than any generated integer
constexpr float far_depth = 1;             // the renderer draws only nearer
constexpr run::ImageShape picture_shape{.extent = {picture_size, picture_size, 1}};

run::cpu::TypeTable table_of(const Shader& shader) {
  run::cpu::TypeTable types(shader);
  for (const Id id : shader.globals) {
    if (!shader[id].has(Trait::Type)) continue;
    const Inst& length = shader[shader.op(id) == Op::TypeArray ? shader[id].operand(1) : Id{}];
    types.add(id, length.op == Op::Constant || length.op == Op::SpecConstant ? length.literal(0) : 0);
  }
  return types;
}

size_t room_for(const Shader& shader, const run::cpu::TypeTable& types, Id type) {
  return types[type].size + (shader.contents(type).any(Content::Unsized) ? open_array_bytes : 0);
}

Numeric numeric_of(const Shader& shader, Id type) {
  return is_float(shader, type) ? Numeric::Sfloat : is_signed(shader, type) ? Numeric::Sint : Numeric::Uint;
}

std::string format_of(Numeric numeric, uint32_t channels = 4) {
  const char* suffix = numeric == Numeric::Sfloat ? "_SFLOAT" : numeric == Numeric::Sint ? "_SINT" : "_UINT";
  return std::string("R32G32B32A32", 3 * channels) + suffix;
}

// Slang stores a matrix as an array of vectors.
bool is_like_matrix(const Shader& shader, Id type) {
  return shader.op(type) == Op::TypeMatrix ||
         (shader.op(type) == Op::TypeArray && element_count(shader, type) == 4 &&
          lane_count(shader, shader[type].operand(0)) == 4 && is_float(shader, shader[type].operand(0)));
}

}  // namespace

run::ComputeShader shader_of(const std::string& module) {
  const Buffer words = words_in(module);
  const Shader shader = read_spirv(words);
  const Inst& entry = shader[shader.entry_points.at(0)];
  return {.words = words, .entry_point = std::string(entry_point_name(entry)), .execution_model = entry.literal(0)};
}

Drawing::Drawing(std::span<const run::Reflection> stages, uint32_t seed) : seed_(seed), counter_(uint64_t{seed} << 32) {
  for (const run::Reflection& stage : stages) {
    const run::cpu::TypeTable types = table_of(stage.shader);
    for (const run::Resource& resource : stage.resources) add_resource(stage, types, resource);
    if (stage.push_constants) {
      work.push_constants.resize(std::max<size_t>(work.push_constants.size(), types[stage.push_constants].size));
      fill(stage.shader, types, work.push_constants, stage.push_constants);
    }
    add_interface(stage.shader);
  }
  add_vertices();
  depth = make_image("D32_SFLOAT", picture_shape);
  for (size_t offset = 0; offset < depth.memory->size(); offset += 4)
    std::memcpy(&(*depth.memory)[offset], &far_depth, 4);
}

double Drawing::real(double least, double most) {
  return least + (most - least) * static_cast<double>(scramble(++counter_) >> 40) * 0x1p-24;
}

// Shaders use integers as modes, counts and indices.
uint32_t Drawing::integer() { return seed_ % 4 < 2 ? 1 - seed_ % 4 : static_cast<uint32_t>(real(0, seed_ % 4 + 1)); }

run::Descriptor Drawing::make_image(const std::string& format, const run::ImageShape& shape) {
  const run::TexelFormat texel = *run::find_texel_format(format);
  return {.memory = &memory.emplace_back(shape.texels_before(1) * texel.size, 0), .format = texel, .shape = shape};
}

run::Descriptor Drawing::random_image(const Shader& shader, const Inst& type) {
  const auto dim = static_cast<spv::Dim>(type.literal(0));
  run::ImageShape shape{.extent = {8, 8, 1}, .arrayed = type.literal(2) != 0, .cube = dim == spv::Dim::Cube};
  if (dim == spv::Dim::Dim1D || dim == spv::Dim::Buffer) shape.dimensions = shape.extent[1] = 1;
  if (dim == spv::Dim::Dim3D) shape.dimensions = shape.extent[2] = 3;
  if (dim == spv::Dim::SubpassData || (dim == spv::Dim::Dim2D && type.literal(4) == 2))
    shape.extent = picture_shape.extent;
  shape.layers = (shape.cube ? 6 : 1) * (shape.arrayed ? 4 : 1);
  shape.samples = type.literal(3) != 0 ? 4 : 1;
  const bool compares = type.literal(1) == 1;
  const Numeric numeric = numeric_of(shader, type.operand(0));
  run::Descriptor image = make_image(compares ? "D32_SFLOAT" : format_of(numeric, channel_count(type)), shape);
  for (size_t offset = 0; offset < image.memory->size(); offset += 4) {
    run::cpu::write_bits(&(*image.memory)[offset], 4,
                         numeric == Numeric::Sfloat ? from_double(real(0.05, 1), 32) : integer());
  }
  image.sampler.compare = compares;
  return image;
}

void Drawing::add_resource(const run::Reflection& stage, const run::cpu::TypeTable& types,
                           const run::Resource& resource) {
  const Shader& shader = stage.shader;
  if (const auto index = decoration_value(shader, resource.variable, Decoration::InputAttachmentIndex)) {
    input_attachments[*index] = {resource.set, resource.binding, random_image(shader, stage.image_type(resource))};
    return;
  }
  const auto found = std::ranges::find_if(work.bindings, [&](const run::Binding& other) {
    return other.set == resource.set && other.binding == resource.binding;
  });
  run::Binding& binding = found != work.bindings.end()
                              ? *found
                              : work.bindings.emplace_back(run::Binding{resource.set, resource.binding, resource.kind});
  // HLSL gives an image and its sampler one binding.
  if (binding.kind != resource.kind) binding.kind = DescriptorKind::CombinedImageSampler;
  const uint32_t count = resource.array ? std::max(types[resource.array].count, least_descriptors) : 1;
  binding.elements.resize(std::max<size_t>(binding.elements.size(), count));
  for (run::Descriptor& descriptor : binding.elements) {
    if (resource.kind == DescriptorKind::UniformBuffer || resource.kind == DescriptorKind::StorageBuffer) {
      if (!descriptor.memory) descriptor.memory = &memory.emplace_back();
      descriptor.memory->resize(std::max(descriptor.memory->size(), room_for(shader, types, resource.type)));
      fill(shader, types, *descriptor.memory, resource.type);
    } else if (resource.kind == DescriptorKind::AccelerationStructure) {
      descriptor.scene = &scene_;
    } else if (resource.kind != DescriptorKind::Sampler) {
      descriptor = random_image(shader, stage.image_type(resource));
    }
    // A linear filter lets a small change of a coordinate show, and keeps it small.
    if (!descriptor.memory || !descriptor.format.is_integer())
      descriptor.sampler.magnify = descriptor.sampler.minify = run::Filter::Linear;
    descriptor.sampler.comparison = run::Comparison::LessOrEqual;
  }
}

void Drawing::fill(const Shader& shader, const run::cpu::TypeTable& types, run::Memory& buffer, Id type,
                   uint64_t offset, MatrixLayout layout) {
  const run::cpu::TypeInfo& info = types[type];
  if (shader.op(type) == Op::TypeStruct) {
    for (uint32_t index = 0; const run::cpu::Member& member : info.members)
      fill(shader, types, buffer, shader[type].operand(index++), offset + member.offset, member.matrix);
  } else if (is_pointer(shader, type)) {
    if (offset + 8 > buffer.size() || memory.size() > most_buffers) return;
    run::Memory* const holder = &buffer == &work.push_constants ? nullptr : &buffer;
    std::erase_if(work.addresses, [&](const auto& old) { return old.holder == holder && old.offset == offset; });
    run::Memory& target = memory.emplace_back(room_for(shader, types, pointee_type(shader, type)), 0);
    run::cpu::write_bits(&buffer[offset], 8, 0);
    work.addresses.push_back({holder, offset, &target});
    fill(shader, types, target, pointee_type(shader, type));
  } else if (is_like_matrix(shader, type) || is_scalar(shader, scalar_type(shader, type))) {
    const uint32_t rows = is_like_matrix(shader, type) ? info.rows / info.count : 0;
    for (uint32_t index = 0; const run::cpu::Field& field : types.fields(type, layout)) {
      const double value = rows != 0 ? (index / rows == index % rows) + real(-0.15, 0.15)
                                     : real(seed_ % 3 == 2 ? -1 : 0.05, seed_ % 3 == 1 ? 4 : 1);
      ++index;
      if (offset + field.offset + field.size > buffer.size()) continue;
      run::cpu::write_bits(&buffer[offset + field.offset], field.size,
                           field.is_float ? from_double(value, 8U * field.size) : integer());
    }
  } else {
    for (uint32_t index = 0; (info.count == 0 || index < info.count) && offset < buffer.size(); ++index) {
      fill(shader, types, buffer, shader[type].operand(0), offset, layout);
      offset += info.stride;
    }
  }
}

void Drawing::add_interface(const Shader& shader) {
  const Inst& entry = shader[shader.entry_points[0]];
  const auto model = static_cast<spv::ExecutionModel>(entry.literal(0));
  const Interface interface(shader);
  for (const Id variable : global_variables(shader, modes::input | modes::output)) {
    if (built_in_of(shader, variable) == spv::BuiltIn::PointCoord) corners = 1;
    const bool is_input = mode_of(shader, variable) == Mode::Input;
    if (model != (is_input ? spv::ExecutionModel::Vertex : spv::ExecutionModel::Fragment)) continue;
    Id scalar = interface.type_of(variable);
    while (!is_scalar(shader, scalar)) scalar = shader[scalar].operand(0);
    for (const InterfacePlace& place : interface.scalars(variable)) {
      if (place.kind != InterfacePlace::Kind::Location) continue;
      const uint32_t location = place.number + place.offset;
      if (is_input) {
        attributes[location] = numeric_of(shader, scalar);
        continue;
      }
      Target& target = targets[location];
      if (target.channels == 0) target.image = make_image(format_of(numeric_of(shader, scalar)), picture_shape);
      target.channels |= 1U << place.component;
    }
  }
  for (const Id id : shader.execution_modes) {
    const auto mode = execution_mode_of(shader[id]);
    if (model == spv::ExecutionModel::TessellationControl && mode == spv::ExecutionMode::OutputVertices)
      corners = shader[id].literal(1);
    if (mode == spv::ExecutionMode::InputPoints) corners = 1;
    if (mode == spv::ExecutionMode::InputLines) corners = 2;
  }
}

// A shader without attributes makes one primitive from the indices, and may look them up in a short table.
void Drawing::add_vertices() {
  vertex_count = corners * (attributes.empty() ? 1 : 12);
  vertices = &memory.emplace_back(size_t{vertex_count} * vertex_size, 0);
  for (size_t offset = 0; offset < vertices->size(); offset += 4) {
    const auto attribute = attributes.find(static_cast<uint32_t>(offset % vertex_size / 16));
    if (attribute == attributes.end()) continue;
    // The last component is often a w or an alpha.
    const double value = offset % 16 == 12 ? real(0.7, 1.3) : real(seed_ % 2 == 0 ? -1 : -0.2, 1);
    run::cpu::write_bits(&(*vertices)[offset], 4,
                         attribute->second == Numeric::Sfloat ? from_double(value, 32) : scramble(++counter_) % 3);
  }
}

Drawing::Look Drawing::look() const {
  std::set<std::string> colours;
  for (size_t pixel = 0; pixel < size_t{picture_size} * picture_size; ++pixel) {
    std::string colour = depth.memory->substr(pixel * 4, 4);
    if (words_in(colour)[0] == std::bit_cast<uint32_t>(far_depth)) continue;
    if (!targets.empty()) colour.clear();
    for (const auto& [location, target] : targets) {
      for (const uint32_t bits : words_in(target.image.memory->substr(pixel * 16, 16))) {
        // Rounding errors and kinds of NaN are no variety.
        const double value = target.image.format.is_integer() ? bits : to_double(bits, 32);
        colour += std::isnan(value) ? "nan " : formatted("{:.3} ", value);
      }
    }
    if (colours.insert(colour); colours.size() > 1) return Look::Varied;
  }
  return colours.empty() ? Look::Empty : Look::Flat;
}

}  // namespace sheen::test
