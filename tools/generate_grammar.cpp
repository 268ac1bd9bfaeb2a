// Turns the SPIRV-Headers grammar into the tables behind ir/op.h, ir/grammar.h and ir/requirements.h, and into
// the public enums.
//
//   generate_grammar GRAMMAR_FOLDER LOWERED_GRAMMAR OUTPUT_FOLDER
//
// The tables hold offsets and no pointers, so that loading the program relocates nothing.
#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "generated_file.h"
#include "public_enums.h"

namespace {

using Json = nlohmann::json;
using Names = std::vector<std::string>;
using Path = std::filesystem::path;

struct Slot {
  std::string kind;
  std::string quantifier;
};

Json load(const Path& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  return Json::parse(file);
}

std::vector<Slot> slots_of(const Json& owner, const char* key) {
  std::vector<Slot> slots;
  for (const Json& operand : owner.value(key, Json::array())) {
    slots.push_back({operand.at("kind"), operand.value("quantifier", "")});
  }
  return slots;
}

uint32_t value_of(const Json& enumerant) {
  const Json& value = enumerant.at("value");
  return value.is_string() ? static_cast<uint32_t>(std::stoul(value.get<std::string>(), nullptr, 0))
                           : value.get<uint32_t>();
}

bool is_id(const Slot& slot) { return slot.kind.starts_with("Id"); }

class Tables {
 public:
  void add_kind(const Json& kind) {
    std::map<uint32_t, Json> sorted;
    for (const Json& enumerant : kind.value("enumerants", Json::array()))
      sorted.emplace(value_of(enumerant), enumerant);
    const std::string name = kind.at("kind");
    kind_names_ << name << ",\n";
    kinds_ << "{" << add_name(name) << ", " << enumerant_count_ << ", " << sorted.size()
           << ", OperandCategory::" << kind.at("category").get<std::string>() << "},\n";
    for (const auto& [value, enumerant] : sorted) {
      enumerants_ << "{" << value << "U, " << add_name(enumerant.at("enumerant")) << ", "
                  << add_slots(slots_of(enumerant, "parameters")) << "},\n";
      ++enumerant_count_;
    }
  }

  void add_op(const std::string& set, const std::string& name, uint32_t number, std::vector<Slot> slots) {
    const bool extended = set == "Glsl" || set == "DebugInfo";
    const bool typed = std::erase_if(slots, [](const Slot& slot) { return slot.kind == "IdResultType"; }) > 0;
    const bool named = std::erase_if(slots, [](const Slot& slot) { return slot.kind == "IdResult"; }) > 0;
    const auto tail = std::ranges::find_if(slots, [](const Slot& s) { return !is_id(s) || !s.quantifier.empty(); });
    op_names_ << name << ",\n";
    all_ops_.push_back(name);
    if (set == "DebugInfo") debug_info_op_names_ << name << ",\n";
    ops_ << "{" << add_name(name) << ", " << add_slots(slots) << ", " << number << ", OpSet::" << set << ", "
         << std::boolalpha << (typed || extended) << ", " << (named || extended) << ", " << (tail - slots.begin())
         << ", ShapeTail::" << classify_tail({tail, slots.end()}) << "},\n";
    ++op_count_;
    if (set == "Lowered") return;  // no module holds these, so they have no numbers
    std::vector<uint32_t>& numbering = numberings_[set];
    numbering.resize(std::max<size_t>(numbering.size(), number + 1));
    numbering[number] = op_count_;
  }

  const Names& all_ops() const { return all_ops_; }

  void write(const Path& folder) const {
    save_generated(folder / "op_names.inc", op_names_.str());
    save_generated(folder / "debug_info_op_names.inc", debug_info_op_names_.str());
    save_generated(folder / "operand_kind_names.inc", kind_names_.str());
    std::ostringstream out;
    out << "constexpr char names[] = {\n" << names_.str() << "};\n";
    out << "constexpr OperandSlot slots[] = {\n" << slots_.str() << "};\n";
    out << "constexpr Enumerant enumerants[] = {\n" << enumerants_.str() << "};\n";
    out << "constexpr KindInfo kinds[] = {\n" << kinds_.str() << "};\n";
    out << "constexpr OpInfo ops[] = {\n" << ops_.str() << "};\n";
    for (const auto& [set, numbering] : numberings_) {
      out << "constexpr uint16_t ops_of_" << set << "[] = {\n";
      for (const uint32_t op : numbering) out << op << ",";
      out << "};\n";
    }
    save_generated(folder / "grammar_tables.inc", out.str());
  }

 private:
  static const char* classify_tail(const std::vector<Slot>& tail) {
    if (tail.empty()) return "None";
    if (tail.size() == 1 && tail[0].quantifier == "*" && is_id(tail[0])) return "AnyIds";
    if (tail.size() == 1 && tail[0].quantifier == "*" && tail[0].kind == "LiteralInteger") return "AnyLiterals";
    return tail[0].quantifier.empty() ? "Mixed" : "Optional";
  }

  size_t add_name(const std::string& name) {
    const size_t offset = names_size_;
    for (const char letter : name) names_ << "'" << letter << "',";
    names_ << "0,\n";
    names_size_ += name.size() + 1;
    return offset;
  }

  std::string add_slots(const std::vector<Slot>& slots) {
    const size_t first = slot_count_;
    for (const Slot& slot : slots) {
      static const std::map<std::string, std::string> quantifiers = {{"", "One"}, {"?", "Optional"}, {"*", "Any"}};
      slots_ << "{OperandKind::" << slot.kind << ", Quantifier::" << quantifiers.at(slot.quantifier) << "},\n";
    }
    slot_count_ += slots.size();
    return "{" + std::to_string(first) + ", " + std::to_string(slots.size()) + "}";
  }

