#include "execute/equivalence/inputs.h"

#include "analysis/workgroup.h"
#include "execute/interpreter/memory.h"
#include "ir/annotations.h"
#include "ir/image_formats.h"

namespace sheen::run {
namespace {

constexpr uint32_t open_array_bytes = 16 << 10;
constexpr uint32_t most_buffer_bytes = 256 << 10;
constexpr uint32_t most_settings_bytes = 4 << 10;  // in a block whose members are varied one by one
constexpr uint32_t most_distinct_descriptors = 8;  // in one array
constexpr uint32_t most_descriptors = 256;
constexpr size_t most_resources = 64;  // beyond which pointers of one type share a target
constexpr size_t most_addresses = 4096;

std::optional<uint32_t> spec_id_of(const Shader& shader, Id id) {
  return shader[id].has(Trait::Constant) ? decoration_value(shader, id, spv::Decoration::SpecId) : std::nullopt;
}

// The ids of the constants that array lengths and the workgroup's size depend on. Several constants may share an id.
std::vector<uint32_t> find_sizes(const Shader& shader) {
  SideTable<bool> is_size;
  for (const Id mode : shader.execution_modes) {
    for (const Id operand : shader[mode].operands()) is_size[operand] = true;
  }
  std::vector<uint32_t> ids;
  for (size_t index = shader.globals.size(); index-- > 0;) {
    const Id id = shader.globals[index];
    if (!is_size[id] && !shader[id].has(Trait::Type) && !has_decoration(shader, id, spv::Decoration::BuiltIn)) continue;
    for (const Id operand : shader[id].operands()) is_size[operand] = true;
    if (const std::optional<uint32_t> spec_id = spec_id_of(shader, id)) ids.push_back(*spec_id);
  }
  return ids;
}

// The id of a workgroup's width that is left at 1 for the host to set. Such a shader seldom works until it is set.
std::optional<uint32_t> find_unset_width(const Shader& shader) {
  Id width;
  for (const Id id : shader.entry_points) {
    const std::optional<WorkgroupSize> size = find_workgroup_size(shader, shader[id].operand(0));
    if (size && size->front().constant) width = size->front().constant;
  }
  if (!width || shader.op(width) != Op::SpecConstant || shader[width].literal(0) > 1) return std::nullopt;
  return spec_id_of(shader, width);
}

TexelFormat format_holding(const Shader& shader, const Inst& image) {
  const Id scalar = image.operand(0);
  if (!is_int(shader, scalar)) return *find_plain_format(channel_count(image), 32, Numeric::Sfloat);
  return *find_plain_format(channel_count(image), std::max(bit_width(shader, scalar), 32U),
                            is_signed(shader, scalar) ? Numeric::Sint : Numeric::Uint);
}

ImageShape shape_for(const Inst& image, uint32_t seed) {
  const auto dim = static_cast<spv::Dim>(image.literal(0));
  ImageShape shape{.extent = {16, 8, 1}, .arrayed = image.literal(2) != 0, .cube = dim == spv::Dim::Cube};
  if (dim == spv::Dim::Dim1D || dim == spv::Dim::Buffer) shape = {.dimensions = 1, .extent = {256, 1, 1}};
  if (dim == spv::Dim::Dim3D) shape = {.dimensions = 3, .extent = {8, 4, 4}};
  if (shape.cube) shape.extent = {4, 4, 1};
  shape.layers = (shape.cube ? 6 : 1) * (image.literal(2) != 0 ? 4 : 1);
  if (image.literal(3) != 0)
    shape.samples = 4;
  else if (image.literal(4) != 2 && dim != spv::Dim::Buffer && dim != spv::Dim::Rect && seed % 3 == 1)
    shape.levels = 3;
  return shape;
}

}  // namespace

std::vector<SpecConstant> generate_constants(const Shader& shader, uint32_t seed) {
  std::vector<SpecConstant> constants;
  if (seed % 3 == 0) return constants;
  if (const std::optional<uint32_t> width = find_unset_width(shader))
    constants.push_back({*width, 32U << seed / 3 % 3});
  if (seed % 3 == 1) return constants;
  const std::vector<uint32_t> sizes = find_sizes(shader);
  const NumberSource numbers(shader, 0);
  for (const Id id : shader.globals) {
    const std::optional<uint32_t> spec_id = spec_id_of(shader, id);
    if (!spec_id || std::ranges::count(sizes, *spec_id) > 0) continue;
    const uint64_t noise = scramble(uint64_t{seed} << 32 | *spec_id);
    const Id type = shader.type_of(id);
    const auto size = static_cast<uint8_t>(is_bool(shader, type) ? 4 : bit_width(shader, type) / 8);
    const uint64_t bits = is_int(shader, type) ? noise / 4 % 5 : numbers.bits({0, type, size, true}, noise);
    if (noise % 4 != 0) constants.push_back({*spec_id, bits, size});
  }
  return constants;
}

Inputs::Inputs(const cpu::Program& program, const Recipe& recipe)
    : program_(program),
      shader_(program.shader),
      recipe_(recipe),
      numbers_(program.shader, recipe.seed),
      counter_(uint64_t{recipe.seed} << 32) {
  const uint32_t seed = recipe.seed;
  if (program.stage == spv::ExecutionModel::GLCompute && program.invocations() <= 64)
    work.groups = {2, 1 + seed % 2, seed % 3 == 2 ? 2U : 1U};
  for (const cpu::Global& global : program.globals) {
    if (global.mode == Mode::PushConstant) {
      work.push_constants.resize(std::min(program.types[global.type].size, most_buffer_bytes));
      unfilled_.push_back({&work.push_constants, global.type});
    } else if (global.mode != Mode::Workgroup && !cpu::lies_in_rows(global.mode)) {
      add_descriptors(global);
    }
  }
  for (; !unfilled_.empty(); unfilled_.pop_front()) fill(unfilled_.front());
}

// Variables may share a binding. The first that needs memory decides what it holds.
void Inputs::add_descriptors(const cpu::Global& global) {
  const auto [set, number] = binding_of(shader_, global.variable);
  const auto found = std::ranges::find_if(
      work.bindings, [&](const Binding& other) { return other.set == set && other.binding == number; });
  Binding& binding = found != work.bindings.end() ? *found : work.bindings.emplace_back(Binding{set, number});
  if (!binding.elements.empty() && binding.elements[0].memory != nullptr) return;

  Id type = global.type;
  uint32_t count = 1;
  if (is_array(shader_, type)) {
    count = std::min(program_.types[type].count - 1, most_descriptors - 1) + 1;
    type = shader_[type].operand(0);
  }
  if (shader_.op(type) == Op::TypeSampledImage) type = shader_[type].operand(0);
  const bool is_image = shader_.op(type) == Op::TypeImage;
  const bool is_buffer = !shader_.contents(type).any(Content::Handle);
  binding.elements.resize(std::min(count, most_distinct_descriptors));
  for (size_t index = 0; index < binding.elements.size(); ++index) {
    Descriptor& descriptor = binding.elements[index];
    std::string name = formatted("set {}, binding {}", set, number);
    if (count > 1) name += formatted(", element {}", index);
    descriptor.sampler = make_sampler();
    if (is_image) add_image(name, shader_[type], descriptor);
    if (is_buffer) descriptor.memory = add_buffer(name, type);
  }
  // What cannot be written may repeat.
  if (is_buffer || (is_image && shader_[type].literal(4) == 2)) return;
  while (binding.elements.size() < count)
    binding.elements.push_back(binding.elements[binding.elements.size() % most_distinct_descriptors]);
}

Memory* Inputs::add_buffer(std::string name, Id type) {
  const uint32_t extra = !type || shader_.contents(type).any(Content::Unsized) ? open_array_bytes : 64;
  const size_t size = std::min<size_t>(size_t{program_.types[type].size} / 16 * 16 + extra, most_buffer_bytes);
  Memory* memory = &resources.emplace_back(Resource{std::move(name), Memory(size, 0)}).memory;
  unfilled_.push_back({memory, type});
  return memory;
}

void Inputs::add_image(std::string name, const Inst& type, Descriptor& descriptor) {
  descriptor.format = format_holding(shader_, type);
  descriptor.shape = shape_for(type, recipe_.seed);
  Memory memory(descriptor.shape.texels_before(descriptor.shape.levels) * descriptor.format.size, 0);
  const uint32_t size = descriptor.format.size / channel_count(type);
  const NumberSource numbers = numbers_for_next_resource();
  for (size_t offset = 0; offset < memory.size(); offset += size) {
    cpu::write_bits(&memory[offset], size,
                    descriptor.format.is_integer() ? numbers.integer(noise()) : from_double(numbers.real(noise()), 32));
  }
  descriptor.memory = &resources.emplace_back(Resource{"the image at " + std::move(name), std::move(memory)}).memory;
}

// Linear filters keep results continuous, so that a small change of a coordinate stays small.
Sampler Inputs::make_sampler() {
  const AddressMode address = noise() % 2 == 0 ? AddressMode::Repeat : AddressMode::MirroredRepeat;
  return {.magnify = Filter::Linear,
          .minify = Filter::Linear,
          .between_levels = Filter::Linear,
          .address = {address, address, address},
          .comparison = Comparison::LessOrEqual};
}

// Without a type, for an address that the shader holds as an integer.
Memory* Inputs::target_for(Id type) {
  Memory*& latest = latest_targets_[type];
  if (latest == nullptr || resources.size() < most_resources)
    latest = add_buffer(formatted("the memory at device address number {}", work.addresses.size() + 1), type);
  return latest;
}

void Inputs::fill(const Unfilled& buffer) {
  Memory& memory = *buffer.memory;
  const NumberSource numbers = numbers_for_next_resource();
  // Another variable or pointer may see more of it than this type does.
  for (size_t offset = 0; offset + 4 <= memory.size(); offset += 4) {
    cpu::write_bits(&memory[offset], 4,
                    recipe_.seed % 2 == 0 ? from_double(numbers.real(noise()), 32) : numbers.integer(noise()));
  }
  if (!buffer.type) return;
  const bool has_addresses = shader_.has_capability(spv::Capability::PhysicalStorageBufferAddresses);
  for (const cpu::Field& field : program_.types.fields(buffer.type, {}, memory.size())) {
    if (field.offset + field.size > memory.size()) continue;
    const bool may_be_address = has_addresses && field.size == 8 && !field.is_float && recipe_.seed % 4 != 3;
    const bool typed = is_pointer(shader_, field.type);
    const bool is_address = (typed || may_be_address) && work.addresses.size() < most_addresses;
    const NumberSource own = memory.size() <= most_settings_bytes
                                 ? numbers.for_part(recipe_, (parts_ << 32) + 1 + field.offset, 8)
                                 : numbers;
    cpu::write_bits(&memory[field.offset], field.size, is_address ? 0 : own.bits(field, noise()));
    if (!is_address) continue;
    work.addresses.push_back({buffer.memory == &work.push_constants ? nullptr : buffer.memory,
                              static_cast<size_t>(field.offset),
                              target_for(typed ? pointee_type(shader_, field.type) : Id{})});
  }
}

}  // namespace sheen::run
