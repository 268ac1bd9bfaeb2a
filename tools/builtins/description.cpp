#include "description.h"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <set>
#include <sstream>

#include "types.h"

namespace builtins {
namespace {

Strings split(const std::string& text, char separator) {
  Strings parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) {
    if (!part.empty()) parts.push_back(part);
  }
  return parts;
}

// Words, and single marks.
Strings tokenize(const std::string& text) {
  const auto is_word = [](char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter == '.'; };
  Strings tokens;
  for (size_t index = 0; index < text.size(); ++index) {
    if (text[index] == ' ') continue;
    if (index == 0 || !is_word(text[index]) || !is_word(text[index - 1])) tokens.emplace_back();
    tokens.back() += text[index];
  }
  return tokens;
}

// "Find{-,S,U}Msb" gives "FindSMsb" for 1.
std::string choose(std::string text, size_t choice) {
  const size_t open = text.find('{');
  if (open == std::string::npos) return text;
  const size_t length = text.find('}') - open + 1;
  const Strings choices = split(text.substr(open + 1, length - 2), ',');
  return text.replace(open, length, choices[std::min(choice, choices.size() - 1)]);
}

std::string camel_case(const std::string& name) {
  std::string joined;
  for (const std::string& word : split(name, '_')) joined += static_cast<char>(std::toupper(word[0])) + word.substr(1);
  return joined;
}

std::string read_versions(Tokens& tokens) {
  const auto version = [&] { return tokens.accept("-") ? "0" : tokens.next(); };
  const std::string desktop = version();
  tokens.expect("/");
  return desktop + ", " + version();
}

class Reader {
 public:
  explicit Reader(Functions& functions) : functions_(functions) {}

  void read(const std::string& path) {
    std::ifstream file(path);
    if (!file) throw std::runtime_error("cannot read " + path);
    std::string line;
    for (int number = 1; std::getline(file, line); ++number) {
      try {
        read_line(line.substr(0, line.find('#')));
      } catch (const std::exception& error) {
        throw std::runtime_error(path + ":" + std::to_string(number) + ": " + error.what());
      }
    }
  }

 private:
  // Variables that change together, and a row of values for each step.
  struct Variables {
    Strings names;
    std::vector<Strings> rows;
  };

  void read_line(const std::string& line) {
    const Strings words = split(line, ' ');
    if (words.empty()) return;
    if (words[0] == "let") {
      define_variables(split(words.at(1), ':'), {words.begin() + 3, words.end()});
    } else if (words[0] == "const") {
      constants_[words.at(1)] = "word(spv::" + words.at(3) + ")";
    } else if (words[0] == "@") {
      read_section(Tokens(tokenize(line.substr(1))));
    } else {
      const size_t equals = line.find('=');
      if (equals == std::string::npos) throw std::runtime_error("a function needs '=' and an instruction");
      expansions_.clear();
      expand(tokenize(line.substr(0, equals)), line.substr(equals + 1));
    }
  }

  std::vector<Strings> values_of(const std::string& word) const {
    return variables_.contains(word) ? variables_.at(word).rows : std::vector<Strings>{split(word, ':')};
  }

  void define_variables(const Strings& names, const Strings& values) {
    Variables variables{names, {}};
    for (const std::string& value : values) {
      for (const Strings& row : values_of(value)) {
        if (row.size() != names.size()) throw std::runtime_error("'" + value + "' has the wrong number of parts");
        variables.rows.push_back(row);
      }
    }
    for (const std::string& name : names) variables_[name] = variables;
  }

  void read_section(Tokens tokens) {
    section_ = {};
    const auto read_list = [&](Strings& list) {
      while (!tokens.done() && !tokens.at(",")) {
        for (const Strings& row : values_of(tokens.next())) list.push_back(row[0]);
      }
    };
    do {
      const std::string clause = tokens.next();
      if (clause == "from") {
        section_.from = read_versions(tokens);
      } else if (clause == "core") {
        section_.core = read_versions(tokens);
      } else if (clause == "with") {
        read_list(section_.extensions);
      } else if (clause == "in") {
        read_list(section_.stages);
      } else if (clause == "capability") {
        section_.capability = tokens.next();
      } else if (clause == "set") {
        section_.set = tokens.next();
      } else if (clause == "extension") {
        section_.spirv_extension = tokens.next();
      } else if (clause != "everywhere") {
        throw std::runtime_error("unknown clause '" + clause + "'");
      }
    } while (tokens.accept(","));
    if (section_.core.empty()) section_.core = section_.extensions.empty() ? "1, 1" : "0, 0";
  }

