#include "glsl/check/layout_rules.h"

#include "glsl/check/layout_qualifiers.h"

namespace sheen::glsl {
namespace {

// Reports the layout qualifiers that no rule has allowed.
class LayoutAllowance {
 public:
  explicit LayoutAllowance(const WrittenQualifiers& written) : written_(written), rest_(written.given.layout) {}

  template <class... Fields>
  void allow_if(bool is_allowed, Fields LayoutQualifiers::*... fields) {
    if (is_allowed) ((rest_.*fields = {}), ...);
  }

  void report_rest(Checker& checker, std::string_view place) const {
    const auto report = [&](bool is_given, std::string_view word) {
      if (is_given) checker.messages.error(written_.first_layout->location, "{} does not apply to {}", word, place);
    };
    const auto has = [](LayoutValue value) { return static_cast<bool>(value); };
    report(has(rest_.location), "'location'");
    report(has(rest_.component), "'component'");
    report(has(rest_.index), "'index'");
    report(has(rest_.set), "'set'");
    report(has(rest_.binding), "'binding'");
    report(has(rest_.offset), "'offset'");
    report(has(rest_.align), "'align'");
    report(has(rest_.input_attachment_index), "'input_attachment_index'");
    report(has(rest_.constant_id), "'constant_id'");
    report(rest_.xfb_buffer || rest_.xfb_offset || rest_.xfb_stride, "transform feedback");
    report(has(rest_.stream), "'stream'");
    report(has(rest_.buffer_reference_align), "'buffer_reference_align'");
    report(rest_.format != spv::ImageFormat::Unknown, "an image format");
    report(rest_.packing != Packing::None, "a packing");
    report(rest_.order != MatrixOrder::None, "a matrix order");
    report(rest_.push_constant, "'push_constant'");
    report(rest_.shader_record, "'shaderRecordEXT'");
    report(rest_.buffer_reference, "'buffer_reference'");
    report(rest_.descriptor_heap, "'descriptor_heap'");
    report(has(rest_.descriptor_stride), "'descriptor_stride'");
  }
  bool has_rest() const { return rest_ != LayoutQualifiers{}; }

