#include "compat/glslang/stages_agree.h"

#include <nlohmann/json.hpp>

#include "sheen/reflect.h"

namespace sheen::glslang_cli {
namespace {

using nlohmann::json;

void forget_use(json& variable) {
  variable.erase("used");
  variable.erase("used_by");
  if (!variable.contains("members")) return;
  for (json& member : variable["members"]) forget_use(member);
}

// Variables by everything that could make two of them one.
class Declarations {
 public:
  bool clashes_with(const Declarations& other) const {
    for (const auto& [key, variable] : by_key_) {
      const auto found = other.by_key_.find(key);
      if (found != other.by_key_.end() && found->second != variable) return true;
    }
    return false;
  }

  void add(const json& variables) {
    for (json variable : variables) {
      const std::string name = variable.value("name", "");
      const std::string type_name = variable.value("type_name", "");
      if (variable.contains("built_in") || type_name.starts_with("gl_")) continue;
      forget_use(variable);
      variable["name"] = name.empty();  // a block's instances may have different names, if both have one
      for (const std::string& key : {name, type_name}) {
        if (!key.empty()) by_key_[key] = variable;
      }
      if (variable.contains("location")) by_key_[variable["location"].dump()] = variable;
      if (!name.empty()) continue;
      for (const json& member : variable.value("members", json::array())) by_key_[member.value("name", "")] = variable;
    }
  }

 private:
  std::map<std::string, json> by_key_;
};

}  // namespace

bool stages_plainly_agree(const std::map<Stage, std::string>& modules) {
  struct Interface {
    Declarations resources, inputs, outputs;
  };
  std::map<Stage, Interface> interfaces;
  for (const auto& [stage, module] : modules) {
    const Result reflected = reflect("", module, {.level = Level::Off});
    if (!reflected.ok) return false;
    const json described = json::parse(reflected.output);
    Interface& seen = interfaces[stage];
    seen.resources.add(described["bindings"]);
    seen.resources.add(described["push_constants"]);
    if (stage != Stage::Vertex) seen.inputs.add(described["entry_points"][0]["inputs"]);
    if (stage != Stage::Fragment) seen.outputs.add(described["entry_points"][0]["outputs"]);
  }
  for (const auto& [stage, first] : interfaces) {
    for (const auto& [other_stage, second] : interfaces) {
      if (stage == other_stage) continue;
      if (first.resources.clashes_with(second.resources) || first.outputs.clashes_with(second.inputs)) return false;
    }
  }
  return true;
}

}  // namespace sheen::glslang_cli
