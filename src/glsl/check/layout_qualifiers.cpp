#include "glsl/check/layout_qualifiers.h"

#include <bit>

#include "glsl/check/expressions.h"

namespace sheen::glsl {
namespace {

struct NumberQualifier {
  char name[24];
  LayoutValue LayoutQualifiers::* field;
  uint32_t largest;
  Availability availability = in_every_version;
  StageMask stages = in_stage::any;
};

constexpr auto number_qualifiers = [] {
  using enum Extension;
  using L = LayoutQualifiers;
  constexpr Availability enhanced{440, 0, {ARB_enhanced_layouts}};
  constexpr Availability located{330, 300, {ARB_separate_shader_objects, ARB_explicit_attrib_location}};
  return std::to_array<NumberQualifier>({
      {"binding", &L::binding, 65534, {420, 310, {ARB_shading_language_420pack}}},
      {"location", &L::location, 4094, located},
      {"set", &L::set, 62},
      {"offset", &L::offset, INT32_MAX},
      {"constant_id", &L::constant_id, INT32_MAX},
      {"align", &L::align, INT32_MAX},
      {"component", &L::component, 3, enhanced},
      {"index", &L::index, 1, {330, 310, located.extensions}, in_stage::fragment},
      {"input_attachment_index", &L::input_attachment_index, 254},
      {"buffer_reference_align", &L::buffer_reference_align, INT32_MAX, with_extension(EXT_buffer_reference)},
      {"descriptor_stride", &L::descriptor_stride, INT32_MAX, with_extension(EXT_descriptor_heap)},
      {"xfb_buffer", &L::xfb_buffer, 14, enhanced, in_stage::vertex_processing},
      {"xfb_offset", &L::xfb_offset, 8190, enhanced, in_stage::vertex_processing},
      {"xfb_stride", &L::xfb_stride, 16382, enhanced, in_stage::vertex_processing},
      {"stream", &L::stream, 254, {150, 0}, in_stage::geometry},
  });
}();

struct ShaderQualifier {
  char name[40];
  StageMask stages;
  ShaderSetting setting;
  uint32_t which = 0;
  Availability availability = in_every_version;
};

constexpr auto shader_qualifiers = [] {
  using enum Extension;
  using enum ShaderSetting;
  using namespace in_stage;
  using M = spv::ExecutionMode;
  using P = glsl::Primitive;
  constexpr auto of = [](auto which) { return static_cast<uint32_t>(which); };
  constexpr Availability sized{430, 310, {ARB_compute_shader}};
  constexpr Availability depth{420, 0, {ARB_conservative_depth, EXT_conservative_depth}};
  constexpr Availability interlock = with_extension(ARB_fragment_shader_interlock);
  constexpr Availability tile = with_extension(EXT_shader_tile_image);
  constexpr Availability quad = with_extension(EXT_shader_quad_control);
  constexpr Availability derivatives = with_extension(KHR_compute_shader_derivatives, NV_compute_shader_derivatives);
  return std::to_array<ShaderQualifier>({
      {"local_size_x", workgroups, LocalSize, 0, sized},
      {"local_size_y", workgroups, LocalSize, 1, sized},
      {"local_size_z", workgroups, LocalSize, 2, sized},
      {"local_size_x_id", workgroups, LocalSizeId, 0, sized},
      {"local_size_y_id", workgroups, LocalSizeId, 1, sized},
      {"local_size_z_id", workgroups, LocalSizeId, 2, sized},
      {"vertices", control, Vertices},
      {"max_vertices", geometry | mesh, Vertices},
      {"max_primitives", mesh, Primitives},
      {"num_views", vertex, Views, 0, with_extension(OVR_multiview, OVR_multiview2)},
      {"invocations", geometry, Invocations, 0, {400, 310, {ARB_gpu_shader5}}},
      {"points", geometry | mesh, Primitive, of(P::Points)},
      {"lines", geometry | mesh, Primitive, of(P::Lines)},
      {"triangles", geometry | mesh | evaluation, Primitive, of(P::Triangles)},
      {"lines_adjacency", geometry, Primitive, of(P::LinesAdjacency)},
      {"triangles_adjacency", geometry, Primitive, of(P::TrianglesAdjacency)},
      {"line_strip", geometry, Primitive, of(P::LineStrip)},
      {"triangle_strip", geometry, Primitive, of(P::TriangleStrip)},
      {"quads", evaluation, Primitive, of(P::Quads)},
      {"isolines", evaluation, Primitive, of(P::Isolines)},
      {"equal_spacing", evaluation, Mode, of(M::SpacingEqual)},
      {"fractional_even_spacing", evaluation, Mode, of(M::SpacingFractionalEven)},
      {"fractional_odd_spacing", evaluation, Mode, of(M::SpacingFractionalOdd)},
      {"cw", evaluation, Mode, of(M::VertexOrderCw)},
      {"ccw", evaluation, Mode, of(M::VertexOrderCcw)},
      {"point_mode", evaluation, Mode, of(M::PointMode)},
      {"early_fragment_tests", fragment, Mode, of(M::EarlyFragmentTests), {420, 310, {ARB_shader_image_load_store}}},
      {"post_depth_coverage", fragment, Mode, of(M::PostDepthCoverage),
       with_extension(ARB_post_depth_coverage, EXT_post_depth_coverage)},
      {"origin_upper_left", fragment, Mode, of(M::OriginUpperLeft), {150, 0, {ARB_fragment_coord_conventions}}},
      {"pixel_center_integer", fragment, Mode, of(M::PixelCenterInteger), {150, 0, {ARB_fragment_coord_conventions}}},
      {"depth_any", fragment, Mode, of(M::DepthReplacing), depth},
      {"depth_greater", fragment, Mode, of(M::DepthGreater), depth},
      {"depth_less", fragment, Mode, of(M::DepthLess), depth},
      {"depth_unchanged", fragment, Mode, of(M::DepthUnchanged), depth},
      {"pixel_interlock_ordered", fragment, Mode, of(M::PixelInterlockOrderedEXT), interlock},
      {"pixel_interlock_unordered", fragment, Mode, of(M::PixelInterlockUnorderedEXT), interlock},
      {"sample_interlock_ordered", fragment, Mode, of(M::SampleInterlockOrderedEXT), interlock},
      {"sample_interlock_unordered", fragment, Mode, of(M::SampleInterlockUnorderedEXT), interlock},
      {"non_coherent_color_attachment_readext", fragment, Mode, of(M::NonCoherentColorAttachmentReadEXT), tile},
      {"non_coherent_depth_attachment_readext", fragment, Mode, of(M::NonCoherentDepthAttachmentReadEXT), tile},
      {"non_coherent_stencil_attachment_readext", fragment, Mode, of(M::NonCoherentStencilAttachmentReadEXT), tile},
      {"full_quads", fragment, Mode, of(M::RequireFullQuadsKHR), quad},
      {"quad_derivatives", any, Mode, of(M::QuadDerivativesKHR), quad},
      {"derivative_group_quadsnv", compute, Mode, of(M::DerivativeGroupQuadsKHR), derivatives},
      {"derivative_group_linearnv", compute, Mode, of(M::DerivativeGroupLinearKHR), derivatives},
      {"derivative_group_quadskhr", workgroups, Mode, of(M::DerivativeGroupQuadsKHR), derivatives},
      {"derivative_group_linearkhr", workgroups, Mode, of(M::DerivativeGroupLinearKHR), derivatives},
      {"primitive_culling", any, PrimitiveCulling, 0, with_extension(EXT_ray_flags_primitive_culling)},
  });
}();

constexpr char blend_equations[][16] = {"multiply",       "screen",     "overlay",        "darken",
                                        "lighten",        "colordodge", "colorburn",      "hardlight",
                                        "softlight",      "difference", "exclusion",      "hsl_hue",
                                        "hsl_saturation", "hsl_color",  "hsl_luminosity", "all_equations"};

// In the order of spv::ImageFormat.
constexpr auto image_formats = [] {
  using enum Base;
  return std::to_array<FormatFacts>({
      {"", None},
      {"rgba32f", Float, true},
      {"rgba16f", Float, true},
      {"r32f", Float, true},
      {"rgba8", Float, true},
      {"rgba8_snorm", Float, true},
      {"rg32f", Float},
      {"rg16f", Float},
      {"r11f_g11f_b10f", Float},
      {"r16f", Float},
      {"rgba16", Float},
      {"rgb10_a2", Float},
      {"rg16", Float},
      {"rg8", Float},
      {"r16", Float},
      {"r8", Float},
      {"rgba16_snorm", Float},
      {"rg16_snorm", Float},
      {"rg8_snorm", Float},
      {"r16_snorm", Float},
      {"r8_snorm", Float},
      {"rgba32i", Int, true},
      {"rgba16i", Int, true},
      {"rgba8i", Int, true},
      {"r32i", Int, true},
      {"rg32i", Int},
      {"rg16i", Int},
      {"rg8i", Int},
      {"r16i", Int},
      {"r8i", Int},
      {"rgba32ui", Uint, true},
      {"rgba16ui", Uint, true},
      {"rgba8ui", Uint, true},
      {"r32ui", Uint, true},
      {"rgb10_a2ui", Uint},
      {"rg32ui", Uint},
      {"rg16ui", Uint},
      {"rg8ui", Uint},
      {"r16ui", Uint},
      {"r8ui", Uint},
      {"r64ui", Uint64},
      {"r64i", Int64},
  });
}();
static_assert(image_formats.size() == static_cast<size_t>(spv::ImageFormat::R64i) + 1);

template <class Table>
const typename Table::value_type* find_layout_word(const Table& table, std::string_view word) {
  for (const auto& row : table) {
    if (row.name[0] == word[0] && word == row.name) return &row;
  }
  return nullptr;
}

class LayoutItemReader {
 public:
  LayoutItemReader(Checker& checker, const syntax::NamedValue& item, WrittenQualifiers& written)
      : checker_(checker), item_(item), written_(written), spelling_(checker.names[item.name]), word_(spelling_) {
    for (char& letter : word_) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter | 0x20) : letter;
  }