 private:
  const WrittenQualifiers& written_;
  LayoutQualifiers rest_;
};

// An array of one level, and not of textures that come with their samplers.
bool can_lie_in_heap(const Variable& variable) {
  if (!variable.type->is_array() || (variable.storage() != Storage::Uniform && variable.storage() != Storage::Buffer))
    return false;
  const Type* element = variable.type->element;
  return element->is_block() || (element->is_opaque() && element->kind != TypeKind::SampledTexture);
}

bool is_stage_interface(Storage storage) { return storage == Storage::Input || storage == Storage::Output; }

void check_component(Checker& checker, const LayoutQualifiers& layout, const Type* type, Location location) {
  if (!layout.component || type->is_error()) return;
  type = without_arrays(type);
  const uint32_t step = bit_width(type->base) == 64 ? 2 : 1;
  if (!type->is_scalar_or_vector()) {
    checker.messages.error(location, "'component' applies only to scalars, vectors and arrays of them");
  } else if (*layout.component % step != 0 || *layout.component + type->rows * step > 4) {
    checker.messages.error(location, "'{}' cannot start at component {} of a location", type_name(checker.names, type),
                           *layout.component);
  }
}

void check_location_version(Checker& checker, const Variable& variable) {
  const Dialect& dialect = checker.dialect;
  const Storage storage = variable.storage();
  if (storage == Storage::Uniform) {
    require_available(dialect, {430, 310, {Extension::ARB_explicit_uniform_location}}, variable.location,
                      "a location on a uniform");
  } else if (is_stage_interface(storage) &&
             dialect.stage != (storage == Storage::Input ? Stage::Vertex : Stage::Fragment)) {
    require_available(dialect, {410, 310, {Extension::ARB_separate_shader_objects}}, variable.location,
                      "a location between stages");
  }
}

void check_required_layout(Checker& checker, const Variable& variable) {
  const LayoutQualifiers& layout = variable.qualifiers.layout;
  const GlslOptions& options = checker.compilation.options;
  const Storage storage = variable.storage();
  const Type* element = without_arrays(variable.type);
  const auto report = [&](std::string_view needed) {
    checker.messages.error(variable.location, "'{}' needs `layout({} = ...)`",
                           checker.names[element->is_block() ? element->structure->name : variable.name], needed);
  };
  const Qualifiers& first =
      element->is_block() && !element->members().empty() ? element->members()[0].qualifiers : variable.qualifiers;
  const bool is_placed = layout.location || first.layout.location || first.decorations != nullptr ||
                         variable.qualifiers.decorations != nullptr || variable.qualifiers.has(Qualifier::PerTask);
  if ((is_stage_interface(storage) && !is_placed && !options.auto_locations) ||
      (storage == Storage::TileImage && !layout.location) || (!layout.location && (layout.component || layout.index)))
    report("location");
  const bool is_descriptor = element->is_block() || (element->is_opaque() && element->kind <= TypeKind::SubpassInput);
  if ((storage == Storage::Uniform || storage == Storage::Buffer) && is_descriptor && !layout.binding &&
      !layout.descriptor_heap && !layout.buffer_reference && !options.auto_bindings)
    report("binding");
  if (element->kind == TypeKind::SubpassInput && !layout.input_attachment_index &&
      (variable.type->is_array() ||
       !checker.dialect.enabled(Extension::EXT_optional_input_attachment_index, variable.location)))
    report("input_attachment_index");
}

}  // namespace

void check_image_format(Checker& checker, const Variable& image) {
  const Type* type = without_arrays(image.type);
  const FormatFacts& format = facts_of(type->image.format);
  if (type->image.format == spv::ImageFormat::Unknown) {
    if (!image.qualifiers.has(Qualifier::WriteOnly) && image.storage() == Storage::Uniform)
      checker.dialect.require(image.location, {Extension::EXT_shader_image_load_formatted},
                              "an image that has no format and is not 'writeonly'");
  } else if (format.base != type->base) {
    checker.messages.error(image.location, "the format '{}' does not suit '{}'", format.name,
                           type_name(checker.names, type));
  } else if (checker.dialect.es && !std::string_view(format.name).starts_with("r32") && bit_width(format.base) != 64 &&
             !image.qualifiers.has(Qualifier::ReadOnly | Qualifier::WriteOnly)) {
    checker.messages.error(image.location, "in GLSL ES, an image of format '{}' must be 'readonly' or 'writeonly'",
                           format.name);
  }
}

void check_layout_of_global(Checker& checker, const WrittenQualifiers& written, const Variable& variable) {
  using L = LayoutQualifiers;
  const Storage storage = variable.storage();
  const Type* element = without_arrays(variable.type);
  const bool is_block = element->is_block();
  const bool is_laid_out = is_block && element->structure->qualifiers.layout.packing != Packing::None;
  const bool is_payload = storage >= Storage::RayPayload && storage != Storage::HitAttribute;
  LayoutAllowance allowance(written);
  allowance.allow_if(is_stage_interface(storage) || is_payload || (storage == Storage::Uniform && !is_block),
                     &L::location);
  allowance.allow_if(is_stage_interface(storage) && !is_block, &L::component);
  allowance.allow_if(storage == Storage::Output, &L::index, &L::stream, &L::xfb_buffer, &L::xfb_offset, &L::xfb_stride);
  const bool is_in_heap = written.given.layout.descriptor_heap;
  allowance.allow_if((storage == Storage::Uniform || storage == Storage::Buffer) && !is_in_heap, &L::binding);
  allowance.allow_if(is_in_heap && can_lie_in_heap(variable), &L::descriptor_heap, &L::descriptor_stride);
  allowance.allow_if(storage != Storage::PushConstant && storage != Storage::ShaderRecord && !is_in_heap, &L::set);
  allowance.allow_if(is_laid_out, &L::packing, &L::order, &L::align);
  allowance.allow_if(storage == Storage::Buffer && is_block, &L::buffer_reference);
  allowance.allow_if(is_laid_out, &L::buffer_reference_align);
  allowance.allow_if(storage == Storage::PushConstant, &L::push_constant);
  allowance.allow_if(storage == Storage::ShaderRecord, &L::shader_record);
  allowance.allow_if(element->kind == TypeKind::Image, &L::format);
  allowance.allow_if(element->kind == TypeKind::SubpassInput, &L::input_attachment_index);
  allowance.allow_if(written.given.has(Qualifier::Const) && variable.type->is_scalar(), &L::constant_id);
  if (allowance.has_rest()) {
    const std::string_view keyword = written.given.has(Qualifier::Const) ? "const" : storage_name(storage);
    allowance.report_rest(checker, is_block
                                       ? formatted("this {} block", keyword)
                                       : formatted("this {} {}", keyword, type_name(checker.names, variable.type)));
  } else if (!written.is_misread) {
    check_required_layout(checker, variable);
    check_component(checker, written.given.layout, variable.type, variable.location);
    if (written.given.layout.location) check_location_version(checker, variable);
    if (element->kind == TypeKind::Image) check_image_format(checker, variable);
  }
}

void check_layout_of_member(Checker& checker, const WrittenQualifiers& written, const Qualifiers& block,
                            const Type* type) {
  using L = LayoutQualifiers;
  if (written.first_layout == nullptr) return;
  const Location location = written.first_layout->location;
  const LayoutQualifiers& layout = written.given.layout;
  refuse_shader_layout(checker, written);
  LayoutAllowance allowance(written);
  allowance.allow_if(is_stage_interface(block.storage), &L::location, &L::component);
  allowance.allow_if(block.storage == Storage::Output, &L::stream, &L::xfb_buffer, &L::xfb_offset, &L::xfb_stride);
  allowance.allow_if(true, &L::set);  // it has no effect
  allowance.allow_if(block.layout.packing != Packing::None, &L::order, &L::offset, &L::align);
  allowance.report_rest(checker, formatted("a member of this {} block", storage_name(block.storage)));
  if (allowance.has_rest()) return;
  check_component(checker, layout, type, location);
  if (layout.location)
    require_available(checker.dialect, {440, 310, {Extension::ARB_enhanced_layouts}}, location,
                      "a location on a member");
  if ((layout.stream && layout.stream != block.layout.stream) ||
      (layout.xfb_buffer && layout.xfb_buffer != block.layout.xfb_buffer))
    checker.messages.error(location, "a member must have the 'stream' and 'xfb_buffer' of its block");
}

}  // namespace sheen::glsl
