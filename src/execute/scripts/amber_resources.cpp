// AmberScript's structs, buffers, images and samplers.

#include <bit>
#include <utility>

#include "execute/device/picture.h"
#include "execute/scripts/amber_parser.h"
#include "platform/files.h"
#include "support/bits.h"
#include "support/source_text.h"

namespace sheen::script {
namespace {

constexpr uint32_t max_struct_bytes = 1 << 20;

struct Member {
  DataType type;
  uint32_t used = 0;  // a scalar may follow the third lane of a vector
  std::optional<uint32_t> offset;
};

// Until its END, a struct's size is where its last member ends.
void append_member(Reader& in, DataType& whole, const Member& member) {
  const uint32_t offset = member.offset.value_or(aligned_to(whole.size, member.type.alignment));
  if (offset < whole.size) in.reject("the member overlaps the one before it, which ends at {}", whole.size);
  whole.size = offset + member.used;
  if (whole.size > max_struct_bytes) in.reject("a struct can have at most {} bytes", max_struct_bytes);
  whole.alignment = std::max(whole.alignment, member.type.alignment);
  in.spend_on_copy(member.type.fields);
  for (Field field : member.type.fields) {
    field.offset += offset;
    whole.fields.push_back(field);
  }
}

// Reads values up to END or, without `start`, to the end of the text.
run::Memory read_data(Reader& in, const DataType& type, std::optional<uint32_t> start) {
  run::Memory bytes;
  size_t count = 0;
  for (; start ? !in.take_end("DATA", *start) : in.next_statement(); ++count) {
    in.grow(bytes, type.size_for(count + 1));
    const Field field = type.field(count);
    store_field(bytes, field, in.value(field.type).bits);
  }
  if (count % type.fields.size() != 0) {
    in.reject("there are {} values, but each element takes {}", count, type.fields.size());
  }
  return bytes;
}

// Amber pads three channels to four, like any other vec3.
DataType padded_texel_type(const run::TexelFormat& format) {
  DataType type = texel_type(format);
  type.size = type.alignment;
  return type;
}

}  // namespace

void AmberParser::parse_struct() {
  std::array<DataType, 2>& layouts = structs_.add(in_);
  const uint32_t stride = in_.take("STRIDE") ? in_.count("a stride", 1, max_struct_bytes) : 0;
  in_.end_statement();
  while (!in_.take_end("STRUCT", statement_line_)) {
    const std::optional<NumericShape> shape = amber_shape(in_.peek());
    const std::array<DataType, 2>* inner = shape ? nullptr : &structs_.find(in_);
    if (inner == &layouts) in_.reject("a struct cannot hold itself");
    if (shape) in_.word("a type");
    in_.word("a name for the member");
    std::array<std::optional<uint32_t>, 3> options;
    auto& [offset, array_stride, matrix_stride] = options;
    while (!in_.at_end()) {
      const size_t option = in_.choice({"OFFSET", "ARRAY_STRIDE", "MATRIX_STRIDE"});
      options[option] = in_.count("a number of bytes", 0, max_struct_bytes);
    }
    if (array_stride && !(shape && shape->in_array)) in_.reject("only an array has an ARRAY_STRIDE");
    if (matrix_stride && !(shape && shape->columns > 1)) in_.reject("only a matrix has a MATRIX_STRIDE");
    if (matrix_stride && *matrix_stride < shape->rows * shape->number.width / 8) in_.reject("the columns overlap");

    for (size_t layout = 0; layout < layouts.size(); ++layout) {
      Member member{inner ? (*inner)[layout] : lay_out(*shape, static_cast<Layout>(layout), matrix_stride.value_or(0))};
      const uint32_t end = member.type.fields.back().offset + member.type.fields.back().size();
      const bool is_plain = shape && shape->columns == 1 && !shape->in_array;
      member.used = is_plain ? end : std::max(end, array_stride.value_or(member.type.size));
      member.offset = offset;
      // An OFFSET may suit only the tighter layout.
      if (layout > 0 && offset) layouts[layout].size = std::min(layouts[layout].size, *offset);
      append_member(in_, layouts[layout], member);
    }
  }
  if (layouts[0].fields.empty()) in_.reject_line(statement_line_, "the struct has no members");
  if (stride != 0 && stride < layouts[0].size) in_.reject_line(statement_line_, "the members do not fit in the STRIDE");
  layouts[1].alignment = aligned_to(layouts[1].alignment, 16);
  for (DataType& type : layouts) {
    for (const Field& field : type.fields) type.size = std::max(type.size, field.offset + field.size());
    type.size = stride >= type.size ? stride : aligned_to(type.size, type.alignment);
  }
}

run::TexelFormat AmberParser::parse_format() {
  const std::string_view name = in_.word("a format");
  const std::optional<run::TexelFormat> format = run::find_texel_format(name);
  if (!format) in_.reject("unknown format '{}'", name);
  return *format;
}

DataType AmberParser::parse_data_type() {
  const std::string_view name = in_.word("a type");
  const std::optional<NumericShape> shape = amber_shape(name);
  const std::optional<run::TexelFormat> format = run::find_texel_format(name);
  if (!shape && !format && !structs_.things.contains(name)) in_.reject("unknown type '{}'", name);
  const Layout layout = in_.take("STD140") ? Layout::Std140 : Layout::Std430;
  if (layout == Layout::Std430) in_.take("STD430");
  if (shape) return lay_out(*shape, layout);
  return format ? padded_texel_type(*format) : structs_.things[name][static_cast<size_t>(layout)];
}

void AmberParser::parse_buffer(bool is_image) {
  Buffer& buffer = script_.buffers.emplace_back(Buffer{.name = std::string(in_.peek())});
  buffers_.add(in_) = &buffer;
  const bool has_format = in_.peek() == "FORMAT";
  if (!is_image && !take_element_type(buffer)) in_.reject_unexpected("DATA_TYPE or FORMAT");
  if (!is_image && in_.take("SIZE")) {
    allocate(buffer, in_.count("a number of elements"));
  } else {
    parse_image_settings(buffer);
  }
  if (is_image && buffer.bytes.empty()) in_.reject_unexpected("WIDTH");
  if (in_.at_end() && (has_format || !buffer.bytes.empty())) return in_.end_statement();
  parse_initializer(buffer);
}

bool AmberParser::take_element_type(Buffer& buffer) {
  if (in_.take("FORMAT")) {
    buffer.type = padded_texel_type(parse_format());
  } else if (in_.take("DATA_TYPE")) {
    buffer.type = parse_data_type();
    in_.spend_on_copy(buffer.type.fields);
  }
  return !buffer.type.fields.empty();
}

// They come in any order, and for an IMAGE the type is one of them.
void AmberParser::parse_image_settings(Buffer& buffer) {
  constexpr auto axis_names = std::to_array<std::string_view>({"WIDTH", "HEIGHT", "DEPTH"});
  run::ImageShape shape{.dimensions = 0};
  std::array<bool, 3> has_axis{};
  uint32_t axes = 0;
  while (true) {
    const auto axis = static_cast<uint32_t>(std::ranges::find(axis_names, in_.peek()) - axis_names.begin());
    if (axis < axis_names.size()) {
      in_.word("an axis");
      shape.extent[axis] = in_.count("a size in texels", 1);
      has_axis[axis] = true;
      axes = std::max(axes, axis + 1);
    } else if (in_.take("MIP_LEVELS")) {
      shape.levels = in_.count("a number of levels", 1, 32);
    } else if (in_.take("SAMPLES")) {
      shape.samples = in_.count("a number of samples", 1, 64);
      if (!std::has_single_bit(shape.samples)) in_.reject("the number of samples must be a power of two");
    } else if (in_.peek().starts_with("DIM_")) {
      shape.dimensions = static_cast<uint32_t>(in_.choice({"DIM_1D", "DIM_2D", "DIM_3D"})) + 1;
    } else if (!buffer.type.fields.empty()) {
      break;
    } else if (!take_element_type(buffer)) {
      in_.reject_unexpected("DATA_TYPE or FORMAT");
    }
  }
  for (uint32_t axis = 0; axis < std::max(axes, shape.dimensions); ++axis) {
    if (!has_axis[axis]) in_.reject_unexpected(axis_names[axis]);
  }
  if (shape.dimensions == 0) shape.dimensions = std::max(axes, 2U);
  for (uint32_t axis = shape.dimensions; axis < axes; ++axis) {
    if (shape.extent[axis] > 1) in_.reject("the image has more sizes than its {} dimensions", shape.dimensions);
  }
  if (shape.samples > 1 && (shape.levels > 1 || shape.dimensions != 2)) {
    in_.reject("an image with several samples has two dimensions and one level");
  }
  buffer.shape = shape;  // without a width, it waits for a file or a pipeline to give it one
  if (axes == 0) return;
  allocate(buffer, 1.0 * shape.extent[0] * shape.extent[1] * shape.extent[2] * shape.samples);
  if (std::cmp_greater(shape.levels, std::bit_width(std::ranges::max(shape.extent))))
    in_.reject("the image is too small for its levels");
}

void AmberParser::allocate(Buffer& buffer, double elements) {
  // Too many elements to count exactly are too many to hold.
  if (elements > max_buffer_bytes) in_.spend(elements);
  const size_t count = buffer.shape ? buffer.shape->texels_before(buffer.shape->levels) : static_cast<size_t>(elements);
  buffer.bytes.clear();
  in_.grow(buffer.bytes, count * buffer.type.size);
}

void AmberParser::parse_initializer(Buffer& buffer) {
  enum : size_t { Data, File, Fill, Series };
  const size_t form = in_.choice({"DATA", "FILE", "FILL", "SERIES_FROM"});
  if (form == Data) return set_contents(buffer, read_data(in_, buffer.type, statement_line_));
  if (form == File) return parse_file_initializer(buffer);
  if (buffer.bytes.empty() && buffer.shape) in_.reject("the buffer needs a SIZE before this");

  // Each field reads the numbers in its own type.
  struct Progression {
    uint64_t first = 0;
    uint64_t step = 0;
  };
  const DataType& type = buffer.type;
  std::map<std::pair<NumberType::Kind, uint32_t>, Progression> by_type;
  std::vector<Progression> by_field;
  for (const Field& field : type.fields) {
    const auto [known, is_new] = by_type.try_emplace({field.type.kind, field.type.width});
    if (is_new) {
      Reader ahead = in_;
      known->second.first = ahead.value(field.type).bits;
      if (form == Series) ahead.expect("INC_BY");
      if (form == Series) known->second.step = ahead.value(field.type).bits;
    }
    by_field.push_back(known->second);
  }
  double real = in_.real("a number");
  const double step = form == Series && in_.take("INC_BY") ? in_.real("a number") : 0;
  in_.end_statement();
  size_t index = 0;
  const size_t size = buffer.bytes.size();
  // The rest is copied. Narrow integers wrap around.
  const auto is_narrow = [](const Field& field) { return !field.type.is_float() && field.type.width <= 16; };
  const size_t period = form == Fill ? 1 : std::ranges::all_of(type.fields, is_narrow) ? 1 << 16 : size;
  const size_t computed = std::min(period * type.size, size);
  for (uint32_t start = 0; start + type.size <= computed; start += type.size) {
    for (size_t which = 0; which < by_field.size(); ++which, ++index, real += step) {
      const Field field{start + type.fields[which].offset, type.fields[which].type};
      const bool sums_floats = form == Series && field.type.is_float();
      store_field(
          buffer.bytes, field,
          sums_floats ? from_double(real, field.type.width) : by_field[which].first + index * by_field[which].step);
    }
  }
  for (size_t done = computed; done < size; done *= 2)
    std::copy_n(buffer.bytes.begin(), std::min(done, size - done), &buffer.bytes[done]);
}

void AmberParser::parse_file_initializer(Buffer& buffer) {
  enum : size_t { Text, Binary, Png };
  const size_t form = extension_of(in_.peek()) == "png" ? Png : in_.choice({"TEXT", "BINARY", "PNG"});
  const std::string path = take_path();
  std::string bytes = read_named_file(path);
  if (form == Text) {
    const std::string text = clean_text(bytes);
    Reader file = in_.in_file(path, text);
    bytes = read_data(file, buffer.type, std::nullopt);
  } else if (form == Png) {
    if (!buffer.type.format || buffer.type.format->size != buffer.type.size) in_.reject("a PNG cannot fill this type");
    Picture picture = read_png(path, buffer.type.format);
    buffer.shape = {.extent = {picture.width, picture.height, 1}, .levels = buffer.shape ? buffer.shape->levels : 1};
    allocate(buffer, 1.0 * picture.width * picture.height);
    bytes = std::move(picture.texels);
  } else if (bytes.size() % buffer.type.size != 0) {
    in_.reject("the file has {} bytes, but each element takes {}", bytes.size(), buffer.type.size);
  }
  if (buffer.bytes.empty()) in_.spend(static_cast<double>(bytes.size()));
  in_.end_statement();
  set_contents(buffer, std::move(bytes));
}

// Data decides the size of a buffer, but must suit the size of an image.
void AmberParser::set_contents(Buffer& buffer, run::Memory bytes) {
  if (buffer.bytes.empty()) buffer.shape.reset();
  if (buffer.shape) {
    const size_t texels = bytes.size() / buffer.type.size;
    if (texels != buffer.shape->texels_before(1) && bytes.size() != buffer.bytes.size()) {
      in_.reject_line(statement_line_, formatted("the image has {} texels, but its data has {}",
                                                 buffer.shape->texels_before(1), texels));
    }
    bytes.resize(buffer.bytes.size());
  }
  buffer.bytes = std::move(bytes);
}

void AmberParser::parse_sampler() {
  run::Sampler& sampler = samplers_.add(in_);
  sampler.max_lod = 1;
  while (!in_.at_end()) {
    const std::string_view key = in_.word("a setting");
    if (key == "MAG_FILTER" || key == "MIN_FILTER") {
      (key == "MAG_FILTER" ? sampler.magnify : sampler.minify) =
          static_cast<run::Filter>(in_.choice({"nearest", "linear"}));
    } else if (key == "ADDRESS_MODE_U" || key == "ADDRESS_MODE_V" || key == "ADDRESS_MODE_W") {
      const size_t mode = in_.choice({"repeat", "mirrored_repeat", "clamp_to_edge", "clamp_to_border",
                                      "mirrored_clamp_to_edge", "mirror_clamp_to_edge"});
      sampler.address[key.back() - 'U'] = static_cast<run::AddressMode>(std::min<size_t>(mode, 4));
    } else if (key == "BORDER_COLOR") {
      sampler.border =
          static_cast<run::Border>(in_.choice({"float_transparent_black", "int_transparent_black", "float_opaque_black",
                                               "int_opaque_black", "float_opaque_white", "int_opaque_white"}));
    } else if (key == "MIN_LOD" || key == "MAX_LOD") {
      (key == "MIN_LOD" ? sampler.min_lod : sampler.max_lod) = static_cast<float>(in_.real("a level"));
    } else if (key == "NORMALIZED_COORDS" || key == "UNNORMALIZED_COORDS") {
      sampler.normalized = key == "NORMALIZED_COORDS";
    } else if (key == "COMPARE") {
      sampler.compare = in_.choice({"off", "on"}) == 1;
    } else if (key == "COMPARE_OP") {
      sampler.comparison = static_cast<run::Comparison>(in_.choice(
          {"never", "less", "equal", "less_or_equal", "greater", "not_equal", "greater_or_equal", "always"}));
    } else {
      in_.reject("a sampler has no setting '{}'", key);
    }
  }
  if (!sampler.normalized) sampler.min_lod = sampler.max_lod = 0;
  if (!(sampler.min_lod <= sampler.max_lod)) in_.reject("MIN_LOD is above MAX_LOD");
  in_.end_statement();
}

}  // namespace sheen::script
