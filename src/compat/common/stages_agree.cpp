#include "compat/common/stages_agree.h"

#include <map>
#include <nlohmann/json.hpp>

#include "sheen/reflect.h"

namespace sheen {
namespace {

using nlohmann::json;

// What has to be the same in each stage that declares it.
json declaration_of(json part) {
  if (part.contains("per_vertex")) part["array"].erase(0);
  if (part.contains("array") && part["array"].empty()) part.erase("array");
  for (const char* key : {"used", "used_by", "per_vertex", "pointee"}) part.erase(key);
  if (part.contains("members")) {
    for (json& member : part["members"]) member = declaration_of(std::move(member));
  }
  return part;
}

// Variables by each name that could make two of them one.
class NamedVariables {
 public:
  // False if one has the name of an earlier one, and is declared otherwise.
  bool add(const json& variables, bool are_uniform) {
    bool agree = true;
    for (const json& variable : variables) {
      const std::string name = variable.value("name", "");
      const std::string type_name = variable.value("type_name", "");
      if (name.starts_with("gl_") || type_name.starts_with("gl_")) continue;
      json declaration = declaration_of(variable);
      declaration["name"] = name.empty();  // a block's instances may have different names, if both have one
      if (!are_uniform) declaration.erase("decorations");  // such as Flat, which only the last stage needs
      const auto add_as = [&](const std::string& key) {
        if (!key.empty()) agree &= by_name_.try_emplace(key, declaration).first->second == declaration;
      };
      add_as(name);
      add_as(type_name);
      if (!name.empty()) continue;
      for (const json& member : variable.value("members", json::array())) add_as(member.value("name", ""));
    }
    return agree;
  }

 private:
  std::map<std::string, json> by_name_;
};

}  // namespace

bool stages_plainly_agree(std::span<const StageModule> stages) {
  NamedVariables uniforms;
  NamedVariables passed;
  for (const StageModule& stage : stages) {
    const Result reflected = reflect("", stage.module, {.level = Level::Off});
    if (!reflected.ok) return false;
    const json module = json::parse(reflected.output);
    const json& entry = module.at("entry_points").at(0);
    if (!uniforms.add(module.at("bindings"), true) || !uniforms.add(module.at("push_constants"), true)) return false;
    if (stage.stage != Stage::Vertex && !passed.add(entry.at("inputs"), false)) return false;
    passed = {};
    if (stage.stage != Stage::Fragment && !passed.add(entry.at("outputs"), false)) return false;
  }
  return true;
}

}  // namespace sheen
