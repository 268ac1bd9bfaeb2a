#include "glsl/debug_repair.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include <algorithm>
#include <cstring>
#include <list>
#include <set>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <unordered_map>
#include <vector>

#include "support/error.h"
#include "system/source_text.h"

namespace sheen {
namespace {

using Instruction = std::span<uint32_t>;

constexpr size_t header_words = 5;
// The words of an OpExtInst.
constexpr size_t result_word = 2;
constexpr size_t set_word = 3;
constexpr size_t number_word = 4;
constexpr size_t first_operand = 5;

spv::Op op_of(Instruction instruction) { return static_cast<spv::Op>(instruction[0] & spv::OpCodeMask); }

std::string_view string_at(Instruction instruction, size_t word) {
  return reinterpret_cast<const char*>(&instruction[word]);
}

class Repair {
 public:
  explicit Repair(std::string_view module) : words_(module.size() / sizeof(uint32_t)) {
    std::memcpy(words_.data(), module.data(), module.size());
    for (size_t at = header_words; at < words_.size(); at += instructions_.back().size()) {
      const Instruction instruction = instructions_.emplace_back(&words_[at], words_[at] >> spv::WordCountShift);
      const spv::Op op = op_of(instruction);
      if (op == spv::Op::OpString) strings_[instruction[1]] = string_at(instruction, 2);
      if (op == spv::Op::OpConstant) constants_[instruction[result_word]] = instruction[3];
      if (op == spv::Op::OpExtInstImport && string_at(instruction, 2).starts_with("NonSemantic.Shader.DebugInfo")) {
        debug_set_ = instruction[1];
      }
    }
  }

  // A member gets its own line, but the file in which its struct was first used.
  void find_files_of_members(const Sources& sources) {
    std::vector<File> files;
    for (const Instruction instruction : instructions_) {
      if (!is(instruction, NonSemanticShaderDebugInfo100DebugSource)) continue;
      File& file = files.emplace_back(File{instruction[result_word]});
      std::string_view text = sources.text_of(std::string(strings_[instruction[first_operand]]));
      while (!text.empty()) file.lines.push_back(take_line(text));
    }
    for (const Instruction member : instructions_) {
      if (is(member, NonSemanticShaderDebugInfo100DebugTypeMember)) find_file_of(member.subspan(first_operand), files);
    }
    // A member may now name a file that was declared after it.
    const auto first = std::ranges::find_if(instructions_, [&](Instruction next) { return is_debug(next); });
    std::stable_partition(first, first_function(), [&](Instruction next) {
      return is(next, NonSemanticShaderDebugInfo100DebugSource) ||
             is(next, NonSemanticShaderDebugInfo100DebugSourceContinued);
    });
  }

  // A variable of a type that glslang cannot describe, such as a tensor layout, gets the id 0 for it.
  void drop_untyped_variables() {
    std::set<uint32_t> untyped;
    for (const Instruction variable : instructions_) {
      const bool is_variable = is(variable, NonSemanticShaderDebugInfo100DebugLocalVariable) ||
                               is(variable, NonSemanticShaderDebugInfo100DebugGlobalVariable);
      if (is_variable && variable[first_operand + 1] == 0) untyped.insert(variable[result_word]);
    }
    std::erase_if(instructions_, [&](Instruction next) {
      const bool is_use =
          is(next, NonSemanticShaderDebugInfo100DebugDeclare) || is(next, NonSemanticShaderDebugInfo100DebugValue);
      return is_debug(next) && untyped.contains(next[is_use ? first_operand : result_word]);
    });
    for (const Instruction next : instructions_) {
      if (is_debug(next) && std::ranges::count(next.subspan(first_operand), 0U) != 0)
        fail("glslang cannot describe one of this shader's types in debug information; compile it without -g");
    }
  }

