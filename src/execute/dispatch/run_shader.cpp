#include "execute/dispatch/run_shader.h"

#include <set>

#include "api/steps.h"
#include "execute/device/rules.h"
#include "execute/dispatch/file_resource.h"
#include "execute/interpreter/execute.h"
#include "execute/scripts/assembly_lines.h"
#include "external/glslang/stage.h"
#include "ir/annotations.h"
#include "ir/strings.h"
#include "platform/files.h"
#include "support/source_text.h"

namespace sheen {
namespace {

// By its variable, its block, a member of its block, or its place.
bool has_name(const Shader& shader, const run::Resource& resource, std::string_view name) {
  if (name == name_of(shader, resource.variable) || name == formatted("{}:{}", resource.set, resource.binding))
    return true;
  if (resource.set == 0 && name == formatted("{}", resource.binding)) return true;
  for (const Id id : annotations_of(shader, resource.type)) {
    const Inst& note = shader[id];
    if (is_name(note.op) && name == string_in(note.literals().subspan(note.op == Op::MemberName ? 1 : 0))) return true;
  }
  return false;
}

run::SpecConstant parse_constant(const Shader& shader, const std::string& name, const std::string& value) {
  for (const Id id : shader.globals) {
    const std::optional<uint32_t> number = decoration_value(shader, id, spv::Decoration::SpecId);
    if (!number || (name != name_of(shader, id) && name != formatted("{}", *number))) continue;
    const std::optional<text::NumberType> type = text::number_type(shader[shader.type_of(id)]);
    if (!type && (value == "true" || value == "1" || value == "false" || value == "0")) {
      return {*number, value == "true" || value == "1"};
    }
    const std::optional<uint64_t> bits = type ? text::parse_number(*type, value) : std::nullopt;
    if (!bits) fail("the specialisation constant '{}' cannot be '{}'", name, value);
    return {*number, *bits, type->width / 8};
  }
  fail("the shader has no specialisation constant '{}'", name);
}

// The resources of one dispatch.
class FileBindings {
 public:
  FileBindings(const run::Reflection& reflection, const ShaderRun& request) : reflection_(reflection) {
    for (const run::Resource& resource : reflection.resources)
      element(resource, reflection.descriptor_count(resource) - 1);
    assign(request.inputs, &FileResource::input);
    assign(request.outputs, &FileResource::output);
    assign(request.sizes, &FileResource::size);
    assign(request.formats, &FileResource::texel_format);

    const FileResource* first_image = nullptr;
    for (const bool with_input : {true, false}) {
      for (auto& [key, file] : files_) {
        if (file.input.empty() == with_input) continue;
        file.load(first_image);
        if (!first_image && with_input && file.is_image()) first_image = &file;
      }
    }
    for (const run::ImageUse& use : run::find_image_uses(reflection)) suit_samplers_to(use);
  }

  std::vector<run::Binding> bindings() const {
    std::vector<run::Binding> result;
    for (const auto& [key, file] : files_) {
      const auto [set, binding, index] = key;
      if (index == 0) result.push_back({set, binding, file.kind()});
      result.back().elements.push_back(file.descriptor());
    }
    // HLSL's texture and its sampler may share a binding.
    for (const run::Resource& resource : reflection_.resources) {
      for (run::Binding& binding : result) {
        if (binding.set == resource.set && binding.binding == resource.binding &&
            binding.kind == run::DescriptorKind::SampledImage && resource.kind < binding.kind)
          binding.kind = run::DescriptorKind::CombinedImageSampler;
      }
    }
    return result;
  }

  std::array<uint32_t, 3> groups_for_first_output() const {
    for (const auto& [key, file] : files_) {
      std::optional<std::array<uint32_t, 3>> groups = file.extent();
      if (file.output.empty() || !groups) continue;
      const std::array<uint32_t, 3> size = reflection_.workgroup_size();
      for (size_t axis = 0; axis < size.size(); ++axis) {
        if (size[axis] == 0) fail("the workgroup's size is 0");
        (*groups)[axis] = ((*groups)[axis] + size[axis] - 1) / size[axis];
      }
      return *groups;
    }
    return {1, 1, 1};
  }

  void write_outputs(std::span<const std::string> sources) const {
    std::vector<std::pair<std::string, std::string>> outputs;
    for (const auto& [key, file] : files_) {
      if (!file.output.empty()) outputs.emplace_back(file.output, file.encode());
    }
    std::vector<FileContents> contents;
    for (const auto& [path, bytes] : outputs) contents.push_back({path, bytes});
    write_files_sparing(sources, contents);
  }

 private:
  // Variables that share a binding share the first one's files.
  FileResource& element(const run::Resource& resource, uint32_t index) {
    constexpr uint32_t max_descriptors = 1 << 16;
    if (index >= max_descriptors) fail("{} has too many descriptors", reflection_.describe(resource));
    for (uint32_t i = 0; i <= index; ++i)
      files_.try_emplace({resource.set, resource.binding, i}, reflection_, resource);
    return files_.at({resource.set, resource.binding, index});
  }

  void suit_samplers_to(const run::ImageUse& use) {
    if (!use.samples() || !use.image.variable || !use.sampler.variable) return;
    const run::Resource& sampler = reflection_.resource_of(use.sampler.variable);
    for (auto& [key, file] : files_) {
      if (key == std::array{sampler.set, sampler.binding, use.sampler.element.value_or(key[2])})
        file.suit_sampler_to(use);
    }
  }

