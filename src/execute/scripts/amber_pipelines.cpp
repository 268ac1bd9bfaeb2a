// AmberScript's pipelines.

#include <bit>

#include "execute/scripts/amber_parser.h"

namespace sheen::script {
namespace {

// Amber accepts these in a compute pipeline, where they mean nothing.
constexpr auto graphics_settings =
    std::to_array<std::string_view>({"VIEWPORT", "POLYGON_MODE", "PATCH_CONTROL_POINTS", "VERTEX_DATA", "INDEX_DATA"});
constexpr auto graphics_blocks = std::to_array<std::string_view>({"DEPTH", "STENCIL", "BLEND", "COMPILE_OPTIONS"});
// The passes of spirv-opt that change what a shader computes.
constexpr auto transforming_passes = std::to_array<std::string_view>(
    {"--graphics-robust-access", "--set-spec-const-default-value", "--freeze-spec-const"});

void skip_statement(Reader& in) {
  while (!in.at_end()) in.word("");
  in.end_statement();
}

}  // namespace

void AmberParser::parse_pipeline(bool derived) {
  const size_t kind = derived ? 0 : in_.choice({"compute", "graphics", "ray_tracing", "raytracing"});
  if (kind == 1) fail<run::Unsupported>("it needs a graphics pipeline");
  NamedPipeline& named = pipelines_.add(in_);
  Pipeline& pipeline = script_.pipelines.emplace_back();
  if (kind > 1) pipeline.rays.emplace();
  if (derived) {
    in_.expect("FROM");
    named = pipelines_.find(in_);
    if (!named.pipeline) in_.reject("a pipeline cannot be derived from itself");
    pipeline = *named.pipeline;
    for (const run::Binding& binding : pipeline.bindings) in_.spend_on_copy(binding.elements);
    for (const auto& [name, table] : named.tables.things) in_.spend_on_copy(table);
    if (pipeline.rays) in_.spend_on_copy(pipeline.rays->groups);
  }
  named.pipeline = &pipeline;
  pipeline.line = statement_line_;
  in_.end_statement();

  std::vector<Buffer*> images;
  while (!in_.take_end("PIPELINE", pipeline.line)) {
    const uint32_t line = in_.line();
    const std::string_view keyword = in_.word("a setting");
    if (pipeline.rays && parse_ray_setting(keyword, named)) continue;
    if (keyword == "ATTACH" && !pipeline.rays) {
      parse_attach(pipeline);
    } else if (keyword == "BIND") {
      parse_bind(pipeline, images);
    } else if (keyword == "SUBGROUP") {
      parse_subgroup(pipeline);
    } else if (keyword == "SHADER_OPTIMIZATION") {
      parse_optimisations();
    } else if (keyword == "FRAMEBUFFER_SIZE") {
      named.framebuffer = {in_.count("a width", 1), in_.count("a height", 1), 1};
      in_.end_statement();
    } else if (std::ranges::count(graphics_settings, keyword) > 0) {
      skip_statement(in_);
    } else if (std::ranges::count(graphics_blocks, keyword) > 0) {
      while (!in_.take_end(keyword, line)) skip_statement(in_);
    } else {
      in_.reject("a {} pipeline has no setting '{}'", pipeline.rays ? "ray-tracing" : "compute", keyword);
    }
  }
  if (!pipeline.shader && !pipeline.rays) in_.reject_line(pipeline.line, "the pipeline needs a shader: ATTACH one");

  for (Buffer* image : images) {
    if (!image->bytes.empty() || !image->shape) continue;
    image->shape->extent = named.framebuffer;
    allocate(*image, 1.0 * named.framebuffer[0] * named.framebuffer[1] * image->shape->samples);
  }
  for (run::Binding& binding : pipeline.bindings) {
    if (binding.kind == DescriptorKind::Sampler || binding.kind > DescriptorKind::StorageTexelBuffer) continue;
    for (run::Descriptor& descriptor : binding.elements) {
      const auto owner = std::ranges::find(script_.buffers, descriptor.memory, [](Buffer& b) { return &b.bytes; });
      describe_texels(descriptor, *owner, binding.kind <= DescriptorKind::StorageImage, pipeline.line);
    }
  }
}

void AmberParser::describe_texels(run::Descriptor& descriptor, const Buffer& buffer, bool is_image, uint32_t line) {
  if (!buffer.type.format) in_.reject_line(line, formatted("the elements of '{}' cannot be texels", buffer.name));
  descriptor.format = *buffer.type.format;
  if (!is_image) return;
  if (descriptor.format.size != buffer.type.size) {
    fail<run::Unsupported>("it needs an image of {} with padded texels", descriptor.format.name);
  }
  const auto elements = static_cast<uint32_t>(buffer.bytes.size() / buffer.type.size);
  descriptor.shape = buffer.shape.value_or(run::ImageShape{.extent = {elements, 1, 1}});
  if (descriptor.base_level >= descriptor.shape.levels) {
    in_.reject_line(line, formatted("'{}' has no level {}", buffer.name, descriptor.base_level));
  }
}

void AmberParser::parse_attach(Pipeline& pipeline) {
  const NamedShader shader = shaders_.find(in_);
  if (!shader.source) in_.reject("a compute pipeline takes only a compute shader");
  if (shader.is_multi) {
    in_.expect("TYPE");
    in_.expect("compute");
  } else if (in_.take("TYPE")) {
    in_.expect("compute");
  }
  pipeline.shader = shader.source;
  run::ComputeShader& settings = pipeline.settings;
  settings = {};
  pipeline.subgroup_choice = SubgroupChoice::Stated;
  while (!in_.at_end()) {
    if (in_.choice({"ENTRY_POINT", "SPECIALIZE"}) == 0) {
      settings.entry_point = in_.word("the name of an entry point");
      continue;
    }
    const uint32_t id = in_.count("the id of a constant");
    in_.expect("AS");
    const std::optional<NumericShape> type = amber_shape(in_.peek());
    if (!type || type->rows > 1 || type->in_array) in_.reject_unexpected("a scalar type");
    in_.word("a type");
    std::erase_if(settings.constants, [&](const run::SpecConstant& constant) { return constant.id == id; });
    settings.constants.push_back({id, in_.value(type->number).bits, type->number.width / 8});
  }
  in_.end_statement();
}

void AmberParser::parse_subgroup(Pipeline& pipeline) {
  const uint32_t start = in_.line();
  const ShaderSource* shader = shaders_.find(in_).source;
  if (!shader || shader != pipeline.shader) in_.reject("ATTACH this shader first");
  in_.end_statement();
  run::ComputeShader& settings = pipeline.settings;
  while (!in_.take_end("SUBGROUP", start)) {
    const size_t setting = in_.choice({"FULLY_POPULATED", "VARYING_SIZE", "REQUIRED_SIZE"});
    if (setting < 2) {
      (setting == 0 ? settings.full_subgroups : settings.varying_subgroup_size) = in_.choice({"off", "on"}) == 1;
    } else if (in_.at_number()) {
      pipeline.subgroup_choice = SubgroupChoice::Stated;
      settings.subgroup_size = in_.count("a subgroup size", 1, 128);
      if (!std::has_single_bit(settings.subgroup_size)) in_.reject("a subgroup size must be a power of two");
    } else {
      pipeline.subgroup_choice = in_.choice({"MIN", "MAX"}) == 0 ? SubgroupChoice::Least : SubgroupChoice::Most;
    }
    in_.end_statement();
  }
}

void AmberParser::parse_optimisations() {
  const uint32_t start = in_.line();
  shaders_.find(in_);
  in_.end_statement();
  while (!in_.take_end("SHADER_OPTIMIZATION", start)) {
    const std::string_view flag = in_.word("a flag");
    for (const std::string_view pass : transforming_passes) {
      if (flag.starts_with(pass)) fail<run::Unsupported>("it needs spirv-opt's {}", pass);
    }
  }
}

void AmberParser::parse_bind(Pipeline& pipeline, std::vector<Buffer*>& images) {
  const size_t form = in_.choice({"BUFFER", "BUFFER_ARRAY", "SAMPLER", "SAMPLER_ARRAY", "ACCELERATION_STRUCTURE"});
  const bool is_array = form % 2 == 1;
  run::Binding binding{.kind = DescriptorKind::Sampler};
  std::vector<Buffer*> buffers;
  if (form == 4) {
    binding = {.kind = DescriptorKind::AccelerationStructure, .elements = {{.scene = scenes_.find(in_)}}};
  } else if (form >= 2) {
    do {
      binding.elements.push_back({.sampler = samplers_.find(in_)});
    } while (is_array && in_.peek() != "DESCRIPTOR_SET");
  } else {
    do {
      buffers.push_back(buffers_.find(in_));
      binding.elements.push_back({.memory = &buffers.back()->bytes});
    } while (is_array && in_.peek() != "AS");
    in_.expect("AS");
    // In the order of DescriptorKind.
    const size_t use = in_.choice({"push_constant", "combined_image_sampler", "sampled_image", "storage_image",
                                   "uniform_texel_buffer", "storage_texel_buffer", "uniform", "storage",
                                   "uniform_dynamic", "storage_dynamic", "color", "depth_stencil", "resolve"});
    if (use == 0) {
      pipeline.push_constants = buffers.front();
      return in_.end_statement();
    }
    const bool is_attachment = use > static_cast<size_t>(DescriptorKind::StorageBufferDynamic);
    binding.kind = static_cast<DescriptorKind>(use);
    if (is_attachment || binding.kind <= DescriptorKind::StorageImage) {
      images.insert(images.end(), buffers.begin(), buffers.end());
    }
    if (is_attachment) return skip_statement(in_);
  }
  if (binding.kind == DescriptorKind::CombinedImageSampler) {
    in_.expect("SAMPLER");
    const run::Sampler sampler = samplers_.find(in_);
    for (run::Descriptor& descriptor : binding.elements) descriptor.sampler = sampler;
  }
  in_.expect("DESCRIPTOR_SET");
  binding.set = in_.count("a descriptor set");
  in_.expect("BINDING");
  binding.binding = in_.count("a binding");
  parse_descriptor_options(binding, buffers);
  in_.end_statement();
  std::erase_if(pipeline.bindings,
                [&](const run::Binding& old) { return old.set == binding.set && old.binding == binding.binding; });
  pipeline.bindings.push_back(std::move(binding));
}

void AmberParser::parse_descriptor_options(run::Binding& binding, const std::vector<Buffer*>& buffers) {
  if (buffers.empty()) return;
  if (binding.kind <= DescriptorKind::StorageImage) {
    const uint32_t level = in_.take("BASE_MIP_LEVEL") ? in_.count("a level") : 0;
    for (run::Descriptor& descriptor : binding.elements) descriptor.base_level = level;
    return;
  }
  if (binding.kind >= DescriptorKind::UniformBufferDynamic) {
    in_.expect("OFFSET");
    for (run::Descriptor& descriptor : binding.elements) descriptor.dynamic_offset = in_.count("an offset");
  }
  if (in_.take("DESCRIPTOR_OFFSET")) {
    for (run::Descriptor& descriptor : binding.elements) descriptor.offset = in_.count("an offset");
  }
  if (in_.take("DESCRIPTOR_RANGE")) {
    for (run::Descriptor& descriptor : binding.elements) {
      descriptor.range = in_.take("-1") ? run::whole_size : in_.count("a range", 1);
    }
  }
  for (size_t i = 0; i < buffers.size(); ++i) {
    const run::Descriptor& descriptor = binding.elements[i];
    const size_t size = buffers[i]->bytes.size();
    // An empty one may yet get its size from a COPY.
    if (descriptor.start() == 0 || descriptor.start() < size) continue;
    in_.reject("the offset lies outside '{}', which has {} bytes", buffers[i]->name, size);
  }
}

}  // namespace sheen::script
