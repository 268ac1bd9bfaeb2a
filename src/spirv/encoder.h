// What all parts of the writer share: the numbering of ids, and the encoding of instructions.
#pragma once

#include <vector>

#include "ir/grammar.h"
#include "ir/shader.h"
#include "spirv/needs.h"

namespace sheen {

using WordList = std::vector<uint32_t>;

void put(WordList& out, Op op, Words operands);

class Encoder {
 public:
  explicit Encoder(Shader& source);

  Shader& shader;
  WordList names;
  WordList decorations;
  Needs needs;
  SideTable<bool> is_ahead;      // of the code being written: a function, or a global that stands after them
  SideTable<Id> described_code;  // the function of each DebugFunction, for the older set

  uint32_t new_number() { return bound_++; }
  uint32_t bound() const { return bound_; }
  // Numbers come on first use, so they are dense, and a global without one is unused.
  uint32_t number(Id id) {
    const uint32_t known = numbers_.get(id);
    return known != 0 ? known : give_number(id);
  }
  uint32_t number_so_far(Id id) const { return numbers_.get(id); }
  bool has_number(Id id) const { return number_so_far(id) != 0; }
  void set_number(Id id, uint32_t number) { numbers_[id] = number; }
  // Numbers everything that the numbered globals refer to.
  void number_dependencies();

  // Writes an instruction of the grammar, with its operands as they are or as given, and its names and decorations.
  void encode(WordList& out, Id id);
  void encode(WordList& out, Id id, Words operands);
  // For an extended instruction, whose opcode tells whether it names something further on.
  void encode_extended(WordList& out, Id id, Words operands, bool refers_forward);
  void encode_annotations(Id id) {
    if (shader[id].flags.any(written_flags)) put_flags(id);
    if (shader.first_annotation(id)) put_annotations(id);
  }
  // An instruction of NonSemantic.Shader.DebugInfo.100 that the IR does not hold. Returns its result.
  uint32_t put_debug(WordList& out, Op op, Words operands);
  uint32_t import_of(OpSet set);
  bool writes_older_debug_set() const { return writes_older_debug_set_; }

 private:
  static constexpr Flags written_flags =
      wrap_flags | Flag::RelaxedPrecision | Flag::NonUniform | Flag::FastMathMode | Flag::NoContraction;

  uint32_t give_number(Id id);
  // A global has its number by the time that it is written.
  uint32_t number_result(Id id) {
    uint32_t& number = numbers_[id];
    return number != 0 ? number : number = new_number();
  }
  void number_operands(const Inst& global);
  void put_flags(Id id);
  void put_annotations(Id id);

  SideTable<uint32_t> numbers_;
  std::vector<Id> unexplored_;
  uint32_t bound_ = 1;
  uint32_t glsl_import_ = 0;
  uint32_t debug_import_ = 0;
  Id own_debug_import_;  // if the shader has one
  bool writes_older_debug_set_ = false;
};

}  // namespace sheen
