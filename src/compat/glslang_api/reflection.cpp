#include "compat/glslang_api/reflection.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "compat/glslang_api/gl_types.h"
#include "sheen/glslang/types.hpp"
#include "sheen/reflect.h"
#include "support/failure.h"

namespace sheen::glslang_calls {
namespace {

using Json = nlohmann::ordered_json;

constexpr unsigned no_location = 0xFFF;  // as glslang has it
constexpr size_t most_objects = 200'000;

// As docs/reference/formats.md describes it.
Json description_of(const std::string& module) {
  std::vector<Diagnostic> warnings;
  std::string trace;
  return Json::parse(output_or_throw(sheen::reflect("", module, {.level = Level::Off}), warnings, trace));
}

const std::string& text_at(const Json& json, const char* key) { return json.at(key).get_ref<const std::string&>(); }
bool is_used(const Json& part) {
  return part.contains("used") ? part["used"].get<bool>() : !part.at("used_by").empty();
}
int array_number(const Json& part, size_t level, const char* key) { return part.at("array").at(level).value(key, 0); }
size_t array_levels(const Json& part) { return part.contains("array") ? part["array"].size() : 0; }
int outer_length(const Json& part) { return part.contains("array") ? array_number(part, 0, "length") : 1; }

int gl_type_of(const Json& part) {
  if (!part.contains("image")) return gl_type_of_value(text_at(part, "type"));
  const Json& image = part["image"];
  return gl_type_of_image({.dim = text_at(image, "dim"),
                           .component = text_at(image, "component_type"),
                           .is_arrayed = image["arrayed"].get<bool>(),
                           .is_multisampled = image["multisampled"].get<bool>(),
                           .is_shadow = image["depth"].get<bool>(),
                           .is_storage = text_at(part, "kind").starts_with("storage")});
}

// With each element of an array of structs.
int count_leaves(const Json& part) {
  if (!part.contains("members")) return 1;
  uint64_t count = 0;
  for (const Json& member : part["members"]) {
    uint64_t of_member = count_leaves(member);
    for (size_t level = 0; member.contains("members") && level < array_levels(member); ++level)
      of_member = std::min<uint64_t>(of_member * std::max(array_number(member, level, "length"), 1), INT32_MAX);
    count += of_member;
  }
  return static_cast<int>(std::min<uint64_t>(count, INT32_MAX));
}

// With one element of an array that has no length.
int size_of_block(const Json& block) {
  const Json& members = block["members"];
  const bool is_open = !members.empty() && outer_length(members.back()) == 0;
  return block.value("size", 0) + (is_open ? array_number(members.back(), 0, "stride") : 0);
}

class Reflector {
 public:
  explicit Reflector(unsigned options) : options_(options) {}

  void add_stage(const StageModule& stage, bool is_first, bool is_last) {
    stage_ = 1U << static_cast<unsigned>(stage.stage);
    const Json module = description_of(stage.module);
    for (const char* list : {"bindings", "push_constants", "shader_records"}) {
      for (const Json& resource : module[list]) {
        if (is_used(resource)) add_resource(resource);
      }
    }
    const Json& entry = module["entry_points"].at(0);
    if (is_first) add_interface(SHEEN_GLSLANG_INPUTS, entry["inputs"]);
    if (is_last) add_interface(SHEEN_GLSLANG_OUTPUTS, entry["outputs"]);
    if (stage.stage != Stage::Compute) return;
    for (size_t axis = 0; const Json& side : entry["workgroup_size"])
      reflection_.local_size.at(axis++) = side["length"].get<unsigned>();
  }

  Reflection take() { return std::move(reflection_); }

 private:
  struct Place {
    int list;
    int block;
    std::string name;
    int offset;
    bool is_top_of_buffer;
  };

  bool has(EShReflectionOptions option) const { return (options_ & option) != 0; }

  SheenGlslangObject numbers_of(const Json& part) const {
    return {.offset = -1,
            .gl_type = gl_type_of(part),
            .size = outer_length(part),
            .index = -1,
            .members = -1,
            .binding = part.value("binding", -1),
            .location = part.value("location", no_location),
            .stages = stage_};
  }

  // An object that an earlier stage has too is listed once.
  int add(int list, const std::string& name, const SheenGlslangObject& numbers) {
    std::vector<ReflectedObject>& objects = reflection_.lists[list];
    const auto [entry, is_new] = indices_.try_emplace({list, name}, objects.size());
    if (indices_.size() > most_objects) fail("the program has over {} objects to reflect", most_objects);
    if (is_new) objects.push_back({name, numbers});
    objects[entry->second].numbers.stages |= numbers.stages;
    return static_cast<int>(entry->second);
  }

