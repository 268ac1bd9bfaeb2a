// Lists the capabilities that the SPIRV-Headers grammar names for each op and enumerant.
// src/opt/capabilities/requirements.cpp includes the lists.
//
//   generate_requirements GRAMMAR_FOLDER OUTPUT_FILE
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>

#include "generated_file.h"

namespace {

using Json = nlohmann::json;

void add_rows(std::ostream& out, const Json& owner, const std::string& key) {
  for (const Json& name : owner.value("capabilities", Json::array()))
    out << "{key_of(" << key << "), spv::Capability::" << name.get<std::string>() << "},\n";
}

void generate(const std::string& grammars, const std::string& output) {
  const Json core = Json::parse(std::ifstream(grammars + "/spirv.core.grammar.json"));
  const Json glsl = Json::parse(std::ifstream(grammars + "/extinst.glsl.std.450.grammar.json"));
  std::ostringstream out;
  out << "constexpr Requirement op_requirements[] = {\n";
  for (const Json* set : {&core, &glsl}) {
    for (const Json& op : set->at("instructions")) {
      const std::string name = op.at("opname").get<std::string>().substr(set == &core ? 2 : 0);
      add_rows(out, op, "Op::" + name);
    }
  }
  out << "};\nconstexpr Requirement enumerant_requirements[] = {\n";
  for (const Json& kind : core.at("operand_kinds")) {
    const std::string prefix = "OperandKind::" + kind.at("kind").get<std::string>() + ", ";
    for (const Json& enumerant : kind.value("enumerants", Json::array())) {
      const Json& value = enumerant.at("value");
      add_rows(out, enumerant, prefix + (value.is_string() ? value.get<std::string>() : value.dump()));
    }
  }
  out << "};\n";
  save_generated(output, out.str());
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
