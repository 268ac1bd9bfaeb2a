// Writes sheen/ir_enums.h, the part of the public API that comes from SPIR-V's grammar.
#pragma once

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

inline std::string public_enum(const nlohmann::json& kind) {
  const std::string name = kind.at("kind");
  std::string text = "\nenum class " + name + " : uint32_t {\n";
  for (const nlohmann::json& enumerant : kind.at("enumerants")) {
    const nlohmann::json& value = enumerant.at("value");
    std::vector<std::string> spellings = enumerant.value("aliases", std::vector<std::string>());
    spellings.insert(spellings.begin(), enumerant.at("enumerant").get<std::string>());
    for (const std::string& spelling : spellings) {
      if (spelling == "None") continue;  // Xlib has a macro of that name, and {} says the same
      const std::string prefix = std::isdigit(static_cast<unsigned char>(spelling[0])) != 0 ? name : "";
      text.append("  ").append(prefix).append(spelling).append(" = ");
      text.append(value.is_string() ? value.get<std::string>() : value.dump()).append(",\n");
    }
  }
  text += "};\n";
  if (kind.at("category") != "BitEnum") return text;
  return text + "constexpr " + name + " operator|(" + name + " a, " + name + " b) {\n  return static_cast<" + name +
         ">(static_cast<uint32_t>(a) | static_cast<uint32_t>(b));\n}\n";
}

// `ops` are in the order of sheen::Op, so that a cast converts between the two.
inline std::string public_enums(const nlohmann::json& core, std::vector<std::string> ops) {
  const std::vector<std::string> kinds{"BuiltIn",         "Capability",     "Decoration",       "Dim",
                                       "ExecutionMode",   "ExecutionModel", "FPFastMathMode",   "FPRoundingMode",
                                       "FunctionControl", "GroupOperation", "ImageFormat",      "ImageOperands",
                                       "LinkageType",     "LoopControl",    "MemoryAccess",     "MemorySemantics",
                                       "RayFlags",        "Scope",          "SelectionControl", "StorageClass"};
  ops.insert(ops.end(), {"Block", "Param", "If", "Loop", "Scope", "Exit", "ExitIf", "ExitUnless"});
  std::string text =
      "// Generated from SPIR-V's grammar. Enumerants have SPIR-V's numbers, but those of ops may change in any "
      "release.\n#pragma once\n\n#include <cstdint>\n\n// NOLINTBEGIN\nnamespace sheen::ir {\n\nenum class Op : "
      "uint16_t {\n";
  for (const std::string& op : ops) text.append("  ").append(op).append(",\n");
  text += "  Invalid,  // of a null Node\n};\n";
  for (const nlohmann::json& kind : core.at("operand_kinds")) {
    if (std::ranges::count(kinds, kind.at("kind").get<std::string>()) != 0) text += public_enum(kind);
  }
  return text + "\n}  // namespace sheen::ir\n// NOLINTEND\n";
}
