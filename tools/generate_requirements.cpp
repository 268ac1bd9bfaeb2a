// Lists the capabilities and extensions that the SPIRV-Headers grammar names for each op and enumerant.
// src/ir/requirements.cpp includes the lists.
//
//   generate_requirements GRAMMAR_FOLDER OUTPUT_FILE
#include <algorithm>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "generated_file.h"

namespace {

using Json = nlohmann::json;
using Names = std::vector<std::string>;

// Of several capabilities or extensions that would do, the most portable has the lowest rank.
int rank(const std::string& name) {
  const auto holds = [&](const char* part) { return name.find(part) != std::string::npos; };
  if (name == "Kernel" || name == "Addresses") return 4;
  if (holds("KHR")) return 1;
  if (holds("EXT")) return 2;
  return name.starts_with("SPV_") || std::isupper(static_cast<unsigned char>(name.back())) != 0 ? 3 : 0;
}

Names choices(const Json& owner, const char* field) {
  Names names = owner.value(field, Names());
  std::ranges::stable_sort(names, {}, rank);
  return names;
}

class Tables {
 public:
  void add_capabilities(const Json& owner, const std::string& feature) {
    for (const std::string& name : choices(owner, "capabilities"))
      capability_rows_ << "{Feature(" << feature << "), spv::Capability::" << name << "},\n";
  }

  void add_extensions(const Json& owner, const std::string& feature) {
    for (const std::string& name : choices(owner, "extensions")) {
      if (std::ranges::count(extensions_, name) == 0) extensions_.push_back(name);
      extension_rows_ << "{Feature(" << feature << "), " << version_of(owner) << ", "
                      << std::ranges::find(extensions_, name) - extensions_.begin() << "},\n";
    }
  }

  void add_least_version(const Json& capability) {
    const std::string version = capability.value("version", "1.0");
    if (capability.contains("extensions") || version == "1.0" || version == "None") return;
    version_rows_ << "{spv::Capability::" << capability.at("enumerant").get<std::string>() << ", "
                  << version_of(capability) << "},\n";
  }

  std::string text() const {
    std::string names;
    for (const std::string& name : extensions_) names += "\"" + name + "\",\n";
    return "constexpr CapabilityRow capability_rows[] = {\n" + capability_rows_.str() +
           "};\nconstexpr ExtensionRow extension_rows[] = {\n" + extension_rows_.str() +
           "};\nconstexpr VersionRow version_rows[] = {\n" + version_rows_.str() +
           "};\nconstexpr char extension_names[][64] = {\n" + names + "};\n";
  }

 private:
  static std::string version_of(const Json& owner) {
    const std::string version = owner.value("version", "1.0");
    return version == "None" ? "~0U" : "spirv_version(1, " + version.substr(2) + ")";
  }

  std::ostringstream capability_rows_, extension_rows_, version_rows_;
  Names extensions_;
};

void generate(const std::string& grammars, const std::string& output) {
  const Json core = Json::parse(std::ifstream(grammars + "/spirv.core.grammar.json"));
  const Json glsl = Json::parse(std::ifstream(grammars + "/extinst.glsl.std.450.grammar.json"));
  Tables tables;
  for (const Json* set : {&core, &glsl}) {
    for (const Json& op : set->at("instructions")) {
      const std::string feature = "Op::" + op.at("opname").get<std::string>().substr(set == &core ? 2 : 0);
      tables.add_capabilities(op, feature);
      // An op that has a capability of its own gets its extension through that.
      if (op.value("capabilities", Names{"Shader"}) == Names{"Shader"}) tables.add_extensions(op, feature);
    }
  }
  for (const Json& kind : core.at("operand_kinds")) {
    const std::string name = kind.at("kind").get<std::string>();
    for (const Json& enumerant : kind.value("enumerants", Json::array())) {
      const Json& value = enumerant.at("value");
      const std::string feature =
          "OperandKind::" + name + ", " + (value.is_string() ? value.get<std::string>() : value.dump());
      tables.add_capabilities(enumerant, feature);
      tables.add_extensions(enumerant, feature);
      if (name == "Capability") tables.add_least_version(enumerant);
    }
  }
  save_generated(output, tables.text());
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 3) throw std::runtime_error("usage: generate_requirements GRAMMAR_FOLDER OUTPUT_FILE");
    generate(argv[1], argv[2]);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "generate_requirements: " << error.what() << "\n";
    return 1;
  }
}
