#include "api/pipeline_files.h"

#define JSON_NO_IO
#include <nlohmann/json.hpp>
#include <set>

#include "platform/files.h"
#include "support/located_error.h"
#include "support/source_text.h"

namespace sheen {
namespace {

using Json = nlohmann::ordered_json;

constexpr uint32_t format_version = 1;
constexpr std::array<std::string_view, RayStageCount> stage_keys{"raygen",      "intersection", "any_hit",
                                                                 "closest_hit", "miss",         "callable"};

Json parse_json(const std::string& text) {
  static constexpr int deepest = 16;
  static constexpr int most_values = 16384;  // the time to parse them grows with their square
  int values = 0;
  std::vector<std::set<std::string>> keys;  // of each open object
  const auto check = [&](int depth, Json::parse_event_t event, Json& value) {
    if (depth > deepest) fail("it nests more than {} deep", deepest);
    const bool ends_value = event == Json::parse_event_t::value || event == Json::parse_event_t::object_end ||
                            event == Json::parse_event_t::array_end;
    if (ends_value && ++values > most_values) fail("it has more than the limit of {} values", most_values);
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(value.get<std::string>()).second)
      fail("an object has the key \"{}\" twice", value.get<std::string>());
    return true;
  };
  try {
    return Json::parse(text, check);
  } catch (const Json::parse_error& error) {
    const std::string_view before = std::string_view(text).substr(0, std::min(error.byte, text.size()) - 1);
    const std::string_view message = error.what();
    const auto line = static_cast<uint32_t>(std::ranges::count(before, '\n') + 1);
    throw LocatedError({.line = line,
                        .column = static_cast<uint32_t>(before.size() - before.rfind('\n')),
                        .message = std::string(message.substr(message.find(": ") + 2)),
                        .excerpt = std::string(line_of(text, line))});
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    fail("{}", message.substr(message.find("] ") + 2));
  }
}

// A value with its place in the file, such as "groups[2].miss".
struct Node {
  const Json& json;
  std::string place;

  void require(bool holds, std::string_view wanted) const {
    if (!holds) fail("{} must be {}", place.empty() ? "the description" : place, wanted);
  }
  bool has(const std::string& key) const { return json.contains(key); }
  Node operator[](const std::string& key) const {
    if (!has(key)) fail("{} lacks \"{}\"", place.empty() ? "the description" : place, key);
    return {json[key], place.empty() ? key : formatted("{}.{}", place, key)};
  }
  std::vector<std::string> keys() const {
    require(json.is_object(), "an object");
    std::vector<std::string> found;
    for (auto member = json.begin(); member != json.end(); ++member) found.push_back(member.key());
    return found;
  }
  void allow_only(ListView<std::string_view> known) const {
    for (const std::string& key : keys()) {
      if (std::ranges::count(known, key) > 0) continue;
      std::string names;
      for (const std::string_view name : known) names += formatted(" {}", name);
      fail("the key {} is unknown; choose from{}", (*this)[key].place, names);
    }
  }
  std::vector<Node> elements() const {
    require(json.is_array(), "an array");
    std::vector<Node> found;
    for (const Json& element : json) found.push_back({element, formatted("{}[{}]", place, found.size())});
    return found;
  }
  std::string text() const {
    require(json.is_string(), "a string");
    return json.get<std::string>();
  }
  uint32_t number(uint32_t least, uint32_t most) const {
    require(json.is_number_unsigned() && json.get<uint64_t>() >= least && json.get<uint64_t>() <= most,
            formatted("a whole number from {} to {}", least, most));
    return json.get<uint32_t>();
  }
};

rt::SpecValue read_constant(const std::string& key, const Node& node) {
  rt::SpecValue value;
  std::string_view digits = key;
  node.require(take_number(digits, value.id) && digits.empty(), "named by the number of a constant");
  node.require(node.json.is_number() || node.json.is_boolean(), "a number or a Boolean");
  if (node.json.is_boolean()) return {value.id, node.json.get<bool>() ? 1U : 0U, node.json.get<bool>() ? 1 : 0};
  value.number = node.json.get<double>();
  if (node.json.is_number_integer()) {
    value.bits = node.json.get<uint64_t>();
  } else {
    constexpr double exact_range = 0x1p53;
    value.bits = static_cast<uint64_t>(static_cast<int64_t>(std::clamp(*value.number, -exact_range, exact_range)));
  }
  return value;
}

PipelineDescription::Source read_source(const std::string& name, const Node& node, std::string_view folder) {
  PipelineDescription::Source source{name};
  if (!node.json.is_string()) {
    node.require(node.json.is_object(), "a path or an object");
    node.allow_only({"file", "entry_point", "defines", "constants"});
  }
  const std::string file = node.json.is_string() ? node.text() : node["file"].text();
  source.path = is_rooted(file) ? file : formatted("{}{}", folder.empty() ? "./" : folder, file);
  if (node.has("entry_point")) source.entry_point = node["entry_point"].text();
  if (node.has("defines")) {
    for (const Node& define : node["defines"].elements()) source.defines.push_back(define.text());
  }
  if (node.has("constants")) {
    for (const std::string& key : node["constants"].keys())
      source.constants.push_back(read_constant(key, node["constants"][key]));
  }
  return source;
}

rt::Group read_group(const Node& node, const std::vector<std::string>& names) {
  node.allow_only(stage_keys);
  rt::Group group;
  for (size_t stage = 0; stage < group.size(); ++stage) {
    const std::string key(stage_keys[stage]);
    if (!node.has(key)) continue;
    const auto found = std::ranges::find(names, node[key].text());
    if (found == names.end())
      fail("{} names the shader '{}', which is not in \"shaders\"", node[key].place, node[key].text());
    group[stage] = static_cast<uint32_t>(found - names.begin());
  }
  return group;
}

rt::FuseSettings read_settings(const Node& root) {
  rt::FuseSettings settings{.recursion_depth = root["recursion_depth"].number(0, rt::deepest_recursion)};
  if (root.has("inline_budget")) settings.inline_budget = root["inline_budget"].number(0, 1000000);
  if (root.has("stack_bytes")) settings.stack_bytes = root["stack_bytes"].number(4, 1 << 18);
  if (root.has("descriptor_set")) settings.descriptor_set = root["descriptor_set"].number(0, 1023);
  if (root.has("first_binding")) settings.first_binding = root["first_binding"].number(0, 1 << 30);
  if (!root.has("workgroup_size")) return settings;
  const std::vector<Node> sizes = root["workgroup_size"].elements();
  root["workgroup_size"].require(sizes.size() == 3, "three numbers");
  for (size_t axis = 0; axis < 3; ++axis) settings.workgroup_size[axis] = sizes[axis].number(1, 1024);
  return settings;
}

}  // namespace

