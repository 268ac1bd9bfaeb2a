// Reads the description of GLSL's built-in functions, whose language src/glsl/builtins/functions/README.md explains.
// Enumerators are kept as the C++ that names them, so the compiler checks them.
#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace builtins {

using Strings = std::vector<std::string>;

class Tokens {
 public:
  explicit Tokens(Strings tokens) : tokens_(std::move(tokens)) {}

  bool done() const { return position_ == tokens_.size(); }
  bool at(const std::string& token) const { return !done() && tokens_[position_] == token; }
  const std::string& peek() const {
    if (done()) throw std::runtime_error("the line ends too soon");
    return tokens_[position_];
  }
  std::string next() {
    peek();
    return tokens_[position_++];
  }
  bool accept(const std::string& token) {
    if (!at(token)) return false;
    ++position_;
    return true;
  }
  void expect(const std::string& token) {
    if (!accept(token)) throw std::runtime_error("expected '" + token + "' and found '" + peek() + "'");
  }

 private:
  Strings tokens_;
  size_t position_ = 0;
};

struct Section {
  std::string from = "1, 1";
  std::string core;
  Strings extensions;
  Strings stages;
  std::string capability = "Max";
  std::string set;
  std::string spirv_extension;
};

struct Shape {
  std::string dim = "D2";
  bool arrayed = false;
  bool multisampled = false;
  bool shadow = false;
};

struct Parameter {
  std::string kind;
  std::string base = "None";
  int rows = 1;
  int columns = 1;
  int length = 0;
  Shape shape;
  std::string passing = "In";
  std::string precision = "None";
  std::string name;
};

struct Operand {
  bool is_argument = false;
  std::string value;
};

struct Overload {
  Section section;
  Parameter result;
  std::vector<Parameter> parameters;
  std::string form = "Plain";
  std::string op;
  std::vector<Operand> ids;
  std::vector<Operand> literals;
};

using Functions = std::map<std::string, std::vector<Overload>>;

// Throws an error that names the file and the line.
void read_description(const std::string& prelude, const std::string& path, Functions& functions);

}  // namespace builtins