  void add_resource(const Json& resource) {
    if (!resource.contains("members")) {
      add(SHEEN_GLSLANG_UNIFORMS, with_suffix(text_at(resource, "name"), resource), numbers_of(resource));
      return;
    }
    const bool is_buffer = resource.value("kind", "") == "storage_buffer";
    const bool is_apart = is_buffer && has(EShReflectionSeparateBuffers);
    const int blocks = is_apart ? SHEEN_GLSLANG_BUFFER_BLOCKS : SHEEN_GLSLANG_UNIFORM_BLOCKS;
    const std::string& name = text_at(resource, "type_name");
    SheenGlslangObject numbers = numbers_of(resource);
    numbers.gl_type = -1;
    numbers.size = size_of_block(resource);
    numbers.members = count_leaves(resource);
    int first = -1;
    for (int element = 0; element < std::max(outer_length(resource), 1); ++element) {
      numbers.index = static_cast<int>(reflection_.lists[blocks].size());
      const int index = add(blocks, resource.contains("array") ? formatted("{}[{}]", name, element) : name, numbers);
      if (element == 0) first = index;
    }
    add_members(resource, {is_apart ? SHEEN_GLSLANG_BUFFER_VARIABLES : SHEEN_GLSLANG_UNIFORMS, first,
                           text_at(resource, "name").empty() ? "" : name, 0, is_buffer});
  }

  void add_members(const Json& whole, const Place& place) {
    for (const Json& member : whole["members"]) {
      if (!is_used(member) && !has(EShReflectionAllBlockVariables)) continue;
      Place inner = place;
      inner.name.append(place.name.empty() ? "" : ".").append(text_at(member, "name"));
      inner.offset += member.value("offset", 0);
      add_elements(member, 0, inner);
    }
  }

  // By default glslang names only the first element of an array of structs, and without its index.
  void add_elements(const Json& part, size_t level, Place place) {
    const bool is_struct = part.contains("members");
    const bool is_whole_buffer_array = std::exchange(place.is_top_of_buffer, false);
    if (level + (is_struct ? 0 : 1) < array_levels(part)) {
      if (!has(EShReflectionStrictArraySuffix)) return add_elements(part, level + 1, place);
      const int length = is_whole_buffer_array ? 1 : std::max(array_number(part, level, "length"), 1);
      for (int index = 0; index < length; ++index)
        add_elements(part, level + 1,
                     {place.list, place.block, formatted("{}[{}]", place.name, index),
                      place.offset + index * array_number(part, level, "stride"), false});
    } else if (is_struct) {
      add_members(part, place);
    } else {
      SheenGlslangObject numbers = numbers_of(part);
      numbers.offset = place.offset;
      numbers.index = place.block;
      if (!is_used(part)) numbers.stages = 0;
      if (part.contains("array")) {
        numbers.size = array_number(part, level, "length");
        numbers.array_stride = array_number(part, level, "stride");
      }
      add(place.list, with_suffix(place.name, part), numbers);
    }
  }

  std::string with_suffix(const std::string& name, const Json& part) const {
    return has(EShReflectionBasicArraySuffix) && part.contains("array") ? name + "[0]" : name;
  }

  void add_interface(int list, const Json& variables) {
    for (const Json& variable : variables) {
      if (!is_used(variable) && !has(EShReflectionAllIOVariables)) continue;
      SheenGlslangObject numbers = numbers_of(variable);
      numbers.offset = numbers.index = 0;
      add(list, text_at(variable, "name"), numbers);
    }
  }

  unsigned options_;
  unsigned stage_ = 0;
  Reflection reflection_;
  std::map<std::pair<int, std::string>, size_t> indices_;
};

}  // namespace

Reflection reflect_stages(std::span<const StageModule> stages, unsigned options) {
  constexpr unsigned known = EShReflectionStrictArraySuffix | EShReflectionBasicArraySuffix |
                             EShReflectionIntermediateIO | EShReflectionSeparateBuffers |
                             EShReflectionAllBlockVariables | EShReflectionAllIOVariables;
  if ((options & ~known) != 0) fail("Sheen cannot reflect with the options {:#x}", options & ~known);
  const bool takes_any_ends = (options & EShReflectionIntermediateIO) != 0;
  Reflector reflector(options);
  for (const StageModule& stage : stages) {
    reflector.add_stage(stage, takes_any_ends ? &stage == &stages.front() : stage.stage == Stage::Vertex,
                        takes_any_ends ? &stage == &stages.back() : stage.stage == Stage::Fragment);
  }
  return reflector.take();
}

}  // namespace sheen::glslang_calls
