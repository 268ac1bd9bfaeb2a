#include "execute/dispatch/file_bindings.h"

#include "ir/annotations.h"
#include "ir/strings.h"
#include "support/error.h"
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

}  // namespace

FileBindings::FileBindings(const run::Reflection& reflection, const ShaderRun& request) : reflection_(reflection) {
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

std::vector<run::Binding> FileBindings::bindings() const {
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
          binding.kind == DescriptorKind::SampledImage && resource.kind < binding.kind)
        binding.kind = DescriptorKind::CombinedImageSampler;
    }
  }
  return result;
}

std::array<uint32_t, 3> FileBindings::groups_for_first_output() const {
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

std::vector<std::pair<std::string, std::string>> FileBindings::outputs() const {
  std::vector<std::pair<std::string, std::string>> outputs;
  for (const auto& [key, file] : files_) {
    if (!file.output.empty()) outputs.emplace_back(file.output, file.encode());
  }
  return outputs;
}

// Variables that share a binding share the first one's files.
FileResource& FileBindings::element(const run::Resource& resource, uint32_t index) {
  constexpr uint32_t max_descriptors = 1 << 16;
  if (index >= max_descriptors) fail("{} has too many descriptors", reflection_.describe(resource));
  for (uint32_t i = 0; i <= index; ++i) files_.try_emplace({resource.set, resource.binding, i}, reflection_, resource);
  return files_.at({resource.set, resource.binding, index});
}

void FileBindings::suit_samplers_to(const run::ImageUse& use) {
  if (!use.samples() || !use.image.variable || !use.sampler.variable) return;
  const run::Resource& sampler = reflection_.resource_of(use.sampler.variable);
  for (auto& [key, file] : files_) {
    if (key == std::array{sampler.set, sampler.binding, use.sampler.element.value_or(key[2])})
      file.suit_sampler_to(use);
  }
}

FileResource& FileBindings::find(const std::string& full_name) {
  const std::string_view name = std::string_view(full_name).substr(0, full_name.find('['));
  std::string_view suffix = std::string_view(full_name).substr(name.size());
  uint32_t index = 0;
  if (take_prefix(suffix, "[") && (!take_number(suffix, index) || suffix != "]")) fail("bad index in '{}'", full_name);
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

void FileBindings::assign(const std::map<std::string, std::string>& values, std::string FileResource::* setting) {
  for (const auto& [name, value] : values) {
    std::string& place = find(name).*setting;
    if (!place.empty()) fail("'{}' is given both '{}' and '{}'", name, place, value);
    place = value;
  }
}

}  // namespace sheen