PipelineDescription read_pipeline_description(const std::string& path) {
  return parse_pipeline_description(read_file(path), folder_of(path));
}

PipelineDescription parse_pipeline_description(std::string_view bytes, std::string_view folder) {
  const std::string text = clean_text(bytes);
  if (trimmed(text).empty()) fail("the description is empty");
  const Json json = parse_json(text);
  const Node root{json, ""};
  root.require(json.is_object(), "an object");
  if (const uint32_t version = root["sheen_pipeline"].number(1, ~0U); version != format_version)
    fail("it has version {}, and this release of Sheen reads version {}", version, format_version);
  root.allow_only({"sheen_pipeline", "shaders", "groups", "recursion_depth", "inline_budget", "stack_bytes",
                   "descriptor_set", "first_binding", "workgroup_size"});
  PipelineDescription description{.settings = read_settings(root)};
  const std::vector<std::string> names = root["shaders"].keys();
  for (const std::string& name : names) description.shaders.push_back(read_source(name, root["shaders"][name], folder));
  for (const Node& group : root["groups"].elements()) description.groups.push_back(read_group(group, names));
  return description;
}

std::string manifest_of(const PipelineDescription& description, const rt::FusedShader& fused) {
  Json manifest;
  manifest["sheen_manifest"] = format_version;
  manifest["entry_point"] = "main";
  manifest["workgroup_size"] = description.settings.workgroup_size;
  manifest["stack_bytes"] = fused.stack_bytes;
  manifest["descriptor_set"] = fused.descriptor_set;
  Json& table = manifest["table"];
  table["binding"] = description.settings.first_binding + rt::table::binding;
  table["header_size"] = rt::table::header_size;
  table["launch_size_at"] = rt::table::launch_size;
  for (uint32_t region = 0; const char* name : {"raygen_at", "miss_at", "hit_at", "callable_at"})
    table[name] = rt::table::region_at(region++);
  table["handle_size"] = rt::table::handle_size;
  Json& status = manifest["status"];
  status["binding"] = description.settings.first_binding + rt::status::binding;
  status["stack_overflow"] = rt::status::stack_overflow;
  status["too_deep"] = rt::status::too_deep;
  Json& groups = manifest["groups"];
  for (const rt::Group& group : description.groups) {
    Json entry;
    entry["handle"] = groups.size() + 1;
    for (size_t stage = 0; stage < group.size(); ++stage) {
      if (group[stage]) entry[std::string(stage_keys[stage])] = description.shaders[*group[stage]].name;
    }
    groups.push_back(entry);
  }
  return manifest.dump(2) + '\n';
}

}  // namespace sheen
