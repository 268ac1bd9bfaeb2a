#include "execute/dispatch/file_resource.h"

#include "execute/device/picture.h"
#include "ir/types.h"
#include "platform/files.h"
#include "support/source_text.h"

namespace sheen {
namespace {

bool is_text_file(const std::string& path) {
  const std::string extension = extension_of(path);
  return path == standard_stream || extension == "txt" || extension == "csv" || extension == "tsv";
}
bool is_png_file(const std::string& path) { return extension_of(path) == "png"; }

}  // namespace

void FileResource::load(const FileResource* other_image) {
  descriptor_.memory = &memory_;
  descriptor_.sampler.address.fill(run::AddressMode::ClampToEdge);
  const DescriptorKind kind = resource_.kind;
  const std::string name = reflection_.describe(resource_);
  const bool is_writable = kind == DescriptorKind::StorageBuffer || kind == DescriptorKind::StorageImage ||
                           kind == DescriptorKind::StorageTexelBuffer;
  if (kind == DescriptorKind::Sampler) {
    if (!(input + output + size + texel_format).empty()) fail("{} is a sampler, which holds no data", name);
  } else if (input.empty() && !is_writable) {
    fail("{} is {}, so it needs --in", name, run::describe(kind));
  } else if (!is_image() && (is_png_file(input) || is_png_file(output))) {
    fail("{} is {}, and only an image can be a PNG", name, run::describe(kind));
  } else {
    if (has_texels()) choose_format();
    if (!has_texels() && !texel_format.empty()) fail("{} is {}, which has no format", name, run::describe(kind));
    is_image() ? load_image(other_image) : load_buffer();
  }
  if (kind == DescriptorKind::Sampler || !descriptor_.format.is_integer())
    descriptor_.sampler.magnify = descriptor_.sampler.minify = run::Filter::Linear;
}

void FileResource::suit_sampler_to(const run::ImageUse& use) {
  run::Sampler& sampler = descriptor_.sampler;
  // Vulkan filters only floats.
  if (is_int(reflection_.shader, reflection_.image_type(reflection_.resource_of(use.image.variable)).operand(0)))
    sampler.magnify = sampler.minify = run::Filter::Nearest;
  if (!use.compares()) return;
  sampler.compare = true;
  sampler.comparison = run::Comparison::LessOrEqual;
}

void FileResource::choose_format() {
  const Shader& shader = reflection_.shader;
  const Inst& image = reflection_.image_type(resource_);
  const Id sampled = image.operand(0);
  std::optional<run::TexelFormat> chosen = run::find_image_format(image.literal(5));
  if (!texel_format.empty()) {
    const std::optional<run::TexelFormat> given = run::find_texel_format(texel_format);
    if (!given) fail("unknown format '{}'; give one such as R8G8B8A8_UNORM or R32_SFLOAT", texel_format);
    if (given->is_integer() != is_int(shader, sampled) || (chosen && chosen->name != given->name)) {
      fail("{} cannot have the format {}", reflection_.describe(resource_), texel_format);
    }
    chosen = given;
  } else if (!chosen) {
    const run::Numeric integers = is_signed(shader, sampled) ? run::Numeric::Sint : run::Numeric::Uint;
    const bool is_wide = is_int(shader, sampled) && bit_width(shader, sampled) == 64;
    chosen = run::find_plain_format(is_wide ? 1 : 4, is_wide ? 64 : 32,
                                    is_int(shader, sampled) ? integers : run::Numeric::Sfloat);
  }
  descriptor_.format = *chosen;
  layout_.element = script::texel_type(*chosen);
}

void FileResource::read_input() {
  memory_ = read_file(input);
  if (is_text_file(input)) {
    memory_ = parse_contents(layout_, memory_, input);
  } else if (memory_.size() < layout_.head.size) {
    fail("{} has {} bytes, but {} takes {}", input, memory_.size(), reflection_.describe(resource_), layout_.head.size);
  } else if (layout_.element.size != 0 && memory_.size() != layout_.size_for(layout_.elements_in(memory_.size()))) {
    fail("{} ends inside an element of {}, each of which takes {} bytes; if it is text, name it .txt", input,
         reflection_.describe(resource_), layout_.element.size);
  }
}

std::vector<uint32_t> FileResource::parse_size() const {
  std::vector<uint32_t> sizes;
  std::string_view rest = size;
  bool ok = true;
  do {
    ok = take_number(rest, sizes.emplace_back()) && sizes.back() > 0;
  } while (ok && take_prefix(rest, "x"));
  if (!ok || !rest.empty()) fail("'{}' is not a size, such as 1024 or 640x480", size);
  return sizes;
}

void FileResource::load_buffer() {
  const std::string name = reflection_.describe(resource_);
  if (!has_texels()) layout_ = block_layout(reflection_, resource_.type, is_text_file(input) || is_text_file(output));
  memory_.resize(layout_.head.size);
  if (!input.empty()) read_input();
  if (!size.empty()) {
    const std::vector<uint32_t> sizes = parse_size();
    if (layout_.element.size == 0) fail("{} has a fixed size", name);
    if (sizes.size() != 1) fail("the size of {} is one number, of elements", name);
    const size_t bytes = layout_.size_for(sizes[0]);
    if (bytes > script::max_buffer_bytes) fail("a buffer can have at most {} bytes", script::max_buffer_bytes);
    if (bytes < memory_.size()) fail("{} has more than the {} elements of {}", input, sizes[0], name);
    memory_.resize(bytes);
  }
  if (layout_.element.size != 0 && input.empty() && size.empty()) fail("{} needs --in or --size", name);
  if (memory_.empty()) fail("{} holds no values for {}", input, name);
}

// Layers come last, and count whole cubes.
void FileResource::set_shape(std::vector<uint32_t> sizes) {
  const Inst& image = reflection_.image_type(resource_);
  const auto dim = static_cast<spv::Dim>(image.literal(0));
  if (image.literal(3) != 0) fail("{} has several samples; bind it from a script", reflection_.describe(resource_));
  run::ImageShape& shape = descriptor_.shape;
  shape = {.dimensions = dim <= spv::Dim::Dim3D ? image.literal(0) + 1 : 2,
           .arrayed = image.literal(2) != 0,
           .cube = dim == spv::Dim::Cube};
  const size_t axes = shape.dimensions + (shape.arrayed ? 1 : 0);
  while (sizes.size() > axes && sizes.back() == 1) sizes.pop_back();
  if (sizes.size() > axes) fail("the size of {} has at most {} numbers", reflection_.describe(resource_), axes);
  sizes.resize(shape.dimensions + 1, 1);
  double bytes = descriptor_.format.size * (shape.cube ? 6 : 1);
  for (const uint32_t count : sizes) bytes *= count;
  if (bytes > script::max_buffer_bytes) fail("an image can have at most {} bytes", script::max_buffer_bytes);
  std::copy_n(sizes.begin(), shape.dimensions, shape.extent.begin());
  shape.layers = sizes.back() * (shape.cube ? 6 : 1);
  if (shape.cube && shape.extent[0] != shape.extent[1]) fail("a cube's faces are square");
}

void FileResource::load_image(const FileResource* other_image) {
  const std::string name = reflection_.describe(resource_);
  std::vector<uint32_t> sizes;
  if (is_png_file(input)) {
    Picture picture = read_png(input, descriptor_.format);
    sizes = {picture.width, picture.height};
    memory_ = std::move(picture.texels);
  } else if (!input.empty()) {
    read_input();
  } else if (other_image) {
    sizes.assign(other_image->descriptor_.shape.extent.begin(), other_image->descriptor_.shape.extent.end());
  }
  if (!size.empty()) sizes = parse_size();
  if (sizes.empty()) fail("{} needs --size", name);
  set_shape(std::move(sizes));
  const size_t texels = descriptor_.shape.texels_before(1);
  if (!input.empty() && memory_.size() != layout_.size_for(texels)) {
    fail("{} has {} texels, but {} has {}", input, layout_.elements_in(memory_.size()), name, texels);
  }
  memory_.resize(layout_.size_for(texels));
}

std::optional<std::array<uint32_t, 3>> FileResource::extent() const {
  if (layout_.element.size == 0) return std::nullopt;
  if (!is_image()) return {{static_cast<uint32_t>(layout_.elements_in(memory_.size())), 1, 1}};
  const run::ImageShape& shape = descriptor_.shape;
  std::array<uint32_t, 3> extent = shape.extent;
  if (shape.layers > 1) extent[shape.dimensions] = shape.layers;
  return extent;
}

std::string FileResource::encode() const {
  if (is_text_file(output)) {
    std::string text = print_contents(layout_, memory_);
    if (extension_of(output) == "csv") std::ranges::replace(text, ' ', ',');
    if (extension_of(output) == "tsv") std::ranges::replace(text, ' ', '\t');
    return text;
  }
  if (!is_png_file(output)) return memory_;
  const uint32_t width = descriptor_.shape.extent[0];
  return encode_png(
      {width, static_cast<uint32_t>(layout_.elements_in(memory_.size()) / width), descriptor_.format, memory_});
}

}  // namespace sheen