  void read() {
    if (word_.empty()) return;
    if (const NumberQualifier* number = find_layout_word(number_qualifiers, word_)) {
      read_number(*number);
    } else if (const ShaderQualifier* setting = find_layout_word(shader_qualifiers, word_)) {
      read_setting(*setting);
    } else if (!read_block_word() && !read_format() && !read_blend_equation()) {
      report_unknown();
    } else if (item_.value != nullptr) {
      error("'{}' takes no value");
    }
  }

 private:
  void error(fmt::format_string<const std::string_view&> pattern) {
    checker_.messages.error(item_.location, pattern, spelling_);
  }

  bool require(const Availability& availability, StageMask stages = in_stage::any) {
    if (includes(stages, checker_.dialect.stage))
      return require_word(checker_.dialect, availability, item_.location, spelling_);
    checker_.messages.error(item_.location, "'{}' does not apply to {}", spelling_,
                            shader_noun(checker_.dialect.stage));
    return false;
  }

  // After a mistake it gives `least`, so that the qualifier is not also missed.
  uint32_t value_between(uint32_t least, uint32_t largest) {
    if (item_.value == nullptr) {
      checker_.messages.error(item_.location, "'{0}' needs a value, as in '{0} = 1'", spelling_);
      return least;
    }
    if (item_.value->kind != syntax::ExpressionKind::Literal && item_.value->kind != syntax::ExpressionKind::Error) {
      require_available(checker_.dialect, {440, 0, {Extension::ARB_enhanced_layouts}}, item_.value->location,
                        "an expression in a layout qualifier");
    }
    const int64_t value = check_known_integer(checker_, *item_.value, "a layout qualifier's value").value_or(least);
    if (value >= least && value <= largest) return static_cast<uint32_t>(value);
    checker_.messages.error(item_.value->location, "'{}' is {}, and must be from {} to {}", spelling_, value, least,
                            largest);
    return least;
  }