  FileResource& find(const std::string& full_name) {
    const std::string_view name = std::string_view(full_name).substr(0, full_name.find('['));
    std::string_view suffix = std::string_view(full_name).substr(name.size());
    uint32_t index = 0;
    if (take_prefix(suffix, "[") && (!take_number(suffix, index) || suffix != "]"))
      fail("bad index in '{}'", full_name);
    const run::Resource* found = nullptr;
    std::string all;
    for (const run::Resource& resource : reflection_.resources) {
      all += formatted("{}{}", all.empty() ? "" : ", ", reflection_.describe(resource));
      if (name.empty() || !has_name(reflection_.shader, resource, name)) continue;
      if (found && (found->set != resource.set || found->binding != resource.binding)) {
        fail("'{}' could be {} or {}", name, reflection_.describe(*found), reflection_.describe(resource));
      }
      found = &resource;
    }
    if (!found) fail("the shader uses nothing named '{}'; it uses {}", name, all.empty() ? "no resources" : all);
    const bool can_grow = found->array && reflection_.shader.op(found->array) == Op::TypeRuntimeArray;
    if (!can_grow && !files_.contains({found->set, found->binding, index})) fail("'{}' has no element {}", name, index);
    return element(*found, index);
  }

  void assign(const std::map<std::string, std::string>& values, std::string FileResource::* setting) {
    for (const auto& [name, value] : values) {
      std::string& place = find(name).*setting;
      if (!place.empty()) fail("'{}' is given both '{}' and '{}'", name, place, value);
      place = value;
    }
  }

  const run::Reflection& reflection_;
  std::map<std::array<uint32_t, 3>, FileResource> files_;  // by set, binding and index
};

class Snapshot {
 public:
  explicit Snapshot(const run::Dispatch& work) {
    for (const run::Binding& binding : work.bindings) {
      for (const run::Descriptor& descriptor : binding.elements) copies_[descriptor.memory] = *descriptor.memory;
    }
  }
  void restore() const {
    for (const auto& [memory, copy] : copies_) *memory = copy;
  }

 private:
  std::map<run::Memory*, run::Memory> copies_;
};

void check_outputs(const ShaderRun& request) {
  std::set<std::string_view> paths;
  for (const auto& [name, path] : request.outputs) {
    if (language_from_path(path)) fail("will not write data to {}, which is named like a shader", path);
    if (is_same_regular_file(path, request.shader)) fail("will not write data to {}, which is the shader", path);
    if (path != standard_stream && !paths.insert(path).second) fail("two outputs would go to {}", path);
  }
}

run::Memory parse_push_constants(const run::Reflection& reflection, const std::string& values) {
  if (!reflection.push_constants) {
    if (!values.empty()) fail("the shader uses no push constants");
    return {};
  }
  const ContentLayout layout = block_layout(reflection, reflection.push_constants, true);
  if (values.empty()) fail("the shader needs --push, with {} values", layout.head.fields.size());
  return parse_contents(layout, values, "--push");
}

// Only a fault pays for debug information: the dispatch runs again with it, to learn the source line.
std::optional<Diagnostic> locate_fault(const std::string& path, std::string source, run::ComputeShader shader,
                                       const run::Dispatch& work, run::Device& device, Options options) {
  const Language language = detect_language(path, source);
  if (language != Language::Glsl && language != Language::SpirvAssembly) return std::nullopt;
  if (language == Language::SpirvAssembly) source = script::with_own_lines(path, clean_text(source));
  options.glsl.debug_info = true;
  try {
    script::Messages repeated;
    shader.words = script::words_of(script::compile_for_device(path, source, options, repeated));
    device.load(shader)->dispatch(work);
  } catch (const run::cpu::Fault& fault) {
    return fault.diagnostic;
  } catch (const CompileError&) {
    return std::nullopt;  // the fault matters more than why it has no line
  }
  return std::nullopt;
}

}  // namespace

void run_shader(const ShaderRun& request, run::Device& device, Options options, script::Messages& messages) {
  check_outputs(request);
  const std::string source = read_file(request.shader);
  if (!stage_from_path(request.shader)) options.glsl.stage = "comp";
  // Flags name what the source has, whatever optimisation leaves of it.
  const Options as_written{.level = Level::Off, .target_env = options.target_env, .glsl = options.glsl};
  const Result compiled = compile(request.shader, source, script::for_device(as_written));
  const std::string module = output_or_throw(compiled, messages.warnings, messages.log);
  run::ComputeShader shader{script::words_of(module), request.entry_point};
  if (!request.constants.empty()) {
    const run::Reflection unspecialised(shader);
    for (const auto& [name, value] : request.constants) {
      shader.constants.push_back(parse_constant(unspecialised.shader, name, value));
    }
  }
  const run::Reflection reflection(shader);
  const FileBindings files(reflection, request);
  const run::Dispatch work{request.groups ? *request.groups : files.groups_for_first_output(), files.bindings(),
                           parse_push_constants(reflection, request.push_constants)};
  check_rules(reflection, work, device);

  shader.words = script::words_of(script::compile_for_device(request.shader, module, options, messages));
  if (!device.prints() && module.find("NonSemantic.DebugPrintf") != std::string::npos) {
    messages.warnings.push_back(
        {.severity = Severity::Warning, .file = request.shader, .message = "only --device=cpu shows debug printf"});
  }
  const std::unique_ptr<run::ComputePipeline> pipeline = device.load(shader);
  const Snapshot snapshot(work);
  try {
    messages.dispatch(*pipeline, work);
  } catch (run::cpu::Fault& fault) {
    snapshot.restore();
    Diagnostic& found = fault.diagnostic;
    if (found.line == 0) found = locate_fault(request.shader, source, shader, work, device, options).value_or(found);
    if (found.file == request.shader) found.excerpt = line_of(source, found.line);
    throw;
  }
  files.write_outputs(compiled.includes);
}

}  // namespace sheen
