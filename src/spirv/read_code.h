#pragma once

#include <utility>
#include <vector>

#include "ir/builder.h"
#include "ir/check/instruction_checker.h"
#include "spirv/decoder.h"

namespace sheen {

// What is left to settle once every function has been read.
struct CodeFindings {
  struct Call {
    Id caller;
    Id callee;
  };

  std::vector<Id> written_uniforms;  // the roots of stores; before SPIR-V 1.3, Uniform holds storage buffers too
  std::vector<Call> calls;
  bool may_name_functions = false;  // other than by a call
  bool tests_special_floats = false;
  bool passes_mismatched_pointers = false;
};

// Translates the instructions of a function that are not control flow, and keeps track of which values can be seen.
class CodeReader {
 public:
  CodeReader(Decoder& decoder, Builder& builder)
      : decoder_(decoder), shader_(decoder.shader), builder_(builder), checker_(shader_) {}

  // The instructions from `begin` up to `end`, apart from phis and merges. Lines and scopes end with a basic block.
  void translate(uint32_t begin, uint32_t end);
  // Only the lines and debug information among them: before a label, they apply to its block.
  void translate_lead(uint32_t begin, uint32_t end);
  Id translate(const Decoded& decoded);
  void begin_basic_block();

  Id value(uint32_t id) {
    const IdEntry& entry = decoder_.defined_entry(id);
    if (!is_visible(entry)) note_stray(entry.id);
    return entry.id;
  }
  Id value_of_type(uint32_t id, Id type);
  IdEntry& define(uint32_t id, Id value) {
    IdEntry& entry = decoder_.claim(id, IdKind::Defined);
    entry.id = value;
    entry.block = open_blocks_.back();
    entry.index = static_cast<uint32_t>(depth());
    return entry;
  }

  size_t depth() const { return open_blocks_.size() - 1; }
  void close_blocks_from(size_t depth) { open_blocks_.resize(depth + 1); }
  void open_block(Id block) { open_blocks_.push_back(block); }

  // The values that were used outside their blocks since the last call.
  std::vector<Id> take_strays() { return std::exchange(strays_, {}); }
  CodeFindings findings;

 private:
  bool is_visible(const IdEntry& entry) const {
    return entry.index < open_blocks_.size() && open_blocks_[entry.index] == entry.block;
  }
  void note_stray(Id value);
  void take(const RawInst& raw);
  void take_arithmetic(const Decoded& decoded);
  Id emit(const Decoded& decoded);
  bool is_dropped(const Decoded& extended);
  bool update_location(const Decoded& decoded);
  void translate_debug(const Decoded& decoded);
  uint32_t debug_number(uint32_t id);

  Decoder& decoder_;
  Shader& shader_;
  Builder& builder_;
  InstructionChecker checker_;
  SmallVector<Id> open_blocks_{Id{}};  // the first stands for the module, where the globals are
  SourceLocation location_;
  std::vector<Id> strays_;
};

}  // namespace sheen