  void read_number(const NumberQualifier& row) {
    const bool is_alignment = word_.ends_with("align") || word_ == "descriptor_stride";
    const uint32_t value = value_between(is_alignment ? 1 : 0, row.largest);
    if (!require(row.availability, row.stages) && row.stages != in_stage::any) return;
    if (is_alignment && !std::has_single_bit(value)) {
      error("'{}' must be a power of two");
      return;
    }
    written_.given.layout.*row.field = value;
    checker_.modes.transform_feedback |= word_.starts_with("xfb");
    checker_.modes.several_streams |= word_ == "stream" && value > 0;
  }

  void read_setting(const ShaderQualifier& row) {
    uint32_t value = 0;
    if (row.setting >= ShaderSetting::LocalSize && row.setting <= ShaderSetting::Invocations) {
      const bool may_be_zero = row.setting == ShaderSetting::LocalSizeId || word_.starts_with("max");
      value = value_between(may_be_zero ? 0 : 1, INT32_MAX);
    } else if (item_.value != nullptr) {
      error("'{}' takes no value");
    }
    if (require(row.availability, row.stages))
      written_.shader_layout.push_back({row.setting, row.which, value, item_.name, item_.location});
  }

  bool read_block_word() {
    LayoutQualifiers& layout = written_.given.layout;
    if (word_ == "std140") {
      layout.packing = Packing::Std140;
    } else if (word_ == "std430") {
      require({430, 310, {Extension::EXT_scalar_block_layout, Extension::ARB_shader_storage_buffer_object}});
      layout.packing = Packing::Std430;
    } else if (word_ == "scalar") {
      require(with_extension(Extension::EXT_scalar_block_layout));
      layout.packing = Packing::Scalar;
    } else if (word_ == "shared" || word_ == "packed") {
      error("Vulkan has no '{}' layout; use 'std140' or 'std430'");
    } else if (word_ == "row_major" || word_ == "column_major") {
      layout.order = word_ == "row_major" ? MatrixOrder::RowMajor : MatrixOrder::ColumnMajor;
    } else if (word_ == "push_constant") {
      layout.push_constant = true;
    } else if (word_ == "shaderrecordext" || word_ == "shaderrecordnv") {
      layout.shader_record = true;
      require(with_extension(word_.ends_with("nv") ? Extension::NV_ray_tracing : Extension::EXT_ray_tracing),
              in_stage::ray_tracing);
    } else if (word_ == "descriptor_heap") {
      require(with_extension(Extension::EXT_descriptor_heap));
      layout.descriptor_heap = true;
    } else if (word_ == "buffer_reference") {
      require(with_extension(Extension::EXT_buffer_reference));
      layout.buffer_reference = checker_.modes.storage_buffer_class = checker_.modes.physical_addresses = true;
    } else {
      return false;
    }
    return true;
  }