  std::ostringstream op_names_, debug_info_op_names_, kind_names_, names_, slots_, enumerants_, kinds_, ops_;
  std::map<std::string, std::vector<uint32_t>> numberings_;  // an op's index plus one, by its number in the set
  Names all_ops_;
  size_t names_size_ = 0;
  size_t slot_count_ = 0;
  size_t enumerant_count_ = 0;
  uint32_t op_count_ = 0;
};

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

std::string version_of(const Json& owner) {
  const std::string version = owner.value("version", "1.0");
  return version == "None" ? "~0U" : "spirv_version(1, " + version.substr(2) + ")";
}

// The capabilities and extensions that the grammar names for each op and enumerant.
std::string list_requirements(const Json& core, const Json& glsl) {
  std::ostringstream capability_rows, extension_rows, version_rows;
  Names extensions;
  const auto add_rows = [&](const Json& owner, const std::string& feature, bool with_extensions) {
    for (const std::string& name : choices(owner, "capabilities"))
      capability_rows << "{Feature(" << feature << "), spv::Capability::" << name << "},\n";
    for (const std::string& name : with_extensions ? choices(owner, "extensions") : Names()) {
      if (std::ranges::count(extensions, name) == 0) extensions.push_back(name);
      extension_rows << "{Feature(" << feature << "), " << version_of(owner) << ", "
                     << std::ranges::find(extensions, name) - extensions.begin() << "},\n";
    }
  };
  for (const Json* set : {&core, &glsl}) {
    for (const Json& op : set->at("instructions")) {
      const std::string feature = "Op::" + op.at("opname").get<std::string>().substr(set == &core ? 2 : 0);
      // An op that has a capability of its own gets its extension through that.
      add_rows(op, feature, op.value("capabilities", Names{"Shader"}) == Names{"Shader"});
    }
  }
  for (const Json& kind : core.at("operand_kinds")) {
    const std::string name = kind.at("kind").get<std::string>();
    for (const Json& enumerant : kind.value("enumerants", Json::array())) {
      const Json& value = enumerant.at("value");
      const std::string feature =
          "OperandKind::" + name + ", " + (value.is_string() ? value.get<std::string>() : value.dump());
      add_rows(enumerant, feature, true);
      const std::string version = enumerant.value("version", "1.0");
      if (name != "Capability" || enumerant.contains("extensions") || version == "1.0" || version == "None") continue;
      version_rows << "{spv::Capability::" << enumerant.at("enumerant").get<std::string>() << ", "
                   << version_of(enumerant) << "},\n";
    }
  }
  std::string names;
  for (const std::string& name : extensions) names += "\"" + name + "\",\n";
  return "constexpr CapabilityRow capability_rows[] = {\n" + capability_rows.str() +
         "};\nconstexpr ExtensionRow extension_rows[] = {\n" + extension_rows.str() +
         "};\nconstexpr VersionRow version_rows[] = {\n" + version_rows.str() +
         "};\nconstexpr char extension_names[][64] = {\n" + names + "};\n";
}

void generate(const Path& grammars, const Path& lowered_grammar, const Path& output) {
  const Json core = load(grammars / "spirv.core.grammar.json");
  const Json glsl = load(grammars / "extinst.glsl.std.450.grammar.json");
  const Json debug = load(grammars / "extinst.nonsemantic.shader.debuginfo.100.grammar.json");
  const Json lowered = load(lowered_grammar);
  Tables tables;
  for (const Json& kind : core.at("operand_kinds")) tables.add_kind(kind);
  for (const Json& kind : lowered.at("operand_kinds")) tables.add_kind(kind);
  for (const Json& op : core.at("instructions")) {
    tables.add_op("Core", op.at("opname").get<std::string>().substr(2), op.at("opcode"), slots_of(op, "operands"));
  }
  for (const Json& op : glsl.at("instructions")) {
    tables.add_op("Glsl", op.at("opname"), op.at("opcode"), slots_of(op, "operands"));
  }
  for (const Json& op : debug.at("instructions")) {
    // Every operand is an id, and later revisions of the set may append more.
    std::vector<Slot> slots = slots_of(op, "operands");
    std::erase_if(slots, [](const Slot& slot) { return !slot.quantifier.empty(); });
    for (Slot& slot : slots) slot.kind = "IdRef";
    slots.push_back({"IdRef", "*"});
    tables.add_op("DebugInfo", op.at("opname"), op.at("opcode"), slots);
  }
  for (const Json& op : lowered.at("instructions")) {
    std::vector<Slot> slots;
    for (const std::string operand : op.at("operands"))
      slots.push_back({operand.substr(0, operand.find(' ')), operand.ends_with('?') ? "?" : ""});
    tables.add_op("Lowered", op.at("opname"), 0, slots);
  }
  tables.write(output);
  std::filesystem::create_directories(output / "include" / "sheen");
  save_generated(output / "include" / "sheen" / "ir_enums.h", public_enums(core, tables.all_ops()));
  save_generated(output / "requirements.inc", list_requirements(core, glsl));
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) throw std::runtime_error("usage: generate_grammar GRAMMAR_FOLDER LOWERED_GRAMMAR OUTPUT_FOLDER");
  generate(argv[1], argv[2], argv[3]);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "generate_grammar: " << error.what() << "\n";
  return 1;
}
