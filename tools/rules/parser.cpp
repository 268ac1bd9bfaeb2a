#include "parser.h"

#include <algorithm>
#include <cctype>
#include <sstream>
#include <stdexcept>

namespace sheen::rules {
namespace {

struct QueryName {
  std::string_view name;
  size_t arity;
};
// In the order of Query.
constexpr QueryName queries[] = {{"Width", 1},     {"MayBeSet", 1}, {"SurelySet", 1},       {"Most", 1},
                                 {"Low", 1},       {"High", 1},     {"NotNegative", 1},     {"IsNormal", 1},
                                 {"IsUniform", 1}, {"Narrower", 2}, {"SelectsByScalar", 0}, {"As", 2}};

void add_freedom(SourceRule& rule, const std::string& name) {
  const std::map<std::string, Flags> by_default = {{"zero", Flag::KeepSignedZero}, {"denormal", Flag::NoContract}};
  const std::map<std::string, Flags> on_request = {{"nan", Flag::KeepNaN},           {"inf", Flag::KeepInf},
                                                   {"recip", Flag::NoReciprocal},    {"contract", Flag::NoContract},
                                                   {"reassoc", Flag::NoReassociate}, {"fast", exact_float}};
  const bool is_inexact = on_request.contains(name);
  if (!is_inexact && !by_default.contains(name)) throw std::runtime_error("unknown freedom '" + name + "'");
  rule.freedoms |= (is_inexact ? on_request : by_default).at(name);
  rule.is_inexact |= is_inexact;
}

Tree substitute(Tree tree, const Macro& macro, const std::vector<Tree>& arguments) {
  const auto parameter = std::ranges::find(macro.parameters, tree);
  if (parameter != macro.parameters.end()) return arguments[parameter - macro.parameters.begin()];
  for (Tree& child : tree.children) child = substitute(child, macro, arguments);
  return tree;
}

class LineParser {
 public:
  LineParser(RuleSet& set, std::string text) : set_(set), text_(std::move(text)) {}

  void parse(const std::string& place) {
    if (accept("def ")) {
      const std::string name = word();
      const std::vector<Tree> parameters = arguments();
      expect("=");
      set_.macros[name] = {parameters, tree()};
    } else if (accept("mirror ")) {
      const uint16_t first = op(word());
      const uint16_t second = op(word());
      set_.mirrors[first] = second;
      set_.mirrors[second] = first;
    } else {
      set_.rules.push_back(rule(place));
    }
    if (!at_end()) fail("the end of the line");
  }

 private:
  SourceRule rule(const std::string& place) {
    SourceRule rule{place, text_, tree()};
    rule.accepts_tie = accept("=>");
    if (!rule.accepts_tie) expect("->");
    rule.replacement = tree();
    for (bool more = accept("if "); more; more = accept(",")) rule.conditions.push_back(tree());
    for (bool more = accept("given "); more; more = !at_end()) add_freedom(rule, word());
    return rule;
  }

  Tree tree() {
    if (accept("#")) return {.kind = NodeKind::Constant, .name = word()};
    const std::string name = word();
    if (name == "true" || name == "false") return {.kind = NodeKind::Literal, .literal = name == "true" ? 1.0 : 0.0};
    if (name[0] == '-' || std::isdigit(name[0]) != 0) return {.kind = NodeKind::Literal, .literal = number(name)};
    if (accept("@")) {
      Tree named = tree();
      named.name = name;
      return named;
    }
    const bool one_use = accept("!");
    if (!one_use && !text_.substr(at_).starts_with("(")) return {.name = name};
    Tree result = call(name, arguments());
    result.one_use |= one_use;
    return result;
  }

  std::vector<Tree> arguments() {
    std::vector<Tree> trees;
    expect("(");
    while (!accept(")")) {
      if (!trees.empty()) expect(",");
      trees.push_back(tree());
    }
    return trees;
  }