  void expand(const Strings& signature, const std::string& instruction) {
    const auto found = std::ranges::find_if(signature, [&](const auto& token) { return variables_.contains(token); });
    if (found == signature.end()) return read_function(signature, instruction);
    const Variables& variables = variables_.at(*found);
    for (const Strings& row : variables.rows) {
      Strings instance = signature;
      for (size_t index = 0; index < row.size(); ++index)
        std::ranges::replace(instance, variables.names[index], row[index]);
      expand(instance, instruction);
    }
  }

  void read_function(const Strings& signature, const std::string& instruction) {
    const Shape shape = find_shape(signature);
    Tokens tokens(signature);
    Overload overload{section_, read_type(tokens, shape)};
    Strings names;
    do names.push_back(tokens.next());
    while (tokens.accept("|"));
    tokens.expect("(");
    while (!tokens.accept(")")) {
      if (tokens.accept("[")) {
        add(names, overload, instruction);
      } else if (!tokens.accept(",") && !tokens.accept("]")) {
        Parameter parameter = read_type(tokens, shape);
        parameter.name = tokens.next();
        if (parameter.shape.shadow && parameter.base != "Float") return;  // depths are floats
        if (!tokens.accept("if") || has_property(shape, tokens.next())) overload.parameters.push_back(parameter);
      }
    }
    add(names, overload, instruction);
  }

  void add(const Strings& names, Overload overload, const std::string& instruction) {
    // Two expansions of a line may agree, as `projected` and 4 do for 3D.
    std::string key;
    for (const Parameter& one : overload.parameters) {
      key += one.kind + one.base + one.shape.dim;
      for (const int number : {one.rows, one.columns}) key += std::to_string(number);
      for (const bool flag : {one.shape.arrayed, one.shape.multisampled, one.shape.shadow}) key += flag ? '+' : '-';
    }
    if (!expansions_.insert(key).second) return;
    const size_t choice = overload.parameters.empty() ? 0 : class_of(overload.parameters[0]);
    read_instruction(Tokens(tokenize(choose(instruction, choice))), overload);
    for (const std::string& name : names) functions_[name].push_back(overload);
  }

  void read_instruction(Tokens tokens, Overload& overload) const {
    if (std::islower(tokens.peek()[0]) != 0) overload.form = camel_case(tokens.next());
    overload.op = tokens.done() ? "Nop" : tokens.next();
    if (!tokens.accept("(")) {
      for (size_t index = 0; index < overload.parameters.size(); ++index) {
        if (overload.parameters[index].passing != "Out") overload.ids.push_back({true, std::to_string(index)});
      }
      return;
    }
    std::vector<Operand>* list = &overload.ids;
    while (!tokens.accept(")")) {
      if (tokens.accept(";")) {
        list = &overload.literals;
      } else if (tokens.accept("|")) {
        list->back().value += " | " + operand_for(tokens.next(), overload).value;
      } else if (!tokens.accept(",")) {
        list->push_back(operand_for(tokens.next(), overload));
      }
    }
  }

  Operand operand_for(const std::string& word, const Overload& overload) const {
    const auto found = std::ranges::find(overload.parameters, word, &Parameter::name);
    if (found != overload.parameters.end()) return {true, std::to_string(found - overload.parameters.begin())};
    if (std::isdigit(word[0]) != 0) return {false, word};
    if (!constants_.contains(word)) throw std::runtime_error("'" + word + "' is no parameter or constant");
    return {false, constants_.at(word)};
  }

  Functions& functions_;
  std::map<std::string, Variables> variables_;
  std::map<std::string, std::string> constants_;
  Section section_;
  std::set<std::string> expansions_;  // of the current line
};

}  // namespace

void read_description(const std::string& prelude, const std::string& path, Functions& functions) {
  Reader reader(functions);
  reader.read(prelude);
  reader.read(path);
}

}  // namespace builtins
