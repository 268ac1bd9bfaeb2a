// SPIR-V assembly split into words, so that tests can look at output without trusting Sheen's reader.
#pragma once

#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace sheen::test {

struct Line {
  std::string result;
  std::string op;
  std::vector<std::string> operands;  // a result's type comes first
};

class Listing {
 public:
  explicit Listing(const std::string& assembly) {
    std::istringstream lines(assembly);
    for (std::string text; std::getline(lines, text);) {
      Line line;
      std::istringstream words(text);
      if (!(words >> line.op) || line.op == ";") continue;
      if (line.op.starts_with('%')) {
        line.result = line.op;
        words >> line.op >> line.op;
      }
      for (std::string word; words >> word;) line.operands.push_back(word);
      lines_.push_back(line);
    }
  }

  // The instructions with this op whose operands start with these.
  std::vector<Line> find(const std::string& op, const std::vector<std::string>& operands = {}) const {
    std::vector<Line> found;
    for (const Line& line : lines_) {
      if (line.op == op && std::ranges::mismatch(operands, line.operands).in1 == operands.end()) found.push_back(line);
    }
    return found;
  }

  size_t count(const std::string& op, const std::vector<std::string>& operands = {}) const {
    return find(op, operands).size();
  }

  const std::vector<Line>& lines() const { return lines_; }

  const Line& definition(const std::string& id) const {
    const auto found = std::ranges::find(lines_, id, &Line::result);
    if (found == lines_.end()) throw std::runtime_error(id + " is not defined");
    return *found;
  }

  const Line& root_of(const std::string& pointer) const {
    const Line* line = &definition(pointer);
    while (line->op.ends_with("AccessChain")) line = &definition(line->operands.at(1));
    return *line;
  }

 private:
  std::vector<Line> lines_;
};

}  // namespace sheen::test