  Tree call(const std::string& name, const std::vector<Tree>& children) const {
    const auto check_arity = [&](size_t arity) {
      if (children.size() != arity) throw std::runtime_error(name + " takes " + std::to_string(arity) + " arguments");
    };
    if (const auto macro = set_.macros.find(name); macro != set_.macros.end()) {
      check_arity(macro->second.parameters.size());
      return substitute(macro->second.body, macro->second, children);
    }
    if (const auto* query = std::ranges::find(queries, name, &QueryName::name); query != std::end(queries)) {
      check_arity(query->arity);
      return {.kind = NodeKind::Query, .code = static_cast<uint16_t>(query - queries), .children = children};
    }
    return {.kind = NodeKind::Op, .code = op(name == "Splat" ? "CompositeConstruct" : name), .children = children};
  }

  uint16_t op(const std::string& name) const {
    if (!set_.ops.contains(name)) throw std::runtime_error("unknown op '" + name + "'");
    return set_.ops.at(name);
  }

  double number(const std::string& text) const {
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (*end != 0) fail("a number");
    return value;
  }

  std::string word() {
    if (at_end()) fail("a name");
    const size_t start = at_;
    at_ = std::min(text_.find_first_of(" (),!@=", start), text_.size());
    if (at_ == start) fail("a name");
    return text_.substr(start, at_ - start);
  }

  bool at_end() {
    while (at_ < text_.size() && text_[at_] == ' ') ++at_;
    return at_ == text_.size();
  }
  bool accept(std::string_view token) {
    if (at_end() || !std::string_view(text_).substr(at_).starts_with(token)) return false;
    at_ += token.size();
    return true;
  }
  void expect(const std::string& token) {
    if (!accept(token)) fail("'" + token + "'");
  }
  [[noreturn]] void fail(const std::string& expected) const {
    throw std::runtime_error("expected " + expected + " after '" + text_.substr(0, at_) + "'");
  }

  RuleSet& set_;
  std::string text_;
  size_t at_ = 0;
};

// The words of "a b $c", with the named lists spelt out.
std::vector<std::string> choices(const RuleSet& set, const std::string& list) {
  std::vector<std::string> found;
  std::istringstream words(list);
  for (std::string word; words >> word;) {
    if (word[0] == '$' && !set.lists.contains(word.substr(1))) throw std::runtime_error("unknown list '" + word + "'");
    std::istringstream parts(word[0] == '$' ? set.lists.at(word.substr(1)) : word);
    for (std::string part; parts >> part;) found.push_back(part);
  }
  return found;
}

// One line for each choice. All the lists in this kind of bracket advance together.
std::vector<std::string> expand_lists(const RuleSet& set, const std::string& line, char open, char close) {
  std::vector<std::string> lines(1);
  size_t at = 0;
  for (size_t start = 0; (start = line.find(open, at)) != std::string::npos;) {
    const size_t end = line.find(close, start);
    if (end == std::string::npos) throw std::runtime_error("a list is not closed");
    const std::vector<std::string> words = choices(set, line.substr(start + 1, end - start - 1));
    if (at == 0) lines.resize(words.size());
    if (words.empty() || words.size() != lines.size()) throw std::runtime_error("the lists differ in length");
    for (size_t index = 0; index < lines.size(); ++index) lines[index] += line.substr(at, start - at) + words[index];
    at = end + 1;
  }
  for (std::string& text : lines) text += line.substr(at);
  return lines;
}

}  // namespace

void parse_line(RuleSet& set, const std::string& place, const std::string& line) {
  std::string code = line.substr(0, line.find("//"));
  code.erase(code.find_last_not_of(" \t\r") + 1);
  if (code.empty()) return;
  if (const size_t equals = code.find(" = "); code.starts_with("let ") && equals != std::string::npos) {
    std::string words;
    for (const std::string& word : choices(set, code.substr(equals + 3))) words += word + " ";
    set.lists[code.substr(4, equals - 4)] = words;
    return;
  }
  for (const std::string& outer : expand_lists(set, code, '[', ']')) {
    for (const std::string& text : expand_lists(set, outer, '{', '}')) LineParser(set, text).parse(place);
  }
}

}  // namespace sheen::rules