  // A specialisation constant taken from gl_WorkGroupSize is computed in main, where other globals cannot use it.
  void hoist_workgroup_constants() {
    std::set<uint32_t> described;
    for (const Instruction global : instructions_) {
      if (is(global, NonSemanticShaderDebugInfo100DebugGlobalVariable)) described.insert(global[first_operand + 7]);
    }
    for (auto next = first_function(); next != instructions_.end(); ++next) {
      const Instruction code = *next;
      const spv::Op op = op_of(code);
      if (op != spv::Op::OpCompositeExtract && op != spv::Op::OpVectorShuffle) continue;
      if (!described.contains(code[result_word])) continue;
      std::vector<uint32_t>& constant = added_.emplace_back(code.begin(), code.end());
      constant.insert(constant.begin() + result_word + 1, static_cast<uint32_t>(op));
      constant[0] = static_cast<uint32_t>(constant.size()) << spv::WordCountShift |
                    static_cast<uint32_t>(spv::Op::OpSpecConstantOp);
      *next = constant;
      std::rotate(after_definitions(code[1], code[result_word + 1]), next, next + 1);
    }
  }

  // If a global's initialiser branches, main's DebugFunctionDefinition comes after it, outside the first block.
  void define_functions_in_first_block() {
    auto first_block_end = instructions_.end();
    for (auto next = first_function(); next != instructions_.end(); ++next) {
      const spv::Op op = op_of(*next);
      const bool branches = op == spv::Op::OpSelectionMerge || op == spv::Op::OpBranch;
      if (op == spv::Op::OpFunction) first_block_end = instructions_.end();
      if (branches && first_block_end == instructions_.end()) first_block_end = next;
      if (is(*next, NonSemanticShaderDebugInfo100DebugFunctionDefinition) && first_block_end < next) {
        std::rotate(first_block_end, next, next + 1);
      }
    }
  }

  std::string bytes() const {
    std::string module(reinterpret_cast<const char*>(words_.data()), header_words * sizeof(uint32_t));
    for (const Instruction next : instructions_) module.append(reinterpret_cast<char*>(next.data()), next.size_bytes());
    return module;
  }

 private:
  struct File {
    uint32_t id;
    std::vector<std::string_view> lines;
  };

  // The operands are name, type, file, line and column.
  void find_file_of(std::span<uint32_t> operands, const std::vector<File>& files) {
    const std::string_view name = strings_[operands[0]];
    const uint32_t line = constants_[operands[3]];
    const uint32_t column = constants_[operands[4]];
    const uint32_t stated = operands[2];
    const auto likelihood = [&](const File& file) {
      const bool has_line = line >= 1 && line <= file.lines.size();
      const std::string_view text = has_line ? file.lines[line - 1] : "";
      const bool has_place = has_line && column <= text.size() + 1;
      // The name is missing if a macro made the member.
      return std::tuple(has_place, has_place && text.find(name) != std::string_view::npos, file.id == stated);
    };
    operands[2] = std::ranges::max_element(files, {}, likelihood)->id;
  }

  std::vector<Instruction>::iterator after_definitions(uint32_t type, uint32_t composite) {
    const auto defines = [&](Instruction next) {
      if (op_of(next) == spv::Op::OpTypeVector) return next[1] == type;
      return op_of(next) == spv::Op::OpSpecConstantComposite && next[result_word] == composite;
    };
    return std::find_if(std::reverse_iterator(first_function()), instructions_.rend(), defines).base();
  }

  bool is_debug(Instruction instruction) const {
    const spv::Op op = op_of(instruction);
    return (op == spv::Op::OpExtInst || op == spv::Op::OpExtInstWithForwardRefsKHR) &&
           instruction[set_word] == debug_set_;
  }
  bool is(Instruction instruction, uint32_t number) const {
    return is_debug(instruction) && instruction[number_word] == number;
  }
  std::vector<Instruction>::iterator first_function() {
    return std::ranges::find(instructions_, spv::Op::OpFunction, op_of);
  }

  std::vector<uint32_t> words_;
  std::list<std::vector<uint32_t>> added_;
  std::vector<Instruction> instructions_;
  std::unordered_map<uint32_t, std::string_view> strings_;
  std::unordered_map<uint32_t, uint32_t> constants_;
  uint32_t debug_set_ = 0;
};

}  // namespace

std::string repair_debug_info(std::string_view module, const Sources& sources) {
  Repair repair(module);
  repair.find_files_of_members(sources);
  repair.drop_untyped_variables();
  repair.hoist_workgroup_constants();
  repair.define_functions_in_first_block();
  return repair.bytes();
}

}  // namespace sheen
