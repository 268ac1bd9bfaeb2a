// Puts the flow generator's registers into SSA form. It shares no code with Sheen's own SSA construction, which it
// tests.
#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <sstream>

#include "random/flow_generator.h"
#include "support/format.h"

namespace sheen::test {
namespace {

constexpr std::string_view register_names = "0123456bp789";
// The other registers do not outlive their block.
constexpr const char* live_types[] = {"uint", "uint", "uint", "uint", "uint", "uint", "uint", "bool", "p_word"};
constexpr size_t live_registers = std::size(live_types);
using Registers = std::array<std::string, register_names.size()>;

struct Block {
  std::string label;
  std::string code;
  std::vector<std::string> phis;  // for each register, the name of its phi if it has one
  std::vector<std::pair<std::string, Registers>> predecessors;
  std::string if_unreached;  // the code that a merge block or continue target needs even so
  Registers at_header;       // its values in that case
};

class SsaBuilder {
 public:
  std::string convert(const std::string& text) {
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      std::istringstream stream(line);
      const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
      if (line.ends_with("OpLabel")) {
        start_block(words[0], text.find("OpLoopMerge", static_cast<size_t>(lines.tellg())) <
                                  text.find("OpLabel", static_cast<size_t>(lines.tellg())));
      } else if (line == "OpFunctionEnd") {
        end_function();
      } else if (order_.empty()) {
        out_ += line + '\n';
      } else if (reached_) {
        add_instruction(words);
      }
    }
    return out_;
  }

 private:
  // Only a loop's header has a predecessor that comes after it.
  void start_block(const std::string& label, bool is_header) {
    Block& block = blocks_[label];
    block.label = label;
    reached_ = order_.empty() || !block.predecessors.empty();
    if (order_.empty()) registers_ = {};
    if (reached_ || !block.if_unreached.empty()) order_.push_back(&block);
    if (!reached_ && !block.if_unreached.empty()) {
      registers_ = block.at_header;
      std::istringstream stream(block.if_unreached);
      add_instruction({std::istream_iterator<std::string>(stream), {}});
    }
    if (block.predecessors.empty()) return;
    registers_ = block.predecessors[0].second;
    block.phis.resize(live_registers);
    for (size_t index = 0; index < live_registers; ++index) {
      const auto differs = [&](const auto& predecessor) { return predecessor.second[index] != registers_[index]; };
      if (!registers_[index].empty() && (is_header || std::ranges::any_of(block.predecessors, differs)))
        registers_[index] = block.phis[index] = new_value();
    }
  }

  void add_instruction(std::vector<std::string> words) {
    Block& block = *order_.back();
    const bool branches = words[0].starts_with("OpBranch") || words[0] == "OpSwitch";
    for (size_t at = words.size(); at-- > 0;) {
      std::string& word = words[at];
      if (word[0] == 'r') {
        std::string& value = registers_[register_names.find(word[1])];
        word = at == 0 ? value = new_value() : value;
      } else if (branches && word.starts_with("%L")) {
        auto& predecessors = blocks_[word].predecessors;
        if (predecessors.empty() || predecessors.back().first != block.label)
          predecessors.emplace_back(block.label, registers_);
      }
    }
    if (words[0].ends_with("Merge")) blocks_[words[1]].if_unreached = "OpUnreachable";
    if (words[0] == "OpLoopMerge") {
      blocks_[words[2]].if_unreached = formatted("OpBranch {}", block.label);
      blocks_[words[2]].at_header = registers_;
    }
    for (const std::string& word : words) block.code += word + (&word == &words.back() ? '\n' : ' ');
  }

  void end_function() {
    for (const Block* block : order_) {
      out_ += formatted("{} = OpLabel\n", block->label);
      for (size_t index = 0; index < block->phis.size(); ++index) {
        if (block->phis[index].empty()) continue;
        out_ += formatted("{} = OpPhi %{}", block->phis[index], live_types[index]);
        for (const auto& [label, registers] : block->predecessors) out_ += formatted(" {} {}", registers[index], label);
        out_ += '\n';
      }
      out_ += block->code;
    }
    out_ += "OpFunctionEnd\n";
    order_.clear();
  }

  std::string new_value() { return formatted("%v{}", values_++); }

  std::map<std::string, Block> blocks_;
  std::vector<Block*> order_;
  Registers registers_;
  bool reached_ = false;
  uint32_t values_ = 0;
  std::string out_;
};

}  // namespace

std::string flow_to_assembly(const std::string& text) { return SsaBuilder().convert(text); }

}  // namespace sheen::test
