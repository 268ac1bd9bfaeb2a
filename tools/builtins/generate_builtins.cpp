// Turns the description of GLSL's built-in functions into the tables behind glsl/builtins/table.h.
//
//   generate_builtins OUTPUT PRELUDE FILE...
//
// The tables hold offsets and no pointers, so that loading the program relocates nothing.
#include <cctype>
#include <iostream>
#include <sstream>

#include "../generated_file.h"
#include "description.h"

namespace builtins {
namespace {

template <class... Parts>
std::string row(const Parts&... parts) {
  std::ostringstream text;
  text << std::boolalpha << "{";
  ((text << parts << ", "), ...);
  text << "}";
  return text.str();
}

// An array that holds each run of entries once.
class Pool {
 public:
  size_t add(const std::string& run, size_t length = 1) {
    const auto [found, is_new] = offsets_.emplace(run, size_);
    if (is_new && length > 0) {
      text_ += run + ",\n";
      size_ += length;
    }
    return found->second;
  }
  size_t add(const Strings& entries) {
    std::string run;
    for (const std::string& entry : entries) run += (run.empty() ? "" : ", ") + entry;
    return add(run, entries.size());
  }
  const std::string& text() const { return text_; }

 private:
  std::map<std::string, size_t> offsets_;
  std::string text_;
  size_t size_ = 0;
};

class Tables {
 public:
  Tables() { add_text(""); }

  void add_function(const std::string& name, const std::vector<Overload>& overloads) {
    const size_t spelling = add_text(name);
    functions_ += row(spelling, overload_count_, overloads.size()) + ",\n";
    for (const Overload& overload : overloads) {
      Strings signature{add_parameter(overload.result)};
      for (const Parameter& parameter : overload.parameters) signature.push_back(add_parameter(parameter));
      overloads_ += row(spelling, signatures_.add(signature), overload.parameters.size(), add_section(overload.section),
                        add_recipe(overload));
      overloads_ += ",\n";
    }
    overload_count_ += overloads.size();
  }

  std::string text() const {
    const auto table = [](const std::string& declaration, const std::string& entries) {
      return "constexpr " + declaration + "[] = {\n" + entries + "};\n";
    };
    return table("char texts", texts_.text()) + table("Section sections", sections_.text()) +
           table("BuiltinParameter parameters", parameters_.text()) + table("uint16_t signatures", signatures_.text()) +
           table("RecipeOperand operands", operands_.text()) + table("Recipe recipes", recipes_.text()) +
           table("Overload overloads", overloads_) + table("FunctionEntry functions", functions_);
  }

 private:
  size_t add_text(const std::string& text) {
    Strings letters;
    for (const char letter : text) letters.push_back({'\'', letter, '\''});
    letters.emplace_back("0");
    return texts_.add(letters);
  }

  size_t add_section(const Section& section) {
    std::string extensions;
    for (const std::string& extension : section.extensions) extensions += "Extension::" + extension + ", ";
    std::string stages = section.stages.empty() ? "in_stage::any" : "0";
    for (const std::string& stage : section.stages) stages += " | mask_of(Stage::" + stage + ")";
    return sections_.add(row(row(section.from), row(section.core, "{" + extensions + "}"), stages,
                             add_text(section.set), add_text(section.spirv_extension),
                             "spv::Capability::" + section.capability));
  }

  std::string add_parameter(const Parameter& one) {
    const bool has_role = !one.name.empty() && std::isupper(one.name[0]) != 0;
    const std::string shape = row("Dim::" + one.shape.dim, one.shape.arrayed, one.shape.multisampled, one.shape.shadow);
    return std::to_string(parameters_.add(row("TypeKind::" + one.kind, "Base::" + one.base, one.rows, one.columns,
                                              one.length, "Passing::" + one.passing, "Precision::" + one.precision,
                                              "Role::" + (has_role ? one.name : "None"), add_text(one.name), shape)));
  }

  size_t add_recipe(const Overload& overload) {
    Strings operands;
    for (const auto* list : {&overload.ids, &overload.literals}) {
      for (const Operand& operand : *list) operands.push_back(row(operand.is_argument, operand.value));
    }
    return recipes_.add(row("Form::" + overload.form, "Op::" + overload.op, operands_.add(operands),
                            overload.ids.size(), overload.literals.size()));
  }

  Pool texts_, sections_, parameters_, signatures_, operands_, recipes_;
  std::string overloads_, functions_;
  size_t overload_count_ = 0;
};

}  // namespace
}  // namespace builtins

int main(int argc, char** argv) try {
  if (argc < 4) throw std::runtime_error("usage: generate_builtins OUTPUT PRELUDE FILE...");
  builtins::Functions functions;
  for (int index = 3; index < argc; ++index) builtins::read_description(argv[2], argv[index], functions);
  builtins::Tables tables;
  for (const auto& [name, overloads] : functions) tables.add_function(name, overloads);
  save_generated(argv[1], tables.text());
  return 0;
} catch (const std::exception& error) {
  std::cerr << "generate_builtins: " << error.what() << "\n";
  return 1;
}
