// Turns .rules files into the tables behind passes/opt/rules/rule.h.
//
//   compile_rules OP_NAMES OUTPUT_FOLDER RULES...
//
// The tables hold indices and no pointers, so that loading the program relocates nothing.
#include <algorithm>
#include <bit>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>

#include "../generated_file.h"
#include "check.h"
#include "screen.h"

namespace sheen::rules {
namespace {

// The pattern with its operands in every order that means the same.
std::vector<Tree> commuted_forms(const RuleSet& set, const Tree& tree) {
  std::vector<Tree> forms{tree};
  for (size_t index = 0; index < tree.children.size(); ++index) {
    std::vector<Tree> product;
    for (const Tree& child : commuted_forms(set, tree.children[index])) {
      for (const Tree& form : forms) product.emplace_back(form).children[index] = child;
    }
    forms = product;
  }
  const bool mirrored = set.mirrors.contains(tree.code);
  if (tree.kind != NodeKind::Op || !(mirrored || has_trait(tree.op(), Trait::Commutative))) return forms;
  for (Tree form : std::vector(forms)) {
    std::swap(form.children.at(0), form.children.at(1));
    if (mirrored) form.code = set.mirrors.at(tree.code);
    if (std::ranges::find(forms, form) == forms.end()) forms.push_back(form);
  }
  return forms;
}

template <class T>
size_t index_in(std::vector<T>& items, const T& item) {
  const size_t index = std::ranges::find(items, item) - items.begin();
  if (index == items.size()) items.push_back(item);
  return index;
}

class Tables {
 public:
  void add(const RuleSet& set, const SourceRule& rule) {
    check_rule(rule);
    slots_.clear();
    kept_.clear();
    for (const Tree* tree : flatten(rule.replacement)) kept_.push_back(tree->name);
    const size_t replacement = add_tree(rule.replacement);
    for (const Tree& condition : rule.conditions) add_tree(condition);
    // A rule that leaves no instruction comes first, then the one that saves most.
    const int after = replacement_size(rule);
    const int rank = after == 0 ? -100 : after - pattern_size(rule);
    for (const Tree& form : commuted_forms(set, rule.pattern)) {
      std::ostringstream row;
      row << "{" << add_tree(form) << "," << replacement << "," << source_count_ << ","
          << (rule.freedoms | Flag::Pinned | Flag::FloatMode).bits() << "," << rule.conditions.size() << ","
          << std::boolalpha << rule.accepts_tie << "," << rule.is_inexact << "},\n";
      forms_[form.code].emplace(rank, Form{row.str(), screener_.screen_for(rule, form)});
    }
    sources_ << std::quoted(rule.place + ": " + rule.text) << ",\n";
    ++source_count_;
  }

  std::string sources() const { return sources_.str(); }

  std::string definitions() {
    std::ostringstream firsts;
    std::ostringstream classes;
    std::ostringstream rows;
    std::ostringstream masks;
    std::vector<Screen> screens;
    for (size_t op = 0; op < op_count; ++op) {
      firsts << screens.size() << ",";
      classes << screener_.class_of(static_cast<Op>(op)) << ",";
      for (const auto& [rank, form] : forms_[op]) {
        rows << form.row;
        masks << "{" << form.screen.filter.mask << "U," << form.screen.filter.wanted << "U},\n";
        screens.push_back(form.screen);
      }
    }
    std::ostringstream out;
    out << "#include \"passes/opt/rules/rule.h\"\nnamespace sheen::rules {\nusing K = NodeKind;\n"
        << "const uint16_t first_rule[] = {" << firsts.str() << screens.size() << "};\n"
        << "const uint8_t op_classes[] = {" << classes.str() << "};\n"
        << "const signature::Sieve sieves[] = {\n"
        << sieves_for(screens) << "};\n"
        << "const signature::Filter filters[] = {\n"
        << masks.str() << "};\n"
        << "const Rule all_rules[] = {\n"
        << rows.str() << "};\n"
        << "const Node nodes[] = {\n"
        << nodes_.str() << "};\n"
        << "const double literals[] = {" << std::hexfloat;
    for (const uint64_t literal : literals_) out << std::bit_cast<double>(literal) << ",";
    out << "};\n}\n";
    return out.str();
  }

 private:
  struct Form {
    std::string row;
    Screen screen;
  };

  size_t add_tree(const Tree& top) {
    constexpr std::array kinds{"Op", "Variable", "Constant", "Literal", "Query"};
    const size_t first = node_count_;
    for (const Tree* tree : flatten(top)) {
      const size_t slot = tree->name.empty() ? Node::unnamed : index_in(slots_, tree->name);
      if (slots_.size() > max_slots) throw std::runtime_error("too many names");
      const bool literal = tree->kind == NodeKind::Literal;
      const bool kept = !tree->name.empty() && std::ranges::count(kept_, tree->name) != 0;
      nodes_ << "{K::" << kinds.at(static_cast<size_t>(tree->kind)) << "," << slot << "," << tree->children.size()
             << "," << flatten(*tree).size() << ","
             << (literal ? index_in(literals_, std::bit_cast<uint64_t>(tree->literal)) : tree->code) << ","
             << std::boolalpha << tree->one_use << "," << kept << "},\n";
      ++node_count_;
    }
    return first;
  }

  std::vector<std::string> slots_, kept_;  // of the rule being added
  std::map<size_t, std::multimap<int, Form>> forms_;
  Screener screener_;
  std::vector<uint64_t> literals_;
  std::ostringstream nodes_, sources_;
  size_t node_count_ = 0;
  size_t source_count_ = 0;
};

std::vector<std::string> read_lines(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

void compile_file(const std::string& path, RuleSet& set, Tables& tables) {
  size_t number = 0;
  for (const std::string& line : read_lines(path)) {
    const std::string suffix = ":" + std::to_string(++number);
    try {
      set.rules.clear();
      parse_line(set, path.substr(path.find_last_of('/') + 1) + suffix, line);
      for (const SourceRule& rule : set.rules) tables.add(set, rule);
    } catch (const std::exception& error) {
      throw std::runtime_error(path + suffix + ": " + error.what());
    }
  }
}

void compile(const std::vector<std::string>& arguments) {
  if (arguments.size() < 3) throw std::runtime_error("usage: compile_rules OP_NAMES OUTPUT_FOLDER RULES...");
  RuleSet set;
  for (const std::string& line : read_lines(arguments[0])) {
    if (line.ends_with(',')) set.ops.emplace(line.substr(0, line.size() - 1), static_cast<uint16_t>(set.ops.size()));
  }
  Tables tables;
  for (size_t index = 2; index < arguments.size(); ++index) compile_file(arguments[index], set, tables);
  save_generated(arguments[1] + "/rule_tables.cpp", tables.definitions());
  save_generated(arguments[1] + "/rule_sources.inc", tables.sources());
}

}  // namespace
}  // namespace sheen::rules

int main(int argc, char** argv) try {
  sheen::rules::compile({argv + 1, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