  bool read_format() {
    const FormatFacts* format = find_layout_word(image_formats, word_);
    if (format == nullptr) return false;
    if (!format->in_es && bit_width(format->base) != 64) require({100, 0});
    written_.given.layout.format = static_cast<spv::ImageFormat>(format - image_formats.data());
    return true;
  }

  bool read_blend_equation() {
    constexpr std::string_view prefix = "blend_support_";
    if (!word_.starts_with(prefix)) return false;
    for (const char* equation : blend_equations) {
      if (std::string_view(word_).substr(prefix.size()) != equation) continue;
      if (require({0, 320, {Extension::KHR_blend_equation_advanced}}, in_stage::fragment))
        written_.shader_layout.push_back({ShaderSetting::Blending, 0, 0, item_.name, item_.location});
      return true;
    }
    return false;
  }

  void report_unknown() {
    NearestSpelling nearest(word_);
    for (const NumberQualifier& row : number_qualifiers) nearest.consider(row.name);
    for (const ShaderQualifier& row : shader_qualifiers) nearest.consider(row.name);
    for (const FormatFacts& row : image_formats) nearest.consider(row.name);
    for (const char* word : {"std140", "std430", "scalar", "row_major", "column_major", "push_constant",
                             "shaderRecordEXT", "buffer_reference"})
      nearest.consider(word);
    error("'{}' is not a layout qualifier");
    checker_.messages.did_you_mean(nearest.best());
    written_.is_misread = true;
  }

  Checker& checker_;
  const syntax::NamedValue& item_;
  WrittenQualifiers& written_;
  const std::string_view spelling_;
  std::string word_;  // case does not matter
};

}  // namespace

void read_layout_item(Checker& checker, const syntax::NamedValue& item, WrittenQualifiers& written) {
  LayoutItemReader(checker, item, written).read();
}

const FormatFacts& facts_of(spv::ImageFormat format) { return image_formats[static_cast<size_t>(format)]; }

}  // namespace sheen::glsl
